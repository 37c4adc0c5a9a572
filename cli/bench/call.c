#include "bench/call.h"

#include <limits.h>
#include <string.h>

#include "base/integer.h"
#include "base/types.h"

bool cli_call_from_shape(const hn_shape *shape, cli_call *call) {
  // Of the real routine, and of the complex one.
  static const char *const names[][2] = {[CLI_GEMM] = {"gemm", "gemm"},
                                         [CLI_GEMV] = {"gemv", "gemv"},
                                         [CLI_SYMV] = {"symv", "hemv"},
                                         [CLI_GER] = {"ger", "geru"},
                                         [CLI_TRSM] = {"trsm", "trsm"},
                                         [CLI_TRSV] = {"trsv", "trsv"},
                                         [CLI_AXPY] = {"axpy", "axpy"},
                                         [CLI_DOT] = {"dot", "dotu"},
                                         [CLI_OMATCOPY] = {"omatcopy", "omatcopy"}};
  const hn_family_traits *family = &hn_families[shape->family];
  cli_routine routine = 0;
  while ((int)routine < HN_COUNT(names) && strcmp(names[routine][0], family->routine) != 0)
    routine++;
  if (routine == HN_COUNT(names) || hn_is_mixed(shape->precision) ||
      hn_max(hn_max(shape->m, shape->n), hn_max(shape->k, shape->batch)) > INT_MAX)
    return false;
  *call = (cli_call){.routine = routine == CLI_TRSM && shape->n == 1 ? CLI_TRSV : routine,
                     .precision = shape->precision,
                     .type = hn_input_type(shape->precision),
                     .m = (int)shape->m,
                     .n = (int)shape->n,
                     .k = (int)shape->k,
                     .batch = (int)shape->batch,
                     .lda = (int)(shape->a_transposed ? shape->k
                                  : family->a.by_rows ? shape->n
                                                      : shape->m),
                     .ldb = (int)(shape->b_transposed ? shape->n : shape->k),
                     .a_transposed = shape->a_transposed || family->transposed,
                     .b_transposed = shape->b_transposed};
  call->name = names[call->routine][hn_is_complex(call->type)];
  return true;
}

const void *cli_call_one(const cli_call *call) {
  static const cl_float2 narrow = {{1, 0}};
  static const cl_double2 wide = {{1, 0}};
  static const cl_int whole = 1;
  if (hn_is_integer(call->type))
    return &whole;
  return hn_is_double(call->type) ? (const void *)&wide : (const void *)&narrow;
}

const void *cli_call_zero(void) {
  static const cl_double2 zero = {{0, 0}};
  return &zero;
}
