#include "core/track/verifier.hpp"

#include <algorithm>
#include <cmath>

namespace edgegait {
namespace {

// Seconds.
constexpr double kBetweenHearings = 0.12;
constexpr double kShortestTrack = 0.3;
constexpr double kOutlineGetsFirst = 1.2;  // to convince by itself, if it promises to
constexpr double kFirstWait = 0.25;        // between examinations; it doubles each time
constexpr double kLongestWait = 8;
constexpr double kUnlikeItselfFor = 0.6;
constexpr double kUnprovenFor = 10;  // standing, with a person's outline and nothing else to show
constexpr double kRestlessFor = 2;
constexpr double kTrustGrowth = 4;    // times as long as they had stood at their last examination
constexpr double kRefusalLasts = 15;  // for other tracks like it in that place
constexpr double kComingInFor = 0.7;  // at the side, where half a person shows
constexpr double kLongestStay = 600;

// The classifier's allowance.
constexpr double kMostExaminations = 8;
constexpr double kExaminationsPerSecond = 1.5;

// Pixels of height.
constexpr int kSmallest = 22;
constexpr int kSmallestExamined = 32;
constexpr int kSmallestRefused = 56;  // the classifier misses many who are smaller
constexpr int kSmallestIn = 11;       // one part in this many of the picture: they are some 20 m away
constexpr int kLargeIn = 4;           // one part in this many of the picture

// In the track's own heights.
constexpr float kLeastTravel = 0.25F;
constexpr float kWidestSway = 0.7F;  // of a branch or a flag
constexpr float kFarTravel = 1.2F;
constexpr double kWidestPerson = 1.3;  // head and shoulders
constexpr double kUpright = 1.6;       // height to width
constexpr float kFastest = 3;          // a second; an insect at the lens is faster than any runner
constexpr float kLeastSwing = 0.002F;
constexpr float kClearSwing = 0.008F;

// Log odds.
constexpr float kLikely = 0.7F;
constexpr float kConvincing = 2.5F;
constexpr float kBeyondDoubt = 3.5F;
constexpr float kUnlikely = -3;
constexpr float kRecognisable = 3;     // of the classifier: leaves and cars stay below this
constexpr float kRefused = -2.5F;      // few people get less, and most things do
constexpr float kVetoed = -3.3F;       // less than even a blurred person gets
constexpr float kUnrefuted = -1.5F;    // enough beside a good outline
constexpr float kEarlierShare = 0.6F;  // of the score so far; moments of one track are not independent

constexpr float kInFocus = 0.75F;       // sharpness; what is on the lens is blurred
constexpr float kSteadyArea = 0.2F;     // log ratio
constexpr float kComingOrGoing = 1.3F;  // growth
constexpr int kMostEagerTries = 8;
constexpr float kSamePlace = 0.6F;   // of one box inside the other
constexpr float kSameLooks = 0.92F;  // similarity of appearance
constexpr int kRefusalsNeeded = 2;

double age_of(const Track& track) { return track.alone().time - track.first().time; }

// It goes somewhere, keeps its size, moves its limbs and has a person's outline.
bool walks_like_a_person(const Track& track, const Outlines& outlines) {
  // A glimpse must be the more convincing, and so must a move that a swaying branch could make.
  float needed = track.travel() < kWidestSway
                     ? kConvincing
                     : std::min(kLikely + kLikely / std::max(outlines.seconds, 0.1F), kConvincing);
  needed += kConvincing * std::max(0.F, 1 - outlines.sharpness / kInFocus);
  return track.travel() >= kLeastTravel && track.travel() <= kFastest * age_of(track) && outlines.leap < kSteadyArea &&
         outlines.swing > kLeastSwing && outlines.odds > needed;
}

bool is_small(const Track& track) { return track.alone().box.height() < kSmallestRefused; }
bool is_upright(const Track& track) { return track.alone().box.height() > kUpright * track.alone().box.width(); }

// One good look must not outweigh many refusals, nor be lost among them.
float score_record(const Evidence& evidence) { return (evidence.best_score + evidence.mean_score) / 2; }

// What the classifier saw before must not make the track a person again at once.
void discredit(Evidence& evidence) { evidence.best_score = evidence.mean_score = evidence.score = 2 * kVetoed; }

// Scraps of foliage, or two cars, can pass for two people or for part of one, but hardly for one whole person.
bool is_plainly_a_person(const Track& track, const Outlines& outlines) {
  return walks_like_a_person(track, outlines) && outlines.cuts == 0 && !track.is_at_edge() &&
         outlines.odds > kBeyondDoubt && outlines.pair_odds < -kLikely && outlines.swing > kClearSwing &&
         outlines.leap < kSteadyArea / 2 &&
         (is_small(track) ? track.travel() > kWidestSway : score_record(track.evidence) > kUnrefuted);
}

// Someone too small or blurred for the classifier still stands upright and keeps going.
bool has_come_far(const Track& track, const Outlines& outlines) {
  const Evidence& evidence = track.evidence;
  return track.travel() > kFarTravel && outlines.cuts == 0 && is_upright(track) && outlines.leap < kSteadyArea &&
         outlines.swing > kClearSwing &&
         outlines.odds > (track.alone().box.height() < kSmallestExamined ? kConvincing : kLikely) &&
         outlines.sharpness > kInFocus * 2 / 3 &&
         (is_small(track) ? evidence.refusals < kRefusalsNeeded
                          : evidence.examinations > 0 && score_record(evidence) > kVetoed);
}

// The better the outline, the less the classifier has to add.
bool is_vouched_for(const Track& track, const Outlines& outlines) {
  const Evidence& evidence = track.evidence;
  const float alone = (track.travel() < kLeastTravel ? 2 * kRecognisable : kRecognisable) - outlines.odds / 3;
  const bool is_whole = is_upright(track) && outlines.cuts == 0 && outlines.pair_odds < 0;
  const bool has_crossed =
      is_upright(track) && outlines.odds > kBeyondDoubt && track.travel() > (kWidestSway + kFarTravel) / 2;
  const float record = score_record(evidence);
  // A poor outline can't revive what the classifier has since turned against.
  const bool is_backed = (has_crossed && record > kVetoed) || (is_whole && record > kUnrefuted) ||
                         std::min(record, evidence.score) > kRecognisable / 4;
  // In so few pixels, balloons on a string can pass for a head and a body.
  const bool is_a_smudge = is_small(track) && outlines.odds < 0;
  return evidence.examinations > 0 && !is_a_smudge &&
         (evidence.score > alone || (walks_like_a_person(track, outlines) && is_backed));
}

}  // namespace

Verifier::Verifier(const Network& classifier, int black)
    : classifier_(classifier, black), allowance_(kMostExaminations) {}

bool Verifier::examine(Track& track, const Frame& frame, double after_seconds) {
  Evidence& evidence = track.evidence;
  const Detection& now = track.alone();
  if (allowance_ < 1 || (evidence.examinations > 0 && now.time - evidence.last_examined < after_seconds)) {
    return false;
  }
  --allowance_;
  const float odds = classifier_.examine(frame, now);
  evidence.best_score = evidence.examinations++ == 0 ? odds : std::max(odds, evidence.best_score);
  evidence.mean_score += (odds - evidence.mean_score) / static_cast<float>(evidence.examinations);
  evidence.last_examined = now.time;
  evidence.score = odds + kEarlierShare * std::max(evidence.score, kUnlikely / 2);
  evidence.refusals = odds < kRefused ? evidence.refusals + 1 : 0;
  if (evidence.refusals > 0 && track.person == 0) {
    refusals_.push_back({now.box, now.appearance, now.time});
  }
  return true;
}

// A tarpaulin or a bush gives one new track after another.
bool Verifier::was_lately_refused(const Detection& detection) const {
  return std::count_if(refusals_.begin(), refusals_.end(), [&](const Refusal& refusal) {
           return share_inside(detection.box, refusal.box) > kSamePlace &&
                  similarity(detection.appearance, refusal.appearance) > kSameLooks;
         }) >= kRefusalsNeeded;
}

bool Verifier::is_worth_examining(const Track& track, const Outlines& outlines, int picture_height) const {
  const Detection& now = track.alone();
  const bool is_cut = (now.flags & kCutAnywhere) != 0;
  const float growth = track.evidence.growth();
  const bool is_large = now.box.height() * kLargeIn >= picture_height;
  if (now.box.height() < kSmallestExamined || (is_cut && std::max(growth, 1 / growth) > kComingOrGoing)) {
    return false;
  }
  if (outlines.odds > kConvincing && !is_cut && age_of(track) < kOutlineGetsFirst && !track.is_standing()) {
    return false;
  }
  if (((now.flags & kCutAtSide) != 0 && age_of(track) < kComingInFor) ||
      (outlines.odds < kConvincing && was_lately_refused(now))) {
    return false;
  }
  if (outlines.odds < kUnlikely) {  // only someone very close, or seen from right above
    return is_large && track.travel() >= kLeastTravel &&
           now.box.width() < (outlines.cuts == 0 ? 1 : kWidestPerson) * now.box.height();
  }
  return is_large || outlines.odds > kConvincing || track.travel() >= (outlines.odds > 0 ? kLeastTravel : kWidestSway);
}

Verdict Verifier::hear(Track& track, const Frame& frame) {
  Evidence& evidence = track.evidence;
  const Outlines outlines = evidence.outlines();
  const double stood = track.alone().time - track.still_since();
  if (track.alone().box.height() < std::max(kSmallest, frame[0].height / kSmallestIn)) {
    return track.is_standing() && (outlines.odds < kLikely || stood > kUnprovenFor) ? Verdict::kThing
                                                                                    : Verdict::kUndecided;
  }
  if (is_plainly_a_person(track, outlines) || has_come_far(track, outlines)) {
    return Verdict::kPerson;
  }
  const bool is_worth_it = is_worth_examining(track, outlines, frame[0].height);
  if (is_worth_it) {
    const int doublings = evidence.examinations - 1 + (outlines.odds < 0 ? 2 * evidence.refusals : 0);
    const bool is_nearly_there = evidence.score > kRecognisable / 2 && evidence.examinations < kMostEagerTries;
    examine(track, frame, is_nearly_there ? kFirstWait : std::min(std::ldexp(kFirstWait, doublings), kLongestWait));
  }
  if (is_vouched_for(track, outlines)) {
    return Verdict::kPerson;
  }

  const bool is_refused = evidence.refusals >= kRefusalsNeeded;
  if (track.is_standing()) {
    const bool awaits_its_turn =
        is_worth_it && evidence.last_examined < track.still_since() && evidence.refusals < kRefusalsNeeded;
    const bool is_promising =
        evidence.score > 0 || (outlines.odds > kLikely && (!is_refused || is_small(track))) || awaits_its_turn;
    return is_promising && stood < kUnprovenFor ? Verdict::kUndecided : Verdict::kThing;
  }
  const bool is_restless = age_of(track) > kRestlessFor && outlines.odds < 0 &&
                           (is_refused || (!is_worth_it && track.travel() < kWidestSway));
  return is_restless ? Verdict::kThing : Verdict::kUndecided;
}

Verdict Verifier::review(Track& track, const Frame& frame) {
  Evidence& evidence = track.evidence;
  const Detection& now = track.alone();
  if (track.is_standing() && now.time - track.still_since() > kLongestStay) {
    track.end(Ending::kStayed);
    discredit(evidence);
    return Verdict::kThing;
  }
  const bool is_unlike_itself = now.time - evidence.last_like_itself() > kUnlikeItselfFor;
  const bool is_shapeless = track.is_standing() && evidence.outlines().odds < kConvincing;
  const bool is_too_close = (now.flags & kCutAtTop) != 0 && now.box.height() * 2 > frame[0].height;  // to show a head
  if (is_too_close) {
    evidence.accept(now);
  }
  if (is_too_close || (!is_unlike_itself && !is_shapeless)) {
    evidence.refusals = 0;
    return Verdict::kPerson;
  }
  if (now.box.height() < kSmallestExamined) {
    return is_unlike_itself && track.is_standing() ? Verdict::kUndecided : Verdict::kPerson;
  }
  // The longer that someone has stood there, the longer they are trusted.
  const double wait = is_unlike_itself || evidence.refusals > 0
                          ? kUnlikeItselfFor
                          : std::max(evidence.last_examined - track.still_since(), 0.0) * kTrustGrowth;
  if (examine(track, frame, wait) && evidence.refusals == 0) {
    evidence.accept(now);
  }
  if (evidence.refusals < kRefusalsNeeded) {
    return Verdict::kPerson;
  }
  discredit(evidence);
  return Verdict::kUndecided;
}

void Verifier::update(std::vector<Track>& tracks, const Frame& frame, double time) {
  allowance_ = std::min(allowance_ + kExaminationsPerSecond * std::abs(time - last_update_), kMostExaminations);
  last_update_ = time;
  refusals_.erase(refusals_.begin(), std::find_if(refusals_.begin(), refusals_.end(), [&](const Refusal& refusal) {
                    return time - refusal.time < kRefusalLasts;
                  }));
  queue_.clear();
  for (Track& track : tracks) {
    if (track.alone().time == time && age_of(track) >= kShortestTrack &&
        std::abs(time - track.evidence.last_heard) >= kBetweenHearings) {
      queue_.push_back(&track);
    }
  }
  // The allowance goes first to those that have had least of it.
  std::stable_sort(queue_.begin(), queue_.end(),
                   [](const Track* a, const Track* b) { return a->evidence.examinations < b->evidence.examinations; });
  for (Track* track : queue_) {
    Evidence& evidence = track->evidence;
    evidence.last_heard = time;
    evidence.verdict = evidence.verdict == Verdict::kPerson ? review(*track, frame) : hear(*track, frame);
  }
}

}  // namespace edgegait
