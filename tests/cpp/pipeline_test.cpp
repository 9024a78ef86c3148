#include "core/pipeline.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/track/mask_reader.hpp"
#include "nn/random_networks.hpp"
#include "pictures.hpp"

namespace edgegait::testing {
namespace {

void paint(Pixels& pixels, Box box, int level) {
  box = box & bounds(pixels);
  for (int y = box.top; y < box.bottom && !box.empty(); ++y) {
    std::fill_n(&pixels.at(box.left, y), box.width(), level);
  }
}

// How many detections have a crop outside the bytes kept, or a measure that is no number.
int broken(const Detections& detections) {
  return std::count_if(detections.list.begin(), detections.list.end(), [&](const Detection& detection) {
    return detection.offset + detections.crop(detection).bytes() > detections.bits.size() || detection.box.empty() ||
           !std::isfinite(detection.centre_x + detection.head_x + detection.feet_x + detection.reach +
                          detection.colours[0]);
  });
}

const std::vector<Network::Layer> kTwiceHalved{{Network::kSubsample, 0, 24, 24, 1, 1, 0},
                                               {Network::kMaxPool, 1, 24, 24, 1, 1, 0},
                                               {Network::kConvolution, 2, 24, 4, 1, 1, 0}};

int trials(int usual) {
  const char* asked = std::getenv("EDGEGAIT_FUZZ_TRIALS");
  return asked != nullptr ? std::atoi(asked) : usual;
}

}  // namespace

TEST_CASE("fuzz: any film of any size leaves whole detections") {
  int tracklets = 0;
  for (int seed = 0; seed < trials(14); ++seed) {
    Dice dice(seed);
    const Network segmenter = random_network(dice, kEveryOperation, 14);
    std::vector<std::int32_t> convinced = random_parameters(dice, kTwiceHalved, 0);
    convinced[0] = 30000;  // the bias of its odds
    const Network classifier(kTwiceHalved, convinced);
    std::vector<float> shapes(ShapeModel::kParameters);
    shapes[shapes.size() - kShapes + kPerson] = 4;  // so that whatever moves is followed as a person
    const bool is_large = seed % 7 == 6;
    const int width = is_large ? dice.between(801, 1700) : dice.between(kSmallestSide, 260);
    const int height = is_large ? dice.between(150, 500) : dice.between(kSmallestSide, 200);
    const Pixels ground(dice, width, height, 90, 90 + dice.between(0, 30));
    Pipeline pipeline(width, height, seed % 4, seed % 2 * 16, {segmenter, shapes.data(), classifier});
    std::vector<Box> things(dice.between(1, 6));
    for (Box& thing : things) {
      thing = Box{0, 0, dice.between(1, width / 3), dice.between(1, height)}.moved(dice.between(0, width),
                                                                                   dice.between(-9, height));
    }
    double time = dice.between(-5, 5);
    for (int number = 0; number < (is_large ? 14 : 45); ++number) {
      time += dice.between(1, is_large ? 900 : 350) / 1000.0;
      Pixels y = dice.between(0, 14) > 0 ? ground : Pixels(dice, width, height, 0, dice.between(0, 255));
      const Pixels chroma(dice, (width + seed % 2) / 2, (height + seed % 2) / 2, 126,
                          dice.between(0, 19) > 0 ? 130 : 255);
      for (std::size_t index = 0; index < things.size() && number > 5; ++index) {
        things[index] = things[index]
                            .moved(index % 2 == 0 ? -4 : 3, dice.between(-2, 3))
                            .padded(dice.between(-1, 1), dice.between(-1, 2));
        paint(y, things[index], static_cast<int>(index) * 51);
      }
      if (pipeline.wants(y, time)) {
        pipeline.look({y, chroma, chroma}, time, dice.between(0, 9) == 0);
      }
      REQUIRE(broken(pipeline.detections()) == 0);
    }
    pipeline.finish();
    for (const Tracklet& tracklet : pipeline.ended()) {
      REQUIRE(broken(tracklet.detections) == 0);
      ++tracklets;
    }
  }
  CHECK(tracklets > 10);
}

TEST_CASE("fuzz: any masks leave whole detections") {
  Dice dice(1);
  MaskReader reader;
  for (int trial = 0; trial < trials(14) * 4; ++trial) {
    Pixels mask(dice, dice.between(1, 90), dice.between(1, trial % 4 == 0 ? 1000 : 60), 0, dice.between(0, 2));
    paint(mask, Box{0, 0, dice.between(0, 90), dice.between(0, 900)}.moved(dice.between(-9, 40), dice.between(-9, 40)),
          trial % 2);
    reader.add(mask, trial, trial % 3 == 0);
  }
  CHECK(reader.detections().list.size() > 10);
  CHECK(broken(reader.detections()) == 0);
}

}  // namespace edgegait::testing
