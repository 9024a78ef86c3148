// The inner loop of the 8-bit convolution. kernel.cpp is compiled once for each instruction set, all of which give the
// same result, and the processor's best is chosen at run time: a Pi 5 has dot products, and a Pi 4 has not.
#pragma once

#include <cstddef>
#include <cstdint>

namespace edgegait {

using Quad = std::uint32_t;  // four channels of one place, a byte each, the first lowest

constexpr int kOverrun = 64;  // places that a kernel may read and write past its last
constexpr int kWideZero = 128;

// A plane of outputs has this many words of parameters, and as many again for each tap. The first hold eight 16-bit
// numbers: the biases of channels 0, 2, 1 and 3, then their scales, in 32768ths and below a half. A tap's hold each
// channel's quad of signed weights.
constexpr int kWordsPerTap = 4;

// Planes are taken as one long row each. An output is its sum, wrapped to 16 bits, times its scale, rounded down.
struct KernelJob {
  const Quad* inputs;
  const std::ptrdiff_t* offsets;  // of each tap, in quads
  int taps;
  const std::int32_t* parameters;
  bool is_wide;  // the outputs are 0 to 255 about kWideZero; else they are 0 to 127
  int places;
  Quad* outputs;
  int planes;                  // of outputs
  std::ptrdiff_t plane_size;   // in quads
  std::ptrdiff_t group_shift;  // how far the taps move on with each plane of outputs
};

using Kernel = void (*)(const KernelJob& job);

void convolve_baseline(const KernelJob& job);
void convolve_avx2(const KernelJob& job);
void convolve_vnni(const KernelJob& job);
void convolve_dotprod(const KernelJob& job);

}  // namespace edgegait
