// The argument lists of BLAS and LAPACK, from which each peer makes its own. A list applies `_` to
// the kind of each argument, and to the field of cli_call that holds it.
#ifndef HONE_CLI_BENCH_SIGNATURES_H
#define HONE_CLI_BENCH_SIGNATURES_H

// With its leading dimension, or its increment.
#define SPACED(_, role) _(ARRAY, CLI_##role), _(INT, arrays[CLI_##role].ld)
#define BARE(_, role) _(ARRAY, CLI_##role)
#define M_N(_) _(INT, m), _(INT, n)
#define N_K(_) _(INT, n), _(INT, k)
#define ALPHA(_) _(SCALAR, alpha)
#define BETA(_) _(SCALAR, beta)
#define TRANS(_) _(TRANS, transa)
#define SQUARE(_) _(UPLO, uplo), _(INT, n)
#define TRIANGLE(_) _(UPLO, uplo), TRANS(_), _(DIAG, diag)
#define UPDATE(_) _(UPLO, uplo), TRANS(_), N_K(_)
#define TIMES_B_PLUS_C(_) SPACED(_, B), BETA(_), SPACED(_, C)
#define PRODUCT(_) ALPHA(_), SPACED(_, A), TIMES_B_PLUS_C(_)

#define COPY(_) _(INT, n), SPACED(_, A), SPACED(_, C)
#define SCAL(_) _(INT, n), ALPHA(_), SPACED(_, C)
#define AXPY(_) _(INT, n), ALPHA(_), SPACED(_, A), SPACED(_, C)
#define AXPBY(_) _(INT, n), ALPHA(_), SPACED(_, A), BETA(_), SPACED(_, C)
#define HAD(_) _(INT, n), PRODUCT(_)
#define ROT(_) COPY(_), _(REAL, alpha), _(REAL, beta)
#define ROTM(_) COPY(_), BARE(_, B)
#define ROTG(_) BARE(_, A), BARE(_, B), BARE(_, C), BARE(_, D)
#define ROTMG(_) ROTG(_), BARE(_, E)

// Each library gives the result of these in its own way, so the lists leave it out.
#define REDUCE(_) _(INT, n), SPACED(_, A)
#define DOT(_) REDUCE(_), SPACED(_, B)

#define GEMV(_) TRANS(_), M_N(_), PRODUCT(_)
#define GBMV(_) TRANS(_), M_N(_), _(INT, kl), _(INT, ku), PRODUCT(_)
#define SYMV(_) SQUARE(_), PRODUCT(_)
#define SBMV(_) SQUARE(_), _(INT, k), PRODUCT(_)
#define SPMV(_) SQUARE(_), ALPHA(_), BARE(_, A), TIMES_B_PLUS_C(_)
#define TRMV(_) TRIANGLE(_), COPY(_)
#define TBMV(_) TRIANGLE(_), N_K(_), SPACED(_, A), SPACED(_, C)
#define TPMV(_) TRIANGLE(_), _(INT, n), BARE(_, A), SPACED(_, C)
#define GER(_) M_N(_), ALPHA(_), SPACED(_, A), SPACED(_, B), SPACED(_, C)
#define SYR(_) SQUARE(_), ALPHA(_), SPACED(_, A), SPACED(_, C)
#define SPR(_) SQUARE(_), ALPHA(_), SPACED(_, A), BARE(_, C)
#define HER(_) SQUARE(_), _(REAL, alpha), SPACED(_, A), SPACED(_, C)
#define HPR(_) SQUARE(_), _(REAL, alpha), SPACED(_, A), BARE(_, C)
#define SYR2(_) SQUARE(_), ALPHA(_), SPACED(_, A), SPACED(_, B), SPACED(_, C)
#define SPR2(_) SQUARE(_), ALPHA(_), SPACED(_, A), SPACED(_, B), BARE(_, C)

#define GEMM_SIZES(_) TRANS(_), _(TRANS, transb), M_N(_), _(INT, k)
#define GEMM(_) GEMM_SIZES(_), PRODUCT(_)
#define GEMMT(_) _(UPLO, uplo), TRANS(_), _(TRANS, transb), N_K(_), PRODUCT(_)
#define SYMM(_) _(SIDE, side), _(UPLO, uplo), M_N(_), PRODUCT(_)
#define SYRK(_) UPDATE(_), ALPHA(_), SPACED(_, A), BETA(_), SPACED(_, C)
#define HERK(_) UPDATE(_), _(REAL, alpha), SPACED(_, A), _(REAL, beta), SPACED(_, C)
#define SYR2K(_) UPDATE(_), PRODUCT(_)
#define HER2K(_) UPDATE(_), ALPHA(_), SPACED(_, A), SPACED(_, B), _(REAL, beta), SPACED(_, C)
#define TRSM(_) _(SIDE, side), TRIANGLE(_), M_N(_), ALPHA(_), SPACED(_, A), SPACED(_, C)
#define TRMM(_) TRSM(_)
#define OMATCOPY(_) TRANS(_), M_N(_), ALPHA(_), SPACED(_, A), SPACED(_, C)

// LAPACK's, up to where the libraries' workspaces and info come in. POTRI has POTRF's.
#define POTRF(_) SQUARE(_), SPACED(_, C)
#define POTRS(_) SQUARE(_), _(INT, nrhs), SPACED(_, A), SPACED(_, C)
#define GETRF(_) M_N(_), SPACED(_, C)
#define GETRS(_) _(TRANS, op), _(INT, n), _(INT, nrhs), SPACED(_, A), BARE(_, B), SPACED(_, C)
#define GEQRF(_) GETRF(_), BARE(_, B)
#define UNMQR(_)                                                                                   \
  _(SIDE, side), _(TRANS, op), M_N(_), _(INT, k), SPACED(_, A), BARE(_, B), SPACED(_, C)
#define UNGQR(_) M_N(_), _(INT, k), SPACED(_, C), BARE(_, B)
#define GELSY(_) M_N(_), _(INT, nrhs), SPACED(_, A), SPACED(_, C)
#define GELS(_) _(TRANS, op), GELSY(_)
#define GESVD(_) M_N(_), SPACED(_, A), BARE(_, C), SPACED(_, B), SPACED(_, VH)

#define STRIDED(_, role) SPACED(_, role), _(STRIDE, arrays[CLI_##role].stride)
#define STRIDED_PRODUCT(_)                                                                         \
  ALPHA(_), STRIDED(_, A), STRIDED(_, B), BETA(_), STRIDED(_, C), _(INT, batch)
#define STRIDED_GEMM(_) GEMM_SIZES(_), STRIDED_PRODUCT(_)

// The lists that all libraries share. CLBlast puts a layout before those of matrices.
// clang-format off
#define VECTOR_LISTS(X) X(COPY) X(SCAL) X(AXPY) X(AXPBY) X(HAD) X(ROT) X(ROTM) X(ROTG) X(ROTMG)
#define MATRIX_LISTS(X)                                                                            \
  X(GEMV) X(GBMV) X(SYMV) X(SBMV) X(SPMV) X(TRMV) X(TBMV) X(TPMV)                                  \
  X(GER) X(SYR) X(SPR) X(HER) X(HPR) X(SYR2) X(SPR2)                                               \
  X(GEMM) X(GEMMT) X(SYMM) X(SYRK) X(HERK) X(SYR2K) X(HER2K) X(TRSM)
// clang-format on

// For `_`. A peer defines TYPE_kind, and VALUE_kind(field).
#define TYPE(kind, field) TYPE_##kind
#define VALUE(kind, field) VALUE_##kind(field)

#endif
