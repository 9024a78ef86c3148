// Networks with random weights.
#pragma once

#include "core/nn/network.hpp"
#include "pictures.hpp"

namespace edgegait::testing {

// It also does the segmenter's job.
inline const std::vector<Network::Layer> kEveryOperation{
    {Network::kConvolution, 0, 12, 8, 3, 1, 0}, {Network::kMaxPool, 1, 8, 8, 1, 1, 0},
    {Network::kGrouped, 2, 8, 8, 5, 1, 0},      {Network::kSubsample, 3, 8, 8, 1, 1, 0},
    {Network::kConvolution, 4, 8, 12, 3, 3, 0}, {Network::kConvolution, 5, 12, 8, 1, 1, 0},
    {Network::kAdd, 3, 8, 8, 1, 1, 6},          {Network::kConvolution, 7, 8, 8, 3, 1, 0},
    {Network::kAdd, 2, 8, 8, 1, 1, 8},          {Network::kConvolution, 9, 8, 8, 1, 1, 0},
    {Network::kAdd, 1, 8, 8, 1, 1, 10},         {Network::kConvolution, 11, 8, 4, 3, 1, 0}};

inline std::vector<std::int32_t> random_parameters(Dice& dice, const std::vector<Network::Layer>& layers,
                                                   int heaviest) {
  const auto word = [&](int bits, int least, int most) {
    std::uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += bits) {
      value |= (static_cast<std::uint32_t>(dice.between(least, most)) & ((1U << bits) - 1)) << shift;
    }
    return static_cast<std::int32_t>(value);
  };
  std::vector<std::int32_t> words;
  for (const Network::Layer& layer : layers) {
    const int taps = (layer.operation == Network::kGrouped ? 1 : layer.inputs / 4) * layer.side * layer.side;
    for (int plane = 0; layer.operation <= Network::kGrouped && plane < layer.outputs / 4; ++plane) {
      words.insert(words.end(), {word(16, -500, 500), word(16, -500, 500), word(16, 100, 900), word(16, 100, 900)});
      for (int at = 0; at < 4 * taps; ++at) {
        words.push_back(word(8, -heaviest - 1, heaviest));
      }
    }
  }
  return words;
}

inline Network random_network(Dice& dice, const std::vector<Network::Layer>& layers, int heaviest) {
  return {layers, random_parameters(dice, layers, heaviest)};
}

}  // namespace edgegait::testing
