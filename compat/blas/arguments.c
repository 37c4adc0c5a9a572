#include "arguments.h"

#include <stdio.h>

#include "dispatch.h"
#include "exports.h"
#include "row_major.h"

_Static_assert(sizeof(hn_call) / sizeof(int) <= 64, "every field needs a bit");

#define IF(condition, field) ((condition) ? HN_ARGUMENT(field) : 0)

// Whether `ld` is too short for an array whose op() is rows x cols.
static bool is_short(int ld, int trans, int rows, int cols, bool by_rows) {
  return ld < 1 || ld < ((trans == 'N') != by_rows ? rows : cols);
}

static hn_arguments bad_at_level_2(const hn_call *call, bool by_rows) {
  const hn_operation operation = call->routine->operation;
  const bool has_y = operation != HN_TRMV && operation != HN_TRSV && operation != HN_SYR;
  const hn_arguments bad = IF(call->incx == 0, incx) | IF(has_y && call->incy == 0, incy);
  if (hn_has(call, HN_PACKED))
    return bad;
  if (hn_has(call, HN_BAND))
    return bad | IF(call->lda <= (int64_t)call->k + call->kl + call->ku, lda);
  return bad | IF(is_short(call->lda, 'N', call->uplo ? call->n : call->m, call->n, by_rows), lda);
}

static hn_arguments bad_at_level_3(const hn_call *call, bool by_rows) {
  const hn_operation operation = call->routine->operation;
  const hn_shape shape = hn_shape_of(call);
  const hn_arguments c = IF(is_short(call->ldc, 'N', shape.rows, shape.cols, by_rows), ldc);
  if (call->side)
    return IF(is_short(call->lda, 'N', shape.depth, shape.depth, by_rows), lda) |
           IF(is_short(call->ldb, 'N', call->m, call->n, by_rows), ldb) |
           (operation == HN_SYMM ? c : 0);

  const int trans = call->transa;
  const hn_arguments a = IF(is_short(call->lda, trans, shape.rows, call->k, by_rows), lda);
  if (operation == HN_GEMM)
    return a | c | IF(is_short(call->ldb, call->transb, call->k, call->n, by_rows), ldb);
  // A complex update may transpose its operands only in the way that C mirrors itself.
  return a | c |
         IF(hn_is_complex(call->routine->type) && trans != 'N' && trans != hn_mirror(call),
            transa) |
         IF(operation == HN_SYR2K && is_short(call->ldb, trans, call->n, call->k, by_rows), ldb);
}

// The position of the first bad argument, counted from 1; or 0.
static int first_bad(const hn_call *call, bool by_rows, const hn_arguments *order) {
  const hn_arguments bad =
      IF(call->side == HN_BAD_FLAG, side) | IF(call->uplo == HN_BAD_FLAG, uplo) |
      IF(call->transa == HN_BAD_FLAG, transa) | IF(call->transb == HN_BAD_FLAG, transb) |
      IF(call->diag == HN_BAD_FLAG, diag) | IF(call->m < 0, m) | IF(call->n < 0, n) |
      IF(call->k < 0, k) | IF(call->kl < 0, kl) | IF(call->ku < 0, ku) |
      (hn_level(call->routine) == 2 ? bad_at_level_2 : bad_at_level_3)(call, by_rows);
  if (!bad)
    return 0;
  int position = 1;
  while (!(order[position - 1] & bad))
    position++;
  return position;
}

void hn_enter_fortran(const hn_call *call, const hn_arguments *order) {
  const int position = first_bad(call, false, order);
  if (position == 0) {
    hn_dispatch(call);
    return;
  }
  char name[] = "      ";
  for (int i = 0; call->routine->name[i]; i++)
    name[i] = (char)hn_capital(call->routine->name[i]);
  xerbla_(name, &position, strlen(name));
}

static void report_to_cblas(const hn_routine *routine, int position) {
  char name[16];
  snprintf(name, sizeof name, "cblas_%s", routine->name);
  // The position is the caller's own, so a handler must not exchange rows and columns in it.
  RowMajorStrg = 0;
  cblas_xerbla(position, name, "");
}

hn_function *hn_enter_cblas(hn_call *call, int layout, const hn_arguments *order) {
  const hn_routine *routine = call->routine;
  const bool by_rows = layout == HONE_ROW_MAJOR;
  const int position = first_bad(call, by_rows, order);
  if (!by_rows && layout != HONE_COL_MAJOR)
    report_to_cblas(routine, 1);
  else if (position != 0)
    report_to_cblas(routine, position + 1);
  else if (!by_rows)
    hn_dispatch(call);
  else if (hn_goes_straight_to_host(call) && routine->host_cblas)
    return routine->host_cblas; // it turns the call anyway, and may conjugate without a copy
  else
    hn_dispatch_row_major(call);
  return NULL;
}
