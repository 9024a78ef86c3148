#include "core/nn/layers.hpp"

#include <algorithm>

#include "core/simd/bytes.hpp"
#include "core/simd/processor.hpp"

namespace edgegait {
namespace {

using simd::U32x4;

// `choose` makes one of two neighbours, first down and then across.
template <typename Choose>
void halve(const FeatureMaps& in, FeatureMaps& out, int padding, Choose choose) {
  out.resize(in.channels(), in.width() / 2, in.height() / 2, padding);
  const int width = out.width();
  for (int plane = 0; plane < out.planes(); ++plane) {
    for (int y = 0; y < out.height(); ++y) {
      const Quad* upper = in.row(plane, 2 * y);
      const Quad* lower = in.row(plane, 2 * y + 1);
      Quad* to = out.row(plane, y);
      const auto chosen_down = [&](int x) {
        return reinterpret_cast<U32x4>(choose(simd::load<Bytes>(upper + x), simd::load<Bytes>(lower + x)));
      };
      for (int x = 0; x < width; x += 4) {
        const U32x4 a = chosen_down(2 * x);
        const U32x4 b = chosen_down(2 * x + 4);
        simd::store(to + x, choose(reinterpret_cast<Bytes>(__builtin_shufflevector(a, b, 0, 2, 4, 6)),
                                   reinterpret_cast<Bytes>(__builtin_shufflevector(a, b, 1, 3, 5, 7))));
      }
    }
  }
}

}  // namespace

void FeatureMaps::resize(int channels, int width, int height, int padding) {
  planes_ = channels / 4;
  width_ = width;
  height_ = height;
  padding_ = padding;
  plane_size_ = (height + 2 * padding) * stride() + 2 * padding + kOverrun;
  quads_.resize(std::max<std::size_t>(quads_.size(), planes_ * plane_size_));
}

void FeatureMaps::fill_padding(std::uint8_t zero) {
  const Quad zeros = zero * Quad{0x01010101};
  const int step = stride();
  const int height = height_;
  const int margin = padding_ * step + padding_;
  for (int plane = 0; plane < planes_; ++plane) {
    Quad* first = row(plane, 0);
    for (int column = width_; column < step; ++column) {
      for (int y = 0; y < height; ++y) {
        first[y * step + column] = zeros;
      }
    }
    std::memset(first - margin, zero, margin * sizeof(Quad));
    std::memset(first + height * step, zero, margin * sizeof(Quad));
  }
}

const std::vector<Kernel>& available_kernels() {
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> found{convolve_baseline};
#if defined(__x86_64__)
    if (simd::has_avx2()) {
      found.push_back(convolve_avx2);
    }
    if (simd::has_avx512()) {
      found.push_back(convolve_vnni);
    }
#elif defined(__aarch64__)
    if (simd::has_dotprod()) {
      found.push_back(convolve_dotprod);
    }
#endif
    return found;
  }();
  return kernels;
}

void convolve(const FeatureMaps& in, ConvolutionShape shape, const std::int32_t* parameters, Kernel kernel,
              std::vector<std::ptrdiff_t>& scratch, FeatureMaps& out) {
  out.resize(shape.outputs, in.width(), in.height(), in.padding());
  const int taps = shape.taps(in.channels());
  const int reach = shape.reach();
  scratch.resize(taps);
  auto offset = scratch.begin();
  for (std::ptrdiff_t plane = 0; offset != scratch.end(); plane += in.plane_size()) {
    for (int down = -reach; down <= reach; down += shape.dilation) {
      for (int across = -reach; across <= reach; across += shape.dilation) {
        *offset++ = plane + down * in.stride() + across;
      }
    }
  }
  kernel({in.row(0, 0), scratch.data(), taps, parameters, shape.is_wide, in.height() * in.stride() - in.padding(),
          out.row(0, 0), out.planes(), out.plane_size(), shape.is_grouped ? in.plane_size() : 0});
}

void max_pool(const FeatureMaps& in, FeatureMaps& out, int padding) {
  halve(in, out, padding, [](Bytes a, Bytes b) { return max(a, b); });
}

void subsample(const FeatureMaps& in, FeatureMaps& out, int padding) {
  halve(in, out, padding, [](Bytes first, Bytes /*second*/) { return first; });
}

void add_maps(const FeatureMaps& in, const FeatureMaps& addend, FeatureMaps& out) {
  out.resize(in.channels(), in.width(), in.height(), in.padding());
  const int width = out.width();
  const bool is_coarse = addend.width() < width;
  for (int plane = 0; plane < out.planes(); ++plane) {
    for (int y = 0; y < out.height(); ++y) {
      const Quad* added = addend.row(plane, is_coarse ? y / 2 : y);
      const Quad* from = in.row(plane, y);
      Quad* to = out.row(plane, y);
      const auto add = [&](int x, U32x4 more) {
        const Bytes sum = saturating_add(simd::load<Bytes>(from + x), reinterpret_cast<Bytes>(more));
        simd::store(to + x, saturating_sub(sum, splat(kWideZero)));
      };
      for (int x = 0; x < width; x += 8) {
        const auto four = simd::load<U32x4>(added + (is_coarse ? x / 2 : x));
        add(x, is_coarse ? __builtin_shufflevector(four, four, 0, 0, 1, 1) : four);
        add(x + 4, is_coarse ? __builtin_shufflevector(four, four, 2, 2, 3, 3) : simd::load<U32x4>(added + x + 4));
      }
    }
  }
}

}  // namespace edgegait
