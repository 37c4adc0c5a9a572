// A problem as the arguments of a classic column-major call of BLAS or LAPACK.
#ifndef HONE_CLI_BENCH_CALL_H
#define HONE_CLI_BENCH_CALL_H

#include "workbench/formula.h"

// The argument lists of bench/signatures.h, and three of CLBlast's alone.
// clang-format off
typedef enum cli_signature {
  CLI_COPY, CLI_SCAL, CLI_AXPY, CLI_AXPBY, CLI_HAD, CLI_ROT, CLI_ROTM, CLI_ROTG, CLI_ROTMG,
  CLI_REDUCE, CLI_DOT,
  CLI_GEMV, CLI_GBMV, CLI_SYMV, CLI_SBMV, CLI_SPMV, CLI_TRMV, CLI_TBMV, CLI_TPMV,
  CLI_GER, CLI_SYR, CLI_SPR, CLI_HER, CLI_HPR, CLI_SYR2, CLI_SPR2,
  CLI_GEMM, CLI_GEMMT, CLI_SYMM, CLI_SYRK, CLI_HERK, CLI_SYR2K, CLI_HER2K, CLI_TRSM, CLI_TRMM,
  CLI_OMATCOPY,
  CLI_POTRF, CLI_POTRS, CLI_GETRF, CLI_GETRS, CLI_GETRI, CLI_LASWP, CLI_TRTRI, CLI_GEQRF, CLI_UNMQR,
  CLI_UNGQR, CLI_GELS, CLI_GELSY, CLI_HEEV, CLI_GESVD,
  CLI_IM2COL, CLI_COL2IM, CLI_CONVGEMM
} cli_signature;
// clang-format on

// In elements.
typedef struct cli_array {
  cli_role role;  // of the workbench's operand that it lies in
  int64_t offset; // of its lowest address
  int64_t stride; // in a batch
  int ld;         // or a vector's increment
} cli_array;

// It starts with its real part, so it serves as a real scalar too.
typedef union cli_scalar {
  cl_float2 narrow;
  cl_double2 wide;
  cl_int whole;
} cli_scalar;

enum { CLI_NAME_BYTES = 32 };

typedef struct cli_call {
  cli_signature signature;
  char name[CLI_NAME_BYTES]; // as BLAS spells it: "cgeru", "isamax"
  hone_type type;            // of the inputs
  hone_type result;          // only GEMM's may be other than its name says
  bool by_list;              // the batch has a list of offsets, and not a stride
  int m, n, k, kl, ku, nrhs, batch;
  char side, uplo, transa, transb, diag, op; // BLAS's letters, in lower case
  char job, job_vh;                          // of a spectrum's b and vh
  cli_scalar alpha, beta; // in the type that it computes in; ROT's c and s, GELSY's rcond
  cli_array arrays[CLI_ROLES];
} cli_call;

static inline bool cli_is_lapack_call(const cli_call *call) {
  return call->signature >= CLI_POTRF && call->signature <= CLI_GESVD;
}

// LAPACK destroys the A of these, and leaves the eigenvectors there.
static inline bool cli_is_spectrum_call(const cli_call *call) {
  return call->signature == CLI_HEEV || call->signature == CLI_GESVD;
}

// HONE_UNSUPPORTED if there is no such routine, or if it cannot state these operands in its 32-bit
// integers.
hone_status cli_call_from_spec(const hn_spec *spec, cli_call *call);

#endif
