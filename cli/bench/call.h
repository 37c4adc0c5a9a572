// The problem of hn_problem_from_shape, as the arguments of a classic column-major BLAS call.
#ifndef HONE_CLI_BENCH_CALL_H
#define HONE_CLI_BENCH_CALL_H

#include "tuning/shape.h"

typedef enum cli_routine {
  CLI_GEMM,
  CLI_GEMV,
  CLI_SYMV, // lower; Hermitian if it is complex
  CLI_GER,
  CLI_TRSM, // from the left; lower, with a unit diagonal
  CLI_TRSV,
  CLI_AXPY,
  CLI_DOT,
  CLI_OMATCOPY // m and n are the result's
} cli_routine;

typedef struct cli_call {
  cli_routine routine;
  hn_precision precision;
  hone_type type;   // of the inputs
  const char *name; // without the precision: "gemm", "geru"
  int m, n, k, batch;
  int lda, ldb; // ldc is m
  bool a_transposed, b_transposed;
} cli_call;

// False if BLAS has no such routine, or a size is beyond BLAS's 32-bit integers.
bool cli_call_from_shape(const hn_shape *shape, cli_call *call);

// The scalars 1 and 0 in the type that a call computes in.
const void *cli_call_one(const cli_call *call);
const void *cli_call_zero(void);

#endif
