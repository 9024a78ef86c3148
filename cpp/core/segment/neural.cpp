#include "core/segment/neural.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/image/difference.hpp"

namespace edgegait {
namespace {

using simd::U16x8;

constexpr int kTallest = 132;       // pixels; the network is fitted on people up to this
constexpr int kMostPixels = 26000;  // bounds the cost of one region
constexpr int kWidestOdds = 1024;   // pixels

// The slope is steep near zero, where faint clothes are, and falls at each of these levels.
constexpr int kFaint = 12;
constexpr int kPlain = 48;
constexpr int kLargestInput = Network::kInputZero - 1;
constexpr float kInputPerNoise = 4;

Bytes compand(Bytes size) {
  return min(min(size, splat(kFaint)) + (min(size, splat(kPlain)) >> 1) + (size >> 3), splat(kLargestInput));
}

Bytes companded_difference(Bytes a, Bytes b) {
  const Bytes negative = greater_than(b, a);
  return (compand(abs_diff(a, b)) ^ negative) - negative + Network::kInputZero;
}

// Eight quads, from their first two channels and their last two.
void store_quads(Quad* to, Bytes first, Bytes last) {
  const auto a = reinterpret_cast<U16x8>(first);
  const auto b = reinterpret_cast<U16x8>(last);
  simd::store(to, __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
  simd::store(to + 4, __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15));
}

// Of every fourth row.
int mean_level(Plane plane) {
  int total = 0;
  for (int y = 0; y < plane.height; y += 4) {
    for (int x = 0; x < plane.width; ++x) {
      total += plane.row(y)[x];
    }
  }
  return total / std::max(1, plane.width * ((plane.height + 3) / 4));
}

void take_shrunk(const Frame& frame, Box region, int factor, Picture& to) {
  for (int plane = 0; plane < 3; ++plane) {
    const Plane from = part(frame[plane], plane == 0 ? region : region.cells(2));
    if (factor == 1) {
      to[plane].assign(from);
    } else {
      const int scale = plane == 0 ? 2 : 1;
      to[plane].resize(region.width() / (2 * factor) * scale, region.height() / (2 * factor) * scale);
      shrink(from, factor, to[plane].view());
    }
  }
}

// Each quad holds two pixels of one row and two of the next.
void depth_to_space(const FeatureMaps& maps, Box size, Image& out) {
  out.resize(size.width(), size.height());
  for (int y = 0; y < size.height() / 2; ++y) {
    const Quad* quads = maps.row(0, y);
    const std::array rows{out.row(2 * y), out.row(2 * y + 1)};
    for (int x = 0; x < size.width(); x += kLanes) {
      const auto a = simd::load<U16x8>(quads + x / 2);
      const auto b = simd::load<U16x8>(quads + x / 2 + 4);
      simd::store(rows[0] + x, __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14));
      simd::store(rows[1] + x, __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15));
    }
  }
}

// Sets the runs of one row that is enlarged by `factor`. Only the places where the odds cross even are interpolated.
void set_enlarged_row(const std::uint8_t* odds, int count, int factor, int y, Mask& mask) {
  const auto crossing = [&](int x) {
    if (x == 0) {
      return 0;
    }
    // In halves of a level from 127.5, which no level equals.
    const int before = std::abs(2 * odds[x - 1] - 255);
    const int span = before + std::abs(2 * odds[x] - 255);
    return (x - 1) * factor + (factor * (span + 2 * before) + span - 1) / (2 * span);
  };
  int left = 0;
  unsigned inside = 0;
  for (int x = 0; x < count; x += kLanes) {
    const unsigned bits = bits_of(greater_than(load(odds + x), splat(kWideZero - 1)));
    unsigned edges = (bits ^ (bits << 1 | inside)) & ((1U << std::min(count - x, kLanes)) - 1);
    for (; edges != 0; edges &= edges - 1, inside ^= 1) {
      const int edge = crossing(x + __builtin_ctz(edges));
      if (inside != 0) {
        mask.set_run(y, left, edge);
      }
      left = edge;
    }
  }
  if (inside != 0) {
    mask.set_run(y, left, mask.width());
  }
}

}  // namespace

void describe_for_network(const Picture& now, const Picture& before, float noise, FeatureMaps& inputs) {
  const int width = now[0].width() / 2;
  const int height = now[0].height() / 2;
  const auto padded = [](int side) {
    return (side + kSegmenterJob.side_multiple - 1) / kSegmenterJob.side_multiple * kSegmenterJob.side_multiple;
  };
  inputs.resize(kSegmenterJob.inputs, padded(width), padded(height), kSegmenterJob.padding);
  const Bytes level = splat(mean_level(before[0]));
  const Bytes zero = splat(Network::kInputZero);
  const Bytes noise_level = zero + splat(static_cast<int>(std::min<float>(kInputPerNoise * noise, kLargestInput)));
  for (int y = 0; y < height; ++y) {
    const std::array to{inputs.row(0, y), inputs.row(1, y), inputs.row(2, y)};
    const std::array seen{now[0].row(2 * y), now[0].row(2 * y + 1), now[1].row(y), now[2].row(y)};
    const std::array known{before[0].row(2 * y), before[0].row(2 * y + 1), before[1].row(y), before[2].row(y)};
    for (int x = 0; x < width; x += 8) {
      const Bytes upper = load(seen[0] + 2 * x);
      const Bytes lower = load(seen[1] + 2 * x);
      const Bytes ground = load(known[0] + 2 * x);
      store_quads(to[0] + x, companded_difference(upper, ground), companded_difference(lower, load(known[1] + 2 * x)));
      store_quads(to[1] + x, companded_difference(upper, level), companded_difference(lower, level));
      const auto change = [&](auto measure) {
        return saturating_add(measure(load(seen[2] + x), load(known[2] + x)),
                              measure(load(seen[3] + x), load(known[3] + x)));
      };
      const Bytes colours = zero + compand(interleave_lower(change(tint), change(abs_diff)));
      const Bytes levels = __builtin_shufflevector((ground >> 2) + Network::kInputZero / 2, noise_level, 0, 17, 2, 19,
                                                   4, 21, 6, 23, 8, 25, 10, 27, 12, 29, 14, 31);
      store_quads(to[2] + x, colours, levels);
    }
    for (Quad* row : to) {
      simd::store(row + width, zero);  // as far as the padded width
    }
  }
  for (int plane = 0; plane < inputs.planes(); ++plane) {
    std::memset(inputs.row(plane, height), Network::kInputZero,
                (inputs.height() - height) * inputs.stride() * sizeof(Quad));
  }
  inputs.fill_padding(Network::kInputZero);
}

void threshold_enlarged(const Image& odds, int factor, Mask& mask) {
  const int count = odds.width();
  std::array<std::uint8_t, kWidestOdds> line;
  for (int y = 0; y < mask.height(); ++y) {
    if (factor == 1) {
      for (int x = 0; x < count; x += kLanes) {
        mask.set_sixteen(x, y, bits_of(greater_than(load(odds.row(y) + x), splat(kWideZero - 1))));
      }
      continue;
    }
    const int place = std::clamp((2 * y + 1) * 32 / factor - 32, 0, (odds.height() - 1) * 64);  // in 64ths of a row
    const auto towards = static_cast<std::uint16_t>(place % 64);
    const auto blend = [&](U16x8 upper, U16x8 lower) { return (upper * 64 + (lower - upper) * towards + 32) >> 6; };
    for (int x = 0; x < count; x += kLanes) {
      const Bytes upper = load(odds.row(place / 64) + x);
      const Bytes lower = load(odds.row(place / 64 + 1) + x);
      simd::store(&line[x],
                  narrow(blend(widen_lower(upper), widen_lower(lower)), blend(widen_upper(upper), widen_upper(lower))));
    }
    set_enlarged_row(line.data(), count, factor, y, mask);
  }
}

NeuralSegmenter::NeuralSegmenter(Network network) : network_(std::move(network)) { network_.require(kSegmenterJob); }

int NeuralSegmenter::factor_for(Box region, int stature) {
  int factor = std::max(1, (stature + kTallest - 1) / kTallest);
  while (region.area() > kMostPixels * factor * factor || region.width() > kWidestOdds * factor) {
    ++factor;
  }
  return factor;
}

const Mask& NeuralSegmenter::find(const Frame& frame, const Frame& background, float noise, Box region, int factor) {
  mask_.reset(region.width(), region.height());
  if (std::min(region.width(), region.height()) >= 2 * factor) {
    take_shrunk(frame, region, factor, now_);
    take_shrunk(background, region, factor, before_);
    describe_for_network(now_, before_, noise / static_cast<float>(factor), inputs_);
    depth_to_space(network_.run(inputs_), bounds(now_[0]), odds_);
    threshold_enlarged(odds_, factor, mask_);
  }
  return mask_;
}

}  // namespace edgegait
