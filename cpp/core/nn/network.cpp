#include "core/nn/network.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace edgegait {
namespace {

constexpr int kMostChannels = 1024;
constexpr int kWidest = 7;  // of a side, and of a dilation
constexpr int kDeepest = 5;

void check(bool holds) {
  if (!holds) {
    throw std::invalid_argument("the network's layers and parameters do not fit together, or do not fit their job");
  }
}

bool within(int value, int least, int most) { return least <= value && value <= most; }
bool is_convolution(const Network::Layer& layer) {
  return within(layer.operation, Network::kConvolution, Network::kGrouped);
}

}  // namespace

Network::Network(const std::vector<Layer>& layers, std::vector<std::int32_t> parameters, Kernel kernel)
    : parameters_(std::make_shared<const std::vector<std::int32_t>>(std::move(parameters))), kernel_(kernel) {
  for (const Layer& layer : layers) {
    plan(layer);
  }
  check(!layers.empty() && is_convolution(layers.back()) && words_ == parameters_->size());
  steps_.back().shape.is_wide = true;
  share_out_maps();
}

void Network::plan(const Layer& layer) {
  const int tensor = static_cast<int>(steps_.size()) + 1;
  const auto is_whole_quads = [](int channels) { return within(channels, 4, kMostChannels) && channels % 4 == 0; };
  check(within(layer.operation, kConvolution, kSubsample) && within(layer.input, tensor > 1 ? 1 : 0, tensor - 1) &&
        is_whole_quads(layer.inputs) && is_whole_quads(layer.outputs) && within(layer.side, 1, kWidest) &&
        layer.side % 2 == 1 && within(layer.dilation, 1, kWidest) &&
        (layer.operation == kConvolution || layer.inputs == layer.outputs));
  Step step{layer, {layer.outputs, layer.side, layer.dilation, layer.operation == kGrouped, false}, words_};
  if (layer.input > 0) {
    Step& source = steps_[layer.input - 1];
    check(source.layer.outputs == layer.inputs);
    source.last_reader = tensor;
    source.needs_padding = source.needs_padding || layer.side > 1;
    step.level = source.level;
  }
  if (is_convolution(layer)) {
    words_ += step.shape.words(layer.inputs);
    paddings_[step.level] = std::max(paddings_[step.level], step.shape.reach());
  } else if (layer.operation == kAdd) {
    check(within(layer.addend, 1, tensor - 1));
    Step& addend = steps_[layer.addend - 1];
    check(is_convolution(addend.layer) && addend.layer.outputs == layer.inputs &&
          within(addend.level - step.level, 0, 1));
    addend.last_reader = tensor;
    addend.shape.is_wide = true;
  } else {
    check(++step.level <= kDeepest);
    paddings_.resize(std::max<std::size_t>(paddings_.size(), step.level + 1));
  }
  steps_.push_back(step);
}

// Each tensor takes the first maps that nothing will read again.
void Network::share_out_maps() {
  std::vector<int> last_readers;
  int tensor = 0;
  for (Step& step : steps_) {
    ++tensor;
    const auto free = std::find_if(last_readers.begin(), last_readers.end(), [&](int last) { return last < tensor; });
    step.slot = static_cast<int>(free - last_readers.begin());
    last_readers.resize(std::max<std::size_t>(last_readers.size(), step.slot + 1));
    last_readers[step.slot] = step.last_reader;
  }
  maps_.resize(last_readers.size());
}

void Network::require(Job job) const {
  check(inputs() == job.inputs && input_padding() <= job.padding && job.side_multiple % side_multiple() == 0 &&
        1 << steps_.back().level == job.stride && steps_.back().layer.outputs == 4);
}

const FeatureMaps& Network::run(const FeatureMaps& inputs) {
  const auto tensor = [&](int number) -> const FeatureMaps& {
    return number == 0 ? inputs : maps_[steps_[number - 1].slot];
  };
  for (const Step& step : steps_) {
    const FeatureMaps& in = tensor(step.layer.input);
    FeatureMaps& out = maps_[step.slot];
    switch (step.layer.operation) {
      case kConvolution:
      case kGrouped:
        convolve(in, step.shape, parameters_->data() + step.first_word, kernel_, scratch_, out);
        break;
      case kAdd:
        add_maps(in, tensor(step.layer.addend), out);
        break;
      case kMaxPool:
        max_pool(in, out, paddings_[step.level]);
        break;
      case kSubsample:
        subsample(in, out, paddings_[step.level]);
        break;
    }
    if (step.needs_padding) {
      out.fill_padding();
    }
  }
  return maps_[steps_.back().slot];
}

}  // namespace edgegait
