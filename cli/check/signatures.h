// CBLAS's argument lists, taken from a check_trial `t` in the precision whose letter is p.
//
// The includer defines how an argument is passed: SCALAR(p, value), REAL(p, value), ARRAY(operand),
// INTEGER(value) and FLAG(value). So the same lists call Hone and, in the tests, a host BLAS.
#ifndef HONE_CLI_CHECK_SIGNATURES_H
#define HONE_CLI_CHECK_SIGNATURES_H

#define SPACED(operand) ARRAY(operand), INTEGER(t->operand.ld)
#define ALPHA(p) SCALAR(p, t->alpha[0])
#define BETA(p) SCALAR(p, t->beta[0])
#define REAL_ALPHA(p) REAL(p, t->alpha[0])
#define REAL_BETA(p) REAL(p, t->beta[0])
#define N INTEGER(t->n)
#define K INTEGER(t->k)
#define M_N INTEGER(t->m), N
#define LAYOUT FLAG(t->layout)
#define GENERAL LAYOUT, FLAG(t->transa)
#define SQUARE LAYOUT, FLAG(t->uplo)
#define TRIANGLE SQUARE, FLAG(t->transa), FLAG(t->diag)
#define SIDE LAYOUT, FLAG(t->side), FLAG(t->uplo)

#define COPY(p) N, SPACED(a), SPACED(c)
#define SCAL(p) N, ALPHA(p), SPACED(c)
#define SCAL_REAL(p) N, REAL_ALPHA(p), SPACED(c)
#define AXPY(p) N, ALPHA(p), SPACED(a), SPACED(c)
#define ROT(p) COPY(p), REAL_BETA(p), ALPHA(p)
#define ROT_REAL(p) COPY(p), REAL_BETA(p), REAL_ALPHA(p)
#define ROTM(p) COPY(p), ARRAY(b)
#define ROTG(p) ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(d)
#define DOT(p) N, SPACED(a), SPACED(b), ARRAY(c)

#define TIMES_X_PLUS_Y(p) SPACED(b), BETA(p), SPACED(c)
#define GEMV(p) GENERAL, M_N, ALPHA(p), SPACED(a), TIMES_X_PLUS_Y(p)
#define GBMV(p)                                                                                    \
  GENERAL, M_N, INTEGER(t->a.kl), INTEGER(t->a.ku), ALPHA(p), SPACED(a), TIMES_X_PLUS_Y(p)
#define SYMV(p) SQUARE, N, ALPHA(p), SPACED(a), TIMES_X_PLUS_Y(p)
#define SBMV(p) SQUARE, N, K, ALPHA(p), SPACED(a), TIMES_X_PLUS_Y(p)
#define SPMV(p) SQUARE, N, ALPHA(p), ARRAY(a), TIMES_X_PLUS_Y(p)
#define TRMV(p) TRIANGLE, N, SPACED(a), SPACED(c)
#define TBMV(p) TRIANGLE, N, K, SPACED(a), SPACED(c)
#define TPMV(p) TRIANGLE, N, ARRAY(a), SPACED(c)
#define GER(p) LAYOUT, M_N, ALPHA(p), SPACED(a), SPACED(b), SPACED(c)
#define SYR(p) SQUARE, N, ALPHA(p), SPACED(a), SPACED(c)
#define SPR(p) SQUARE, N, ALPHA(p), SPACED(a), ARRAY(c)
#define HER(p) SQUARE, N, REAL_ALPHA(p), SPACED(a), SPACED(c)
#define HPR(p) SQUARE, N, REAL_ALPHA(p), SPACED(a), ARRAY(c)
#define SYR2(p) SQUARE, N, ALPHA(p), SPACED(a), SPACED(b), SPACED(c)
#define SPR2(p) SQUARE, N, ALPHA(p), SPACED(a), SPACED(b), ARRAY(c)

#define PRODUCT(p) ALPHA(p), SPACED(a), SPACED(b), BETA(p), SPACED(c)
#define UPDATE SQUARE, FLAG(t->transa), N, K
#define GEMM(p) GENERAL, FLAG(t->transb), M_N, K, PRODUCT(p)
#define SYMM(p) SIDE, M_N, PRODUCT(p)
#define SYRK(p) UPDATE, ALPHA(p), SPACED(a), BETA(p), SPACED(c)
#define HERK(p) UPDATE, REAL_ALPHA(p), SPACED(a), REAL_BETA(p), SPACED(c)
#define SYR2K(p) UPDATE, PRODUCT(p)
#define HER2K(p) UPDATE, ALPHA(p), SPACED(a), SPACED(b), REAL_BETA(p), SPACED(c)
#define TRMM(p) SIDE, FLAG(t->transa), FLAG(t->diag), M_N, ALPHA(p), SPACED(a), SPACED(c)

#endif
