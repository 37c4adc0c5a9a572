// A matrix is small random elements, whose norm is under a half, and one element near 1 in each row
// and column. A matrix to factorise by LU or QR has those in random places, so that nearly every
// step exchanges two rows. Elsewhere they are the diagonal. Any such triangles, with any pivots,
// are the factors of some well-conditioned matrix. A spectrum is that of random elements alone.
#include "workbench/systems.h"

#include <stdlib.h>

#include "workbench/elements.h"
#include "workbench/factors.h"
#include "workbench/scalars.h"

// A solve changes its right-hand sides by a factor of 4 at most.
enum { SOLVES_PER_RESET = 16 };

// So narrow that no determinant overflows.
static const double spread = 1.0 / 64;

static bool takes_reflectors(hn_function function) {
  return function == HN_FN_UNMQR || function == HN_FN_UNGQR;
}

static bool takes_general_matrix(hn_function function) {
  return function == HN_FN_GETRF || function == HN_FN_GEQRF || function == HN_FN_GELS ||
         function == HN_FN_GELSY;
}

static bool has_its_type(const hn_spec_call *call, cli_role role) {
  const hone_type type = call->views[role].type;
  if (role == CLI_INFO || (role == CLI_B && hn_has_pivots(call->spec.routine)))
    return type == HONE_I32 || type == HONE_U32;
  return !call->spec.operands[role][HN_OPERAND_TYPE];
}

hone_status cli_check_system(const hn_spec_call *call) {
  if (hn_spec_is_empty(&call->spec))
    return hn_fail(HONE_INVALID_SIZE, NULL, "a size is 0, so there is nothing to time");
  for (cli_role role = CLI_A; role <= CLI_VH; role++) {
    const hone_view *view = &call->views[role];
    if (view->type && (view->storage != HONE_DENSE || !has_its_type(call, role)))
      return hn_fail(
          HONE_INVALID_ARGUMENT, NULL,
          "%s is timed on dense operands, with no type of their own but u32 for integers",
          call->spec.routine->name);
  }
  return HONE_SUCCESS;
}

double cli_system_scale(const hn_spec_call *call, cli_role role) {
  const hone_view *view = &call->views[role];
  const hn_function function = cli_function_of(call);
  if (role != cli_matrix_role(call) || function == HN_FN_LASWP)
    return 1;
  const bool is_only_random = takes_reflectors(function) || hn_is_spectrum(call->spec.routine);
  return (is_only_random ? 1 : 0.125) / sqrt((double)hn_max(view->rows, view->cols));
}

hone_scalar cli_large_element(const hone_view *view, cli_random *random) {
  const double magnitude = 1 + spread * cli_uniform(random);
  const double phase = M_PI * cli_uniform(random);
  if (hn_is_mirrored(view->structure)) // positive definite, or a Cholesky factor
    return hone_real(magnitude);
  return hn_is_complex(view->type) ? hone_complex(magnitude * cos(phase), magnitude * sin(phase))
                                   : hone_real(copysign(magnitude, phase));
}

static hone_status set_large_elements(const hone_view *view, bool scatters, cli_operand *operand) {
  const int64_t count = hn_min(view->rows, view->cols);
  int *rows = calloc((size_t)count, sizeof *rows);
  if (!rows)
    return hn_fail_memory();
  cli_random random = {0};
  for (int64_t member = 0; member < view->batch; member++) {
    if (scatters)
      cli_shuffle(&random, rows, (int)count);
    for (int64_t j = 0; j < count; j++) {
      // The rows of a high matrix are taken from all over it.
      const int64_t row = scatters ? rows[j] * (view->rows / count) : j;
      hn_store_scalar(view->type, operand->pattern, cli_address(view, row, j, member),
                      cli_large_element(view, &random));
    }
  }
  free(rows);
  return HONE_SUCCESS;
}

// A peer may read the imaginary parts that Hone ignores.
static void make_diagonal_real(const hone_view *view, cli_operand *operand) {
  for (int64_t member = 0; member < view->batch; member++)
    for (int64_t i = 0; i < view->rows; i++) {
      const int64_t address = cli_address(view, i, i, member);
      hn_store_scalar(view->type, operand->pattern, address,
                      hone_real(cli_operand_element(operand, address).real));
    }
}

static void set_pivots(const hone_view *view, int64_t rows, cli_operand *operand) {
  cli_random random = {0};
  int32_t *pivots = operand->pattern;
  for (int64_t member = 0; member < view->batch; member++)
    for (int64_t i = 0; i < view->rows; i++)
      pivots[cli_address(view, i, 0, member)] =
          (int32_t)(cli_between(&random, i, rows - 1) + (view->type == HONE_I32));
}

// I - tau v v' is unitary if tau v' v lies on the circle of radius 1 about 1.
static void set_tau(const hone_view *view, const hone_view *vectors, const void *elements,
                    cli_operand *operand) {
  cli_random random = {0};
  for (int64_t member = 0; member < view->batch; member++) {
    const cli_dense v = cli_dense_member(vectors, elements, member);
    for (int64_t j = 0; j < view->rows; j++) {
      double squares = 1;
      for (int64_t i = j + 1; i < v.view.rows; i++)
        squares += cli_square(cli_dense_element(&v, i, j));
      const double angle = hn_is_complex(view->type) ? cli_uniform(&random) : 0;
      hn_store_scalar(view->type, operand->pattern, cli_address(view, j, 0, member),
                      cli_scaled(1 / squares, hone_complex(1 + cos(angle), sin(angle))));
    }
  }
}

hone_status cli_make_system(const hn_spec_call *call, cli_operand operands[CLI_ROLES]) {
  const hn_function function = cli_function_of(call);
  const hone_view *view = &call->views[cli_matrix_role(call)];
  cli_operand *matrix = &operands[cli_matrix_role(call)];
  for (cli_role role = CLI_A; role <= CLI_C; role++)
    if (call->views[role].type)
      HN_TRY(cli_operand_spell_out(&operands[role]));
  if (function == HN_FN_HEEV)
    make_diagonal_real(view, matrix);
  if (hn_is_spectrum(call->spec.routine))
    return HONE_SUCCESS;
  if (takes_reflectors(function)) {
    set_tau(&call->views[CLI_B], view, matrix->pattern, &operands[CLI_B]);
    return HONE_SUCCESS;
  }
  if (hn_has_pivots(call->spec.routine) && function != HN_FN_GETRF)
    set_pivots(&call->views[CLI_B], view->rows, &operands[CLI_B]);
  return set_large_elements(view, takes_general_matrix(function), matrix);
}

int64_t cli_system_calls_per_reset(const hn_spec_call *call) {
  switch (cli_function_of(call)) {
  case HN_FN_DET:
  case HN_FN_LASWP:
    return 0;
  case HN_FN_POTRS:
  case HN_FN_GETRS:
  case HN_FN_UNMQR:
    return SOLVES_PER_RESET;
  default:
    return 1;
  }
}
