#include "common/operands.h"

#include "common/spectra.h"

enum { ROTM_PARAMETERS = 5 };

static void add(blas_operands *operands, blas_region region, blas_access access) {
  operands->list[operands->count++] = (blas_operand){region, access, false};
}

static void add_array(blas_operands *operands, hone_type type, const void *data, int64_t count,
                      blas_access access) {
  add(operands, (blas_region){(char *)data, type, {0}, count, 1, 1, 0}, access);
}

static void add_vector(blas_operands *operands, hone_type type, void *data, int n, int increment,
                       blas_access access) {
  char *first = access ? blas_vector_element(type, data, n, increment, 0) : NULL;
  add(operands, (blas_region){first, type, {0}, blas_max(n, 0), 1, increment, 0}, access);
}

// A general matrix whose op() is rows x cols.
static void add_matrix(blas_operands *operands, hone_type type, void *data, int ld, int trans,
                       int rows, int cols, blas_access access) {
  const bool upright = trans == 'N';
  add(operands, (blas_region){data, type, {0}, upright ? rows : cols, upright ? cols : rows, 1, ld},
      access);
}

static void add_band(blas_operands *operands, const blas_call *call, blas_access access) {
  const int64_t diagonals = (int64_t)call->k + call->kl + call->ku + 1;
  const blas_stored band = {.band_rows = call->uplo ? call->n : call->m,
                            .ku = call->uplo == 'U' ? call->k : call->ku};
  add(operands, (blas_region){call->a, call->routine->type, band, diagonals, call->n, 1, call->lda},
      access);
}

// The call's one structured matrix, of order n.
static void add_triangle(blas_operands *operands, const blas_call *call, void *data, int ld, int n,
                         blas_access access) {
  const hone_type type = call->routine->type;
  if (blas_has(call, BLAS_PACKED))
    add_array(operands, type, data, (int64_t)n * ((int64_t)n + 1) / 2, access);
  else if (blas_has(call, BLAS_BAND))
    add_band(operands, call, access);
  else
    add(operands, (blas_region){data, type, {.uplo = call->uplo}, n, n, 1, ld}, access);
}

static void describe_level_1(const blas_call *call, blas_operands *operands) {
  static const struct {
    blas_access x, y;
  } uses[] = {
      [BLAS_SWAP] = {BLAS_UPDATED, BLAS_UPDATED}, [BLAS_SCAL] = {BLAS_UPDATED, BLAS_UNUSED},
      [BLAS_COPY] = {BLAS_READ, BLAS_WRITTEN},    [BLAS_AXPY] = {BLAS_READ, BLAS_UPDATED},
      [BLAS_ROT] = {BLAS_UPDATED, BLAS_UPDATED},  [BLAS_ROTM] = {BLAS_UPDATED, BLAS_UPDATED},
      [BLAS_DOT] = {BLAS_READ, BLAS_READ},        [BLAS_DSDOT] = {BLAS_READ, BLAS_READ},
      [BLAS_SDSDOT] = {BLAS_READ, BLAS_READ},     [BLAS_NRM2] = {BLAS_READ, BLAS_UNUSED},
      [BLAS_ASUM] = {BLAS_READ, BLAS_UNUSED},     [BLAS_IAMAX] = {BLAS_READ, BLAS_UNUSED}};
  const blas_operation operation = call->routine->operation;
  const hone_type type = call->routine->type;
  add_vector(operands, type, call->x, call->n, call->incx, uses[operation].x);
  if (uses[operation].y)
    add_vector(operands, type, call->y, call->n, call->incy, uses[operation].y);
  if (operation == BLAS_ROTM)
    add_array(operands, type, call->c, ROTM_PARAMETERS, BLAS_READ);
  if (call->result)
    add_array(operands,
              operation == BLAS_IAMAX   ? HONE_U32
              : operation == BLAS_DSDOT ? HONE_F64
              : operation == BLAS_DOT   ? type
                                        : blas_real_type(type),
              call->result, 1, BLAS_WRITTEN);
}

static void describe_level_2(const blas_call *call, blas_access factor, blas_access sum,
                             blas_operands *operands) {
  const blas_operation operation = call->routine->operation;
  const hone_type type = call->routine->type;
  if (operation == BLAS_GER || operation == BLAS_SYR || operation == BLAS_SYR2) {
    add_vector(operands, type, call->x, call->uplo ? call->n : call->m, call->incx, BLAS_READ);
    if (operation != BLAS_SYR)
      add_vector(operands, type, call->y, call->n, call->incy, BLAS_READ);
    if (call->uplo)
      add_triangle(operands, call, call->a, call->lda, call->n, BLAS_UPDATED);
    else
      add_matrix(operands, type, call->a, call->lda, 'N', call->m, call->n, BLAS_UPDATED);
    return;
  }

  if (call->uplo)
    add_triangle(operands, call, call->a, call->lda, call->n, factor);
  else if (blas_has(call, BLAS_BAND))
    add_band(operands, call, factor);
  else
    add_matrix(operands, type, call->a, call->lda, 'N', call->m, call->n, factor);
  const int rows = call->uplo ? call->n : call->m;
  const bool upright = call->transa == 'N';
  add_vector(operands, type, call->x, upright ? call->n : rows, call->incx,
             call->diag ? sum : factor);
  if (!call->diag)
    add_vector(operands, type, call->y, upright ? rows : call->n, call->incy, sum);
}

static void describe_level_3(const blas_call *call, blas_access factor, blas_access sum,
                             blas_operands *operands) {
  const blas_operation operation = call->routine->operation;
  const hone_type type = call->routine->type;
  const blas_shape shape = blas_shape_of(call);
  if (call->side) {
    add_triangle(operands, call, call->a, call->lda, shape.depth, factor);
    add_matrix(operands, type, call->b, call->ldb, 'N', call->m, call->n,
               call->diag ? factor | BLAS_WRITTEN : factor);
  } else {
    add_matrix(operands, type, call->a, call->lda, call->transa, shape.rows, call->k, factor);
    if (call->transb)
      add_matrix(operands, type, call->b, call->ldb, call->transb, call->k, call->n, factor);
    else if (operation == BLAS_SYR2K)
      add_matrix(operands, type, call->b, call->ldb, call->transa, call->n, call->k, factor);
  }
  if (call->uplo && !call->side)
    add_triangle(operands, call, call->c, call->ldc, call->n, sum);
  else if (!call->diag)
    add_matrix(operands, type, call->c, call->ldc, 'N', call->m, call->n, sum);
}

static bool can_fail(blas_operation operation) {
  return operation != BLAS_GETRS && operation != BLAS_POTRS && operation != BLAS_GEQRF &&
         operation != BLAS_UNMQR && operation != BLAS_UNGQR;
}

static void describe_lapack(const blas_call *call, blas_operands *operands) {
  const blas_operation operation = call->routine->operation;
  const hone_type type = call->routine->type;
  const int rows = blas_rows_of_a(call), cols = blas_cols_of_a(call);
  const int steps = (int)blas_min(rows, cols);
  const blas_stored stored = {.uplo = operation == BLAS_UNMQR ? 'L' : call->uplo};
  add(operands, (blas_region){call->a, type, stored, rows, cols, 1, call->lda},
      blas_keeps_factors(operation) ? BLAS_READ : BLAS_UPDATED);

  if (operation <= BLAS_GETRI)
    add_array(operands, HONE_I32, call->pivots, steps,
              operation == BLAS_GETRF || operation == BLAS_GESV ? BLAS_WRITTEN : BLAS_READ);
  else if (operation == BLAS_GEQRF)
    add_array(operands, type, call->tau, steps, BLAS_WRITTEN);
  else if (operation == BLAS_UNMQR || operation == BLAS_UNGQR)
    add_array(operands, type, call->tau, call->k, BLAS_READ);

  if (call->ldb)
    add_matrix(operands, type, call->b, call->ldb, 'N', (int)blas_max(rows, cols), call->k,
               BLAS_UPDATED);
  else if (call->ldc)
    add_matrix(operands, type, call->c, call->ldc, 'N', call->m, call->n, BLAS_UPDATED);
  if (can_fail(operation))
    add_array(operands, HONE_I32, call->info, 1, BLAS_WRITTEN);
}

static void add_vectors(blas_operands *operands, const blas_call *call, int job, void *data, int ld,
                        int trans, int length) {
  if (job == 'N')
    return;
  const bool in_a = job == 'O';
  add_matrix(operands, call->routine->type, in_a ? call->a : data, in_a ? call->lda : ld, trans,
             length, blas_vector_count(call, job, length), BLAS_WRITTEN);
  operands->list[operands->count - 1].replaces_a = in_a;
}

// LAPACK may destroy A, and need not.
static void describe_spectral(const blas_call *call, blas_operands *operands) {
  const hone_type type = call->routine->type;
  const int rows = blas_rows_of_a(call);
  const blas_jobs jobs = blas_jobs_of(call);
  add(operands, (blas_region){call->a, type, {.uplo = call->uplo}, rows, call->n, 1, call->lda},
      BLAS_READ);
  add_array(operands, blas_real_type(type), call->x, blas_min(rows, call->n), BLAS_WRITTEN);
  add_vectors(operands, call, jobs.left, call->b, call->ldb, 'N', rows);
  add_vectors(operands, call, jobs.right, call->c, call->ldc, 'T', call->n);
  add_array(operands, HONE_I32, call->info, 1, BLAS_WRITTEN);
}

blas_region blas_input_part(const blas_call *call, const blas_region *operand) {
  blas_region part = *operand;
  if (call->routine->operation == BLAS_UNGQR && part.data == call->a) {
    part.stored.uplo = 'L';
    part.cols = call->k;
  } else if (call->routine->operation == BLAS_GELS && part.data == call->b) {
    part.stored.spare_rows = (int)part.rows - (call->transa == 'N' ? call->m : call->n);
  }
  return part;
}

void blas_describe(const blas_call *call, blas_operands *operands) {
  const blas_access factor = blas_is(blas_alpha(call), 0) ? BLAS_UNUSED : BLAS_READ;
  const blas_access sum = blas_is(blas_beta(call), 0) ? BLAS_WRITTEN : BLAS_UPDATED;
  operands->count = 0;
  if (blas_level(call->routine) == 1)
    describe_level_1(call, operands);
  else if (blas_level(call->routine) == 2)
    describe_level_2(call, factor, sum, operands);
  else if (blas_level(call->routine) == 3)
    describe_level_3(call, factor, sum, operands);
  else if (blas_is_spectral(call->routine))
    describe_spectral(call, operands);
  else
    describe_lapack(call, operands);
}
