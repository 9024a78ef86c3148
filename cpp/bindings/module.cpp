#include "bindings/module.hpp"

PYBIND11_MODULE(_core, core) {
  using namespace edgegait::bindings;
  auto networks = core.def_submodule("networks");
  bind_networks(networks);
  auto tracking = core.def_submodule("tracking");
  bind_tracking(tracking);
  auto recognition = core.def_submodule("recognition");
  bind_recognition(recognition);
  auto geometry = core.def_submodule("geometry");
  bind_geometry(geometry);
  auto methods = core.def_submodule("methods");
  bind_methods(methods);
}
