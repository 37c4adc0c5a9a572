#include "host/loops.h"

#include <math.h>
#include <string.h>

#include "host/rotations.h"

// A matrix in the program's memory, as the loops read it: after op(), and with any storage.
typedef struct matrix {
  hone_type type;
  char *data;
  int64_t row_step, col_step;
  int64_t packed_order; // 0 unless packed
  bool upper, transposed, conjugated;
  int mirror; // the transposition that gives the other triangle, or 0
} matrix;

static void *address(const matrix *of, int64_t row, int64_t col) {
  const int64_t i = of->transposed ? col : row, j = of->transposed ? row : col;
  const int64_t offset = !of->packed_order ? i * of->row_step + j * of->col_step
                         : of->upper       ? i + j * (j + 1) / 2
                                           : i + j * (2 * of->packed_order - j - 1) / 2;
  return of->data + offset * blas_type_size(of->type);
}

static hone_scalar get(const matrix *of, int64_t row, int64_t col) {
  const bool reflected = of->mirror && (of->upper ? row > col : row < col);
  hone_scalar value =
      blas_load(of->type, reflected ? address(of, col, row) : address(of, row, col));
  if (of->mirror == 'C' && row == col)
    value.imag = 0;
  return of->conjugated != (reflected && of->mirror == 'C') ? blas_conjugate(value) : value;
}

static void set(const matrix *of, int64_t row, int64_t col, hone_scalar value) {
  blas_store(of->type, value, address(of, row, col));
}

static matrix dense(const blas_call *call, void *data, int ld) {
  return (matrix){.type = call->routine->type, .data = data, .row_step = 1, .col_step = ld};
}

static matrix column(const blas_call *call, void *data, int n, int increment) {
  const hone_type type = call->routine->type;
  return (matrix){.type = type,
                  .data = blas_vector_element(type, data, n, increment, 0),
                  .row_step = increment};
}

static matrix matrix_a(const blas_call *call) {
  matrix a = dense(call, call->a, call->lda);
  a.upper = call->uplo == 'U';
  a.packed_order = blas_has(call, BLAS_PACKED) ? call->n : 0;
  if (blas_has(call, BLAS_BAND)) {
    a.data = address(&a, a.upper ? call->k : call->ku, 0);
    a.col_step--;
  }
  return a;
}

static matrix applied(int trans, matrix of) {
  of.transposed = trans == 'T' || trans == 'C';
  of.conjugated = trans == 'C';
  return of;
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
    return blas_real(value.real / divisor.real);
  if (fabs(divisor.real) < fabs(divisor.imag)) {
    value = (hone_scalar){value.imag, -value.real};
    divisor = (hone_scalar){divisor.imag, -divisor.real};
  }
  const double ratio = divisor.imag / divisor.real, scale = divisor.real + divisor.imag * ratio;
  return (hone_scalar){(value.real + value.imag * ratio) / scale,
                       (value.imag - value.real * ratio) / scale};
}

static hone_scalar plus(hone_scalar left, hone_scalar right) {
  return (hone_scalar){left.real + right.real, left.imag + right.imag};
}

static void add_product(const matrix *to, int64_t row, int64_t col, hone_scalar factor,
                        hone_scalar value) {
  set(to, row, col, plus(get(to, row, col), times(!blas_is_complex(to->type), factor, value)));
}

static hone_scalar negated(hone_scalar value) {
  return (hone_scalar){-value.real, -value.imag};
}

// x = alpha A x or alpha inverse(A) x, for each column of X. A call from the right is transposed
// into this form; there the zeros that are skipped are A's. From the left they are X's, unless A is
// transposed.
static void run_triangular(const blas_call *call) {
  const bool solves = blas_solves(call);
  const bool right = call->side == 'R', real = !blas_is_complex(call->routine->type);
  const int order = call->side == 'L' ? call->m : call->n;
  const int columns = !call->side ? 1 : right ? call->m : call->n;
  const int64_t reach = blas_has(call, BLAS_BAND) ? call->k : order;
  const hone_scalar alpha = blas_alpha(call);
  matrix a = matrix_a(call);
  matrix x =
      call->side ? dense(call, call->b, call->ldb) : column(call, call->x, order, call->incx);
  x.transposed = right;
  a.transposed = right == (call->transa == 'N');
  a.conjugated = (call->transa == 'C') != call->conjugated;
  const bool upper = a.upper != a.transposed;

  for (int j = 0; j < columns; j++) {
    for (int i = 0; i < order && (solves ? !blas_is(alpha, 1) : blas_is(alpha, 0)); i++)
      set(&x, i, j, blas_is(alpha, 0) ? alpha : times(real, alpha, get(&x, i, j)));
    for (int turn = 0; turn < order && !blas_is(alpha, 0); turn++) {
      const int k = upper == solves ? order - 1 - turn : turn;
      hone_scalar value = get(&x, k, j);
      if (!right && call->transa == 'N' && blas_is(value, 0))
        continue;
      if (solves && call->diag == 'N')
        value = over(real, value, get(&a, k, k));
      if (!solves && !blas_is(alpha, 1))
        value = times(real, alpha, value);
      const int64_t end = upper ? k : blas_min(order, k + 1 + reach);
      for (int64_t i = upper ? blas_max(0, k - reach) : k + 1; i < end; i++)
        if (!right || !blas_is(get(&a, i, k), 0))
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

static update update_of(const blas_call *call) {
  const blas_operation operation = call->routine->operation;
  update of = {.twofold = operation == BLAS_SYR2 || operation == BLAS_SYR2K,
               .rows = call->uplo ? call->n : call->m};
  if (blas_level(call->routine) == 3) {
    of.u = applied(call->transa, dense(call, call->a, call->lda));
    of.v = of.twofold ? applied(call->transa, dense(call, call->b, call->ldb)) : of.u;
    of.c = dense(call, call->c, call->ldc);
    of.depth = blas_is(blas_alpha(call), 0) ? 0 : call->k;
  } else {
    of.u = column(call, call->x, of.rows, call->incx);
    of.v = operation == BLAS_SYR ? of.u : column(call, call->y, call->n, call->incy);
    of.c = matrix_a(call);
    of.u.conjugated = of.v.conjugated = call->conjugated;
    of.depth = 1;
  }
  return of;
}

static void run_update(const blas_call *call) {
  update of = update_of(call);
  const bool conjugates = blas_has(call, BLAS_CONJUGATES),
             real = !blas_is_complex(call->routine->type);
  const bool real_alpha = real || blas_has(call, BLAS_REAL_ALPHA);
  const hone_scalar alpha = blas_alpha(call), beta = blas_beta(call), zero = blas_real(0);
  for (int j = 0; j < call->n; j++) {
    const int top = call->uplo == 'L' ? j : 0, bottom = call->uplo == 'U' ? j + 1 : of.rows;
    for (int i = top; i < bottom && !blas_is(beta, 1); i++)
      set(&of.c, i, j,
          blas_is(beta, 0) ? zero
                           : times(real || blas_has(call, BLAS_REAL_BETA), beta, get(&of.c, i, j)));
    for (int l = 0; l < of.depth; l++) {
      const hone_scalar u = get(&of.u, of.twofold ? j : 0, l), v = get(&of.v, j, l);
      if (!of.u.transposed && blas_is(v, 0) && (!of.twofold || blas_is(u, 0)))
        continue;
      const hone_scalar first = times(real_alpha, alpha, conjugates ? blas_conjugate(v) : v);
      const hone_scalar second = times(real_alpha, alpha, u);
      for (int i = top; i < bottom; i++) {
        add_product(&of.c, i, j, first, get(&of.u, i, l));
        if (of.twofold)
          add_product(&of.c, i, j, conjugates ? blas_conjugate(second) : second, get(&of.v, i, l));
      }
    }
    if (conjugates && call->uplo)
      set(&of.c, j, j, blas_real(get(&of.c, j, j).real));
  }
}

// C = alpha L R + beta C. Row i of L has terms from i - below to i + above.
typedef struct product {
  matrix left, right, c;
  blas_shape shape;
  int64_t below, above;
} product;

static product product_of(const blas_call *call) {
  const bool band = blas_has(call, BLAS_BAND), upright = call->transa == 'N';
  matrix a = applied(call->transa, matrix_a(call));
  a.conjugated ^= call->conjugated;
  a.mirror = call->transa ? 0 : blas_mirror(call);
  product of = {.left = a, .below = INT32_MAX, .above = INT32_MAX};
  if (blas_level(call->routine) == 3) {
    const matrix b = applied(call->transb, dense(call, call->b, call->ldb));
    of.left = call->side == 'R' ? b : a;
    of.right = call->side == 'R' ? a : b;
    of.c = dense(call, call->c, call->ldc);
    of.shape = blas_shape_of(call);
    return of;
  }
  const int m = call->uplo ? call->n : call->m;
  of.shape = (blas_shape){upright ? m : call->n, 1, upright ? call->n : m};
  of.right = column(call, call->x, of.shape.depth, call->incx);
  of.c = column(call, call->y, of.shape.rows, call->incy);
  if (band) {
    of.below = call->k + (upright ? call->kl : call->ku);
    of.above = call->k + (upright ? call->ku : call->kl);
  }
  return of;
}

static void run_product(const blas_call *call) {
  const product of = product_of(call);
  const bool real = !blas_is_complex(call->routine->type);
  const int triangle = call->routine->operation == BLAS_GEMMT ? call->uplo : 0;
  const hone_scalar alpha = blas_alpha(call), beta = blas_beta(call);
  const int depth = blas_is(alpha, 0) ? 0 : of.shape.depth;
  for (int j = 0; j < of.shape.cols; j++)
    for (int i = triangle == 'L' ? j : 0; i < (triangle == 'U' ? j + 1 : of.shape.rows); i++) {
      hone_scalar sum = blas_real(0);
      for (int64_t l = blas_max(0, i - of.below); l < blas_min(depth, i + of.above + 1); l++)
        sum = plus(sum, times(real, get(&of.left, i, l), get(&of.right, l, j)));
      if (depth > 0)
        sum = times(real, alpha, sum);
      if (!blas_is(beta, 0))
        sum = plus(sum, times(real || blas_is(beta, 1), beta, get(&of.c, i, j)));
      set(&of.c, i, j, sum);
    }
}

// (x, y) = H (x, y), for ROT and ROTM.
static void run_rotation(const blas_call *call, const matrix *x, const matrix *y) {
  const double c = blas_alpha(call).real, s = blas_beta(call).real;
  double h[] = {c, -s, s, c}; // by columns
  if (call->routine->operation == BLAS_ROTM) {
    const matrix parameters = dense(call, call->c, 0);
    const double flag = get(&parameters, 0, 0).real, implied[] = {1, -1, 1, 1};
    if (flag == -2)
      return;
    for (int i = 0; i < 4; i++)
      h[i] = flag < 0 || (flag == 0) == (i == 1 || i == 2) ? get(&parameters, 1 + i, 0).real
             : flag == 0                                   ? 1
                                                           : implied[i];
  }
  for (int i = 0; i < call->n; i++) {
    const hone_scalar u = get(x, i, 0), v = get(y, i, 0);
    set(y, i, 0, plus(times(true, blas_real(h[1]), u), times(true, blas_real(h[3]), v)));
    set(x, i, 0, plus(times(true, blas_real(h[0]), u), times(true, blas_real(h[2]), v)));
  }
}

static void run_reduction(const blas_call *call, matrix x, const matrix *y) {
  const blas_operation operation = call->routine->operation;
  hone_scalar sum = operation == BLAS_SDSDOT ? blas_alpha(call) : blas_real(0);
  x.conjugated = blas_has(call, BLAS_CONJUGATES);
  for (int i = 0; i < call->n; i++) {
    const hone_scalar value = get(&x, i, 0);
    const double size = fabs(value.real) + fabs(value.imag);
    if (operation == BLAS_NRM2) {
      sum.real = isnan(sum.real + size) ? NAN : hypot(sum.real, hypot(value.real, value.imag));
    } else if (operation == BLAS_ASUM) {
      sum.real += size;
    } else if (operation != BLAS_IAMAX) {
      sum = plus(sum, times(!blas_is_complex(x.type), value, get(y, i, 0)));
    } else if (i == 0 || size > sum.real) {
      sum.real = size;
      *(int *)call->result = i + 1;
    }
  }
  if (operation != BLAS_IAMAX)
    blas_store(operation == BLAS_DSDOT ? HONE_F64
               : operation == BLAS_DOT ? x.type
                                       : blas_real_type(x.type),
               sum, call->result);
}

static void run_level_1(const blas_call *call) {
  const blas_operation operation = call->routine->operation;
  const matrix x = column(call, call->x, call->n, call->incx),
               y = column(call, call->y, call->n, call->incy);
  const bool real = !blas_is_complex(x.type) || blas_has(call, BLAS_REAL_ALPHA);
  const size_t size = (size_t)blas_type_size(x.type);
  const hone_scalar alpha = blas_alpha(call);
  if (call->result)
    run_reduction(call, x, &y);
  else if (operation == BLAS_ROT || operation == BLAS_ROTM)
    run_rotation(call, &x, &y);
  else
    for (int i = 0; i < call->n; i++) {
      blas_number kept;
      if (operation == BLAS_SCAL) {
        set(&x, i, 0, times(real, alpha, get(&x, i, 0)));
      } else if (operation == BLAS_AXPY) {
        add_product(&y, i, 0, alpha, get(&x, i, 0));
      } else {
        memcpy(&kept, address(&x, i, 0), size);
        if (operation == BLAS_SWAP)
          memmove(address(&x, i, 0), address(&y, i, 0), size);
        memcpy(address(&y, i, 0), &kept, size);
      }
    }
}

void blas_run_loops(const blas_call *call) {
  const blas_operation operation = call->routine->operation;
  if (blas_is_rotation_maker(call))
    blas_make_rotation(call);
  else if (blas_level(call->routine) == 1)
    run_level_1(call);
  else if (call->diag)
    run_triangular(call);
  else if (call->beta && operation != BLAS_SYRK && operation != BLAS_SYR2K)
    run_product(call);
  else
    run_update(call);
}

bool blas_reference_skips_zeros(const blas_call *call) {
  switch (call->routine->operation) {
  case BLAS_GER:
  case BLAS_SYR:
  case BLAS_SYR2:
    return true;
  case BLAS_TRMV:
  case BLAS_TRSV:
  case BLAS_TRMM:
  case BLAS_TRSM:
  case BLAS_SYRK:
  case BLAS_SYR2K:
    return call->transa == 'N' || call->side == 'R';
  default:
    return false;
  }
}

double blas_least_pivot(const blas_call *call) {
  const matrix a = matrix_a(call);
  double least = INFINITY;
  for (int i = 0; i < (call->side == 'L' ? call->m : call->n); i++) {
    const hone_scalar pivot = get(&a, i, i);
    least = fmin(least, fmax(fabs(pivot.real), fabs(pivot.imag)));
  }
  return least;
}
