// The forms of the eigenproblem and the SVD. Operand a is the matrix, c the values, b the left
// vectors, which are the eigenvectors too, and e the adjoint of the right ones.
#include <inttypes.h>

#include "base/integer.h"
#include "check/factorisations.h"
#include "check/hard_matrices.h"
#include "check/oracle.h"
#include "check/tridiagonal.h"

// Jacobi's method in long batches and in short ones, and then reductions of a few panels and more.
static const check_range orders[] = {{HN_ON_ANY, .m = {1, 8}, .batch = {1, 80}},
                                     {HN_ON_ANY, .m = {9, 32}, .batch = {1, 12}},
                                     {HN_ON_ANY, .m = {33, 72}, .batch = {1, 8}},
                                     {HN_ON_ANY, .m = {73, 260}},
                                     {0}};

static const check_range shapes[] = {{HN_ON_ANY, .m = {1, 8}, .n = {1, 8}, .batch = {1, 80}},
                                     {HN_ON_ANY, .m = {9, 32}, .n = {9, 32}, .batch = {1, 12}},
                                     {HN_ON_ANY, .m = {33, 72}, .n = {33, 72}, .batch = {1, 8}},
                                     {HN_ON_ANY, .m = {73, 200}, .n = {73, 200}},
                                     {HN_ON_ANY, .m = {513, 2000}, .n = {1, 48}, .batch = {1, 2}},
                                     {0}};

static bool is_eigenproblem(const check_trial *trial) {
  return trial->a.structure != HONE_GENERAL;
}

// The letters are LAPACK's: no vectors, one for each value, or all.
static void add_vectors(check_trial *trial, check_operand *slot, const char *name, int job) {
  if (job == 'n')
    return;
  const bool is_left = slot == &trial->b;
  const int64_t length = is_left ? trial->m : trial->n;
  const int64_t count = job == 'a' ? length : trial->k;
  check_operand vectors =
      check_matrix(trial, name, is_left ? length : count, is_left ? count : length);
  if (cli_one_in(&trial->choices, 3)) {
    vectors.layout = trial->layout == HONE_COL_MAJOR ? HONE_ROW_MAJOR : HONE_COL_MAJOR;
    check_note(trial, ", %s in the other layout", name);
  }
  trial->work +=
      (int64_t)fmin((double)(length * count) * (double)(count * trial->batch), (double)HN_HUGE / 8);
  check_output(trial, slot, vectors, &check_unread);
}

static void add_problem(check_trial *trial, hone_structure structure) {
  trial->k = hn_min(trial->m, trial->n);
  check_note_sizes(trial, structure == HONE_GENERAL ? "mn" : "n",
                   4 * (double)trial->m * (double)trial->n * (double)trial->k);
  check_note(trial, " starting with a %s matrix", check_hard_kind(trial, 0));
  check_draw_flaw(trial, trial->k > 0 ? trial->n : 0);
  check_operand a = check_matrix(trial, "A", trial->m, trial->n);
  a.structure = structure;
  a.scale = check_draw_scale(trial);
  check_input(trial, &trial->a, a, NULL);
  check_operand values = check_vector(trial, "values", trial->k);
  values.type = hn_real_type(trial->type);
  check_output(trial, &trial->c, values, &check_unread);
  check_add_info(trial, "info");
}

static void lay_out_heev(check_trial *trial) {
  const bool has_vectors = trial->index % 3 != 2;
  trial->n = trial->m;
  check_draw_storage_order(trial);
  check_draw_uplo(trial);
  add_problem(trial, hn_is_complex(trial->type) ? HONE_HERMITIAN : HONE_SYMMETRIC);
  add_vectors(trial, &trial->b, "V", has_vectors ? 's' : 'n');
}

// A matrix that is not square takes a QR first, so every other one of moderate shape is square.
static void lay_out_gesvd(check_trial *trial) {
  enum { LONGEST_SQUARE = 300 };
  static const char jobs[][3] = {"aa", "sa", "ss", "nn", "sn", "aa", "ss",
                                 "ns", "ss", "an", "as", "na", "nn"};
  const char *job = jobs[trial->index % HN_COUNT(jobs)];
  const int64_t m = trial->m, n = trial->n;
  const bool is_long = hn_max(m, n) > LONGEST_SQUARE;
  if (!trial->setting->sizes && hn_min(m, n) > 0 && !is_long && trial->index % 2 == 0)
    trial->n = m;
  check_draw_layout(trial);
  add_problem(trial, HONE_GENERAL);
  add_vectors(trial, &trial->b, "U", is_long && job[0] == 'a' ? 's' : job[0]);
  add_vectors(trial, &trial->e, "VH", is_long && job[1] == 'a' ? 's' : job[1]);
}

// A batch may share one matrix, which then has any member's flaw.
static int64_t owner_of(const check_trial *trial, int64_t b) {
  return trial->a.stride == 0 && trial->flaw.info > 0 ? trial->flaw.member
         : trial->a.stride == 0                       ? 0
                                                      : b;
}

// Each matrix must be scaled by itself, so a batch mixes extreme ones with ordinary ones.
static double scale_of(const check_trial *trial, int64_t b) {
  return owner_of(trial, b) % 3 == 1 ? 1 : trial->a.scale;
}

static void plant_matrix(check_trial *trial, int64_t b) {
  static const hone_scalar flaws[] = {{NAN, 0}, {INFINITY, 0}, {-INFINITY, 0}, {0, NAN}};
  if (owner_of(trial, b) != b)
    return;
  check_store(&trial->a, b,
              check_rescale(check_draw_hard(trial, b, is_eigenproblem(trial)), scale_of(trial, b)));
  const int64_t j = check_flaw_of(trial, b);
  if (j == CHECK_NOWHERE)
    return;
  const int64_t i = cli_between(&trial->random, 0, trial->m - 1);
  const bool has_imaginary_part = hn_is_complex(trial->type) && i != j;
  const hone_scalar flaw = flaws[cli_between(&trial->random, 0, has_imaginary_part ? 3 : 2)];
  check_set(&trial->a, i, j, b, flaw);
  if (is_eigenproblem(trial))
    check_set(&trial->a, j, i, b, flaw);
}

// One member, without its scale.
typedef struct spectrum {
  int64_t member;
  check_dense a, values;
  double error; // relative
  double norm;  // of A, with what may be flushed to zero beside it
} spectrum;

static double value_at(const spectrum *s, int64_t j) {
  return j < s->values.rows ? check_get(s->values, j, 0).real : 0;
}

static void judge_values(check_trial *trial, spectrum *s) {
  const bool ascend = is_eigenproblem(trial);
  const check_dense reduced = (ascend ? check_tridiagonalise : check_bidiagonalise)(trial, s->a);
  const int64_t last = reduced.rows - 1;
  s->norm += fmax(-check_eigenvalue(reduced, 0), check_eigenvalue(reduced, last));
  for (int64_t j = 0; j < trial->k; j++) {
    const double got = value_at(s, j), wanted = check_eigenvalue(reduced, ascend ? j : last - j);
    if (!(fabs(got - wanted) <= s->error * s->norm))
      check_fail(trial,
                 "value %" PRId64 " of problem %" PRId64
                 " is %.17g without its scale, and should be within %.2g of %.17g",
                 j, s->member, got, s->error * s->norm, wanted);
    if (ascend ? j > 0 && got < value_at(s, j - 1) : got < value_at(s, j + 1))
      check_fail(trial, "value %" PRId64 " of problem %" PRId64 " is out of order", j, s->member);
  }
}

static void expect_small(check_trial *trial, const spectrum *s, const char *what, check_dense x,
                         double size) {
  for (int64_t j = 0; j < x.cols; j++)
    check_expect_column(trial, s->member, what, j, check_column_norm(x, 0, j), s->error * size);
}

// The first columns of x, each times a power of its value.
static check_dense times_values(check_trial *trial, const spectrum *s, check_dense x, int64_t cols,
                                int power) {
  const check_dense product = check_zeros(trial, x.rows, cols);
  for (int64_t j = 0; j < cols; j++) {
    const hone_scalar factor = hone_real(pow(value_at(s, j), power));
    for (int64_t i = 0; i < x.rows; i++)
      check_assign(product, i, j, check_scalar_product(check_get(x, i, j), factor));
  }
  return product;
}

static void expect_orthonormal(check_trial *trial, const spectrum *s, const char *what,
                               check_dense x) {
  expect_small(trial, s, what,
               check_difference(trial, check_product(trial, check_adjoint(trial, x), x),
                                check_identity(trial, x.cols, x.cols)),
               1);
}

// Without the other side, A's right vectors must be those of A' A, and A must stretch each by its
// value. The second holds the vectors of small values to more than the first does.
static void judge_one_side(check_trial *trial, const spectrum *s, check_dense a, check_dense v) {
  const check_dense image = check_product(trial, a, v);
  for (int64_t j = 0; j < v.cols; j++)
    check_expect_column(trial, s->member, "the error of what A stretches the vectors by", j,
                        fabs(check_column_norm(image, 0, j) - value_at(s, j)), s->error * s->norm);
  expect_small(trial, s, "the residual of the vectors in A's Gram matrix",
               check_difference(trial, check_product(trial, check_adjoint(trial, a), image),
                                times_values(trial, s, v, v.cols, 2)),
               2 * s->norm * s->norm);
}

static void judge_vectors(check_trial *trial, const spectrum *s) {
  const bool is_svd = !is_eigenproblem(trial);
  const check_operand *left = &trial->b, *right = &trial->e;
  const check_dense u = check_load(trial, left, left->after, s->member);
  const check_dense v =
      is_svd ? check_adjoint(trial, check_load(trial, right, right->after, s->member)) : u;
  if (is_svd)
    expect_orthonormal(trial, s, "U' U - I", u);
  expect_orthonormal(trial, s, "V' V - I", v);
  if (left->name && (right->name || !is_svd)) {
    const check_dense product =
        check_product(trial, times_values(trial, s, u, trial->k, 1),
                      check_adjoint(trial, check_leading(trial, v, v.rows, trial->k)));
    expect_small(trial, s, is_svd ? "A - U S V'" : "A - V S V'",
                 check_difference(trial, s->a, product), s->norm);
  } else if (left->name) {
    judge_one_side(trial, s, check_adjoint(trial, s->a), u);
  } else if (right->name) {
    judge_one_side(trial, s, s->a, v);
  }
}

static void judge_spectrum(check_trial *trial, int64_t b) {
  // What divide and conquer deflates, and the errors of Jacobi's rotations, grow with the order.
  enum { ROUNDINGS_PER_VALUE = 4 };
  const check_dense values = check_load(trial, &trial->c, trial->c.after, b);
  const bool is_flawed = check_flaw_of(trial, owner_of(trial, b)) != CHECK_NOWHERE;
  check_expect_info(trial, b, is_flawed ? HONE_NOT_FINITE : 0);
  for (int64_t j = 0; j < trial->k && is_flawed; j++)
    if (!isnan(check_get(values, j, 0).real))
      check_fail(trial, "value %" PRId64 " of problem %" PRId64 " should be NaN", j, b);
  if (is_flawed)
    return;
  const double scale = scale_of(trial, b);
  const int64_t length = hn_max(trial->m, trial->n);
  spectrum s = {.member = b,
                .a = check_rescale(check_load(trial, &trial->a, trial->a.before, b), 1 / scale),
                .values = check_rescale(values, 1 / scale),
                .error = check_reflection_error(trial, length, trial->k) +
                         check_relative_error(trial, ROUNDINGS_PER_VALUE * (double)trial->k)};
  s.norm = (double)length * check_underflow(trial->type) / scale / s.error;
  judge_values(trial, &s);
  judge_vectors(trial, &s);
}

static void plant_spectra(check_trial *trial) {
  check_each_member(trial, plant_matrix);
}

static void judge_spectra(check_trial *trial) {
  check_each_member(trial, judge_spectrum);
  check_accept_outputs(trial);
}

const check_form check_form_heev = {lay_out_heev, plant_spectra, judge_spectra, orders, 2};
const check_form check_form_gesvd = {lay_out_gesvd, plant_spectra, judge_spectra, shapes, 2};
