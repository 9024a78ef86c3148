// The background model: one picture, kept as a running average of the cells where nothing is happening. It is shifted
// with the camera and relit with the light as a whole, so it stays true behind people, where it can't be seen.
#pragma once

#include <vector>

#include "core/background/illumination.hpp"
#include "core/background/shift.hpp"
#include "core/image/mask.hpp"
#include "core/image/picture.hpp"

namespace edgegait {

class Background {
 public:
  void start(const Frame& empty_scene, int cell, int black);

  // Moves and relights the model to match a frame, from what lies outside the `guarded` boxes.
  void follow(const Frame& frame, const Picture& thumbnail, const std::vector<Box>& guarded, float seconds_since_last);

  // Blends a band of the frame into the model, apart from the `kept` cells. Bands take turns.
  void learn(const Frame& frame, const Mask& kept, float seconds_since_last);

  // Takes the frame as it is, inside `box` and outside the `guarded` boxes.
  void absorb(const Frame& frame, Box box, const std::vector<Box>& guarded);

  // And so in these cells.
  void absorb(const Frame& frame, const Mask& cells) { blend(frame, cells, 0, cells.height(), kFullWeight); }

  const Picture& picture() const { return picture_; }
  const Picture& thumbnail() const { return thumbnail_; }
  float noise() const { return shift_estimator_.noise(); }
  int black() const { return black_; }

  // Whether most of the picture changed at once in the last `follow`.
  bool was_upset() const { return was_upset_; }

  // Whether the camera and the light have held still for a while.
  bool is_steady() const { return steady_for_ > kSteadyAfter; }

 private:
  static constexpr float kSteadyAfter = 0.3F;  // seconds
  static constexpr int kFullWeight = 128;

  void move(const Frame& frame, Shift shift);
  void blend(const Frame& frame, const Mask& cells, int first, int last, int weight);
  void refresh_thumbnail(int first, int last);
  int next_dither();

  Picture picture_;
  Picture thumbnail_;
  int cell_ = 2;
  int black_ = 0;
  ShiftEstimator shift_estimator_;
  Shift chroma_owed_;  // chroma moves by two pixels at a time
  IlluminationEstimator illumination_;
  bool was_upset_ = false;
  float steady_for_ = 0;
  std::vector<float> unlearnt_seconds_;  // for each band
  int dither_ = 0;
  std::vector<Box> guarded_cells_;
  Mask cells_;
  Mask spared_;
};

}  // namespace edgegait
