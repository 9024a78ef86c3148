#include "core/pipeline.hpp"

#include <algorithm>
#include <cstdlib>

namespace edgegait {
namespace {

constexpr int kLongestWorkingSide = 800;

// Seconds between looks.
constexpr double kWhileWalking = 1.0 / 36;
constexpr double kWhileMoving = 0.075;
constexpr double kWhileRewinding = 0.055;
constexpr double kWhileStanding = 0.15;
constexpr double kWhileEmpty = 0.39;
constexpr double kAfterFalseAlarm = 0.19;

constexpr int kShortestWalker = 28;  // pixels

constexpr double kFrozenAfter = 8;
constexpr double kMurkyAfter = 4;
constexpr int kDarkBelow = 14;     // levels above black
constexpr int kEdgeContrast = 12;  // levels; more than noise in the dark
constexpr int kClearFrom = 100;    // one place in this many has an edge

Blindness murk_of(Plane thumbnail, int black) {
  constexpr int kStep = 4;
  int count = 0;
  int brightness = 0;
  int edges = 0;
  for (int y = 0; y + kStep < thumbnail.height; y += kStep) {
    for (int x = 0; x + kStep < thumbnail.width; x += kStep, ++count) {
      const int level = thumbnail.row(y)[x];
      brightness += level - black;
      const int contrast =
          std::abs(level - thumbnail.row(y)[x + kStep]) + std::abs(level - thumbnail.row(y + kStep)[x]);
      edges += contrast > kEdgeContrast ? 1 : 0;
    }
  }
  if (edges * kClearFrom > count) {
    return Blindness::kNone;
  }
  return brightness < kDarkBelow * count ? Blindness::kTooDark : Blindness::kCovered;
}

}  // namespace

int working_factor(int width, int height) {
  return (std::max(width, height) + kLongestWorkingSide - 1) / kLongestWorkingSide;
}

Pipeline::Pipeline(int width, int height, int quarter_turns_clockwise, int black, const Models& models)
    : factor_(working_factor(width, height)),
      quarter_turns_(quarter_turns_clockwise),
      black_(black),
      size_{0, 0, width / factor_ / 2 * 2, height / factor_ / 2 * 2},
      detector_(models.segmenter, models.shapes),
      verifier_(models.classifier, black) {}

// Only someone who may be walking is worth every frame.
double Pipeline::seconds_between_looks() const {
  double seconds = initialiser_ ? kWhileWalking : kWhileStanding;
  for (const Track& track : tracks()) {
    if (!track.is_standing() && track.evidence.verdict != Verdict::kThing) {
      const Detection& last = track.alone();
      const bool may_walk =
          track.person != 0 || (last.odds[kPerson] > 0 && last.box.height() >= kShortestWalker && !track.is_at_edge());
      seconds = std::min(seconds, may_walk ? kWhileWalking : kWhileMoving);
    }
  }
  return seconds;
}

bool Pipeline::wants(Plane pixels, double time) {
  gate_opened_ = false;
  if (last_look_) {
    const double waited = time - *last_look_;
    if (initialiser_ || !tracks().empty()) {
      if (waited < seconds_between_looks()) {
        return false;
      }
    } else if (waited < kWhileEmpty) {
      gate_opened_ = time >= deaf_until_ && waited >= kWhileWalking && motion_gate_.sees_motion(pixels);
      if (!gate_opened_) {
        return false;
      }
    }
  }
  if (motion_gate_.set(pixels) || !last_look_) {
    last_changed_ = time;
  }
  return true;
}

Frame Pipeline::to_working_size(const Frame& frame) {
  Frame working;
  for (int plane = 0; plane < 3; ++plane) {
    const Box size = plane == 0 ? size_ : size_.cells(2);
    working[plane] = part(frame[plane], size);
    if (factor_ > 1) {
      shrunk_[plane].resize(size.width(), size.height());
      shrink(frame[plane], factor_, shrunk_[plane].view());
      working[plane] = shrunk_[plane];
    }
    if (quarter_turns_ != 0) {
      rotate(working[plane], quarter_turns_, turned_[plane]);
      working[plane] = turned_[plane];
    }
  }
  return working;
}

void Pipeline::look(const Frame& frame, double time, bool damaged) {
  last_look_ = time;
  const Frame working = to_working_size(frame);
  if (initialiser_ || !associator_.list().empty()) {
    pan_detector_.see(working[0], time);
  }
  if (initialiser_) {
    initialiser_->hold(working, time, damaged);
    if (initialiser_->is_complete()) {
      initialise_background();
    }
    return;
  }
  process(working, time, damaged);
  if (gate_opened_ && associator_.list().empty()) {
    deaf_until_ = time + kAfterFalseAlarm;
  }
}

// Backwards first: that clears the ghost of someone who hid a place for most of the time, and leaves the model as
// the camera and the light were at the first frame.
void Pipeline::initialise_background() {
  if (!initialiser_) {
    return;
  }
  const BackgroundInitialiser initialiser = std::move(*initialiser_);
  initialiser_.reset();
  const std::vector<BackgroundInitialiser::Held>& frames = initialiser.frames();
  if (frames.empty()) {
    initialiser_.emplace();
    return;
  }
  detector_.start(frame_of(initialiser.empty_scene()), black_);
  double later = frames.back().time;
  people_.clear();
  for (auto held = frames.rbegin(); held != frames.rend(); ++held) {
    if (later - held->time < kWhileRewinding && held != frames.rbegin() && held + 1 != frames.rend()) {
      continue;
    }
    const Frame frame = frame_of(held->picture);
    const Detections& detections = detector_.detect(frame, held->time, people_, false);
    people_.clear();
    for (const Detection& detection : detections.list) {
      people_.push_back(detection.box);
    }
    detector_.learn(frame, people_);
    later = held->time;
  }
  last_processed_ = last_clear_ = later;
  for (const BackgroundInitialiser::Held& held : frames) {
    process(frame_of(held.picture), held.time, held.damaged);
  }
}

void Pipeline::process(const Frame& frame, double time, bool damaged) {
  last_processed_ = time;
  associator_.expect(time, people_);
  associator_.update(detector_.detect(frame, time, people_, true, damaged ? kDamaged : 0), time, frame[0].height);
  verifier_.update(associator_.list(), frame, time);
  reidentifier_.update(associator_.list(), time);
  if (damaged) {
    return;
  }
  associator_.expect(time, people_);
  for (const Track& track : associator_.list()) {
    if (track.evidence.verdict == Verdict::kThing && track.is_standing() && track.last_seen() == time) {
      detector_.absorb(frame, track.alone().box, people_);
    }
  }
  detector_.learn(frame, people_);
  check_blindness(time);
}

void Pipeline::check_blindness(double time) {
  if (time - last_clear_ >= 1) {
    murk_ = murk_of(detector_.thumbnail()[0], black_);
    last_clear_ = murk_ == Blindness::kNone ? time : last_clear_;
  }
}

void Pipeline::finish() {
  initialise_background();
  reidentifier_.end_all(associator_.list());
  associator_.list().clear();
}

bool Pipeline::is_idle() const {
  return !initialiser_ && std::all_of(tracks().begin(), tracks().end(),
                                      [](const Track& track) { return track.evidence.verdict == Verdict::kThing; });
}

std::optional<Plane> Pipeline::background() const {
  return initialiser_ ? std::nullopt : std::optional<Plane>(detector_.background().picture()[0]);
}

Blindness Pipeline::blindness() const {
  if (last_processed_ - last_clear_ >= kMurkyAfter) {
    return murk_;
  }
  return last_look_.value_or(0) - last_changed_ >= kFrozenAfter ? Blindness::kFrozen : Blindness::kNone;
}

}  // namespace edgegait
