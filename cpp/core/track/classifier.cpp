#include "core/track/classifier.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace edgegait {
namespace {

// These match models/classifier_examples.py and fit_classifier.py.
constexpr int kPlaces = 32;  // a side
constexpr int kCells = 8;
constexpr Network::Job kJob{24, 2, kPlaces, kPlaces / kCells};
constexpr float kRoom = 1.35F;  // the square's side, in the box's longer sides, about as in BlazePose's fitting
constexpr float kDim = 0.55F;   // of white; a square with nothing as bright is brightened, as an eye would adapt
constexpr float kMostGain = 4;
constexpr float kNarrowest = 0.15F;  // of the square
constexpr float kBoxSlack = 0.06F;   // of the square; outlines lose hands and feet
constexpr float kOddsPerUnit = 4;

// On real pictures the network is less sure of people than BlazePose is, and about as sure of things.
constexpr float kUsualThing = -3.7F;  // log odds
constexpr float kStretch = 1.3F;

constexpr float kShouldersInHeight = 3.6F;

// Bilinear samples of a square of a plane, at `side` pixels. Those outside the plane are `outside`.
void resample(Plane plane, Square square, int side, int outside, Image& out) {
  struct Tap {
    int first;
    int second;
    int share;  // of the second, in 256ths; negative outside the plane
  };
  const auto tap = [&](float origin, int pixel, int size) {
    const float at = origin + (static_cast<float>(pixel) + 0.5F) * square.side / static_cast<float>(side);
    const int place = std::clamp(static_cast<int>(256 * at) - 128, 0, 256 * (size - 1));
    return Tap{place / 256, std::min(place / 256 + 1, size - 1),
               at < 0 || at >= static_cast<float>(size) ? -1 : place % 256};
  };
  std::array<Tap, static_cast<std::size_t>(4) * kPlaces> columns;
  for (int x = 0; x < side; ++x) {
    columns[x] = tap(square.left, x, plane.width);
  }
  out.resize(side, side);
  out.fill(outside);
  for (int y = 0; y < side; ++y) {
    const Tap row = tap(square.top, y, plane.height);
    std::uint8_t* to = out.row(y);
    for (int x = 0; x < side && row.share >= 0; ++x) {
      if (const Tap column = columns[x]; column.share >= 0) {
        const auto along = [&](const std::uint8_t* pixels) {
          return pixels[column.first] * (256 - column.share) + pixels[column.second] * column.share;
        };
        to[x] =
            (along(plane.row(row.first)) * (256 - row.share) + along(plane.row(row.second)) * row.share + 32768) >> 16;
      }
    }
  }
}

// The input for each level of a plane.
std::array<std::uint8_t, 256> levels(int from, int to, float slope) {
  std::array<std::uint8_t, 256> table;
  for (int level = 0; level < 256; ++level) {
    table[level] = std::clamp(to + static_cast<int>(std::lround(slope * static_cast<float>(level - from))), 0, 127);
  }
  return table;
}

// The network wants the hips in the middle, so the square must hold the legs that the picture has cut off.
float stature_of(const Detection& detection) {
  const auto height = static_cast<float>(detection.box.height());
  std::array<float, kBands> girths = detection.girth;
  std::sort(girths.begin(), girths.end());
  const float shoulders = girths[kBands * 3 / 4];
  return (detection.flags & kCutAtBottom) == 0 ? height : height * std::clamp(kShouldersInHeight * shoulders, 1.F, 2.F);
}

}  // namespace

void describe_square(const Frame& frame, int black, Square square, FeatureMaps& inputs) {
  Picture seen;
  resample(frame[0], square, 4 * kPlaces, black, seen[0]);
  for (int plane = 1; plane < 3; ++plane) {
    resample(frame[plane], {square.left / 2, square.top / 2, square.side / 2}, 2 * kPlaces, kNeutral, seen[plane]);
  }
  std::uint8_t brightest = 0;
  for (int y = 0; y < seen[0].height(); ++y) {
    for (int x = 0; x < 4 * kPlaces; ++x) {
      brightest = std::max(brightest, seen[0].row(y)[x]);
    }
  }
  const auto white = static_cast<float>(black == 0 ? 255 : 219);
  const float gain = kDim / std::clamp(static_cast<float>(brightest - black) / white, kDim / kMostGain, kDim) / white;
  const auto luma = levels(black, 0, 127 * gain);
  const auto chroma = levels(kNeutral, Network::kInputZero, 224 * gain);
  inputs.resize(kJob.inputs, kPlaces, kPlaces, kJob.padding);
  for (int channel = 0; channel < kJob.inputs; ++channel) {
    const int plane = channel < 16 ? 0 : channel / 4 - 3;
    const int step = plane == 0 ? 4 : 2;
    const std::uint8_t* table = plane == 0 ? luma.data() : chroma.data();
    for (int y = 0; y < kPlaces; ++y) {
      const std::uint8_t* from = seen[plane].row(y * step + channel / step % step) + channel % step;
      std::uint8_t* to = &inputs.at(channel, 0, y);
      for (int x = 0; x < kPlaces; ++x) {
        to[x * sizeof(Quad)] = table[from[x * step]];
      }
    }
  }
  inputs.fill_padding(Network::kInputZero);
}

PersonClassifier::PersonClassifier(Network network, int black) : network_(std::move(network)), black_(black) {
  network_.require(kJob);
}

float PersonClassifier::examine(const Frame& frame, const Detection& detection) {
  const Box& box = detection.box;
  const auto width = static_cast<float>(box.width());
  const float stature = stature_of(detection);
  const float side = kRoom * std::max(width, stature);
  const float left = static_cast<float>(box.left) + (width - side) / 2;
  describe_square(frame, black_, {left, static_cast<float>(box.top) + (stature - side) / 2, side}, inputs_);
  const FeatureMaps& odds = network_.run(inputs_);
  const auto is_inside = [&](int cell, float length) {
    return std::abs((static_cast<float>(cell) + 0.5F) / kCells - 0.5F) <
           std::max(length / side, kNarrowest) / 2 + kBoxSlack;
  };
  int total = 0;
  int count = 0;
  for (int cell = 0; cell < kCells * kCells; ++cell) {
    if (is_inside(cell % kCells, width) && is_inside(cell / kCells, stature)) {
      total += odds.at(0, cell % kCells, cell / kCells) - kWideZero;
      ++count;
    }
  }
  const float mean = kOddsPerUnit * static_cast<float>(total) / static_cast<float>(count * Network::kOutputOne);
  return kUsualThing + kStretch * (mean - kUsualThing);
}

}  // namespace edgegait
