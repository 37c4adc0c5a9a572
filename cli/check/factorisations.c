#include "check/factorisations.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/integer.h"
#include "check/oracle.h"

// The oracles' time grows with the cube of the order, so few cases go far past one block.
const check_range check_orders[] = {{HN_ON_ANY, .m = {1, 40}, .batch = {1, 40}},
                                    {HN_ON_ANY, .m = {41, 128}, .batch = {1, 3}},
                                    {HN_ON_ANY, .m = {129, 300}},
                                    {0}};

const check_range check_systems[] = {{HN_ON_ANY, .m = {1, 40}, .n = {1, 20}, .batch = {1, 40}},
                                     {HN_ON_ANY, .m = {41, 300}, .n = {1, 70}, .batch = {1, 2}},
                                     {0}};

const check_range check_panels[] = {{HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .batch = {1, 40}},
                                    {HN_ON_ANY, .m = {129, 300}, .n = {129, 300}},
                                    {HN_ON_ANY, .m = {513, 3000}, .n = {1, 40}, .batch = {1, 2}},
                                    {HN_ON_ANY, .m = {1, 70}, .n = {71, 600}, .batch = {1, 3}},
                                    {0}};

void check_each_member(check_trial *trial, void (*visit)(check_trial *trial, int64_t b)) {
  for (int64_t b = 0; b < trial->batch && !trial->failure[0]; b++) {
    visit(trial, b);
    check_free_matrices(trial);
  }
}

static void accept_member(const check_operand *output, int64_t b) {
  for (int64_t j = 0; j < output->cols; j++)
    for (int64_t i = 0; i < output->rows; i++) {
      const int64_t address = check_address(output, i, j, b);
      if (address != CHECK_NOWHERE)
        check_accept(output, address);
    }
}

void check_accept_outputs(const check_trial *trial) {
  for (int i = 0; i < CHECK_OPERANDS; i++)
    for (int64_t b = 0; b < trial->batch && trial->operands[i].output; b++)
      accept_member(&trial->operands[i], b);
}

void check_draw_op(check_trial *trial) {
  static const hone_transpose ops[] = {HONE_NO_TRANS, HONE_TRANS, HONE_CONJ_TRANS};
  trial->transa = check_note_transpose(trial, ops[trial->index % HN_COUNT(ops)]);
}

void check_note_sizes(check_trial *trial, const char *names, double work) {
  for (const char *name = names; *name; name++) {
    const int64_t size = *name == 'm' ? trial->m : *name == 'n' ? trial->n : trial->k;
    check_note(trial, " %c=%" PRId64, *name, size);
  }
  check_note(trial, " batch=%" PRId64, trial->batch);
  trial->work += (int64_t)fmin(work * (double)trial->batch, (double)HN_HUGE / 2);
}

// These routines have no alpha, so the case that would have one of 0 always has a flaw.
void check_draw_flaw(check_trial *trial, int64_t places) {
  const bool is_due = trial->zero_alpha || trial->special;
  if (places == 0 || trial->batch == 0 ||
      !(is_due || (trial->batch > 1 && cli_one_in(&trial->random, 2))))
    return;
  trial->flaw.member = cli_between(&trial->random, 0, trial->batch - 1);
  trial->flaw.info = cli_between(&trial->random, 1, places);
  check_note(trial, " with a flaw in column %" PRId64 " of problem %" PRId64, trial->flaw.info - 1,
             trial->flaw.member);
}

// A column's norm stays finite, and an element's last bit stays a normal number.
double check_draw_scale(check_trial *trial) {
  static const int exponents[][3] = {{0, 114, -100}, {0, 1010, -967}};
  const int exponent = exponents[hn_is_double(trial->type)][(trial->index + trial->index / 3) % 3];
  if (exponent != 0)
    check_note(trial, " times 2^%d", exponent);
  return ldexp(1, exponent);
}

check_operand check_factors(const check_trial *trial, hone_structure structure) {
  check_operand factors = check_matrix(trial, "A", trial->m, trial->m);
  factors.structure = structure;
  factors.scale = 1 / sqrt((double)trial->m + 2);
  return factors;
}

void check_add_pivots(check_trial *trial, int64_t count, bool are_written) {
  check_operand pivots = check_vector(trial, "pivots", count);
  pivots.type = (trial->index + trial->index / 2) % 2 ? HONE_U32 : HONE_I32;
  (are_written ? check_output : check_input)(trial, &trial->b, pivots, &check_unread);
  check_note(trial, " from %d", pivots.type == HONE_I32);
}

void check_add_info(check_trial *trial, const char *name) {
  check_operand info = check_vector(trial, name, 1);
  info.type = HONE_I32;
  check_output(trial, &trial->d, info, &check_unread);
}

cli_random check_member_random(const check_trial *trial, int64_t b) {
  const uint64_t seed = hn_hash_word(trial->choices.state, (uint64_t)trial->index);
  return (cli_random){hn_hash_word(seed, (uint64_t)b)};
}

int64_t check_flaw_of(const check_trial *trial, int64_t b) {
  return trial->flaw.info > 0 && trial->flaw.member == b ? trial->flaw.info - 1 : CHECK_NOWHERE;
}

void check_plant_factors(check_trial *trial, check_operand *factors, int64_t b, bool is_positive) {
  for (int64_t i = 0; i < factors->rows; i++) {
    const double real = cli_near_one(&trial->random);
    const double imag = cli_uniform(&trial->random);
    check_set(factors, i, i, b, is_positive ? hone_real(fabs(real)) : hone_complex(real, imag));
  }
  const int64_t flaw = check_flaw_of(trial, b);
  if (flaw == CHECK_NOWHERE)
    return;
  const int64_t later = cli_between(&trial->random, flaw, factors->rows - 1);
  check_set(factors, flaw, flaw, b, HN_ZERO);
  check_set(factors, later, later, b, HN_ZERO);
}

int64_t check_integer(const check_operand *operand, const void *contents, int64_t i, int64_t b) {
  return (int64_t)hn_load_scalar(HONE_I32, contents, check_address(operand, i, 0, b)).real;
}

void check_set_integer(check_operand *operand, int64_t i, int64_t b, int64_t value) {
  hn_store_scalar(HONE_I32, operand->before, check_address(operand, i, 0, b),
                  hone_real((double)value));
}

int64_t check_first_zero(check_dense x) {
  for (int64_t i = 0; i < hn_min(x.rows, x.cols); i++)
    if (hn_is_zero(check_get(x, i, i)))
      return i + 1;
  return 0;
}

void check_expect_info(check_trial *trial, int64_t b, int64_t wanted) {
  const int64_t got = check_integer(&trial->d, trial->d.after, 0, b);
  if (got != wanted)
    check_fail(trial, "the %s of problem %" PRId64 " is %" PRId64 ", and should be %" PRId64,
               trial->d.name, b, got, wanted);
}

double check_relative_error(const check_trial *trial, double roundings) {
  const double steps = roundings * (hn_roundoff(trial->compute) + hn_roundoff(HONE_F64));
  return steps / (1 - steps);
}

static double real_terms(const check_trial *trial, int64_t terms) {
  return (double)(hn_is_complex(trial->type) ? 2 * terms : terms);
}

// A square root may be 3 ulp off, and its square twice that.
double check_substitution_error(const check_trial *trial, int64_t terms) {
  return check_relative_error(trial, real_terms(trial, terms) + 2 * CHECK_DIVISION_ROUNDINGS);
}

// The worst case grows with the product of both sizes, and would hide a lost row. The roundings of
// sums of random numbers add up like a random walk. A reflector itself takes a square root and two
// divisions, whose errors may all have one sign.
double check_reflection_error(const check_trial *trial, int64_t length, int64_t reflectors) {
  return check_relative_error(
      trial, 8 * (CHECK_DIVISION_ROUNDINGS + sqrt(real_terms(trial, length + reflectors))));
}

void check_expect_product(check_trial *trial, int64_t b, const char *what, check_dense product,
                          check_dense wanted, double error) {
  for (int64_t j = 0; j < product.cols && product.cells; j++)
    for (int64_t i = 0; i < product.rows; i++) {
      const check_cell got = product.cells[j * product.rows + i];
      const hone_scalar value = check_get(wanted, i, j);
      const double size = fmax(fabs(got.real - value.real), fabs(got.imag - value.imag));
      const double bound = error * got.magnitude;
      if (!isfinite(bound) || !(size <= bound)) {
        check_fail(trial,
                   "element (%" PRId64 ", %" PRId64 ") of %s in problem %" PRId64
                   " has a size of %.2g, and may have %.2g",
                   i, j, what, b, size, bound);
        return;
      }
    }
}

void check_expect_column(check_trial *trial, int64_t b, const char *what, int64_t j, double size,
                         double bound) {
  if (!isfinite(bound) || !(size <= bound))
    check_fail(trial,
               "column %" PRId64 " of %s in problem %" PRId64
               " has a size of %.2g, and may have %.2g",
               j, what, b, size, bound);
}

// I - tau v v' is unitary if tau v' v lies on the circle of radius 1 around 1.
check_dense check_draw_reflectors(check_trial *trial, cli_random *random, check_dense v,
                                  int64_t count) {
  const bool is_complex = hn_is_complex(trial->type);
  const check_dense tau = check_zeros(trial, count, 1);
  for (int64_t j = 0; j < count; j++) {
    const double size = 1 / sqrt((double)(v.rows - j));
    for (int64_t i = j + 1; i < v.rows; i++) {
      const double real = size * cli_uniform(random);
      check_assign(v, i, j, hone_complex(real, is_complex ? size * cli_uniform(random) : 0));
    }
    const double squares = 1 + pow(check_column_norm(v, j + 1, j), 2);
    const double angle = is_complex ? cli_uniform(random) : 0;
    check_assign(tau, j, 0, hone_complex((1 + cos(angle)) / squares, sin(angle) / squares));
  }
  return tau;
}

check_dense check_draw_orthonormal(check_trial *trial, cli_random *random, int64_t rows,
                                   int64_t cols) {
  const check_dense v = check_zeros(trial, rows, cols);
  const check_dense tau = check_draw_reflectors(trial, random, v, cols);
  return check_reflect(check_identity(trial, rows, cols), v, tau, false);
}
