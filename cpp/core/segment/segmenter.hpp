// The segmenter: which pixels of a region are foreground. The network decides, as it alone tells a shadow, a reflection
// or a stirring leaf from a person. Plain background subtraction takes the regions that a crowded frame can't afford.
#pragma once

#include "core/segment/neural.hpp"
#include "core/segment/subtraction.hpp"

namespace edgegait {

class Segmenter {
 public:
  explicit Segmenter(const Network& network) : neural_(network) {}

  // Each frame has a fixed allowance for the network, so the regions that matter most must come first.
  void begin_frame(bool may_use_network);

  // `region` has even edges. `stature` is about how many pixels tall the people in it are.
  const Mask& segment(const Frame& frame, const Background& background, Box region, int stature);

 private:
  SubtractionSegmenter subtraction_;
  NeuralSegmenter neural_;
  int allowance_ = 0;  // pixels, once shrunk
};

}  // namespace edgegait
