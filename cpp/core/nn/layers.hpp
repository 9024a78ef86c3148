// The layers of an 8-bit convolutional network: convolution, max pooling, subsampling, and adding to a skip connection.
#pragma once

#include <cstdint>
#include <vector>

#include "core/nn/kernel.hpp"

namespace edgegait {

// Planes of quads. Padding lets a plane be convolved as one long row.
class FeatureMaps {
 public:
  // Allocates only when they grow. The values are then unspecified. `channels` is a multiple of 4.
  void resize(int channels, int width, int height, int padding);

  // Comes after the rows are written, since a vector may run past a row's end.
  void fill_padding(std::uint8_t zero = 0);

  int planes() const { return planes_; }
  int channels() const { return 4 * planes_; }
  int width() const { return width_; }
  int height() const { return height_; }
  int padding() const { return padding_; }
  int stride() const { return width_ + padding_; }
  std::ptrdiff_t plane_size() const { return plane_size_; }
  Quad* row(int plane, int y) { return quads_.data() + plane * plane_size_ + (y + padding_) * stride() + padding_; }
  const Quad* row(int plane, int y) const { return const_cast<FeatureMaps*>(this)->row(plane, y); }
  std::uint8_t& at(int channel, int x, int y) {
    return reinterpret_cast<std::uint8_t*>(row(channel / 4, y) + x)[channel % 4];
  }
  std::uint8_t at(int channel, int x, int y) const { return const_cast<FeatureMaps*>(this)->at(channel, x, y); }

 private:
  std::vector<Quad> quads_;
  std::ptrdiff_t plane_size_ = 0;
  int planes_ = 0;
  int width_ = 0;
  int height_ = 0;
  int padding_ = 0;
};

// Those that this processor can run, the fastest last.
const std::vector<Kernel>& available_kernels();

struct ConvolutionShape {
  int outputs;      // a multiple of 4
  int side;         // odd
  int dilation;     // it may reach no further than the maps' padding
  bool is_grouped;  // each plane of outputs reads only the same plane of inputs
  bool is_wide;     // see KernelJob

  int reach() const { return side / 2 * dilation; }
  int taps(int inputs) const { return (is_grouped ? 1 : inputs / 4) * side * side; }
  int words(int inputs) const { return outputs / 4 * (1 + taps(inputs)) * kWordsPerTap; }
};

// None of these fills the padding of what it makes.

// Its inputs are 0 to 127. Sums wrap at 16 bits on every processor; the fitting keeps the totals in range.
void convolve(const FeatureMaps& in, ConvolutionShape shape, const std::int32_t* parameters, Kernel kernel,
              std::vector<std::ptrdiff_t>& scratch, FeatureMaps& out);

void max_pool(const FeatureMaps& in, FeatureMaps& out, int padding);
void subsample(const FeatureMaps& in, FeatureMaps& out, int padding);

// `addend` is about kWideZero, and of the same size or half of it. The sum is held between 0 and 127.
void add_maps(const FeatureMaps& in, const FeatureMaps& addend, FeatureMaps& out);

}  // namespace edgegait
