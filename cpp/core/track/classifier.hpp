// The person classifier: what a person looks like, by a network distilled from BlazePose (Bazarevsky et al., 2020),
// which was fitted on real pictures. It is shown a square around one detection, and gives odds for each of 8x8 cells.
#pragma once

#include "core/image/picture.hpp"
#include "core/nn/network.hpp"
#include "core/track/detection.hpp"

namespace edgegait {

struct Square {
  float left;
  float top;
  float side;
};

// What the network sees: the square at 128x128, black outside the picture, and brightened if it is dim. Each place has
// the sixteen brightnesses of 4x4 pixels, then their four U and their four V.
void describe_square(const Frame& frame, int black, Square square, FeatureMaps& inputs);

class PersonClassifier {
 public:
  PersonClassifier(Network network, int black);

  // The log odds that the detection is a person.
  float examine(const Frame& frame, const Detection& detection);

 private:
  Network network_;
  int black_;
  FeatureMaps inputs_;
};

}  // namespace edgegait
