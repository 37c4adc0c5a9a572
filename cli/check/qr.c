// The forms of Householder QR, and of applying and forming its Q.
#include <inttypes.h>

#include "base/integer.h"
#include "check/factorisations.h"
#include "check/oracle.h"

// Holds each column of `got` to the same of `wanted`, relative to the norm of that.
static void expect_columns(check_trial *trial, int64_t b, const char *what, check_dense got,
                           check_dense wanted, double underflow) {
  const check_dense difference = check_difference(trial, got, wanted);
  const double error = check_reflection_error(trial, wanted.rows, trial->b.rows);
  for (int64_t j = 0; j < wanted.cols; j++)
    check_expect_column(trial, b, what, j, check_column_norm(difference, 0, j),
                        error * check_column_norm(wanted, 0, j) + underflow);
}

static void lay_out_geqrf(check_trial *trial) {
  const int64_t order = hn_min(trial->m, trial->n);
  check_draw_storage_order(trial);
  check_note_sizes(trial, "mn", (double)trial->m * (double)trial->n * (double)order);
  check_draw_flaw(trial, order);
  check_operand a = check_matrix(trial, "A", trial->m, trial->n);
  a.scale = check_draw_scale(trial);
  check_output(trial, &trial->c, a, NULL);
  check_output(trial, &trial->b, check_vector(trial, "tau", order), &check_unread);
}

static void plant_geqrf(check_trial *trial, int64_t b) {
  const int64_t flaw = check_flaw_of(trial, b);
  for (int64_t i = 0; i < trial->m && flaw != CHECK_NOWHERE; i++)
    check_set(&trial->c, i, flaw, b, HN_ZERO);
}

// Q is unitary if each reflector is. LAPACK makes R's diagonal real, with the sign that avoids
// cancellation, so that tau's real part is 1 at least. A column that is done already gets a tau of
// 0.
static void judge_reflector(check_trial *trial, int64_t b, check_dense qr, hone_scalar tau,
                            int64_t j) {
  const double error = check_reflection_error(trial, qr.rows - j, 1);
  const double rest = check_column_norm(qr, j + 1, j);
  const double squared_tau = tau.real * tau.real + tau.imag * tau.imag;
  check_expect_column(trial, b, "the reflectors' departure from orthogonality", j,
                      fabs(squared_tau * (1 + rest * rest) - 2 * tau.real), 2 * error * tau.real);
  const bool was_done = rest == 0 && tau.imag == 0;
  if (check_get(qr, j, j).imag != 0 || (was_done ? tau.real != 0 : tau.real < 1 - error))
    check_fail(trial, "reflector %" PRId64 " of problem %" PRId64 " lacks LAPACK's sign", j, b);
}

static void judge_geqrf(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense qr = check_load(trial, c, c->after, b);
  const check_dense tau = check_load(trial, &trial->b, trial->b.after, b);
  for (int64_t j = 0; j < tau.rows; j++)
    judge_reflector(trial, b, qr, check_get(tau, j, 0), j);
  const check_dense r = check_rescale(check_upper(trial, qr, qr.rows, qr.cols), 1 / c->scale);
  expect_columns(trial, b, "A - Q R", check_reflect(r, qr, tau, false),
                 check_rescale(check_load(trial, c, c->before, b), 1 / c->scale),
                 (double)(qr.rows + tau.rows) * (check_underflow(c->type) / c->scale));
}

CHECK_FORM_BY_MEMBERS(geqrf, check_panels);

// Q has order m and k reflectors, and the result has n columns.
static const check_range products[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .k = {1, 40}, .batch = {1, 40}},
    {HN_ON_ANY, .m = {129, 300}, .n = {97, 300}, .k = {97, 300}},
    {HN_ON_ANY, .m = {513, 3000}, .n = {1, 40}, .k = {1, 40}, .batch = {1, 2}},
    {0}};

// Only a batch that shares its vectors could share tau.
static void add_tau(check_trial *trial) {
  check_operand tau = check_vector(trial, "tau", trial->k);
  tau.stride = hn_round_up(CHECK_MAX_INCREMENT * trial->k + 1, CHECK_ALIGNMENT);
  check_input(trial, &trial->b, tau, &check_unread);
}

static void note_product(check_trial *trial) {
  check_note_sizes(trial, "mnk", 2 * (double)trial->m * (double)trial->n * (double)trial->k);
}

// All of the operand but the vectors holds NaN. Members that share it draw the same reflectors.
static void plant_reflectors(check_trial *trial, check_operand *vectors, int64_t b) {
  cli_random random = check_member_random(trial, vectors->stride == 0 ? 0 : b);
  const check_dense v = check_zeros(trial, trial->m, trial->k);
  const check_dense tau = check_draw_reflectors(trial, &random, v, trial->k);
  for (int64_t j = 0; j < trial->k; j++) {
    for (int64_t i = j + 1; i < trial->m; i++)
      check_set(vectors, i, j, b, check_get(v, i, j));
    check_set(&trial->b, j, 0, b, cli_one_in(&trial->random, 16) ? HN_ZERO : check_get(tau, j, 0));
  }
}

static void lay_out_unmqr(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_op(trial);
  trial->k = hn_min(trial->k, trial->m);
  note_product(trial);
  const int64_t spare_columns = cli_between(&trial->random, 0, 1);
  check_input(trial, &trial->a, check_matrix(trial, "A", trial->m, trial->k + spare_columns),
              &check_unread);
  add_tau(trial);
  check_output(trial, &trial->c, check_matrix(trial, "C", trial->m, trial->n), NULL);
}

static void plant_unmqr(check_trial *trial, int64_t b) {
  plant_reflectors(trial, &trial->a, b);
}

// The transpose of Q is the adjoint of its conjugate.
static check_dense load_for_op(check_trial *trial, const check_operand *operand, int64_t b) {
  const check_dense x = check_load(trial, operand, operand->before, b);
  return trial->transa == HONE_TRANS ? check_adjoint(trial, check_transposed(trial, x, HONE_TRANS))
                                     : x;
}

static void judge_unmqr(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense wanted = check_load(trial, c, c->before, b);
  const check_dense v = load_for_op(trial, &trial->a, b);
  check_reflect(wanted, v, load_for_op(trial, &trial->b, b), trial->transa != HONE_NO_TRANS);
  expect_columns(trial, b, "the error of op(Q) C", check_load(trial, c, c->after, b), wanted, 0);
}

CHECK_FORM_BY_MEMBERS(unmqr, products);

static void lay_out_ungqr(check_trial *trial) {
  check_draw_storage_order(trial);
  trial->n = hn_min(trial->n, trial->m);
  trial->k = hn_min(trial->k, trial->n);
  note_product(trial);
  check_output(trial, &trial->c, check_matrix(trial, "A", trial->m, trial->n), &check_unread);
  add_tau(trial);
}

static void plant_ungqr(check_trial *trial, int64_t b) {
  plant_reflectors(trial, &trial->c, b);
}

static void judge_ungqr(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const check_dense wanted = check_identity(trial, c->rows, c->cols);
  const check_dense v = check_load(trial, c, c->before, b);
  check_reflect(wanted, v, check_load(trial, &trial->b, trial->b.before, b), false);
  expect_columns(trial, b, "the error of Q", check_load(trial, c, c->after, b), wanted, 0);
}

CHECK_FORM_BY_MEMBERS(ungqr, products);
