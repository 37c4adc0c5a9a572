// What makes an argument of level 2 or 3 bad. The rules are inline, so that an entry point keeps
// only those of its own routine.
#ifndef HONE_BLAS_RULES_H
#define HONE_BLAS_RULES_H

#include "call.h"

// A set of arguments, with a bit for each field of hn_call.
typedef uint64_t hn_arguments;
#define HN_ARGUMENT(field) ((hn_arguments)1 << offsetof(hn_call, field) / sizeof(int))
_Static_assert(sizeof(hn_call) / sizeof(int) <= 64, "every field needs a bit");

#define HN_IF(condition, field) ((condition) ? HN_ARGUMENT(field) : 0)

// Whether `ld` is too short for an array whose op() is rows x cols.
static inline bool hn_is_short(int ld, int trans, int rows, int cols, bool by_rows) {
  return ld < 1 || ld < ((trans == 'N') != by_rows ? rows : cols);
}

static inline hn_arguments hn_bad_at_level_2(const hn_call *call, bool by_rows) {
  const hn_operation operation = call->routine->operation;
  const bool has_y = operation != HN_TRMV && operation != HN_TRSV && operation != HN_SYR;
  const hn_arguments bad = HN_IF(call->incx == 0, incx) | HN_IF(has_y && call->incy == 0, incy);
  if (hn_has(call, HN_PACKED))
    return bad;
  if (hn_has(call, HN_BAND))
    return bad | HN_IF(call->lda <= (int64_t)call->k + call->kl + call->ku, lda);
  return bad |
         HN_IF(hn_is_short(call->lda, 'N', call->uplo ? call->n : call->m, call->n, by_rows), lda);
}

static inline hn_arguments hn_bad_at_level_3(const hn_call *call, bool by_rows) {
  const hn_operation operation = call->routine->operation;
  const hn_shape shape = hn_shape_of(call);
  const hn_arguments c = HN_IF(hn_is_short(call->ldc, 'N', shape.rows, shape.cols, by_rows), ldc);
  if (call->side)
    return HN_IF(hn_is_short(call->lda, 'N', shape.depth, shape.depth, by_rows), lda) |
           HN_IF(hn_is_short(call->ldb, 'N', call->m, call->n, by_rows), ldb) |
           (operation == HN_SYMM ? c : 0);

  const int trans = call->transa;
  const hn_arguments a = HN_IF(hn_is_short(call->lda, trans, shape.rows, call->k, by_rows), lda);
  if (operation == HN_GEMM)
    return a | c | HN_IF(hn_is_short(call->ldb, call->transb, call->k, call->n, by_rows), ldb);
  // A complex update may transpose its operands only in the way that C mirrors itself.
  return a | c |
         HN_IF(hn_is_complex(call->routine->type) && trans != 'N' && trans != hn_mirror(call),
               transa) |
         HN_IF(operation == HN_SYR2K && hn_is_short(call->ldb, trans, call->n, call->k, by_rows),
               ldb);
}

static inline hn_arguments hn_bad_arguments(const hn_call *call, bool by_rows) {
  return HN_IF(call->side == HN_BAD_FLAG, side) | HN_IF(call->uplo == HN_BAD_FLAG, uplo) |
         HN_IF(call->transa == HN_BAD_FLAG, transa) | HN_IF(call->transb == HN_BAD_FLAG, transb) |
         HN_IF(call->diag == HN_BAD_FLAG, diag) | HN_IF(call->m < 0, m) | HN_IF(call->n < 0, n) |
         HN_IF(call->k < 0, k) | HN_IF(call->kl < 0, kl) | HN_IF(call->ku < 0, ku) |
         (hn_level(call->routine) == 2 ? hn_bad_at_level_2(call, by_rows)
                                       : hn_bad_at_level_3(call, by_rows));
}

#endif
