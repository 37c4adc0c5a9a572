#include "check/tridiagonal.h"

#include <float.h>
#include <math.h>

// What is left of a column below this changes no value, and its squares may have underflowed.
#define NEGLIGIBLE 0x1p-300

// Fills v so that I - v v' takes x to a multiple of its element `head`, from there on. Returns the
// length of that part of x, which v holds at first.
static double make_reflector(check_dense v, int64_t head) {
  for (int64_t i = 0; i < head; i++)
    check_assign(v, i, 0, HN_ZERO);
  const double length = check_column_norm(v, head, 0);
  if (length < NEGLIGIBLE) {
    check_rescale(v, 0);
    return 0;
  }
  const hone_scalar first = check_get(v, head, 0);
  const double size = hypot(first.real, first.imag);
  const hone_scalar phase =
      size < DBL_MIN ? HN_ONE : hone_complex(first.real / size, first.imag / size);
  check_assign(v, head, 0, check_scalar_product(phase, hone_real(size + length)));
  check_rescale(v, 1 / sqrt(length * (length + size)));
  return length;
}

// Applies I - v v' to the columns of A from `first` on, or its conjugate to the rows.
static void reflect_lines(check_dense a, bool are_rows, int64_t first, check_dense v) {
  const int64_t along = are_rows ? a.rows : 1, across = are_rows ? 1 : a.rows;
  const double sign = are_rows ? -1 : 1;
  for (int64_t line = first; line < (are_rows ? a.rows : a.cols) && a.cells && v.cells; line++) {
    check_cell *x = a.cells + line * across;
    hone_scalar sum = HN_ZERO;
    for (int64_t i = first; i < v.rows; i++) {
      const double real = v.cells[i].real, imag = sign * v.cells[i].imag;
      sum.real += real * x[i * along].real + imag * x[i * along].imag;
      sum.imag += real * x[i * along].imag - imag * x[i * along].real;
    }
    for (int64_t i = first; i < v.rows; i++) {
      const double real = v.cells[i].real, imag = sign * v.cells[i].imag;
      x[i * along].real -= real * sum.real - imag * sum.imag;
      x[i * along].imag -= real * sum.imag + imag * sum.real;
    }
  }
}

static double reflector_of_column(check_dense a, int64_t j, int64_t head, check_dense v) {
  for (int64_t i = 0; i < a.rows; i++)
    check_assign(v, i, 0, check_get(a, i, j));
  return make_reflector(v, head);
}

static double reflector_of_row(check_dense a, int64_t i, int64_t head, check_dense v) {
  for (int64_t j = 0; j < a.cols; j++)
    check_assign(v, j, 0, hn_conjugate(check_get(a, i, j)));
  return make_reflector(v, head);
}

check_dense check_tridiagonalise(check_trial *trial, check_dense a) {
  const check_dense rest = check_leading(trial, a, a.rows, a.cols);
  const check_dense v = check_zeros(trial, a.rows, 1);
  const check_dense result = check_zeros(trial, a.rows, 2);
  for (int64_t j = 0; j < a.rows; j++) {
    check_assign(result, j, 0, hone_real(check_get(rest, j, j).real));
    if (j + 1 == a.rows)
      break;
    check_assign(result, j + 1, 1, hone_real(reflector_of_column(rest, j, j + 1, v)));
    reflect_lines(rest, false, j + 1, v);
    reflect_lines(rest, true, j + 1, v);
  }
  return result;
}

// Golub and Kahan's matrix has zeros on its diagonal, and the bidiagonal's elements beside them.
check_dense check_bidiagonalise(check_trial *trial, check_dense a) {
  const check_dense rest = check_transposed(trial, a, a.rows < a.cols ? HONE_TRANS : HONE_NO_TRANS);
  const check_dense u = check_zeros(trial, rest.rows, 1), v = check_zeros(trial, rest.cols, 1);
  const check_dense result = check_zeros(trial, 2 * rest.cols, 2);
  for (int64_t j = 0; j < rest.cols; j++) {
    check_assign(result, 2 * j + 1, 1, hone_real(reflector_of_column(rest, j, j, u)));
    reflect_lines(rest, false, j, u);
    if (j + 1 == rest.cols)
      break;
    check_assign(result, 2 * j + 2, 1, hone_real(reflector_of_row(rest, j, j + 1, v)));
    reflect_lines(rest, true, j + 1, v);
  }
  return result;
}

static int64_t count_below(check_dense tridiagonal, double limit) {
  int64_t count = 0;
  double pivot = 1;
  for (int64_t i = 0; i < tridiagonal.rows; i++) {
    const double beside = check_get(tridiagonal, i, 1).real;
    pivot = check_get(tridiagonal, i, 0).real - limit - beside * beside / pivot;
    pivot = fabs(pivot) < NEGLIGIBLE ? NEGLIGIBLE : pivot;
    count += pivot < 0;
  }
  return count;
}

double check_eigenvalue(check_dense tridiagonal, int64_t place) {
  enum { HALVINGS = DBL_MANT_DIG + 8 };
  double middle = 0, reach = 2 * check_norm(tridiagonal);
  for (int turn = 0; turn < HALVINGS; turn++) {
    reach /= 2;
    middle += count_below(tridiagonal, middle) > place ? -reach : reach;
  }
  return middle;
}
