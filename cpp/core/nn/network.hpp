// Runs an 8-bit convolutional network from a table of its layers, as models/quantise.py writes it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/nn/layers.hpp"

namespace edgegait {

// Copies share the parameters, and each has its own working memory.
class Network {
 public:
  static constexpr int kInputZero = 64;  // inputs are 0 to 127 about this, and so is their padding
  static constexpr int kOutputOne = 32;  // levels from kWideZero

  enum Operation : std::int32_t { kConvolution, kGrouped, kAdd, kMaxPool, kSubsample };

  // Tensor 0 is the input, and tensor n + 1 is what layer n makes.
  struct Layer {
    Operation operation;
    std::int32_t input;
    std::int32_t inputs;  // channels
    std::int32_t outputs;
    std::int32_t side;
    std::int32_t dilation;
    std::int32_t addend;  // the tensor that `kAdd` adds
  };

  // The convolutions' parameters come in order. Throws std::invalid_argument unless all fit together.
  Network(const std::vector<Layer>& layers, std::vector<std::int32_t> parameters,
          Kernel kernel = available_kernels().back());

  int inputs() const { return steps_.front().layer.inputs; }
  int side_multiple() const { return static_cast<int>(1U << (paddings_.size() - 1)); }
  int input_padding() const { return paddings_.front(); }  // at least

  // What a caller will give it, and wants back.
  struct Job {
    int inputs;
    int padding;
    int side_multiple;
    int stride;  // places of input, a side, for each quad of output
  };
  void require(Job job) const;  // throws std::invalid_argument

  // The last tensor, about kWideZero.
  const FeatureMaps& run(const FeatureMaps& inputs);

 private:
  struct Step {
    Layer layer;
    ConvolutionShape shape;
    std::size_t first_word = 0;
    int level = 0;        // how many times its output has been halved
    int last_reader = 0;  // the last tensor that is made from its output
    bool needs_padding = false;
    int slot = 0;  // in `maps_`
  };

  void plan(const Layer& layer);
  void share_out_maps();

  std::vector<Step> steps_;
  std::vector<int> paddings_{0};  // for each level
  std::shared_ptr<const std::vector<std::int32_t>> parameters_;
  std::size_t words_ = 0;
  Kernel kernel_;
  std::vector<FeatureMaps> maps_;
  std::vector<std::ptrdiff_t> scratch_;
};

}  // namespace edgegait
