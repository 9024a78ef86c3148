#include <pybind11/stl.h>

#include <cstring>

#include "bindings/frames.hpp"
#include "bindings/module.hpp"
#include "core/segment/neural.hpp"
#include "core/track/classifier.hpp"

namespace edgegait::bindings {
namespace {

// (rows, columns, channels), about zero.
Array<std::int8_t> array_of(const FeatureMaps& maps, int zero) {
  Array<std::int8_t> array({maps.height(), maps.width(), maps.channels()});
  std::int8_t* out = array.mutable_data();
  for (int y = 0; y < maps.height(); ++y) {
    for (int x = 0; x < maps.width(); ++x) {
      for (int channel = 0; channel < maps.channels(); ++channel) {
        *out++ = static_cast<std::int8_t>(maps.at(channel, x, y) - zero);
      }
    }
  }
  return array;
}

Array<std::int8_t> segmenter_inputs(const std::array<py::array, 3>& now, const std::array<py::array, 3>& before,
                                    float noise) {
  const Box size = bounds(plane_of(now[0]));
  require(noise >= 0, "noise can't be negative");
  Picture seen;
  Picture known;
  assign(seen, checked_frame(now[0], now[1], now[2], size));
  assign(known, checked_frame(before[0], before[1], before[2], size));
  FeatureMaps maps;
  describe_for_network(seen, known, noise, maps);
  return array_of(maps, Network::kInputZero);
}

Array<std::int8_t> classifier_inputs(const std::array<py::array, 3>& square) {
  const Box size = bounds(plane_of(square[0]));
  FeatureMaps maps;
  describe_square(checked_frame(square[0], square[1], square[2], size), 0, {0, 0, static_cast<float>(size.width())},
                  maps);
  return array_of(maps, Network::kInputZero);
}

Network network_of(const Array<std::int32_t>& table, const Array<std::int32_t>& parameters) {
  require(table.ndim() == 2 && table.shape(0) > 0 && table.shape(1) * sizeof(std::int32_t) == sizeof(Network::Layer),
          "layers must have a row for each, and a column for each of their fields");
  std::vector<Network::Layer> layers(table.shape(0));
  std::memcpy(layers.data(), table.data(), table.nbytes());
  return {layers, {parameters.data(), parameters.data() + parameters.size()}};
}

// On a copy, so that this one never holds working memory for its users to copy.
Array<std::int8_t> run_network(Network network, const Array<std::int8_t>& inputs) {
  require(inputs.ndim() == 3 && inputs.shape(2) == network.inputs(), "inputs must be (rows, columns, channels)");
  for (const py::ssize_t side : {inputs.shape(0), inputs.shape(1)}) {
    require(side > 0 && side <= kLargestSide && side % network.side_multiple() == 0,
            "the network can't halve these sides");
  }
  FeatureMaps maps;
  maps.resize(network.inputs(), static_cast<int>(inputs.shape(1)), static_cast<int>(inputs.shape(0)),
              network.input_padding());
  const std::int8_t* value = inputs.data();
  for (int y = 0; y < maps.height(); ++y) {
    for (int x = 0; x < maps.width(); ++x) {
      for (int channel = 0; channel < maps.channels(); ++channel, ++value) {
        require(*value >= -Network::kInputZero && *value < Network::kInputZero, "inputs must be -64 to 63");
        maps.at(channel, x, y) = static_cast<std::uint8_t>(*value + Network::kInputZero);
      }
    }
  }
  maps.fill_padding(Network::kInputZero);
  return array_of(network.run(maps), kWideZero);
}

}  // namespace

void bind_networks(py::module_& module) {
  module.doc() = "The tracker's 8-bit networks, and their inputs, for fitting them and checking them.";
  py::class_<Network>(module, "Network").def(py::init(&network_of)).def("run", &run_network);
  module.def("segmenter_inputs", &segmenter_inputs);
  module.def("classifier_inputs", &classifier_inputs);
}

}  // namespace edgegait::bindings
