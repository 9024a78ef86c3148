#include "core/background/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/simd/bytes.hpp"

namespace edgegait {
namespace {

constexpr float kMemorySeconds = 1.0F;
constexpr float kSecondsBetweenUpdates = 0.15F;
constexpr float kSecondsPerBand = 0.45F;  // at most, however seldom frames come
constexpr int kBandPixels = 40000;
constexpr int kHeaviestUpdate = 42;  // a third, which keeps a single frame's noise and raindrops out
constexpr int kLargestCast = 4;      // levels from one look to the next; more is someone who fills the picture
constexpr int kColourless = 3;       // levels of chroma that a codec leaves in a grey picture

bool is_colourless(const Picture& thumbnail) {
  for (int y = 0; y < thumbnail[1].height(); y += 4) {
    for (int x = 0; x < thumbnail[1].width(); x += 4) {
      if (std::abs(thumbnail[1].row(y)[x] - kNeutral) + std::abs(thumbnail[2].row(y)[x] - kNeutral) > kColourless) {
        return false;
      }
    }
  }
  return true;
}

// The difference that is common to a sample of cells outside the `avoided` boxes; 0 if there are too few.
int usual_difference(const Image& now, const Image& before, const std::vector<Box>& avoided) {
  constexpr int kAcross = 10;
  std::array<int, static_cast<std::size_t>(kAcross) * kAcross> differences;
  int count = 0;
  for (int index = 0; index < kAcross * kAcross; ++index) {
    const Box cell = Box{0, 0, 1, 1}.moved((2 * (index % kAcross) + 1) * now.width() / (2 * kAcross),
                                           index * now.height() / (kAcross * kAcross));
    if (std::all_of(avoided.begin(), avoided.end(), [&](const Box& box) { return (box & cell).empty(); })) {
      differences[count++] = now.row(cell.top)[cell.left] - before.row(cell.top)[cell.left];
    }
  }
  if (count < kAcross * kAcross / 4) {
    return 0;
  }
  // Two thirds must agree, as someone who has only just come in is not yet avoided.
  std::sort(differences.begin(), differences.begin() + count);
  return std::clamp(0, differences[count / 3], differences[count - 1 - count / 3]);
}

void add(Image& image, int levels) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); x += kLanes) {
      const Bytes pixels = load(image.row(y) + x);
      simd::store(image.row(y) + x,
                  levels > 0 ? saturating_add(pixels, splat(levels)) : saturating_sub(pixels, splat(-levels)));
    }
  }
}

void blend_run(const std::uint8_t* __restrict from, std::uint8_t* __restrict to, int count, int weight, int dither) {
  for (int x = 0; x < count; ++x) {
    to[x] += static_cast<std::int16_t>((from[x] - to[x]) * weight + dither) >> 7;
  }
}

}  // namespace

void Background::start(const Frame& empty_scene, int cell, int black) {
  assign(picture_, empty_scene);
  cell_ = cell;
  black_ = black;
  refresh_thumbnail(0, picture_[0].height() / cell);
  unlearnt_seconds_.assign(1 + bounds(picture_[0]).area() / kBandPixels, 0);
}

void Background::refresh_thumbnail(int first, int last) {
  make_thumbnail(frame_of(picture_), cell_, first, last, thumbnail_);
}

// The model has whole levels only. Rounding up and down in turn lets changes of less than a level add up.
int Background::next_dither() {
  constexpr int kGoldenShare = 159;
  return dither_ = (dither_ + kGoldenShare) % 256;
}

void Background::move(const Frame& frame, Shift shift) {
  move_image(picture_[0], shift, frame[0]);
  const Shift owed{chroma_owed_.across + shift.across, chroma_owed_.down + shift.down};
  for (int plane = 1; plane < 3; ++plane) {
    move_image(picture_[plane], {owed.across / 2, owed.down / 2}, frame[plane]);
  }
  chroma_owed_ = {owed.across % 2, owed.down % 2};
}

void Background::follow(const Frame& frame, const Picture& thumbnail, const std::vector<Box>& guarded,
                        float seconds_since_last) {
  const int rows = thumbnail_[0].height();
  steady_for_ += seconds_since_last;
  if (const Shift shift = shift_estimator_.find(frame[0], picture_[0], guarded); shift.any()) {
    steady_for_ = 0;
    move(frame, shift);
    refresh_thumbnail(0, rows);
  }
  guarded_cells_.clear();
  for (const Box& box : guarded) {
    guarded_cells_.push_back(box.cells(cell_));
  }
  if (illumination_.measure(thumbnail[0], thumbnail_[0], guarded_cells_, black_, seconds_since_last)) {
    steady_for_ = 0;
    const int dither = next_dither();
    for (int plane = 0; plane < 3; ++plane) {
      illumination_.relight(picture_[plane], plane == 0 ? black_ : kNeutral, dither);
    }
    refresh_thumbnail(0, rows);
  }
  was_upset_ = illumination_.upset_share() > 0.5F;
  if (is_colourless(thumbnail) && !is_colourless(thumbnail_)) {  // the camera has switched to infrared
    picture_[1].fill(kNeutral);
    picture_[2].fill(kNeutral);
    refresh_thumbnail(0, rows);
    was_upset_ = true;
  }
  for (int plane = 1; plane < 3; ++plane) {  // automatic white balance
    if (const int cast = usual_difference(thumbnail[plane], thumbnail_[plane], guarded_cells_);
        cast != 0 && std::abs(cast) <= kLargestCast) {
      add(picture_[plane], cast);
      add(thumbnail_[plane], cast);
    }
  }
}

void Background::blend(const Frame& frame, const Mask& cells, int first, int last, int weight) {
  const int dither = next_dither() / 2;
  for (int plane = 0; plane < 3; ++plane) {
    const int size = plane == 0 ? cell_ : cell_ / 2;
    Image& model = picture_[plane];
    for (int row = first; row < last; ++row) {
      // The last row and column of cells also stand for the pixels that make no whole cell.
      const int bottom = row + 1 == cells.height() ? model.height() : (row + 1) * size;
      cells.for_each_run(row, [&](int left, int right) {
        const int count = (right == cells.width() ? model.width() : right * size) - left * size;
        for (int y = row * size; y < bottom; ++y) {
          blend_run(frame[plane].row(y) + left * size, model.row(y) + left * size, count, weight, dither);
        }
      });
    }
  }
  refresh_thumbnail(first, last);
}

void Background::learn(const Frame& frame, const Mask& kept, float seconds_since_last) {
  for (float& seconds : unlearnt_seconds_) {
    seconds += seconds_since_last;
  }
  const int bands = static_cast<int>(unlearnt_seconds_.size());
  for (int turn = std::min(static_cast<int>(seconds_since_last / kSecondsPerBand), bands - 1); turn >= 0; --turn) {
    const auto stalest = std::max_element(unlearnt_seconds_.begin(), unlearnt_seconds_.end());
    if (*stalest < kSecondsBetweenUpdates) {
      return;
    }
    const int band = static_cast<int>(stalest - unlearnt_seconds_.begin());
    const int weight = static_cast<int>(kFullWeight * (1 - std::exp(-*stalest / kMemorySeconds)));
    *stalest = 0;
    cells_ = kept;
    cells_.invert();
    blend(frame, cells_, band * kept.height() / bands, (band + 1) * kept.height() / bands,
          std::min(weight, kHeaviestUpdate));
  }
}

void Background::absorb(const Frame& frame, Box box, const std::vector<Box>& guarded) {
  box = (box & bounds(frame[0])).cells(cell_) & bounds(thumbnail_[0]);
  cells_.reset(thumbnail_[0].width(), thumbnail_[0].height());
  spared_ = cells_;
  cells_.set_box(box);
  for (const Box& spared : guarded) {
    spared_.set_box(spared.cells(cell_));
  }
  cells_.subtract(spared_);
  blend(frame, cells_, box.top, box.bottom, kFullWeight);
}

}  // namespace edgegait
