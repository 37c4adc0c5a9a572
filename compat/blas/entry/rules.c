#include "entry/rules.h"

#include <string.h>

#include "common/spectra.h"
#include "entry/workspaces.h"

// A set of arguments, with a bit for each field of blas_call.
typedef uint64_t argument_set;
#define BIT(offset) ((argument_set)1 << (offset) / sizeof(int))
_Static_assert(sizeof(blas_call) / sizeof(int) <= 64, "every field needs a bit");

#define BAD_IF(condition, field) ((condition) ? BIT(offsetof(blas_call, field)) : 0)

// Whether `ld` is too short for an array whose op() is rows x cols.
static bool is_short(int ld, int trans, int rows, int cols, bool by_rows) {
  return ld < 1 || ld < ((trans == 'N') != by_rows ? rows : cols);
}

static argument_set bad_at_level_2(const blas_call *call, bool by_rows) {
  const blas_operation operation = call->routine->operation;
  const bool has_y = operation != BLAS_TRMV && operation != BLAS_TRSV && operation != BLAS_SYR;
  const argument_set bad = BAD_IF(call->incx == 0, incx) | BAD_IF(has_y && call->incy == 0, incy);
  if (blas_has(call, BLAS_PACKED))
    return bad;
  if (blas_has(call, BLAS_BAND))
    return bad | BAD_IF(call->lda <= (int64_t)call->k + call->kl + call->ku, lda);
  return bad |
         BAD_IF(is_short(call->lda, 'N', call->uplo ? call->n : call->m, call->n, by_rows), lda);
}

static argument_set bad_at_level_3(const blas_call *call, bool by_rows) {
  const blas_operation operation = call->routine->operation;
  const blas_shape shape = blas_shape_of(call);
  const argument_set c = BAD_IF(is_short(call->ldc, 'N', shape.rows, shape.cols, by_rows), ldc);
  if (call->side)
    return BAD_IF(is_short(call->lda, 'N', shape.depth, shape.depth, by_rows), lda) |
           BAD_IF(is_short(call->ldb, 'N', call->m, call->n, by_rows), ldb) |
           (operation == BLAS_SYMM ? c : 0);

  const int trans = call->transa;
  const argument_set a = BAD_IF(is_short(call->lda, trans, shape.rows, call->k, by_rows), lda);
  if (call->transb)
    return a | c | BAD_IF(is_short(call->ldb, call->transb, call->k, call->n, by_rows), ldb);
  // A complex update may transpose its operands only in the way that C mirrors itself.
  return a | c |
         BAD_IF(blas_is_complex(call->routine->type) && trans != 'N' && trans != blas_mirror(call),
                transa) |
         BAD_IF(operation == BLAS_SYR2K && is_short(call->ldb, trans, call->n, call->k, by_rows),
                ldb);
}

// A query for their sizes counts as bad, since that too is for the host to answer.
static argument_set bad_workspaces(const blas_call *call) {
  const blas_workspaces least = blas_least_workspaces(call);
  return BAD_IF(call->lwork < least.work, lwork) | BAD_IF(call->lrwork < least.reals, lrwork) |
         BAD_IF(call->liwork < least.integers, liwork);
}

static bool is_among(int flag, const char *letters) {
  return flag && strchr(letters, flag);
}

static argument_set bad_in_spectrum(const blas_call *call) {
  const blas_jobs jobs = blas_jobs_of(call);
  const int u_rows = is_among(jobs.left, "AS") ? call->m : 0;
  const int vt_rows = is_among(jobs.right, "AS") ? blas_vector_count(call, jobs.right, call->n) : 0;
  return BAD_IF(!is_among(call->job, call->uplo ? "NV" : "NASO"), job) |
         BAD_IF(!is_among(call->right_job, call->job == 'O' ? "NAS" : "NASO"), right_job) |
         BAD_IF(call->lda < blas_max(1, blas_rows_of_a(call)), lda) |
         BAD_IF(call->ldb < blas_max(1, u_rows), ldb) |
         BAD_IF(call->ldc < blas_max(1, vt_rows), ldc) | bad_workspaces(call);
}

static argument_set bad_in_lapack(const blas_call *call) {
  const blas_operation operation = call->routine->operation;
  const int rows = blas_rows_of_a(call), cols = blas_cols_of_a(call);
  const int adjoint = blas_is_complex(call->routine->type) ? 'C' : 'T';
  // Only the bits of a routine's own parameters are looked at.
  return BAD_IF(operation != BLAS_GETRS && call->transa != 'N' && call->transa != adjoint, transa) |
         BAD_IF(operation == BLAS_UNGQR && cols > rows, n) |
         BAD_IF(operation == BLAS_UNGQR && call->k > cols, k) |
         BAD_IF(operation == BLAS_UNMQR && call->k > rows, k) |
         BAD_IF(call->lda < blas_max(1, rows), lda) |
         BAD_IF(call->ldb < blas_max(1, blas_max(rows, cols)), ldb) |
         BAD_IF(call->ldc < blas_max(1, call->m), ldc) | bad_workspaces(call);
}

static argument_set bad_arguments(const blas_call *call, bool by_rows) {
  return BAD_IF(call->side == BLAS_BAD_FLAG, side) | BAD_IF(call->uplo == BLAS_BAD_FLAG, uplo) |
         BAD_IF(call->transa == BLAS_BAD_FLAG, transa) |
         BAD_IF(call->transb == BLAS_BAD_FLAG, transb) | BAD_IF(call->diag == BLAS_BAD_FLAG, diag) |
         BAD_IF(call->m < 0, m) | BAD_IF(call->n < 0, n) | BAD_IF(call->k < 0, k) |
         BAD_IF(call->kl < 0, kl) | BAD_IF(call->ku < 0, ku) |
         (blas_is_spectral(call->routine)  ? bad_in_spectrum(call)
          : blas_is_lapack(call->routine)  ? bad_in_lapack(call)
          : blas_level(call->routine) == 2 ? bad_at_level_2(call, by_rows)
                                           : bad_at_level_3(call, by_rows));
}

int blas_first_bad_argument(const blas_call *call, bool by_rows) {
  const argument_set bad = blas_level(call->routine) > 1 ? bad_arguments(call, by_rows) : 0;
  for (int i = 0; bad && i < call->routine->parameter_count; i++)
    if (bad & BIT(call->routine->parameters[i].field))
      return i + 1;
  return 0;
}
