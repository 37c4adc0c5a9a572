// The forms of Cholesky's factorisation, its solve and its inverse, and of a triangle's inverse.
#include <inttypes.h>

#include "check/factorisations.h"
#include "check/oracle.h"

static double cube(int64_t order) {
  return pow((double)order, 3);
}

// The operand's triangle with zeros beside it, and with its diagonal as it is stored.
static check_operand as_triangle(check_operand operand) {
  operand.structure = HONE_TRIANGULAR;
  return operand;
}

static check_operand as_hermitian(check_operand operand) {
  operand.structure = hn_is_complex(operand.type) ? HONE_HERMITIAN : HONE_SYMMETRIC;
  return operand;
}

// L, whichever triangle holds it.
static check_dense load_factor(check_trial *trial, const check_operand *operand,
                               const void *contents, int64_t b) {
  const check_operand triangle = as_triangle(*operand);
  const check_dense stored = check_load(trial, &triangle, contents, b);
  return operand->uplo == HONE_LOWER ? stored : check_adjoint(trial, stored);
}

static void lay_out_potrf(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_uplo(trial);
  check_note_sizes(trial, "m", cube(trial->m) * 2 / 3);
  check_draw_flaw(trial, trial->m);
  check_output(trial, &trial->c, as_hermitian(check_factors(trial, HONE_TRIANGULAR)), NULL);
  check_add_info(trial, "info");
}

// A = L L'. At a flaw, the pivot is either exactly 0 or well below it.
static void plant_potrf(check_trial *trial, int64_t b) {
  const int64_t order = trial->m;
  const int64_t flaw = check_flaw_of(trial, b);
  const bool is_singular = flaw != CHECK_NOWHERE && cli_one_in(&trial->random, 2);
  const check_dense l =
      check_unit_lower(trial, check_load(trial, &trial->c, trial->c.before, b), order, order);
  for (int64_t i = 0; i < order; i++)
    check_assign(l, i, i, hone_real(i == flaw ? 0 : cli_near_one(&trial->random)));
  for (int64_t j = 0; j < flaw && is_singular; j++)
    check_assign(l, flaw, j, HN_ZERO);
  const check_dense a = check_product(trial, l, check_adjoint(trial, l));
  if (flaw != CHECK_NOWHERE && !is_singular)
    check_assign(a, flaw, flaw, hone_real(check_get(a, flaw, flaw).real - 0.125));
  check_store(&trial->c, b, a);
}

static void judge_potrf(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const int64_t flaw = check_flaw_of(trial, b);
  const int64_t order = flaw == CHECK_NOWHERE ? trial->m : flaw;
  check_expect_info(trial, b, flaw == CHECK_NOWHERE ? 0 : flaw + 1);
  const check_dense l = check_leading(trial, load_factor(trial, c, c->after, b), order, order);
  for (int64_t i = 0; i < order; i++)
    if (!(check_get(l, i, i).real > 0) || check_get(l, i, i).imag != 0)
      check_fail(trial,
                 "element %" PRId64 " of the diagonal of problem %" PRId64
                 " is not real and positive",
                 i, b);
  check_expect_product(trial, b, "A - L L'", check_product(trial, l, check_adjoint(trial, l)),
                       check_load(trial, c, c->before, b), check_substitution_error(trial, order));
}

CHECK_FORM_BY_MEMBERS(potrf, check_orders);

static void lay_out_potrs(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_uplo(trial);
  check_note_sizes(trial, "mn", pow((double)trial->m, 2) * (double)trial->n);
  check_draw_flaw(trial, trial->m);
  check_input(trial, &trial->a, check_factors(trial, HONE_TRIANGULAR), NULL);
  check_output(trial, &trial->c, check_matrix(trial, "B", trial->m, trial->n), NULL);
}

static void plant_potrs(check_trial *trial, int64_t b) {
  check_plant_factors(trial, &trial->a, b, true);
}

static void judge_potrs(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense l = load_factor(trial, &trial->a, trial->a.before, b);
  if (check_first_zero(l))
    return;
  const check_dense x = check_load(trial, c, c->after, b);
  check_expect_product(trial, b, "L L' X - B",
                       check_product(trial, l, check_product(trial, check_adjoint(trial, l), x)),
                       check_load(trial, c, c->before, b),
                       2 * check_substitution_error(trial, trial->m));
}

CHECK_FORM_BY_MEMBERS(potrs, check_systems);

static void add_triangle_to_invert(check_trial *trial, double work) {
  const bool is_unit = trial->diag == HONE_UNIT;
  check_note_sizes(trial, "m", work);
  check_draw_flaw(trial, is_unit ? 0 : trial->m);
  check_output(trial, &trial->c,
               check_factors(trial, is_unit ? HONE_UNIT_TRIANGULAR : HONE_TRIANGULAR), NULL);
  check_add_info(trial, "info");
}

static void lay_out_potri(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_uplo(trial);
  add_triangle_to_invert(trial, cube(trial->m));
}

static void plant_potri(check_trial *trial, int64_t b) {
  check_plant_factors(trial, &trial->c, b, true);
}

// This inverse is stable only in norm, so each element counts as the largest in its column.
static check_dense with_columns_magnitudes(check_dense x) {
  for (int64_t j = 0; j < x.cols && x.cells; j++) {
    check_cell *column = x.cells + j * x.rows;
    double largest = 0;
    for (int64_t i = 0; i < x.rows; i++)
      largest = fmax(largest, column[i].magnitude);
    for (int64_t i = 0; i < x.rows; i++)
      column[i].magnitude = largest;
  }
  return x;
}

static void judge_potri(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense l = load_factor(trial, c, c->before, b);
  check_expect_info(trial, b, check_first_zero(l));
  if (check_first_zero(l))
    return;
  const check_operand inverse = as_hermitian(*c);
  const check_dense x = check_load(trial, &inverse, c->after, b);
  for (int64_t i = 0; i < trial->m; i++) // with any imaginary part
    check_assign(x, i, i, check_element(c, c->after, i, i, b));
  const check_dense product =
      check_product(trial, check_product(trial, x, l), check_adjoint(trial, l));
  check_expect_product(trial, b, "X L L' - I", with_columns_magnitudes(product),
                       check_identity(trial, trial->m, trial->m),
                       2 * check_substitution_error(trial, trial->m));
}

CHECK_FORM_BY_MEMBERS(potri, check_orders);

static void lay_out_trtri(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_uplo(trial);
  check_draw_diag(trial);
  add_triangle_to_invert(trial, cube(trial->m) / 6);
}

static void plant_trtri(check_trial *trial, int64_t b) {
  check_plant_factors(trial, &trial->c, b, false);
}

static void judge_trtri(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense a = check_load(trial, c, c->before, b);
  check_expect_info(trial, b, check_first_zero(a));
  if (!check_first_zero(a))
    check_expect_product(
        trial, b, "X A - I", check_product(trial, check_load(trial, c, c->after, b), a),
        check_identity(trial, trial->m, trial->m), check_substitution_error(trial, trial->m));
}

CHECK_FORM_BY_MEMBERS(trtri, check_orders);
