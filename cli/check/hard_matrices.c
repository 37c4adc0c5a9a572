#include "check/hard_matrices.h"

#include "base/integer.h"
#include "check/factorisations.h"
#include "check/oracle.h"

static double geometric_value(check_trial *trial, int64_t i, int64_t count) {
  return pow(hn_roundoff(trial->type), (double)i / (double)count);
}

static double clustered_value(check_trial *trial, int64_t i, int64_t count) {
  const double centre = i < count / 2 ? 1 : 0.5;
  return centre + hn_roundoff(trial->type) * (double)cli_between(&trial->random, 0, 60);
}

static double repeated_value(check_trial *trial, int64_t i, int64_t count) {
  (void)trial;
  return 3 * i < count ? 0.25 : 1;
}

static double deficient_value(check_trial *trial, int64_t i, int64_t count) {
  return 3 * i < count ? fabs(cli_near_one(&trial->random)) / 2 : 0;
}

static hone_scalar random_element(check_trial *trial, int64_t i, int64_t j) {
  (void)i, (void)j;
  const double real = cli_uniform(&trial->random);
  return hone_complex(real, hn_is_complex(trial->type) ? cli_uniform(&trial->random) : 0);
}

static hone_scalar graded_element(check_trial *trial, int64_t i, int64_t j) {
  const double depth = (double)i / (double)trial->m + (double)j / (double)trial->n;
  return check_scalar_product(random_element(trial, i, j),
                              hone_real(pow(hn_roundoff(trial->type), 2 * depth)));
}

// Wilkinson's matrices have close pairs of values, and weak joints make clusters of those.
static hone_scalar glued_element(check_trial *trial, int64_t i, int64_t j) {
  enum { ORDER = 21, MIDDLE = ORDER / 2 };
  const double beside = j % ORDER ? 1 : sqrt(hn_roundoff(trial->type));
  const double value = i == j ? (double)hn_abs(i % ORDER - MIDDLE) : i + 1 == j ? beside : 0;
  return hone_real(value / MIDDLE);
}

// Its zeros make reflectors that do nothing, and parts that split off.
static hone_scalar sparse_element(check_trial *trial, int64_t i, int64_t j) {
  return cli_one_in(&trial->random, i == j ? 2 : (int)trial->m) ? HN_ONE : HN_ZERO;
}

// A kind prescribes either the values, between random unitary factors, or the elements.
static const struct kind {
  const char *name;
  double (*value)(check_trial *trial, int64_t i, int64_t count);
  hone_scalar (*element)(check_trial *trial, int64_t i, int64_t j);
} kinds[] = {{"random", .element = random_element},        {"clustered", .value = clustered_value},
             {"graded", .element = graded_element},        {"repeated", .value = repeated_value},
             {"glued", .element = glued_element},          {"geometric", .value = geometric_value},
             {"rank-deficient", .value = deficient_value}, {"sparse", .element = sparse_element}};

static const struct kind *kind_of(const check_trial *trial, int64_t b) {
  const uint64_t first = trial->setting->seed + 3 * (uint64_t)trial->index + trial->type;
  return &kinds[(first + (uint64_t)b) % HN_COUNT(kinds)];
}

const char *check_hard_kind(const check_trial *trial, int64_t b) {
  return kind_of(trial, b)->name;
}

static check_dense with_values(check_trial *trial, const struct kind *kind, bool is_hermitian) {
  const int64_t count = hn_min(trial->m, trial->n);
  const check_dense u = check_draw_orthonormal(trial, &trial->random, trial->m, count);
  const check_dense v =
      is_hermitian ? u : check_draw_orthonormal(trial, &trial->random, trial->n, count);
  const check_dense s = check_zeros(trial, count, count);
  for (int64_t i = 0; i < count; i++) {
    const double sign = cli_one_in(&trial->random, 3) ? -1 : 1;
    check_assign(s, i, i, hone_real(sign * kind->value(trial, i, count)));
  }
  return check_product(trial, check_product(trial, u, s), check_adjoint(trial, v));
}

check_dense check_draw_hard(check_trial *trial, int64_t b, bool is_hermitian) {
  const struct kind *kind = kind_of(trial, b);
  if (kind->value)
    return with_values(trial, kind, is_hermitian);
  const check_dense a = check_zeros(trial, trial->m, trial->n);
  for (int64_t i = 0; i < a.rows; i++)
    for (int64_t j = 0; j < a.cols; j++)
      check_assign(a, i, j,
                   is_hermitian && j < i ? hn_conjugate(check_get(a, j, i))
                                         : kind->element(trial, i, j));
  return a;
}
