// Checked views of pictures.
#pragma once

#include "bindings/arrays.hpp"
#include "core/image/picture.hpp"

namespace edgegait::bindings {

// Rows may be padded, or even run backwards, but each must be whole in memory. Channels count as columns.
inline Plane plane_of(const py::array& array) {
  require(array.dtype().is(py::dtype::of<std::uint8_t>()), "pixels must be uint8");
  require(array.ndim() == 2 || array.ndim() == 3, "a picture must have rows and columns");
  const py::ssize_t channels = array.ndim() == 3 ? array.shape(2) : 1;
  require(array.shape(0) <= kLargestSide && array.shape(1) <= kLargestSide && channels <= 4 && array.size() > 0,
          "a picture's sides must be 1 to 8192 pixels");
  require(array.strides(array.ndim() - 1) == 1 && array.strides(1) == channels, "each row must be contiguous");
  return {static_cast<const std::uint8_t*>(array.data()), static_cast<int>(array.shape(1) * channels),
          static_cast<int>(array.shape(0)), array.strides(0)};
}

inline Frame checked_frame(const py::array& y, const py::array& u, const py::array& v, Box size) {
  const Frame frame{plane_of(y), plane_of(u), plane_of(v)};
  require(frame[0].width == size.width() && frame[0].height == size.height(), "the frame has another size");
  for (const Plane& chroma : {frame[1], frame[2]}) {
    require(std::abs(2 * chroma.width - size.width()) <= 1 && std::abs(2 * chroma.height - size.height()) <= 1,
            "u and v must have half the width and height of y");
  }
  return frame;
}

}  // namespace edgegait::bindings
