#!/usr/bin/env bash
# A program that compiles without a warning against CLBlast's headers does so against the drop-in's.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
headers=$(dirname "$0")/../../compat/clblast
cc=$(configured CMAKE_C_COMPILER)
cxx=$(configured CMAKE_CXX_COMPILER)
includes=(-I"$headers" -idirafter "$(configured OpenCL_INCLUDE_DIR)")

# compiles COMPILER FLAG...: the program is on standard input.
compiles() {
  expect 0 "$@" -fsyntax-only -Wall -Wextra -Wundef -Werror "${includes[@]}" -
  lacks stderr .
}

# A call of OpenCL 1.1, one that 1.2 added, and one that 2.0 added.
calls='
int main(void) {
  return !clCreateCommandQueue(0, 0, 0, 0) + clEnqueueBarrier(0) + clRetainDevice(0) +
         !clCreateCommandQueueWithProperties(0, 0, 0, 0);
}
#if CL_TARGET_OPENCL_VERSION != 110
#error
#endif'

test_a_program_need_not_name_a_version_of_opencl() {
  compiles "$cc" -xc -std=c99 -pedantic <<<"#include <clblast_c.h>$calls"
  compiles "$cc" -xc -DCL_USE_DEPRECATED_OPENCL_1_2_APIS <<<"#include <clblast_c.h>$calls"
  compiles "$cc" -xc -DCL_TARGET_OPENCL_VERSION=100 <<<"#include <clblast_c.h>$calls"
  [[ ! -x $cxx ]] || compiles "$cxx" -xc++ -std=c++11 -pedantic <<<"#include <clblast.h>$calls"
}

test_a_version_that_the_program_names_stays() {
  compiles "$cc" -xc -DCL_TARGET_OPENCL_VERSION=120 <<'END'
#include <clblast_c.h>
#if CL_TARGET_OPENCL_VERSION != 120 || defined(CL_VERSION_2_0)
#error
#endif
END
}

test_a_program_may_move_to_hone_one_call_at_a_time() {
  includes+=(-I"$headers/../../include")
  compiles "$cc" -xc <<<$'#include <clblast_c.h>\n#include <hone_blas.h>'
  compiles "$cc" -xc <<<$'#include <hone_blas.h>\n#include <clblast_c.h>'
}

test_the_names_that_clblast_defines_are_there() {
  compiles "$cc" -xc -std=c89 <<'END'
#include <clblast_c.h>
#include <clblast_half.h>
#if !defined(CLBLAST_CLBLAST_C_H_) || !defined(CLBLAST_HALF_H_)
#error
#endif
unsigned PUBLIC_API bits_of(half value) {
  ConversionBits bits;
  bits.f32 = HalfToFloat(value);
  return bits.i32;
}
END
}

test_other_names_stay_the_programs() {
  compiles "$cc" -xc <<'END'
#include <clblast_half.h>
typedef int index;
#include <clblast_c.h>
#define CLBLAST_API extern
#define CLBLAST_GEMM CLBlastSgemm
enum { CLBLAST_QUEUE, CLBLAST_ROTG };
END
}

run_tests
