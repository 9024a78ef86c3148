// Which instruction sets this processor has beyond the baseline. They match the flags of `add_kernel` in
// CMakeLists.txt.
#pragma once

#if defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace edgegait::simd {

#if defined(__x86_64__)
inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }
inline bool has_avx512() { return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"); }
#elif defined(__aarch64__)
inline bool has_dotprod() { return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }
#endif

}  // namespace edgegait::simd
