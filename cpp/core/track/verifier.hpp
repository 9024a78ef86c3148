// Track verification: is it a person? A whole outline that goes somewhere, swings its limbs and leaves the shape model
// in no doubt is one. Any other track that could be is shown to the person classifier, which costs as much as ten
// frames, so each track waits ever longer for its next turn and all share one allowance. A person's track that stops
// looking like them is examined again, as it may have passed to a ghost, a door or a bag.
#pragma once

#include <vector>

#include "core/track/classifier.hpp"
#include "core/track/track.hpp"

namespace edgegait {

class Verifier {
 public:
  Verifier(const Network& classifier, int black);

  // Sets each track's verdict.
  void update(std::vector<Track>& tracks, const Frame& frame, double time);

 private:
  struct Refusal {
    Box box;
    Appearance appearance;
    double time;
  };

  Verdict hear(Track& track, const Frame& frame);
  Verdict review(Track& track, const Frame& frame);
  bool is_worth_examining(const Track& track, const Outlines& outlines, int picture_height) const;
  bool was_lately_refused(const Detection& detection) const;
  bool examine(Track& track, const Frame& frame, double after_seconds);

  PersonClassifier classifier_;
  double allowance_;  // examinations
  double last_update_ = 0;
  std::vector<Refusal> refusals_;  // oldest first
  std::vector<Track*> queue_;
};

}  // namespace edgegait
