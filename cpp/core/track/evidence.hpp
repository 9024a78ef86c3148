// What is known of whether a track is a person: its outlines of the last two seconds, how it usually looks, and what
// the classifier has made of it. The Verifier weighs it.
#pragma once

#include <vector>

#include "core/track/detection.hpp"

namespace edgegait {

// A thing is not shielded from the background's learning, but may yet be found to be a person.
enum class Verdict { kUndecided, kPerson, kThing };

// Over the recent outlines that tell most: the less of a thing is in view, the more it can look like someone.
struct Outlines {
  int count = 0;
  int cuts = 0;  // the flags that those outlines may have
  float seconds = 0;
  float odds = 0;  // the mean log odds of a person
  float pair_odds = 0;
  float sharpness = 0;
  float leap = 0;   // the median change of log area from one to the next
  float swing = 0;  // how far the liveliest band's edge typically is from its median, in heights
};

class Evidence {
 public:
  void add(const Detection& detection);

  Outlines outlines() const;
  float growth() const;  // of its area over the last third of a second, as a ratio

  const Appearance& appearance() const { return appearance_; }
  double last_like_itself() const { return last_like_itself_; }
  const Box& last_box() const { return last_box_; }  // at that time
  bool was_at_edge() const { return (last_flags_ & kCutAnywhere) != 0; }
  bool was_going_out() const;               // at a side, or with little more than a head above the bottom edge
  void accept(const Detection& detection);  // as how this person now looks

  Verdict verdict = Verdict::kUndecided;
  double last_heard = 0;

  // Of the classifier, whose scores are log odds.
  int examinations = 0;
  double last_examined = 0;
  float score = 0;  // of its last examination, and a share of those before
  float best_score = 0;
  float mean_score = 0;
  int refusals = 0;  // in a row

 private:
  std::vector<Detection> recent_;
  Appearance appearance_{};
  float usual_area_ = 0;
  double last_like_itself_ = 0;
  Box last_box_;
  int last_flags_ = 0;
};

}  // namespace edgegait
