// Segmentation by a small U-Net (Ronneberger et al., 2015), for shadows and for clothes the colour of the ground. A
// region is shrunk to the size that the network knows, and its log odds are enlarged bilinearly before they are
// thresholded.
#pragma once

#include "core/image/mask.hpp"
#include "core/image/picture.hpp"
#include "core/nn/network.hpp"

namespace edgegait {

constexpr Network::Job kSegmenterJob{12, 1, 4, 1};

// What the network sees of a frame and its background, at half their size: for each of four pixels the difference and
// the brightness, then the change of colour with and without an allowance for shade, the background's level, and the
// noise.
void describe_for_network(const Picture& now, const Picture& before, float noise, FeatureMaps& inputs);

// Sets the pixels of `mask` at which `odds`, enlarged bilinearly by `factor`, are at least even, which is 128.
void threshold_enlarged(const Image& odds, int factor, Mask& mask);

class NeuralSegmenter {
 public:
  // The network gives the log odds of foreground for the four pixels of each place.
  explicit NeuralSegmenter(Network network);

  // The side by which a region is shrunk for the network, which knows people of up to about 130 pixels.
  static int factor_for(Box region, int stature);

  // `region` has even edges.
  const Mask& find(const Frame& frame, const Frame& background, float noise, Box region, int factor);

 private:
  Network network_;
  Picture now_;
  Picture before_;
  FeatureMaps inputs_;
  Image odds_;
  Mask mask_;
};

}  // namespace edgegait
