// Use nothing of the standard library here: the linker could take this file's copy for a processor that can't run it.
#include "core/nn/kernel.hpp"

#include "core/simd/dot.hpp"

#ifndef EDGEGAIT_KERNEL
#define EDGEGAIT_KERNEL convolve_baseline
#endif

namespace edgegait {
namespace {

using simd::Halves;
using simd::kAtOnce;
using simd::Sums;
using simd::Words;
using Unsigned = std::uint32_t __attribute__((vector_size(sizeof(Words))));
using UnsignedHalves = std::uint16_t __attribute__((vector_size(sizeof(Words))));

constexpr int kPlaces = sizeof(Words) / sizeof(Quad);
static_assert(kAtOnce * kPlaces <= kOverrun);

// Two outputs, in the low bytes of each place's halves.
Unsigned finish(Sums first, Sums second, const std::int32_t* biases, Halves lowest, Halves range) {
  const auto spread = [](std::int32_t word) { return reinterpret_cast<UnsignedHalves>(Words{} + word); };
  const Unsigned totals = (reinterpret_cast<Unsigned>(simd::totals(first)) & 0xffff) |
                          reinterpret_cast<Unsigned>(simd::totals(second)) << 16;
  const Halves value =
      simd::scaled(reinterpret_cast<Halves>(reinterpret_cast<UnsignedHalves>(totals) + spread(biases[0])),
                   reinterpret_cast<Halves>(spread(biases[2])));
  const Halves level = (value > lowest ? value : lowest) - lowest;
  return reinterpret_cast<Unsigned>(level < range ? level : range);
}

}  // namespace

// Places are the outer loop, so that their inputs stay in the nearest cache for every plane of outputs.
void EDGEGAIT_KERNEL(const KernelJob& job) {
  const auto [inputs, offsets, taps, parameters, is_wide, places, outputs, planes, plane_size, group_shift] = job;
  const Halves lowest = is_wide ? Halves{} - kWideZero : Halves{};
  const Halves range = 127 - lowest;
  for (int at = 0; at < places; at += kAtOnce * kPlaces) {
    const std::int32_t* weights = parameters;
    for (int plane = 0; plane < planes; ++plane) {
      const std::int32_t* biases = weights;
      const Quad* group = inputs + at + plane * group_shift;
      weights += kWordsPerTap;
      Sums sums[kAtOnce][4] = {};
      const std::ptrdiff_t* offset = offsets;
      do {
        const Quad* from = group + *offset;
#pragma GCC unroll 4
        for (int vector = 0; vector < kAtOnce; ++vector) {
          Words values;
          __builtin_memcpy(&values, from + vector * kPlaces, sizeof values);
          sums[vector][0] = simd::multiply_add<0>(sums[vector][0], values, weights);
          sums[vector][1] = simd::multiply_add<1>(sums[vector][1], values, weights);
          sums[vector][2] = simd::multiply_add<2>(sums[vector][2], values, weights);
          sums[vector][3] = simd::multiply_add<3>(sums[vector][3], values, weights);
        }
        weights += kWordsPerTap;
      } while (++offset != offsets + taps);
#pragma GCC unroll 4
      for (int vector = 0; vector < kAtOnce; ++vector) {
        const Unsigned quads = finish(sums[vector][0], sums[vector][2], biases, lowest, range) |
                               finish(sums[vector][1], sums[vector][3], biases + 1, lowest, range) << 8;
        __builtin_memcpy(outputs + plane * plane_size + at + vector * kPlaces, &quads, sizeof quads);
      }
    }
  }
}

}  // namespace edgegait
