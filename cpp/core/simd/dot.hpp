// Dot products of four bytes, on the widest vectors that the compiler's flags allow. Each 32-bit lane holds four values
// of 0 to 127, and is multiplied with the same four signed weights.
//
// Only the low 16 bits of a total count. Processors without a dot-product instruction can then sum in 16 bits, at twice
// the speed of 32, and still give exactly what the others give.
#pragma once

#include <cstdint>

#if defined(__ARM_NEON)
#include <arm_neon.h>
#elif defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSSE3__)
#include <tmmintrin.h>
#endif

namespace edgegait::simd {
namespace {  // NOLINT: each instruction set must have a copy of its own, which the linker may not swap for another's

// `kAtOnce` is how many vectors' sums for four outputs the registers can hold. `multiply_add` takes word `kWord` of
// four. `scaled` multiplies by 32768ths of less than a half, and rounds down.
#if defined(__AVX512VNNI__)

using Words = std::int32_t __attribute__((vector_size(64)));
using Sums = Words;
constexpr int kAtOnce = 4;

template <int kWord>
Sums multiply_add(Sums sums, Words values, const std::int32_t* weights) {
  return reinterpret_cast<Sums>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sums), reinterpret_cast<__m512i>(values),
                                                    _mm512_set1_epi32(weights[kWord])));
}
inline Words totals(Sums sums) { return sums; }

#elif defined(__AVX2__)

using Words = std::int32_t __attribute__((vector_size(32)));
using Sums = std::uint16_t __attribute__((vector_size(32)));
constexpr int kAtOnce = 2;

template <int kWord>
Sums multiply_add(Sums sums, Words values, const std::int32_t* weights) {
  return sums + reinterpret_cast<Sums>(
                    _mm256_maddubs_epi16(reinterpret_cast<__m256i>(values), _mm256_set1_epi32(weights[kWord])));
}
inline Words totals(Sums sums) {
  return reinterpret_cast<Words>(_mm256_madd_epi16(reinterpret_cast<__m256i>(sums), _mm256_set1_epi16(1)));
}

#elif defined(__SSSE3__)

using Words = std::int32_t __attribute__((vector_size(16)));
using Sums = std::uint16_t __attribute__((vector_size(16)));
constexpr int kAtOnce = 2;

template <int kWord>
Sums multiply_add(Sums sums, Words values, const std::int32_t* weights) {
  return sums +
         reinterpret_cast<Sums>(_mm_maddubs_epi16(reinterpret_cast<__m128i>(values), _mm_set1_epi32(weights[kWord])));
}
inline Words totals(Sums sums) {
  return reinterpret_cast<Words>(_mm_madd_epi16(reinterpret_cast<__m128i>(sums), _mm_set1_epi16(1)));
}

#elif defined(__ARM_FEATURE_DOTPROD)

using Words = int32x4_t;
using Sums = int32x4_t;
constexpr int kAtOnce = 4;

template <int kWord>
Sums multiply_add(Sums sums, Words values, const std::int32_t* weights) {
  return vdotq_laneq_s32(sums, vreinterpretq_s8_s32(values), vreinterpretq_s8_s32(vld1q_s32(weights)), kWord);
}
inline Words totals(Sums sums) { return sums; }

#elif defined(__ARM_NEON)

using Words = int32x4_t;
struct Sums {
  int16x8_t lower;
  int16x8_t upper;
};
constexpr int kAtOnce = sizeof(void*) == 8 ? 2 : 1;

template <int kWord>
Sums multiply_add(Sums sums, Words values, const std::int32_t* weights) {
  const int8x16_t a = vreinterpretq_s8_s32(values);
  const int8x16_t b = vreinterpretq_s8_s32(vld1q_dup_s32(weights + kWord));
#if defined(__aarch64__)
  return {vmlal_s8(sums.lower, vget_low_s8(a), vget_low_s8(b)), vmlal_high_s8(sums.upper, a, b)};
#else
  return {vmlal_s8(sums.lower, vget_low_s8(a), vget_low_s8(b)), vmlal_s8(sums.upper, vget_high_s8(a), vget_low_s8(b))};
#endif
}
inline Words totals(Sums sums) {
  const int16x8x2_t halves = vuzpq_s16(sums.lower, sums.upper);
  return vpaddlq_s16(vaddq_s16(halves.val[0], halves.val[1]));
}

#else

using Words = std::int32_t __attribute__((vector_size(16)));
using Sums = std::uint32_t __attribute__((vector_size(16)));
constexpr int kAtOnce = 1;

template <int kWord>
Sums multiply_add(Sums sums, Words values, const std::int32_t* weights) {
  for (int shift = 0; shift < 32; shift += 8) {
    sums += reinterpret_cast<Sums>((values >> shift & 0xff) * static_cast<std::int8_t>(weights[kWord] >> shift));
  }
  return sums;
}
inline Words totals(Sums sums) { return reinterpret_cast<Words>(sums); }

#endif

using Halves = std::int16_t __attribute__((vector_size(sizeof(Words))));

inline Halves scaled(Halves values, Halves scales) {
#if defined(__AVX512VNNI__)
  return reinterpret_cast<Halves>(
      _mm512_mulhi_epi16(reinterpret_cast<__m512i>(values), reinterpret_cast<__m512i>(scales + scales)));
#elif defined(__AVX2__)
  return reinterpret_cast<Halves>(
      _mm256_mulhi_epi16(reinterpret_cast<__m256i>(values), reinterpret_cast<__m256i>(scales + scales)));
#elif defined(__SSSE3__)
  return reinterpret_cast<Halves>(
      _mm_mulhi_epi16(reinterpret_cast<__m128i>(values), reinterpret_cast<__m128i>(scales + scales)));
#elif defined(__ARM_NEON)
  return vqdmulhq_s16(values, scales);
#else
  using Products = std::int32_t __attribute__((vector_size(2 * sizeof(Halves))));
  return __builtin_convertvector(
      __builtin_convertvector(values, Products) * __builtin_convertvector(scales, Products) >> 15, Halves);
#endif
}

}  // namespace
}  // namespace edgegait::simd
