// The forms of LU, and of what takes its factors and its pivots.
#include <inttypes.h>

#include "base/integer.h"
#include "check/factorisations.h"
#include "check/oracle.h"

static int64_t first_row(const check_operand *pivots) {
  return pivots->type == HONE_I32;
}

// Counted from 0.
static int64_t pivot_at(const check_trial *trial, int64_t i, int64_t b) {
  const check_operand *pivots = &trial->b;
  return check_integer(pivots, pivots->output ? pivots->after : pivots->before, i, b) -
         first_row(pivots);
}

// x becomes P x, or P' x.
static check_dense permute(const check_trial *trial, int64_t b, check_dense x, bool is_undone) {
  for (int64_t turn = 0; turn < trial->b.rows; turn++) {
    const int64_t i = is_undone ? trial->b.rows - 1 - turn : turn;
    const int64_t pivot = pivot_at(trial, i, b);
    if (pivot >= 0 && pivot < x.rows)
      check_exchange_rows(x, i, pivot);
  }
  return x;
}

static void plant_pivots(check_trial *trial, int64_t b) {
  for (int64_t i = 0; i < trial->b.rows; i++)
    check_set_integer(&trial->b, i, b,
                      cli_between(&trial->random, i, trial->m - 1) + first_row(&trial->b));
}

typedef struct factors {
  check_dense l, u;
} factors;

static factors load_factors(check_trial *trial, const check_operand *operand, const void *contents,
                            int64_t b) {
  const check_dense both = check_load(trial, operand, contents, b);
  const int64_t order = hn_min(both.rows, both.cols);
  return (factors){check_unit_lower(trial, both, both.rows, order),
                   check_upper(trial, both, order, both.cols)};
}

static void lay_out_getrf(check_trial *trial) {
  const int64_t order = hn_min(trial->m, trial->n);
  check_draw_storage_order(trial);
  check_note_sizes(trial, "mn", (double)trial->m * (double)trial->n * (double)order / 2);
  check_draw_flaw(trial, order);
  check_output(trial, &trial->c, check_matrix(trial, "A", trial->m, trial->n), NULL);
  check_add_pivots(trial, order, true);
  check_add_info(trial, "info");
}

// Only a column of zeros is sure to give a pivot of exactly 0.
static void plant_getrf(check_trial *trial, int64_t b) {
  const int64_t flaw = check_flaw_of(trial, b);
  if (flaw == CHECK_NOWHERE)
    return;
  const int64_t later = cli_between(&trial->random, flaw, trial->n - 1);
  for (int64_t i = 0; i < trial->m; i++) {
    check_set(&trial->c, i, flaw, b, HN_ZERO);
    check_set(&trial->c, i, later, b, HN_ZERO);
  }
}

// A multiplier times its pivot is the element that lost to that pivot, by |real| + |imag|.
static void judge_pivot(check_trial *trial, int64_t b, factors lu, int64_t j) {
  const int64_t row = pivot_at(trial, j, b);
  if (row < j || row >= trial->m)
    check_fail(trial, "pivot %" PRId64 " of problem %" PRId64 " names row %" PRId64, j, b, row);
  const hone_scalar pivot = check_get(lu.u, j, j);
  const double most = check_magnitude(pivot) * (1 + check_substitution_error(trial, 0));
  for (int64_t i = j + 1; i < trial->m; i++) {
    const hone_scalar multiplier = check_get(lu.l, i, j);
    if (hn_is_zero(pivot) ? !hn_is_zero(multiplier)
                          : check_magnitude(check_scalar_product(multiplier, pivot)) > most)
      check_fail(trial,
                 "multiplier (%" PRId64 ", %" PRId64 ") of problem %" PRId64
                 " has a size of %.9g, so its pivot was not the largest",
                 i, j, b, hypot(multiplier.real, multiplier.imag));
  }
}

static void judge_getrf(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const factors lu = load_factors(trial, c, c->after, b);
  for (int64_t j = 0; j < lu.l.cols; j++)
    judge_pivot(trial, b, lu, j);
  check_expect_product(trial, b, "P A - L U", check_product(trial, lu.l, lu.u),
                       permute(trial, b, check_load(trial, c, c->before, b), false),
                       check_substitution_error(trial, lu.l.cols));
  check_expect_info(trial, b, check_first_zero(lu.u));
}

CHECK_FORM_BY_MEMBERS(getrf, check_panels);

static void lay_out_getrs(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_op(trial);
  check_note_sizes(trial, "mn", pow((double)trial->m, 2) * (double)trial->n);
  check_draw_flaw(trial, trial->m);
  check_input(trial, &trial->a, check_factors(trial, HONE_GENERAL), NULL);
  check_add_pivots(trial, trial->m, false);
  check_output(trial, &trial->c, check_matrix(trial, "B", trial->m, trial->n), NULL);
}

static void plant_getrs(check_trial *trial, int64_t b) {
  check_plant_factors(trial, &trial->a, b, false);
  plant_pivots(trial, b);
}

static void judge_getrs(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const factors lu = load_factors(trial, &trial->a, trial->a.before, b);
  if (check_first_zero(lu.u))
    return;
  const bool is_plain = trial->transa == HONE_NO_TRANS;
  const check_dense x = check_load(trial, c, c->after, b);
  const check_dense wanted = check_load(trial, c, c->before, b);
  const check_dense outer = check_transposed(trial, is_plain ? lu.l : lu.u, trial->transa);
  const check_dense inner = check_transposed(trial, is_plain ? lu.u : lu.l, trial->transa);
  permute(trial, b, is_plain ? wanted : x, false);
  check_expect_product(trial, b, "op(A) X - B",
                       check_product(trial, outer, check_product(trial, inner, x)), wanted,
                       2 * check_substitution_error(trial, trial->m));
}

CHECK_FORM_BY_MEMBERS(getrs, check_systems);

static void lay_out_getri(check_trial *trial) {
  check_draw_storage_order(trial);
  check_note_sizes(trial, "m", pow((double)trial->m, 3));
  check_draw_flaw(trial, trial->m);
  check_output(trial, &trial->c, check_factors(trial, HONE_GENERAL), NULL);
  check_add_pivots(trial, trial->m, false);
  check_add_info(trial, "info");
}

static void plant_getri(check_trial *trial, int64_t b) {
  check_plant_factors(trial, &trial->c, b, false);
  plant_pivots(trial, b);
}

static void judge_getri(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const factors lu = load_factors(trial, c, c->before, b);
  check_expect_info(trial, b, check_first_zero(lu.u));
  if (check_first_zero(lu.u))
    return;
  const check_dense x = check_load(trial, c, c->after, b);
  const check_dense upper_inverse = check_product(trial, x, permute(trial, b, lu.l, true));
  check_expect_product(trial, b, "X A - I", check_product(trial, upper_inverse, lu.u),
                       check_identity(trial, trial->m, trial->m),
                       2 * check_substitution_error(trial, trial->m));
}

CHECK_FORM_BY_MEMBERS(getri, check_orders);

static void lay_out_det(check_trial *trial) {
  static const hone_determinant forms[] = {HONE_DETERMINANT, HONE_SIGN, HONE_LOG_ABS};
  static const char *const names[] = {"determinant", "sign", "log-abs"};
  check_draw_storage_order(trial);
  trial->determinant = forms[trial->index % HN_COUNT(forms)];
  check_note(trial, " %s", names[trial->index % HN_COUNT(forms)]);
  check_note_sizes(trial, "m", 0);
  check_draw_flaw(trial, trial->m);
  check_input(trial, &trial->a, check_factors(trial, HONE_GENERAL), NULL);
  check_add_pivots(trial, trial->m, false);
  check_operand result = check_vector(trial, "result", 1);
  result.type = trial->determinant == HONE_LOG_ABS ? hn_real_type(trial->type) : trial->type;
  check_output(trial, &trial->c, result, &check_unread);
}

// A running product soon overflows or underflows. Where the determinant itself is wanted, the
// second half of the diagonal brings it back.
static void plant_det(check_trial *trial, int64_t b) {
  plant_getrs(trial, b);
  const int step =
      (hn_is_double(trial->type) ? 800 : 100) * (cli_one_in(&trial->random, 2) ? 1 : -1);
  double drift = 0; // the binary logarithm of the product so far, without those steps
  for (int64_t i = 0; i < trial->m; i++) {
    const hone_scalar value = check_element(&trial->a, trial->a.before, i, i, b);
    if (hn_is_zero(value))
      continue;
    const int64_t from_middle = 2 * i + 1 - trial->m;
    const int way = trial->determinant == HONE_DETERMINANT ? (int)hn_clamp(from_middle, -1, 1) : 1;
    drift += log2(hypot(value.real, value.imag));
    const int correction = (int)drift;
    drift -= correction;
    const hone_scalar power = hone_real(ldexp(1, way * step - correction));
    check_set(&trial->a, i, i, b, check_scalar_product(value, power));
  }
}

static void judge_det(check_trial *trial, int64_t b) {
  hone_scalar product = HN_ONE; // times 2^exponent
  int exponent = 0;
  for (int64_t i = 0; i < trial->m; i++) {
    const hone_scalar factor = check_element(&trial->a, trial->a.before, i, i, b);
    product = check_scalar_product(product, factor);
    int own = 0;
    frexp(check_magnitude(product), &own);
    exponent += own;
    product =
        check_scalar_product(product, hone_real(ldexp(pivot_at(trial, i, b) == i ? 1 : -1, -own)));
  }
  const double length = hypot(product.real, product.imag);
  const double error = 2 * check_substitution_error(trial, trial->m);
  check_value wanted = {0};
  if (trial->determinant == HONE_LOG_ABS) {
    wanted.real = log(length) + exponent * log(2);
    wanted.slack = error + check_substitution_error(trial, 0) * fabs((double)wanted.real);
  } else if (length > 0) {
    const double factor = trial->determinant == HONE_SIGN ? 1 / length : ldexp(1, exponent);
    wanted = (check_value){product.real * factor, product.imag * factor,
                           .slack = error * length * factor};
  }
  check_expect(trial, &trial->c, 0, 0, b, wanted);
}

CHECK_FORM_BY_MEMBERS(det, check_orders);

// k counts the pivots.
static const check_range exchanges[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .k = {1, 40}, .batch = {1, 40}},
    {HN_ON_ANY, .m = {41, 900}, .n = {1, 300}, .k = {9, 600}, .batch = {1, 2}},
    {0}};

static void lay_out_laswp(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_op(trial);
  trial->k = hn_min(trial->k, trial->m);
  check_note_sizes(trial, "mnk", 0);
  check_output(trial, &trial->c, check_matrix(trial, "A", trial->m, trial->n), NULL);
  check_add_pivots(trial, trial->k, false);
}

// Pivots may name earlier rows, and a few name none.
static void plant_laswp(check_trial *trial, int64_t b) {
  const int64_t strays[] = {-1, trial->m, INT32_MAX - 1, INT32_MIN};
  for (int64_t i = 0; i < trial->k; i++) {
    const int64_t row = cli_one_in(&trial->random, 16)
                            ? strays[cli_between(&trial->random, 0, HN_COUNT(strays) - 1)]
                            : cli_between(&trial->random, 0, trial->m - 1);
    check_set_integer(&trial->b, i, b, row + first_row(&trial->b));
  }
}

static void judge_laswp(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense wanted =
      permute(trial, b, check_load(trial, c, c->before, b), trial->transa != HONE_NO_TRANS);
  for (int64_t j = 0; j < c->cols; j++)
    for (int64_t i = 0; i < c->rows; i++)
      check_expect(trial, c, i, j, b, check_exactly(check_get(wanted, i, j)));
}

CHECK_FORM_BY_MEMBERS(laswp, exchanges);
