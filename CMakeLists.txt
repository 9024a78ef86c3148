cmake_minimum_required(VERSION 3.18)
project(edgegait LANGUAGES CXX)

option(EDGEGAIT_WERROR "Treat compiler warnings as errors" OFF)
option(EDGEGAIT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Fused multiply-adds are off so that ARM and x86 round alike and give the same names.
add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi -ffp-contract=off -fno-math-errno)
if(EDGEGAIT_WERROR)
  add_compile_options(-Werror)
endif()
if(EDGEGAIT_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Ask the compiler, not the kernel: on 32-bit Pi OS a Pi 4 or 5 calls itself aarch64.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" FOR_X86_64)
check_cxx_symbol_exists(__aarch64__ "" FOR_ARM_64)
check_cxx_symbol_exists(__arm__ "" FOR_ARM_32)
if(FOR_ARM_32 AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^armv6")
  add_compile_options(-march=armv7-a -mfpu=neon-vfpv4)
elseif(FOR_X86_64)
  add_compile_options(-msse4.2 -mpopcnt)  # x86-64-v2, which numpy needs too
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/core/*.cpp)
add_library(edgegait_core STATIC ${core_sources})
target_include_directories(edgegait_core PUBLIC cpp)

# The convolutions again, for each instruction set that simd/processor.hpp may find at run time.
function(add_kernel name)
  add_library(${name} OBJECT cpp/core/nn/kernel.cpp)
  target_include_directories(${name} PRIVATE cpp)
  target_compile_definitions(${name} PRIVATE EDGEGAIT_KERNEL=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_sources(edgegait_core PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()
if(FOR_X86_64)
  add_kernel(convolve_avx2 -mavx2)
  add_kernel(convolve_vnni -mavx512bw -mavx512vnni)
elseif(FOR_ARM_64)
  add_kernel(convolve_dotprod -march=armv8.2-a+dotprod)
endif()

if(SKBUILD OR EDGEGAIT_PYTHON)
  set(PYBIND11_FINDPYTHON ON)
  # pybind11 would look for a library to embed too, and may find another version's.
  if(NOT CMAKE_CROSSCOMPILING)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  endif()
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${binding_sources})
  target_link_libraries(_core PRIVATE edgegait_core)
  # pybind11's templates are what fills a small board's memory. Collecting garbage eagerly saves a quarter of it.
  cmake_host_system_information(RESULT memory_mb QUERY TOTAL_PHYSICAL_MEMORY)
  if(memory_mb LESS 1500 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(_core PRIVATE --param=ggc-min-expand=10 --param=ggc-min-heapsize=32768)
  endif()
  install(TARGETS _core DESTINATION edgegait)
else()
  # Without Python, the build is the kernel tests: that is how they reach the sanitizers and ARM.
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/cpp/*.cpp)
  add_executable(kernel_tests ${test_sources})
  target_include_directories(kernel_tests PRIVATE tests/cpp)
  target_link_libraries(kernel_tests PRIVATE edgegait_core)
endif()
