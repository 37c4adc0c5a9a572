#include "spot_check.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "residual.h"
#include "workbench/elements.h"
#include "workbench/groups.h"
#include "workbench/reference.h"
#include "workbench/scalars.h"

enum { MAX_SPOTS = 16, MAX_TERMS = 1 << 22 };

typedef struct spot_answers {
  hn_spec spec;
  int count;
  cli_spot spots[MAX_SPOTS];
  struct spot_answers *next;
} spot_answers;

void spot_checker_destroy(spot_checker *checker) {
  while (checker->known) {
    spot_answers *answers = checker->known;
    checker->known = answers->next;
    free(answers);
  }
}

// The last, the first, and others scattered.
static int64_t choose(int number, uint64_t *bits, int64_t first, int64_t last) {
  *bits = hn_hash_bytes(*bits, &number, sizeof number);
  return number == 0   ? last
         : number == 1 ? first
                       : first + (int64_t)(*bits >> 16) % (last - first + 1);
}

static cli_spot choose_spot(const hone_view *c, int number) {
  const cli_diagonals stored = cli_stored_diagonals(c);
  uint64_t bits = HN_HASH_START;
  cli_spot spot = {.row = choose(number, &bits, 0, hn_min(c->rows, c->cols + stored.below) - 1)};
  spot.col = choose(number, &bits, hn_max(spot.row - stored.below, 0),
                    hn_min(spot.row + stored.above, c->cols - 1));
  spot.batch = choose(number, &bits, 0, cli_count_matrices(c) - 1);
  return spot;
}

static int64_t address_of(const cli_workbench *bench, const cli_spot *spot) {
  return cli_address(&bench->call.views[CLI_C], spot->row, spot->col, spot->batch);
}

static hone_status answers_for(spot_checker *checker, const cli_workbench *bench,
                               const spot_answers **found) {
  for (*found = checker->known; *found; *found = (*found)->next)
    if (hn_spec_equal(&(*found)->spec, &bench->call.spec))
      return HONE_SUCCESS;
  spot_answers *answers = malloc(sizeof *answers);
  if (!answers)
    return hn_fail_memory();
  answers->spec = bench->call.spec;
  answers->count = (int)hn_clamp(MAX_TERMS / bench->formula.terms, 1, MAX_SPOTS);
  for (int i = 0; i < answers->count; i++) {
    cli_spot *spot = &answers->spots[i];
    *spot = choose_spot(&bench->call.views[CLI_C], i);
    if (hn_is_grouped(bench->call.spec.routine))
      spot->batch = cli_matrix_of_row(&bench->call, spot->row);
  }
  const hone_status status = cli_work_out(bench, answers->spots, answers->count);
  if (status != HONE_SUCCESS) {
    free(answers);
    return status;
  }
  answers->next = checker->known;
  *found = checker->known = answers;
  return HONE_SUCCESS;
}

// Where the terms have random signs, partial sums, and their errors, grow as the root of their
// number. A fixed multiple of the magnitude therefore bounds a sum of any length, where the
// worst-case bound would accept anything. Where they have one sign, the error grows as that root
// times the value. `stores` counts the roundings to the result's type.
static double error_bound(const cli_workbench *bench, const cli_spot *sum, double stores) {
  const double cuts = hn_spec_math(&bench->call.spec) == HONE_MATH_HALF ? HN_HALF_RUN : 8;
  const cli_formula *formula = &bench->formula;
  const double of_store = fmax(formula->cut, hn_roundoff(bench->call.views[CLI_C].type));
  const double terms = cli_gives_index(&bench->call) ? 1 : (double)formula->terms;
  const double value = cli_magnitude(sum->value);
  // This root is at least that of the sum of the terms' squares.
  const double spread = sqrt(sum->magnitude * formula->largest * fmax(fabs(formula->alpha), 1));
  return hn_roundoff(formula->sum) * (64 * sum->magnitude + 4 * sqrt(terms) * value) +
         cuts * formula->cut * spread + 2 * stores * of_store * (value + 0x1p-13);
}

static bool agrees(const cli_workbench *bench, const cli_spot *sum, hone_scalar other,
                   double stores) {
  const double bound = error_bound(bench, sum, stores);
  const double error = cli_distance(sum->value, other);
  if (error <= bound)
    return true;
  hn_set_error(NULL, "element (%lld, %lld) of matrix %lld is off by %.3g, and rounding allows %.3g",
               (long long)sum->row, (long long)sum->col, (long long)sum->batch, error, bound);
  return false;
}

// The spots lie in the last of the independent systems: a column, or from the right a row.
static cli_spot in_last_system(const cli_workbench *bench, int number) {
  const hone_view *c = &bench->call.views[CLI_C];
  const cli_spot anywhere = choose_spot(c, number);
  cli_spot spot = choose_spot(c, 0);
  if (hn_spec_flag(&bench->call.spec, 's') == 'r')
    spot.col = anywhere.col;
  else
    spot.row = anywhere.row;
  return spot;
}

// Multiplies the solution back, which should give the right-hand side.
static hone_status check_solve(cli_workbench *bench, bool *right) {
  cli_spot spots[MAX_SPOTS];
  for (int i = 0; i < MAX_SPOTS; i++)
    spots[i] = in_last_system(bench, i);
  const int64_t ends[] = {address_of(bench, &spots[0]), address_of(bench, &spots[1])};
  const int64_t first = hn_min(ends[0], ends[1]);
  const cli_operand *c = &bench->operands[CLI_C];
  cli_operand solution = {.type = c->type, .period = hn_abs(ends[0] - ends[1]) + 1};
  solution.pattern = malloc((size_t)solution.period * hone_type_size(c->type));
  hone_status status =
      solution.pattern ? cli_workbench_read(bench, CLI_C, first, solution.period, solution.pattern)
                       : hn_fail_memory();
  if (status == HONE_SUCCESS)
    status = cli_multiply_back(bench, &solution, first, spots, MAX_SPOTS);
  free(solution.pattern);
  const double alpha = bench->formula.alpha;
  for (int i = 0; status == HONE_SUCCESS && *right && i < MAX_SPOTS; i++) {
    const hone_scalar side = cli_operand_element(c, address_of(bench, &spots[i]));
    *right = agrees(bench, &spots[i], hone_complex(alpha * side.real, alpha * side.imag),
                    2 + sqrt((double)bench->formula.terms));
  }
  return status;
}

hone_status spot_check(spot_checker *checker, cli_workbench *bench, bool *right) {
  *right = true;
  if (hn_is_lapack(bench->call.spec.routine))
    return cli_check_residual(bench, cli_workbench_read, bench, right);
  if (cli_function_of(&bench->call) == HN_FN_TRSM)
    return check_solve(bench, right);
  const spot_answers *answers = NULL;
  HN_TRY(answers_for(checker, bench, &answers));
  for (int i = 0; *right && i < answers->count; i++) {
    const cli_spot *sum = &answers->spots[i];
    hone_scalar element; // as large as any type
    HN_TRY(cli_workbench_read(bench, CLI_C, address_of(bench, sum), 1, &element));
    hone_scalar found = cli_load_element(bench->operands[CLI_C].type, &element, 0);
    if (cli_gives_index(&bench->call))
      found.real = cli_key_at(bench, (int64_t)fmin(found.real, 0x1p62), sum->batch);
    *right = agrees(bench, sum, found, 1);
  }
  return HONE_SUCCESS;
}
