#include "core/track/detector.hpp"

#include <algorithm>
#include <cmath>

#include "core/background/borders.hpp"
#include "core/segment/ground_shadow.hpp"
#include "core/track/outline.hpp"

namespace edgegait {
namespace {

constexpr int kLargeCellsFrom = 400 * 300;  // pixels
constexpr float kSecondsBetweenSurveys = 0.07F;
constexpr int kMostDetections = 32;
constexpr int kShortestEver = 12;    // pixels; no outline can be told from noise below this
constexpr int kShortestInSide = 20;  // one part in this many of the picture's shorter side
constexpr int kMarginInHeight = 16;  // one part in this many, which covers a frame's stride
constexpr int kRelitFrom = 8;        // one cell in this many still differs after the light was followed
constexpr int kSmearInHeight = 50;   // one part in this many
constexpr int kWidestSmear = 5;      // pixels
constexpr int kBorderBlur = 3;       // pixels
constexpr float kClearOutline =
    3;  // log odds; its gaps, where clothes match the ground, must not pass for a ghost's edge
constexpr float kSameGhost = 0.7F;  // intersection over union; a ghost does not move

Box with_margin(const Box& box, int least) {
  const int margin = least + box.height() / kMarginInHeight;
  return box.padded(margin, margin);
}

void merge_overlapping(std::vector<Box>& boxes) {
  for (std::size_t count = 0; count != boxes.size();) {
    count = boxes.size();
    for (std::size_t kept = 0; kept < boxes.size(); ++kept) {
      for (std::size_t other = boxes.size() - 1; other > kept; --other) {
        if (!(boxes[kept] & boxes[other]).empty()) {
          boxes[kept] = boxes[kept] | boxes[other];
          boxes[other] = boxes.back();
          boxes.pop_back();
        }
      }
    }
  }
}

}  // namespace

void Detector::start(const Frame& empty_scene, int black) {
  const Box picture = bounds(empty_scene[0]);
  cell_ = picture.area() >= kLargeCellsFrom ? 4 : 2;
  shortest_ = std::max(kShortestEver, std::min(picture.width(), picture.height()) / kShortestInSide);
  live_ = live_area(empty_scene[0]);
  background_.start(empty_scene, cell_, black);
  changes_.start(picture.width() / cell_, picture.height() / cell_);
}

void Detector::guard(const std::vector<Box>& people, Box picture) {
  guarded_.clear();
  for (const Box& person : people) {
    if (const Box box = with_margin(person, 2) & picture; !box.empty()) {
      guarded_.push_back(box);
    }
  }
}

void Detector::choose_regions(Box picture) {
  regions_ = guarded_;
  for (const Part& blob : blobs_.parts()) {
    const Box box = blob.box.scaled(cell_);
    const bool is_near_someone =
        std::any_of(guarded_.begin(), guarded_.end(), [&](const Box& person) { return !(person & box).empty(); });
    if (is_near_someone ||
        (box.height() * 3 >= shortest_ * 2 && blob.area * cell_ * cell_ * 4 >= shortest_ * shortest_)) {
      regions_.push_back(with_margin(box, cell_));
    }
  }
  for (Box& region : regions_) {
    region = (region & picture).cells(2).scaled(2);
  }
  merge_overlapping(regions_);
  std::sort(regions_.begin(), regions_.end(), [](const Box& a, const Box& b) { return a.height() > b.height(); });
}

// A border is dead only until something is seen in it. Its own edge is blurred, so what comes near that touches it.
Box Detector::whole_within(Box body, Box picture) {
  const Box inner = body.padded(-kBorderBlur, -kBorderBlur);
  live_ = {inner.left < live_.left ? picture.left : live_.left, inner.top < live_.top ? picture.top : live_.top,
           inner.right > live_.right ? picture.right : live_.right,
           inner.bottom > live_.bottom ? picture.bottom : live_.bottom};
  // Analogue cameras and scalers smear a picture's last rows, though they are not flat.
  const int smear = std::min(picture.height() / kSmearInHeight, kWidestSmear);
  const auto blur = [](int live, int edge, int otherwise) { return live == edge ? otherwise : kBorderBlur; };
  return {live_.left + blur(live_.left, picture.left, smear), live_.top + blur(live_.top, picture.top, 0),
          live_.right - blur(live_.right, picture.right, smear),
          live_.bottom - blur(live_.bottom, picture.bottom, smear)};
}

void Detector::detect_in(const Frame& frame, double time, Box region, const std::vector<Box>& expected) {
  int stature = 0;
  for (const Box& person : expected) {
    stature = (person & region).empty() ? stature : std::max(stature, person.height());
  }
  // The region, with its margins, is more than a tenth taller than anyone in it.
  stature = std::clamp(stature > 0 ? stature : region.height(), region.height() / 2, region.height() * 9 / 10);
  bodies_.find(segmenter_.segment(frame, background_, region, stature), region, expected);
  for (int body = 0; body < static_cast<int>(bodies_.list().size()); ++body) {
    const Part& whole = bodies_.list()[body];
    // A long, thin streak along the ground is the far end of someone's shadow.
    const bool is_streak =
        whole.box.width() > 2 * whole.box.height() && whole.area * 3 < whole.box.width() * shortest_ * 2;
    if (is_streak || whole.box.height() < shortest_ || whole.area * 8 < shortest_ * shortest_ ||
        detections_.list.size() >= kMostDetections) {
      continue;
    }
    std::vector<Run>& runs = bodies_.runs_of(body);
    const Outline outline(runs, frame[0], background_.picture()[0]);
    if (outline.is_ghost(background_.noise())) {
      ghosts_.push_back(whole.box);
      continue;
    }
    trim_ground_shadow(runs);
    Detection& detection = detections_.add(runs, whole_within(whole.box, bounds(frame[0])), time);
    detection.sharpness = outline.sharpness();
    detection.appearance = appearance_of(runs, detection.area, frame);
    detection.flags |= flags_;
    measure_colours(runs, frame, detection);
    shape_model_.classify(detection);
  }
}

void Detector::survey(const Frame& frame) {
  const Box picture = bounds(frame[0]);
  make_thumbnail(frame, cell_, 0, picture.height() / cell_, thumbnail_);
  background_.follow(frame, thumbnail_, guarded_, seconds_surveyed_);
  const Mask* changed = &changes_.find(thumbnail_, background_.thumbnail());
  if (background_.was_upset() && changed->count() * kRelitFrom > changed->bounds().area()) {
    background_.absorb(frame, picture, guarded_);  // new light that no smooth gain describes
    changed = &changes_.find(thumbnail_, background_.thumbnail());
  }
  blobs_.label(*changed);
}

const Detections& Detector::detect(const Frame& frame, double time, const std::vector<Box>& expected, bool careful,
                                   std::uint8_t flags) {
  flags_ = flags;
  guard(expected, bounds(frame[0]));
  seconds_surveyed_ = static_cast<float>(std::abs(time - last_survey_.value_or(time)));
  has_surveyed_ = expected.empty() || seconds_surveyed_ >= kSecondsBetweenSurveys || !background_.is_steady();
  if (has_surveyed_) {
    survey(frame);
    last_survey_ = time;
  }
  choose_regions(bounds(frame[0]));
  segmenter_.begin_frame(careful);
  detections_.clear();
  std::swap(ghosts_, earlier_ghosts_);
  ghosts_.clear();
  for (const Box& region : regions_) {
    detect_in(frame, time, region, expected);
  }
  return detections_;
}

void Detector::learn(const Frame& frame, const std::vector<Box>& people) {
  for (const Box& ghost : ghosts_) {
    const auto is_same = [&](const Box& earlier) { return overlap(ghost, earlier) > kSameGhost; };
    if (std::any_of(earlier_ghosts_.begin(), earlier_ghosts_.end(), is_same)) {
      absorb(frame, ghost, people);
    }
  }
  if (!has_surveyed_) {
    return;
  }
  spared_cells_.clear();
  for (const Detection& detection : detections_.list) {
    if (detection.odds[kPerson] > kClearOutline && detection.odds[kPair] < 0) {
      spared_cells_.push_back(detection.box.cells(cell_));
    }
  }
  if (const Mask* cells = ghost_finder_.find(thumbnail_, background_.thumbnail(), changes_.changed(), spared_cells_,
                                             seconds_surveyed_)) {
    background_.absorb(frame, *cells);
  }
  guard(people, bounds(frame[0]));
  background_.learn(frame, changes_.settle(guarded_, cell_, seconds_surveyed_), seconds_surveyed_);
}

void Detector::absorb(const Frame& frame, Box thing, const std::vector<Box>& people) {
  guard(people, bounds(frame[0]));
  background_.absorb(frame, with_margin(thing, cell_), guarded_);
}

}  // namespace edgegait
