#include "loops.h"

#include <math.h>

// About a second's worth. Beyond it zeros are multiplied, as in every optimised BLAS.
#define MOST_WORK 0x1p26

// A matrix in the program's memory, as the loops read it: after op(), and with any storage.
typedef struct matrix {
  hone_type type;
  char *data;
  int64_t row_step, col_step;
  int64_t packed_order; // 0 unless packed
  bool upper, transposed, conjugated;
} matrix;

static void *address(const matrix *of, int64_t row, int64_t col) {
  const int64_t i = of->transposed ? col : row, j = of->transposed ? row : col;
  const int64_t offset = !of->packed_order ? i * of->row_step + j * of->col_step
                         : of->upper       ? i + j * (j + 1) / 2
                                           : i + j * (2 * of->packed_order - j - 1) / 2;
  return of->data + offset * (int64_t)hone_type_size(of->type);
}

static hone_scalar get(const matrix *of, int64_t row, int64_t col) {
  const hone_scalar value = hn_load(of->type, address(of, row, col));
  return of->conjugated ? hn_conjugate(value) : value;
}

static void set(const matrix *of, int64_t row, int64_t col, hone_scalar value) {
  hn_store(of->type, value, address(of, row, col));
}

static matrix dense(const hn_call *call, void *data, int ld) {
  return (matrix){.type = call->routine->type, .data = data, .row_step = 1, .col_step = ld};
}

static matrix column(const hn_call *call, void *data, int n, int increment) {
  const hone_type type = call->routine->type;
  return (matrix){
      .type = type, .data = hn_vector_element(type, data, n, increment, 0), .row_step = increment};
}

static matrix matrix_a(const hn_call *call) {
  matrix a = dense(call, call->a, call->lda);
  a.upper = call->uplo == 'U';
  a.packed_order = hn_has(call, HN_PACKED) ? call->n : 0;
  if (hn_has(call, HN_BAND)) {
    a.data = address(&a, a.upper ? call->k : call->ku, 0);
    a.col_step--;
  }
  return a;
}

// A real factor has no imaginary zero for an infinity to meet.
static hone_scalar times(bool real, hone_scalar factor, hone_scalar value) {
  if (real)
    return (hone_scalar){factor.real * value.real, factor.real * value.imag};
  return (hone_scalar){factor.real * value.real - factor.imag * value.imag,
                       factor.real * value.imag + factor.imag * value.real};
}

// Smith's method, which Fortran compilers use.
static hone_scalar over(bool real, hone_scalar value, hone_scalar divisor) {
  if (real)
    return hone_real(value.real / divisor.real);
  if (fabs(divisor.real) < fabs(divisor.imag)) {
    value = (hone_scalar){value.imag, -value.real};
    divisor = (hone_scalar){divisor.imag, -divisor.real};
  }
  const double ratio = divisor.imag / divisor.real, scale = divisor.real + divisor.imag * ratio;
  return (hone_scalar){(value.real + value.imag * ratio) / scale,
                       (value.imag - value.real * ratio) / scale};
}

static void add_product(const matrix *to, int64_t row, int64_t col, hone_scalar factor,
                        hone_scalar value) {
  const hone_scalar sum = get(to, row, col), term = times(!hn_is_complex(to->type), factor, value);
  set(to, row, col, (hone_scalar){sum.real + term.real, sum.imag + term.imag});
}

static hone_scalar negated(hone_scalar value) {
  return (hone_scalar){-value.real, -value.imag};
}

// x = alpha A x or alpha inverse(A) x, for each column of X. A call from the right is transposed
// into this form; there the zeros that are skipped are A's, and from the left they are X's.
static void run_triangular(const hn_call *call, bool solves) {
  const bool right = call->side == 'R', real = !hn_is_complex(call->routine->type);
  const int order = call->side == 'L' ? call->m : call->n;
  const int columns = !call->side ? 1 : right ? call->m : call->n;
  const int64_t reach = hn_has(call, HN_BAND) ? call->k : order;
  const hone_scalar alpha = hn_alpha(call);
  matrix a = matrix_a(call);
  matrix x =
      call->side ? dense(call, call->b, call->ldb) : column(call, call->x, order, call->incx);
  x.transposed = right;
  a.transposed = right && call->transa == 'N';
  a.conjugated = call->transa == 'C';
  const bool upper = a.upper != a.transposed;

  for (int j = 0; j < columns; j++) {
    for (int i = 0; i < order && solves && !hn_is(alpha, 1); i++)
      set(&x, i, j, times(real, alpha, get(&x, i, j)));
    for (int turn = 0; turn < order; turn++) {
      const int k = upper == solves ? order - 1 - turn : turn;
      hone_scalar value = get(&x, k, j);
      if (!right && hn_is(value, 0))
        continue;
      if (solves && call->diag == 'N')
        value = over(real, value, get(&a, k, k));
      if (!solves && !hn_is(alpha, 1))
        value = times(real, alpha, value);
      const int64_t end = upper ? k : hn_min(order, k + 1 + reach);
      for (int64_t i = upper ? hn_max(0, k - reach) : k + 1; i < end; i++)
        if (!right || !hn_is(get(&a, i, k), 0))
          add_product(&x, i, j, solves ? negated(value) : value, get(&a, i, k));
      set(&x, k, j, !solves && call->diag == 'N' ? times(real, value, get(&a, k, k)) : value);
    }
  }
}

// C = alpha U V' + beta C, and in an update of rank 2 also + alpha' V U'.
typedef struct update {
  matrix u, v, c;
  int rows, depth;
  bool twofold;
} update;

static update update_of(const hn_call *call) {
  const hn_operation operation = call->routine->operation;
  update of = {.twofold = operation == HN_SYR2 || operation == HN_SYR2K,
               .rows = call->uplo ? call->n : call->m};
  if (hn_level(call->routine) == 3) {
    of.u = dense(call, call->a, call->lda);
    of.v = of.twofold ? dense(call, call->b, call->ldb) : of.u;
    of.c = dense(call, call->c, call->ldc);
    of.depth = call->k;
  } else {
    of.u = column(call, call->x, of.rows, call->incx);
    of.v = operation == HN_SYR ? of.u : column(call, call->y, call->n, call->incy);
    of.c = matrix_a(call);
    of.depth = 1;
  }
  return of;
}

static void run_update(const hn_call *call, bool on_conjugates) {
  update of = update_of(call);
  of.u.conjugated = of.v.conjugated = on_conjugates;
  const bool conjugates = hn_has(call, HN_CONJUGATES), real = !hn_is_complex(call->routine->type);
  const bool real_alpha = real || hn_has(call, HN_REAL_ALPHA);
  const hone_scalar alpha = hn_alpha(call), beta = hn_beta(call), zero = hone_real(0);
  for (int j = 0; j < call->n; j++) {
    const int top = call->uplo == 'L' ? j : 0, bottom = call->uplo == 'U' ? j + 1 : of.rows;
    for (int i = top; i < bottom && !hn_is(beta, 1); i++)
      set(&of.c, i, j,
          hn_is(beta, 0) ? zero
                         : times(real || hn_has(call, HN_REAL_BETA), beta, get(&of.c, i, j)));
    for (int l = 0; l < of.depth; l++) {
      const hone_scalar u = get(&of.u, of.twofold ? j : 0, l), v = get(&of.v, j, l);
      if (hn_is(v, 0) && (!of.twofold || hn_is(u, 0)))
        continue;
      const hone_scalar first = times(real_alpha, alpha, conjugates ? hn_conjugate(v) : v);
      const hone_scalar second = times(real_alpha, alpha, u);
      for (int i = top; i < bottom; i++) {
        add_product(&of.c, i, j, first, get(&of.u, i, l));
        if (of.twofold)
          add_product(&of.c, i, j, conjugates ? hn_conjugate(second) : second, get(&of.v, i, l));
      }
    }
    if (conjugates && call->uplo)
      set(&of.c, j, j, hone_real(get(&of.c, j, j).real));
  }
}

// y = alpha conj(A) x + beta y, for a general or a Hermitian A.
static void multiply_conjugate(const hn_call *call) {
  const int rows = call->uplo ? call->n : call->m;
  const int64_t reach = hn_has(call, HN_BAND) ? call->k : hn_max(rows, call->n);
  const int64_t below = call->uplo == 'U' ? 0 : reach + call->kl;
  const int64_t above = call->uplo == 'L' ? 0 : reach + call->ku;
  const hone_scalar alpha = hn_alpha(call), beta = hn_beta(call);
  const matrix a = matrix_a(call), x = column(call, call->x, call->n, call->incx);
  const matrix y = column(call, call->y, rows, call->incy);
  for (int i = 0; i < rows && !hn_is(beta, 1); i++)
    set(&y, i, 0, hn_is(beta, 0) ? beta : times(false, beta, get(&y, i, 0)));
  for (int j = 0; j < call->n && !hn_is(alpha, 0); j++) {
    for (int64_t i = hn_max(0, j - above); i < hn_min(rows, j + 1 + below); i++) {
      const hone_scalar stored = get(&a, i, j);
      add_product(&y, i, 0, times(false, alpha, get(&x, j, 0)),
                  call->uplo && i == j ? hone_real(stored.real) : hn_conjugate(stored));
      if (call->uplo && i != j)
        add_product(&y, j, 0, times(false, alpha, get(&x, i, 0)), stored);
    }
  }
}

void hn_run_loops_on_conjugate(const hn_call *call) {
  if (call->beta)
    multiply_conjugate(call);
  else
    run_update(call, true);
}

bool hn_loops_may_avoid_nan(const hn_call *call) {
  if (hn_work(call) > MOST_WORK || hn_is(hn_alpha(call), 0))
    return false;
  switch (call->routine->operation) {
  case HN_GER:
  case HN_SYR:
  case HN_SYR2:
    return true;
  case HN_TRMV:
  case HN_TRSV:
  case HN_TRMM:
  case HN_TRSM:
  case HN_SYRK:
  case HN_SYR2K:
    return call->transa == 'N' || call->side == 'R';
  default:
    return false;
  }
}

void hn_run_loops(const hn_call *call) {
  const hn_operation operation = call->routine->operation;
  if (call->diag)
    run_triangular(call, operation == HN_TRSV || operation == HN_TRSM);
  else
    run_update(call, false);
}
