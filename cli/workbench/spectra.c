#include "workbench/spectra.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"
#include "random.h"
#include "workbench/elements.h"
#include "workbench/scalars.h"

// The two sides of an equation, and the largest difference between any so far.
typedef struct sides {
  cli_vector left, right;
  cli_random random;
  double residual;
} sides;

static void start_equal(sides *both, int64_t count) {
  for (int64_t i = 0; i < both->left.length; i++)
    both->left.values[i] = both->right.values[i] =
        hone_real(i < count ? cli_near_one(&both->random) / 2 : 0);
}

static void note_error(sides *both, double error) {
  if (isnan(error) || error > both->residual)
    both->residual = error;
}

static void compare(sides *both) {
  for (int64_t i = 0; i < both->left.length; i++)
    note_error(both, cli_distance(both->left.values[i], both->right.values[i]));
}

static double value_at(const cli_dense *values, int64_t i) {
  return i < values->view.rows ? cli_dense_element(values, i, 0).real : 0;
}

static void times_values(cli_vector *x, const cli_dense *values) {
  for (int64_t i = 0; i < x->length; i++)
    x->values[i] = cli_scaled(value_at(values, i), x->values[i]);
}

static double squared_norm(const cli_dense *a) {
  const cli_diagonals stored = cli_stored_diagonals(&a->view);
  const bool is_mirrored = hn_is_mirrored(a->view.structure);
  double squares = 0;
  for (int64_t j = 0; j < a->view.cols; j++) {
    double of_column = 0;
    for (int64_t i = 0; i < a->view.rows; i++)
      if (cli_lies_within(stored, i, j))
        of_column += (is_mirrored && i != j ? 2 : 1) * cli_square(cli_dense_element(a, i, j));
    squares += of_column;
  }
  return squares;
}

// Their squares add up to those of A's elements.
static void check_values(sides *both, const cli_spectrum *found) {
  const double sign = hn_is_mirrored(found->a.view.structure) ? 1 : -1;
  double squares = 0;
  for (int64_t i = 0; i < found->values.view.rows; i++) {
    const double value = value_at(&found->values, i);
    squares += value * value;
    if (i > 0 && sign * value < sign * value_at(&found->values, i - 1))
      note_error(both, INFINITY);
  }
  note_error(both, fabs(squares / squared_norm(&found->a) - 1));
}

// V' V = I, and A' A V = V S S.
static void check_right_vectors(sides *both, cli_dense a, const cli_dense *values, cli_dense v) {
  start_equal(both, v.view.cols);
  cli_multiply(&both->left, v);
  cli_multiply(&both->left, cli_dense_op('c', v));
  compare(both);

  start_equal(both, v.view.cols);
  cli_multiply(&both->left, v);
  cli_multiply(&both->left, a);
  cli_multiply(&both->left, cli_dense_op('c', a));
  times_values(&both->right, values);
  times_values(&both->right, values);
  cli_multiply(&both->right, v);
  compare(both);
}

static void check_product(sides *both, const cli_spectrum *found) {
  start_equal(both, found->a.view.cols);
  cli_multiply(&both->left, found->vh);
  times_values(&both->left, &found->values);
  cli_multiply(&both->left, found->u);
  cli_multiply(&both->right, found->a);
  compare(both);
}

hone_status cli_spectrum_residual(cli_spectrum found, uint64_t seed, double *residual) {
  const int64_t length = hn_max(found.a.view.rows, found.a.view.cols);
  hone_scalar *room = calloc(4 * (size_t)length, sizeof *room);
  if (!room)
    return hn_fail_memory();
  sides both = {.left = {length, room, room + length},
                .right = {length, room + 2 * length, room + 3 * length},
                .random = {seed}};
  check_values(&both, &found);
  if (found.u.view.type)
    check_right_vectors(&both, cli_dense_op('c', found.a), &found.values, found.u);
  if (found.vh.view.type)
    check_right_vectors(&both, found.a, &found.values, cli_dense_op('c', found.vh));
  if (hn_is_mirrored(found.a.view.structure))
    found.vh = cli_dense_op('c', found.u);
  if (found.u.view.type && found.vh.view.type)
    check_product(&both, &found);
  *residual = both.residual;
  free(room);
  return HONE_SUCCESS;
}
