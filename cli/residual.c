#include "residual.h"

#include <stdlib.h>

#include "random.h"
#include "workbench/elements.h"
#include "workbench/factors.h"
#include "workbench/scalars.h"
#include "workbench/spectra.h"
#include "workbench/systems.h"

// Of a batch: the first, the last, and others evenly between them.
enum { CHECKED_MEMBERS = 4 };

// One member of the batch.
typedef struct member {
  const hn_spec_call *call;
  int64_t index;
  cli_dense given[CLI_ROLES], found[CLI_ROLES]; // before and after the call
  void *copies[CLI_ROLES];                      // that hold what was found
} member;

// Copies the stretch of the buffer that the member spans.
static hone_status fetch(member *one, cli_role role, cli_reader *read_output, void *self) {
  hone_view *view = &one->found[role].view;
  const int64_t down = (view->rows - 1) * view->row_stride;
  const int64_t across = (view->cols - 1) * view->col_stride;
  const int64_t first = (int64_t)view->offset + hn_min(down, 0) + hn_min(across, 0);
  const int64_t count = hn_abs(down) + hn_abs(across) + 1;
  one->found[role].elements = one->copies[role] = malloc((size_t)hn_bytes_of(view->type, count));
  view->offset -= (uint64_t)first;
  return one->copies[role] ? read_output(self, role, first, count, one->copies[role])
                           : hn_fail_memory();
}

static void times_cholesky(cli_vector *x, cli_dense factor) {
  const hone_triangle triangle = factor.view.triangle;
  const cli_dense l = cli_dense_op(triangle == HONE_LOWER ? 'n' : 'c',
                                   cli_dense_part(factor, HONE_TRIANGULAR, triangle));
  cli_multiply(x, cli_dense_op('c', l));
  cli_multiply(x, l);
}

// By op(A), where P A = L U.
static void times_lu(cli_vector *x, char op, cli_dense factors, cli_dense pivots) {
  const cli_dense l = cli_dense_op(op, cli_dense_part(factors, HONE_UNIT_TRIANGULAR, HONE_LOWER));
  const cli_dense u = cli_dense_op(op, cli_dense_part(factors, HONE_TRIANGULAR, HONE_UPPER));
  if (op != 'n')
    cli_exchange(x, 'n', pivots);
  cli_multiply(x, op == 'n' ? u : l);
  cli_multiply(x, op == 'n' ? l : u);
  if (op == 'n')
    cli_exchange(x, 't', pivots);
}

// A X = B, or for a high A the normal equations. That a wide one's X has the least norm is left to
// "hone check".
static void apply_least_squares(const member *one, char op, cli_vector *left, cli_vector *right) {
  const cli_dense a = cli_dense_op(op, one->given[CLI_A]);
  cli_dense b = one->given[CLI_C];
  b.view.rows = a.view.rows;
  cli_multiply(left, one->found[CLI_C]);
  cli_multiply(left, a);
  cli_multiply(right, b);
  if (a.view.rows > a.view.cols) {
    cli_multiply(left, cli_dense_op('c', a));
    cli_multiply(right, cli_dense_op('c', a));
  }
}

static void apply_q_and_c(const member *one, char op, cli_vector *x) {
  const bool from_right = hn_spec_flag(&one->call->spec, 's') == 'r';
  if (!from_right)
    cli_multiply(x, one->given[CLI_C]);
  cli_reflect(x, op, one->given[CLI_A], one->given[CLI_B]);
  if (from_right)
    cli_multiply(x, one->given[CLI_C]);
}

// The two vectors come in equal, and should stay so. The result goes to the left one.
static void apply_both_sides(const member *one, cli_vector *left, cli_vector *right) {
  const cli_dense *given = one->given;
  const cli_dense result = one->found[CLI_C];
  const char op = hn_spec_flag(&one->call->spec, 'o');
  switch (cli_function_of(one->call)) {
  case HN_FN_POTRF:
    times_cholesky(left, result);
    cli_multiply(right, given[CLI_C]);
    break;
  case HN_FN_POTRS:
    cli_multiply(left, result);
    times_cholesky(left, given[CLI_A]);
    cli_multiply(right, given[CLI_C]);
    break;
  case HN_FN_POTRI:
    cli_multiply(left, result);
    times_cholesky(left, given[CLI_C]);
    break;
  case HN_FN_GETRF:
    times_lu(left, 'n', result, one->found[CLI_B]);
    cli_multiply(right, given[CLI_C]);
    break;
  case HN_FN_GETRS:
    cli_multiply(left, result);
    times_lu(left, op, given[CLI_A], given[CLI_B]);
    cli_multiply(right, given[CLI_C]);
    break;
  case HN_FN_GETRI:
    cli_multiply(left, result);
    times_lu(left, 'n', given[CLI_C], given[CLI_B]);
    break;
  case HN_FN_LASWP:
    cli_multiply(left, result);
    cli_multiply(right, given[CLI_C]);
    cli_exchange(right, op, given[CLI_B]);
    break;
  case HN_FN_TRTRI:
    cli_multiply(left, result);
    cli_multiply(left, given[CLI_C]);
    break;
  case HN_FN_GEQRF:
    cli_multiply(left, cli_dense_part(result, HONE_TRIANGULAR, HONE_UPPER));
    cli_reflect(left, 'n', result, one->found[CLI_B]);
    cli_multiply(right, given[CLI_C]);
    break;
  case HN_FN_UNMQR:
    cli_multiply(left, result);
    apply_q_and_c(one, op, right);
    break;
  case HN_FN_UNGQR:
    cli_multiply(left, result);
    cli_reflect(right, 'n', given[CLI_C], given[CLI_B]);
    break;
  default:
    apply_least_squares(one, op, left, right);
  }
}

static int64_t longest_side(const hn_spec_call *call) {
  const hone_view *a = &call->views[CLI_A];
  const hone_view *c = &call->views[CLI_C];
  return hn_max(hn_max(a->rows, a->cols), hn_max(c->rows, c->cols));
}

// The largest difference between the two sides, over the size that their elements have.
static hone_status find_residual(const member *one, double *residual) {
  const int64_t length = longest_side(one->call);
  const int64_t columns = one->call->views[CLI_C].cols;
  hone_scalar *room = calloc(4 * (size_t)length, sizeof *room);
  if (!room)
    return hn_fail_memory();
  cli_vector left = {length, room, room + length};
  cli_vector right = {length, room + 2 * length, room + 3 * length};
  cli_random random = {(uint64_t)one->index};
  for (int64_t i = 0; i < columns; i++)
    left.values[i] = right.values[i] = hone_real(cli_near_one(&random) / 2);
  apply_both_sides(one, &left, &right);
  *residual = 0;
  for (int64_t i = 0; i < length && !isnan(*residual); i++) {
    const double distance = cli_distance(left.values[i], right.values[i]);
    *residual = distance <= *residual ? *residual : distance;
  }
  *residual /= fmax(1, cli_system_scale(one->call, CLI_C) * sqrt((double)columns));
  free(room);
  return HONE_SUCCESS;
}

static double error_of_determinant(const member *one) {
  hone_scalar product = HN_ONE;
  for (int64_t i = 0; i < one->given[CLI_A].view.rows; i++) {
    const double sign = cli_pivot(&one->given[CLI_B], i) == i ? 1 : -1;
    product = cli_times(product, cli_scaled(sign, cli_dense_element(&one->given[CLI_A], i, i)));
  }
  const double magnitude = sqrt(cli_square(product));
  const hone_scalar found = cli_dense_element(&one->found[CLI_C], 0, 0);
  switch (hn_spec_flag(&one->call->spec, 'f')) {
  case 'l':
    return cli_distance(found, hone_real(log(magnitude)));
  case 's':
    return cli_distance(found, cli_scaled(1 / magnitude, product));
  default:
    return cli_distance(found, product) / magnitude;
  }
}

static bool has_right_info(const member *one) {
  const hone_view *a = &one->call->views[CLI_A];
  const bool is_rank = cli_function_of(one->call) == HN_FN_GELSY;
  const double wanted = is_rank ? (double)hn_min(a->rows, a->cols) : 0;
  const double found =
      one->copies[CLI_INFO] ? cli_dense_element(&one->found[CLI_INFO], 0, 0).real : wanted;
  if (found != wanted)
    hn_set_error(NULL, "the %s of matrix %lld is %.0f, and should be %.0f",
                 is_rank ? "rank" : "info", (long long)one->index, found, wanted);
  return found == wanted;
}

// The matrices are well conditioned, and their terms have random signs. So errors grow as the root
// of a sum's length. A spectrum takes several such steps.
static hone_status judge(const member *one, bool *right) {
  double residual = 0;
  const cli_dense *found = one->found;
  const bool is_spectrum = hn_is_spectrum(one->call->spec.routine);
  if (cli_function_of(one->call) == HN_FN_DET)
    residual = error_of_determinant(one);
  else if (is_spectrum)
    HN_TRY(cli_spectrum_residual(
        (cli_spectrum){found[CLI_A], found[CLI_C], found[CLI_B], found[CLI_VH]},
        (uint64_t)one->index, &residual));
  else
    HN_TRY(find_residual(one, &residual));
  const double bound = hn_roundoff(one->call->spec.precision.a) * (is_spectrum ? 4 : 1) *
                       (64 + 16 * sqrt((double)longest_side(one->call)));
  hn_set_error(NULL, "the residual of matrix %lld is %.3g, and rounding allows %.3g",
               (long long)one->index, residual, bound);
  *right = has_right_info(one) && residual <= bound;
  return HONE_SUCCESS;
}

static hone_status check_member(const cli_workbench *bench, int64_t index, cli_reader *read_output,
                                void *self, bool *right) {
  member one = {.call = &bench->call, .index = index};
  hone_status status = HONE_SUCCESS;
  for (cli_role role = CLI_A; status == HONE_SUCCESS && role < CLI_ROLES; role++) {
    one.given[role] = one.found[role] =
        cli_dense_member(&bench->call.views[role], bench->operands[role].pattern, index);
    // What least squares leaves in A is not needed.
    if (role != CLI_A && cli_is_written(bench, role))
      status = fetch(&one, role, read_output, self);
  }
  if (status == HONE_SUCCESS)
    status = judge(&one, right);
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    free(one.copies[role]);
  return status;
}

hone_status cli_check_residual(const cli_workbench *bench, cli_reader *read_output, void *self,
                               bool *right) {
  const int64_t batch = bench->call.views[CLI_C].batch;
  const int64_t count = hn_min(batch, CHECKED_MEMBERS);
  *right = true;
  for (int64_t i = 0; *right && i < count; i++)
    HN_TRY(check_member(bench, i * (batch - 1) / hn_max(count - 1, 1), read_output, self, right));
  return HONE_SUCCESS;
}
