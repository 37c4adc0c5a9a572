// The argument lists. Each applies `_` to the kind of every argument, and to the field of blas_call
// that holds it. CBLAS has the same lists as BLAS, after a layout at levels 2 and 3.
#ifndef HONE_BLAS_SIGNATURES_H
#define HONE_BLAS_SIGNATURES_H

#define X(_) _(ARRAY, x), _(INT, incx)
#define Y(_) _(ARRAY, y), _(INT, incy)
#define A(_) _(ARRAY, a), _(INT, lda)
#define B(_) _(ARRAY, b), _(INT, ldb)
#define C(_) _(ARRAY, c), _(INT, ldc)
#define AP(_) _(ARRAY, a)
#define M(_) _(INT, m)
#define N(_) _(INT, n)
#define K(_) _(INT, k)
#define ALPHA(_) _(SCALAR, alpha)
#define BETA(_) _(SCALAR, beta)
#define REAL_ALPHA(_) _(REAL, alpha)
#define REAL_BETA(_) _(REAL, beta)
#define SQUARE(_) _(UPLO, uplo), N(_)
#define TRIANGLE(_) _(UPLO, uplo), _(TRANS, transa), _(DIAG, diag)
#define UPDATE(_) _(UPLO, uplo), _(TRANS, transa), N(_), K(_)

#define ONE_VECTOR(_) N(_), X(_)
#define TWO_VECTORS(_) N(_), X(_), Y(_)
#define SCAL(_) N(_), ALPHA(_), X(_)
#define REAL_SCAL(_) N(_), REAL_ALPHA(_), X(_)
#define AXPY(_) N(_), ALPHA(_), X(_), Y(_)
#define ROT(_) N(_), X(_), Y(_), REAL_ALPHA(_), REAL_BETA(_)                    // c, s
#define ROTM(_) N(_), X(_), Y(_), _(ARRAY, c)                                   // param
#define ROTG(_) _(ARRAY, a), _(ARRAY, b), _(ARRAY, c), _(ARRAY, x)              // a, b, c, s
#define ROTMG(_) _(ARRAY, a), _(ARRAY, b), _(ARRAY, x), _(REAL, y), _(ARRAY, c) // d1, d2, x1, y1

#define GEMV(_) _(TRANS, transa), M(_), N(_), ALPHA(_), A(_), X(_), BETA(_), Y(_)
#define GBMV(_)                                                                                    \
  _(TRANS, transa), M(_), N(_), _(INT, kl), _(INT, ku), ALPHA(_), A(_), X(_), BETA(_), Y(_)
#define SYMV(_) SQUARE(_), ALPHA(_), A(_), X(_), BETA(_), Y(_)
#define SBMV(_) SQUARE(_), K(_), ALPHA(_), A(_), X(_), BETA(_), Y(_)
#define SPMV(_) SQUARE(_), ALPHA(_), AP(_), X(_), BETA(_), Y(_)
#define TRMV(_) TRIANGLE(_), N(_), A(_), X(_)
#define TBMV(_) TRIANGLE(_), N(_), K(_), A(_), X(_)
#define TPMV(_) TRIANGLE(_), N(_), AP(_), X(_)
#define GER(_) M(_), N(_), ALPHA(_), X(_), Y(_), A(_)
#define SYR(_) SQUARE(_), REAL_ALPHA(_), X(_), A(_)
#define SPR(_) SQUARE(_), REAL_ALPHA(_), X(_), AP(_)
#define SYR2(_) SQUARE(_), ALPHA(_), X(_), Y(_), A(_)
#define SPR2(_) SQUARE(_), ALPHA(_), X(_), Y(_), AP(_)

#define GEMM(_)                                                                                    \
  _(TRANS, transa), _(TRANS, transb), M(_), N(_), K(_), ALPHA(_), A(_), B(_), BETA(_), C(_)
#define GEMMT(_)                                                                                   \
  _(UPLO, uplo), _(TRANS, transa), _(TRANS, transb), N(_), K(_), ALPHA(_), A(_), B(_), BETA(_), C(_)
#define SYMM(_) _(SIDE, side), _(UPLO, uplo), M(_), N(_), ALPHA(_), A(_), B(_), BETA(_), C(_)
#define SYRK(_) UPDATE(_), ALPHA(_), A(_), BETA(_), C(_)
#define HERK(_) UPDATE(_), REAL_ALPHA(_), A(_), REAL_BETA(_), C(_)
#define SYR2K(_) UPDATE(_), ALPHA(_), A(_), B(_), BETA(_), C(_)
#define HER2K(_) UPDATE(_), ALPHA(_), A(_), B(_), REAL_BETA(_), C(_)
#define TRMM(_) _(SIDE, side), TRIANGLE(_), M(_), N(_), ALPHA(_), A(_), B(_)

#define PIVOTS(_) _(ARRAY, pivots)
#define TAU(_) _(ARRAY, tau)
#define WORK(_) _(ARRAY, work), _(INT, lwork)
#define INFO(_) _(ARRAY, info)

#define GETRF(_) M(_), N(_), A(_), PIVOTS(_), INFO(_)
#define GESV(_) N(_), K(_), A(_), PIVOTS(_), B(_), INFO(_)
#define GETRS(_) _(TRANS, transa), GESV(_)
#define GETRI(_) N(_), A(_), PIVOTS(_), WORK(_), INFO(_)
#define POTRF(_) SQUARE(_), A(_), INFO(_)
#define POTRS(_) SQUARE(_), K(_), A(_), B(_), INFO(_)
#define TRTRI(_) _(UPLO, uplo), _(DIAG, diag), N(_), A(_), INFO(_)
#define GEQRF(_) M(_), N(_), A(_), TAU(_), WORK(_), INFO(_)
#define UNGQR(_) M(_), N(_), K(_), A(_), TAU(_), WORK(_), INFO(_)
#define UNMQR(_)                                                                                   \
  _(SIDE, side), _(TRANS, transa), M(_), N(_), K(_), A(_), TAU(_), C(_), WORK(_), INFO(_)
#define GELS(_) _(TRANS, transa), M(_), N(_), K(_), A(_), B(_), WORK(_), INFO(_)

#define EIGEN(_) _(JOB, job), SQUARE(_), A(_), _(ARRAY, x), WORK(_)
#define SVD(_) M(_), N(_), A(_), _(ARRAY, x), B(_), C(_), WORK(_)
#define RWORK(_) _(ARRAY, rwork)
#define IWORK(_) _(ARRAY, iwork)

#define SYEV(_) EIGEN(_), INFO(_)
#define HEEV(_) EIGEN(_), RWORK(_), INFO(_)
#define SYEVD(_) EIGEN(_), IWORK(_), _(INT, liwork), INFO(_)
#define HEEVD(_) EIGEN(_), RWORK(_), _(INT, lrwork), IWORK(_), _(INT, liwork), INFO(_)
#define REAL_GESVD(_) _(JOB, job), _(JOB, right_job), SVD(_), INFO(_)
#define COMPLEX_GESVD(_) _(JOB, job), _(JOB, right_job), SVD(_), RWORK(_), INFO(_)
#define REAL_GESDD(_) _(JOB, job), SVD(_), IWORK(_), INFO(_)
#define COMPLEX_GESDD(_) _(JOB, job), SVD(_), RWORK(_), IWORK(_), INFO(_)

#endif
