// For each routine, a function that calls hone_blas.h in a trial's precision. For routines.c alone.
#ifndef HONE_CLI_CHECK_CALLS_H
#define HONE_CLI_CHECK_CALLS_H

#include "check/signatures.h"
#include "check/views.h"

// A list of scalars in every type that the routines take.
typedef struct scalar_list {
  float h[CHECK_MAX_LIST], s[CHECK_MAX_LIST];
  double d[CHECK_MAX_LIST];
  cl_float2 c[CHECK_MAX_LIST];
  cl_double2 z[CHECK_MAX_LIST];
} scalar_list;

#define INTEGER(value) (value)
#define FLAG(value) (value)
#define ARRAY(operand) t->operand.buffer, t->operand.offset
#define SCALAR(p, value) SCALAR_##p(value)
#define SCALAR_h(value) (float)(value).real
#define SCALAR_s(value) (float)(value).real
#define SCALAR_d(value) (value).real
#define SCALAR_c(value) ((cl_float2){{(float)(value).real, (float)(value).imag}})
#define SCALAR_z(value) ((cl_double2){{(value).real, (value).imag}})
#define REAL(p, value) (value).real

static inline const scalar_list *convert_list(const hone_scalar *values, scalar_list *list) {
  for (int i = 0; i < CHECK_MAX_LIST; i++) {
    list->h[i] = list->s[i] = SCALAR_s(values[i]);
    list->d[i] = SCALAR_d(values[i]);
    list->c[i] = SCALAR_c(values[i]);
    list->z[i] = SCALAR_z(values[i]);
  }
  return list;
}

// The argument lists that CBLAS lacks.
#define AXPBY(p) N, ALPHA(p), SPACED(a), BETA(p), SPACED(c)
#define HAD(p) N, PRODUCT(p)
#define ROTMG(p) ROTG(p), ARRAY(e)
#define SDSDOT(p) N, BETA(p), SPACED(a), SPACED(b), ARRAY(c)
#define REDUCE(p) N, SPACED(a), ARRAY(c)
#define GEMMT(p) SQUARE, t->transa, t->transb, N, K, PRODUCT(p)
#define OMATCOPY(p) GENERAL, M_N, ALPHA(p), SPACED(a), SPACED(c)
#define PADCOPY(p) GENERAL, M_N, t->c.rows, t->c.cols, ALPHA(p), SPACED(a), SPACED(c)
#define CONVERT(p) GENERAL, M_N, t->a.type, SPACED(a), t->c.type, SPACED(c)
#define IM2COL(p) &t->window, ARRAY(a), ARRAY(c)
#define COL2IM(p) &t->window, ARRAY(a), BETA(p), ARRAY(c)
#define CONVGEMM(p) &t->window, N, t->batch, ARRAY(a), ARRAY(b), ARRAY(c)

#define SCALARS(p, name) convert_list(t->name, &(scalar_list){0})->p
#define LISTED(operand) t->operand.buffer, t->operand.offsets, t->operand.ld
#define AXPY_LIST(p) N, SCALARS(p, alpha), LISTED(a), LISTED(c), t->batch
#define GEMM_LIST(p)                                                                               \
  GENERAL, t->transb, M_N, K, SCALARS(p, alpha), LISTED(a), LISTED(b), SCALARS(p, beta),           \
      LISTED(c), t->batch

#define STRIDED(operand) SPACED(operand), t->operand.stride
#define STRIDED_PRODUCT(p) ALPHA(p), STRIDED(a), STRIDED(b), BETA(p), STRIDED(c), t->batch
#define GEMV_STRIDED(p) GENERAL, M_N, STRIDED_PRODUCT(p)
#define GEMM_STRIDED(p) GENERAL, t->transb, M_N, K, STRIDED_PRODUCT(p)
#define TRSM_STRIDED(p) SIDE, t->transa, t->diag, M_N, ALPHA(p), STRIDED(a), STRIDED(c), t->batch

#define CALL(function, ARGUMENTS, p)                                                               \
  hone_##function(handle, ARGUMENTS(p), wait_count, wait_list, event)
#define PICK_COMPLEX(c_name, z_name, ARGUMENTS)                                                    \
  (t->type == HONE_C32 ? CALL(c_name, ARGUMENTS, c) : CALL(z_name, ARGUMENTS, z))
#define PICK_REAL(h_name, s_name, d_name, ARGUMENTS)                                               \
  (t->type == HONE_F16   ? CALL(h_name, ARGUMENTS, h)                                              \
   : t->type == HONE_F32 ? CALL(s_name, ARGUMENTS, s)                                              \
                         : CALL(d_name, ARGUMENTS, d))
#define DEFINE(name, call)                                                                         \
  static hone_status call_##name(hone_handle handle, const check_trial *t, HONE_EVENTS) {          \
    return hn_is_classic(t->type) ? (call)                                                         \
                                  : check_call_views(handle, t, wait_count, wait_list, event);     \
  }

#define NAMED(name, h, s, d, c, z, ARGUMENTS)                                                      \
  DEFINE(name,                                                                                     \
         hn_is_complex(t->type) ? PICK_COMPLEX(c, z, ARGUMENTS) : PICK_REAL(h, s, d, ARGUMENTS))
#define ALL(name, ARGUMENTS) NAMED(name, h##name, s##name, d##name, c##name, z##name, ARGUMENTS)
#define REALS(name, ARGUMENTS) DEFINE(name, PICK_REAL(h##name, s##name, d##name, ARGUMENTS))
#define COMPLEXES(name, ARGUMENTS) DEFINE(name, PICK_COMPLEX(c##name, z##name, ARGUMENTS))
#define TO_REAL(name) NAMED(name, h##name, s##name, d##name, sc##name, dz##name, REDUCE)
#define TO_INDEX(name) NAMED(i##name, ih##name, is##name, id##name, ic##name, iz##name, REDUCE)

// clang-format off
ALL(swap, COPY)        ALL(scal, SCAL)        ALL(copy, COPY)        ALL(axpy, AXPY)
ALL(axpby, AXPBY)      ALL(had, HAD)          ALL(rot, ROT)          ALL(rotg, ROTG)
REALS(rotm, ROTM)      REALS(rotmg, ROTMG)
REALS(dot, DOT)        COMPLEXES(dotu, DOT)   COMPLEXES(dotc, DOT)
TO_REAL(nrm2)          TO_REAL(asum)          TO_REAL(sum)
TO_INDEX(amax)         TO_INDEX(amin)         TO_INDEX(max)          TO_INDEX(min)
DEFINE(scal_real, PICK_COMPLEX(csscal, zdscal, SCAL_REAL))
DEFINE(rot_real, PICK_COMPLEX(csrot, zdrot, ROT_REAL))
DEFINE(sdsdot, CALL(sdsdot, SDSDOT, s))
DEFINE(dsdot, CALL(dsdot, DOT, s))

ALL(gemv, GEMV)        ALL(gbmv, GBMV)
ALL(symv, SYMV)        ALL(sbmv, SBMV)        ALL(spmv, SPMV)
COMPLEXES(hemv, SYMV)  COMPLEXES(hbmv, SBMV)  COMPLEXES(hpmv, SPMV)
ALL(trmv, TRMV)        ALL(tbmv, TBMV)        ALL(tpmv, TPMV)
ALL(trsv, TRMV)        ALL(tbsv, TBMV)        ALL(tpsv, TPMV)
REALS(ger, GER)        COMPLEXES(geru, GER)   COMPLEXES(gerc, GER)
ALL(syr, SYR)          ALL(spr, SPR)          COMPLEXES(her, HER)    COMPLEXES(hpr, HPR)
ALL(syr2, SYR2)        ALL(spr2, SPR2)        COMPLEXES(her2, SYR2)  COMPLEXES(hpr2, SPR2)

ALL(gemm, GEMM)        ALL(gemmt, GEMMT)      ALL(symm, SYMM)        COMPLEXES(hemm, SYMM)
ALL(syrk, SYRK)        COMPLEXES(herk, HERK)  ALL(syr2k, SYR2K)      COMPLEXES(her2k, HER2K)
ALL(trmm, TRMM)        ALL(trsm, TRMM)

ALL(omatcopy, OMATCOPY)    ALL(padcopy, PADCOPY)    DEFINE(convert, CALL(convert, CONVERT, s))
ALL(im2col, IM2COL)        ALL(col2im, COL2IM)      ALL(convgemm, CONVGEMM)

ALL(axpy_batched, AXPY_LIST)
ALL(gemm_batched, GEMM_LIST)
ALL(gemv_strided_batched, GEMV_STRIDED)
ALL(gemm_strided_batched, GEMM_STRIDED)
ALL(trsm_strided_batched, TRSM_STRIDED)
// clang-format on

#endif
