#include "core/nn/network.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <stdexcept>
#include <utility>

#include "nn/plain_maps.hpp"
#include "nn/random_networks.hpp"

namespace edgegait::testing {
namespace {

// Wide outputs are about 0 here. Moves `words` on to the next layer's.
Plain plain_convolution(const Network::Layer& layer, const Plain& in, const std::int32_t*& words, bool is_wide) {
  const int window = layer.side * layer.side;
  const bool is_grouped = layer.operation == Network::kGrouped;
  const int taps = (is_grouped ? 1 : in.channels / 4) * window;
  const std::int32_t* first = std::exchange(words, words + layer.outputs * (1 + taps));
  return made(layer.outputs, in.box, [&](int output, int x, int y) {
    const std::int32_t* plane = first + output / 4 * 4 * (1 + taps);
    std::array<std::int16_t, 8> head;
    std::memcpy(head.data(), plane, sizeof head);
    const int place = std::array{0, 2, 1, 3}[output % 4];
    int sum = head[place];
    for (int tap = 0; tap < taps; ++tap) {
      for (int lane = 0; lane < 4; ++lane) {
        sum += static_cast<std::int8_t>(plane[4 + 4 * tap + output % 4] >> (8 * lane)) *
               in.at(4 * (is_grouped ? output / 4 : tap / window) + lane,
                     x + (tap % layer.side - layer.side / 2) * layer.dilation,
                     y + (tap % window / layer.side - layer.side / 2) * layer.dilation);
      }
    }
    return std::clamp((static_cast<std::int16_t>(sum) * head[4 + place]) >> 15, is_wide ? -128 : 0, 127);
  });
}

Plain plain_network(const std::vector<Network::Layer>& layers, const Plain& inputs, const std::int32_t* words) {
  std::vector<Plain> tensors{inputs};
  for (const Network::Layer& layer : layers) {
    const Plain in = tensors[layer.input];
    const int tensor = static_cast<int>(tensors.size());
    if (layer.operation == Network::kAdd) {
      const Plain addend = tensors[layer.addend];
      const int factor = in.box.width() / addend.box.width();
      tensors.push_back(made(in.channels, in.box, [&](int c, int x, int y) {
        return std::clamp(in.at(c, x, y) + addend.at(c, x / factor, y / factor), 0, 127);
      }));
    } else if (layer.operation == Network::kMaxPool || layer.operation == Network::kSubsample) {
      const int next = layer.operation == Network::kMaxPool ? 1 : 0;
      tensors.push_back(made(in.channels, in.box.cells(2), [&](int c, int x, int y) {
        return std::max({in.at(c, 2 * x, 2 * y), in.at(c, 2 * x + next, 2 * y), in.at(c, 2 * x, 2 * y + next),
                         in.at(c, 2 * x + next, 2 * y + next)});
      }));
    } else {
      const bool is_added =
          std::any_of(layers.begin(), layers.end(), [&](auto other) { return other.addend == tensor; });
      tensors.push_back(plain_convolution(layer, in, words, is_added || &layer == &layers.back()));
    }
  }
  return tensors.back();
}

}  // namespace

TEST_CASE("a network matches plain loops exactly, with each kernel that this processor can run") {
  Dice dice(1);
  for (const int heaviest : {14, 127}) {  // the second wraps most sums
    const std::vector<std::int32_t> parameters = random_parameters(dice, kEveryOperation, heaviest);
    std::vector<Network> networks;
    for (const Kernel kernel : available_kernels()) {
      networks.emplace_back(kEveryOperation, parameters, kernel);
    }
    for (int trial = 0; trial < 4; ++trial) {
      const Box box{0, 0, 4 * dice.between(1, 10), 4 * dice.between(1, 6)};
      FeatureMaps inputs;
      inputs.resize(12, box.width(), box.height(), 1);
      inputs.fill_padding(Network::kInputZero);
      Plain plain = made(12, box, [&](int c, int x, int y) { return inputs.at(c, x, y) = dice.between(0, 127); });
      plain.padding = Network::kInputZero;
      const Plain expected = plain_network(kEveryOperation, plain, parameters.data());
      CHECK(std::set(expected.values.begin(), expected.values.end()).size() > 4);
      for (Network& network : networks) {
        const FeatureMaps& odds = network.run(inputs);
        CHECK(made(4, box, [&](int c, int x, int y) { return odds.at(c, x, y) - kWideZero; }).values ==
              expected.values);
      }
    }
  }
}

TEST_CASE("a table with any field changed is refused, or runs within its maps") {
  Dice dice(2);
  const std::vector<std::int32_t> parameters = random_parameters(dice, kEveryOperation, 14);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Network::Layer> layers = kEveryOperation;
    const std::int32_t value = dice.between(-1, 16);
    std::memcpy(reinterpret_cast<char*>(layers.data()) + 4 * dice.between(0, 7 * layers.size() - 1), &value, 4);
    try {
      Network network(layers, parameters);
      FeatureMaps inputs;
      inputs.resize(network.inputs(), network.side_multiple(), 2 * network.side_multiple(), network.input_padding());
      CHECK(network.run(inputs).channels() == 4);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  CHECK(refused > 150);
  CHECK_THROWS_AS(Network(kEveryOperation, parameters).require({12, 1, 4, 2}), std::invalid_argument);
}

}  // namespace edgegait::testing
