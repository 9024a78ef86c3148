// From a frame to its detections. The background model is brought up to date, changed cells and the tracks' predictions
// give regions, each region is segmented, and its components are grouped into bodies. Ghosts are left out, and absorbed
// into the background. While the camera and the light are steady, the whole picture is surveyed for changes only a
// dozen times a second, and the frames between are read only in the regions.
#pragma once

#include <optional>
#include <vector>

#include "core/background/change_detector.hpp"
#include "core/background/ghosts.hpp"
#include "core/background/model.hpp"
#include "core/segment/segmenter.hpp"
#include "core/track/bodies.hpp"
#include "core/track/detection.hpp"
#include "core/track/shape_model.hpp"

namespace edgegait {

class Detector {
 public:
  Detector(const Network& segmenter, const float* shapes) : segmenter_(segmenter), shape_model_(shapes) {}

  void start(const Frame& empty_scene, int black);

  // `expected` is where people should be now. Nothing is learnt there.
  // Only a `careful` look may use the network. Each detection gets the `flags`.
  const Detections& detect(const Frame& frame, double time, const std::vector<Box>& expected, bool careful,
                           std::uint8_t flags = 0);

  // After `detect`: keeps the background up to date, apart from where `people` are.
  void learn(const Frame& frame, const std::vector<Box>& people);

  // Makes a thing that has come to rest part of the background.
  void absorb(const Frame& frame, Box thing, const std::vector<Box>& people);

  const Detections& detections() const { return detections_; }
  const Background& background() const { return background_; }
  const Picture& thumbnail() const { return thumbnail_; }

 private:
  void survey(const Frame& frame);
  void guard(const std::vector<Box>& people, Box picture);
  void choose_regions(Box picture);
  void detect_in(const Frame& frame, double time, Box region, const std::vector<Box>& expected);

  Box whole_within(Box body, Box picture);

  std::optional<double> last_survey_;
  float seconds_surveyed_ = 0;  // since the survey before
  bool has_surveyed_ = false;   // in the last `detect`
  std::uint8_t flags_ = 0;
  int cell_ = 2;
  int shortest_ = 0;  // pixels
  Box live_;          // the picture, less its dead borders
  Background background_;
  Picture thumbnail_;
  ChangeDetector changes_;
  GhostFinder ghost_finder_;
  std::vector<Box> spared_cells_;
  Components blobs_;
  Segmenter segmenter_;
  Bodies bodies_;
  ShapeModel shape_model_;
  Detections detections_;
  std::vector<Box> guarded_;
  std::vector<Box> regions_;
  std::vector<Box> ghosts_;
  std::vector<Box> earlier_ghosts_;
};

}  // namespace edgegait
