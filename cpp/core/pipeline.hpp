// One camera's frames in, tracklets out: motion gate, background model, segmenter, detections, data association,
// verification and re-identification. It also decides which frames are worth reading, and shrinks and turns them to the
// working size.
#pragma once

#include <optional>
#include <vector>

#include "core/background/initialiser.hpp"
#include "core/background/motion_gate.hpp"
#include "core/background/pan.hpp"
#include "core/track/association.hpp"
#include "core/track/detector.hpp"
#include "core/track/reidentifier.hpp"
#include "core/track/verifier.hpp"

namespace edgegait {

constexpr int kSmallestSide = 48;  // pixels, at the working size

enum class Blindness { kNone, kTooDark, kCovered, kFrozen };

// The Pipeline copies these.
struct Models {
  const Network& segmenter;
  const float* shapes;
  const Network& classifier;
};

class Pipeline {
 public:
  // `black` is the brightness of black: 16 in limited range, else 0.
  Pipeline(int width, int height, int quarter_turns_clockwise, int black, const Models& models);

  // Whether to `look` at this frame. `pixels` is any plane of it, the same for every frame. Times must rise.
  bool wants(Plane pixels, double time);
  // A `damaged` frame is one that the decoder has patched up: people are followed in it, but nothing is learnt.
  void look(const Frame& frame, double time, bool damaged = false);
  void finish();

  // Nothing is in view that may be a person.
  bool is_idle() const;
  bool has_panned() const { return pan_detector_.has_panned(); }

  std::vector<Tracklet>& ended() { return reidentifier_.ended(); }  // people's only; the caller clears it
  const std::vector<Track>& tracks() const { return associator_.list(); }
  const std::vector<Reidentifier::Missing>& missing() const { return reidentifier_.missing(); }
  const Detections& detections() const { return detector_.detections(); }
  std::optional<Plane> background() const;
  Blindness blindness() const;

  int factor() const { return factor_; }  // camera pixels to a working pixel

 private:
  Frame to_working_size(const Frame& frame);
  void initialise_background();
  void process(const Frame& frame, double time, bool damaged);
  double seconds_between_looks() const;
  void check_blindness(double time);

  int factor_;
  int quarter_turns_;
  int black_;
  Box size_;  // the working size, before turning
  Picture shrunk_;
  Picture turned_;

  MotionGate motion_gate_;
  bool gate_opened_ = false;
  std::optional<double> last_look_;
  double last_processed_ = 0;
  double deaf_until_ = 0;
  double last_changed_ = 0;
  double last_clear_ = 0;
  Blindness murk_ = Blindness::kNone;

  std::optional<BackgroundInitialiser> initialiser_{std::in_place};
  Detector detector_;
  Associator associator_;
  Verifier verifier_;
  Reidentifier reidentifier_;
  PanDetector pan_detector_;
  std::vector<Box> people_;
};

// The side by which a frame is shrunk.
int working_factor(int width, int height);

}  // namespace edgegait
