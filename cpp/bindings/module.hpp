#pragma once

#include <pybind11/pybind11.h>

namespace edgegait::bindings {

void bind_tracking(pybind11::module_& module);
void bind_networks(pybind11::module_& module);
void bind_recognition(pybind11::module_& module);
void bind_geometry(pybind11::module_& module);
void bind_methods(pybind11::module_& module);

}  // namespace edgegait::bindings
