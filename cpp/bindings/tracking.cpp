#include <cmath>

#include "bindings/detections.hpp"
#include "bindings/frames.hpp"
#include "bindings/module.hpp"
#include "core/pipeline.hpp"

namespace edgegait::bindings {
namespace {

const float* checked_shapes(const Array<float>& parameters) {
  require(parameters.size() == ShapeModel::kParameters, "these parameters are for another shape model");
  return parameters.data();
}

// Checks what Python hands to a Pipeline. The GIL is released while it works, so other threads must be kept out.
class CheckedPipeline {
 public:
  CheckedPipeline(int width, int height, int quarter_turns, bool full_range, const Network& segmenter,
                  const Array<float>& shapes, const Network& classifier)
      : size_(checked_size(width, height)),
        pipeline_(width, height, quarter_turns, full_range ? 0 : 16, {segmenter, checked_shapes(shapes), classifier}) {
    require(quarter_turns >= 0 && quarter_turns < 4, "rotation must be 0, 90, 180 or 270 degrees");
  }

  bool wants(const py::array& pixels, double time) {
    const Plane plane = plane_of(pixels);
    require(plane.height == size_.height() && pixels.shape(1) == size_.width(), "the frame has another size");
    require(row_bytes_ == 0 || row_bytes_ == plane.width, "the frame has another number of channels");
    require(std::abs(time) < 1e12, "a frame's time must be a number of seconds");
    row_bytes_ = plane.width;
    return idle().wants(plane, time);
  }

  void look(const py::array& y, const py::array& u, const py::array& v, double time, bool damaged) {
    const Frame frame = checked_frame(y, u, v, size_);
    require(std::abs(time) < 1e12 && time > last_time_, "frames' times must rise");
    last_time_ = time;
    work([&] { pipeline_.look(frame, time, damaged); });
  }

  template <typename Job>
  void work(Job job) {
    idle();
    busy_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> done(&busy_, [](bool* busy) { *busy = false; });
    const py::gil_scoped_release unlocked;
    job();
  }

  Pipeline& idle() {
    if (busy_) {
      throw std::runtime_error("a Tracker can be used by one thread at a time");
    }
    return pipeline_;
  }

  void finish() {
    work([&] { pipeline_.finish(); });
  }

 private:
  static Box checked_size(int width, int height) {
    require(width <= kLargestSide && height <= kLargestSide, "a frame's sides may be 8192 pixels at most");
    require(std::min(width, height) >= kSmallestSide &&
                std::min(width, height) / working_factor(width, height) >= kSmallestSide,
            "a frame's sides must be 48 pixels or more, and no less than a twelfth of each other");
    return {0, 0, width, height};
  }

  Box size_;
  Pipeline pipeline_;
  int row_bytes_ = 0;
  double last_time_ = -INFINITY;
  bool busy_ = false;  // read and written under the GIL
};

py::list take_ended(CheckedPipeline& self) {
  py::list tracklets;
  for (const Tracklet& tracklet : self.idle().ended()) {
    static constexpr std::array kNames{"stopped", "turned", "too close", "joined",
                                       "lost",    "gone",   "stayed",    "input ended"};
    tracklets.append(py::make_tuple(tracklet.person, kNames.at(static_cast<int>(tracklet.ending)), tracklet.last_seen,
                                    arrays_of(tracklet.detections)));
  }
  self.idle().ended().clear();
  return tracklets;
}

py::list people_of(CheckedPipeline& self) {
  py::list people;
  const auto add = [&](int person, double last_seen, Box box) {
    people.append(py::make_tuple(person, last_seen, py::make_tuple(box.left, box.top, box.right, box.bottom)));
  };
  for (const Track& track : self.idle().tracks()) {
    if (track.person != 0) {
      add(track.person, track.last_seen(), track.expected(track.last_seen()));
    }
  }
  for (const Reidentifier::Missing& missing : self.idle().missing()) {
    if (missing.is_in_view) {
      add(missing.person, missing.lost_at, missing.box);
    }
  }
  return people;
}

py::object open_tracklet(CheckedPipeline& self, int person) {
  for (const Track& track : self.idle().tracks()) {
    if (track.person == person) {
      return arrays_of(track.detections());
    }
  }
  return arrays_of({});
}

py::object background_of(CheckedPipeline& self) {
  const std::optional<Plane> plane = self.idle().background();
  if (!plane) {
    return py::none();
  }
  return py::array_t<std::uint8_t>({plane->height, plane->width}, {static_cast<int>(plane->stride), 1}, plane->data);
}

const char* blindness_of(CheckedPipeline& self) {
  static constexpr std::array<const char*, 4> kNames{nullptr, "too dark", "covered", "frozen"};
  return kNames.at(static_cast<int>(self.idle().blindness()));
}

}  // namespace

void bind_tracking(pybind11::module_& module) {
  module.doc() = "Frames to detections and tracks.";
  bind_detections(module);
  py::class_<CheckedPipeline>(module, "Pipeline")
      .def(py::init<int, int, int, bool, const Network&, const Array<float>&, const Network&>())
      .def("wants", &CheckedPipeline::wants)
      .def("look", &CheckedPipeline::look)
      .def("finish", &CheckedPipeline::finish)
      .def("take_ended", &take_ended)
      .def("people", &people_of)
      .def("is_idle", [](CheckedPipeline& self) { return self.idle().is_idle(); })
      .def("has_panned", [](CheckedPipeline& self) { return self.idle().has_panned(); })
      .def("open_tracklet", &open_tracklet)
      .def("detections", [](CheckedPipeline& self) { return arrays_of(self.idle().detections()); })
      .def("background", &background_of)
      .def("blindness", &blindness_of)
      .def_property_readonly("factor", [](CheckedPipeline& self) { return self.idle().factor(); });
}

}  // namespace edgegait::bindings
