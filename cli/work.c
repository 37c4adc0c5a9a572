#include "work.h"

#include <math.h>

#include "workbench/elements.h"
#include "workbench/groups.h"
#include "workbench/systems.h"

static double stored_elements(const hone_view *view) {
  const double unit_diagonal = view->structure == HONE_UNIT_TRIANGULAR ? (double)view->rows : 0;
  return cli_count_elements(view, cli_stored_diagonals(view)) - unit_diagonal;
}

// The share of a factor that is not zero. As in LAPACK's counts, a triangle is half of its square.
static double density_of(const hone_view *view) {
  const double half_diagonal = cli_is_triangular(view) ? (double)view->rows / 2 : 0;
  return (cli_count_elements(view, cli_nonzero_diagonals(view)) - half_diagonal) /
         ((double)view->rows * (double)view->cols);
}

static double product_flops(const hn_spec_call *call, const cli_formula *formula) {
  const hone_view *left = &formula->products[0].left.view;
  const hone_view *right = &formula->products[0].right.view;
  const double multiply_adds = stored_elements(&call->views[CLI_C]) * (double)left->cols *
                               density_of(left) * density_of(right) * formula->product_count;
  return round(multiply_adds * (hn_is_complex(formula->sum) ? 8 : 2));
}

// For each element of the operand that is read.
static double element_flops(const hn_spec_call *call, const cli_formula *formula) {
  const double add = hn_is_complex(formula->sum) ? 2 : 1;
  const double multiply = hn_is_complex(formula->sum) ? 6 : 1;
  const double scaling = formula->alpha == 1 ? 0 : multiply;
  const double update = formula->beta == 0 ? 0 : add + (formula->beta == 1 ? 0 : multiply);
  switch (cli_function_of(call)) {
  case HN_FN_AXPBY:
  case HN_FN_AXPBY_LIST:
    return formula->beta == 0 ? scaling : multiply + update;
  case HN_FN_SCAL:
    return multiply;
  case HN_FN_COPY:
    return scaling;
  case HN_FN_HAD:
  case HN_FN_DIV:
  case HN_FN_DIV_NO_NAN:
    return multiply + scaling + update;
  case HN_FN_ROT:
  case HN_FN_ROTM:
    return 6 * add; // the rotation is real
  case HN_FN_REDUCE:
    return cli_gives_index(call) ? 0 : call->spec.routine->reduction == HONE_NRM2 ? 2 * add : add;
  case HN_FN_COL2IM:
    return add;
  default:
    return 0;
  }
}

// Those that are not shared, and that a group chooses.
static double distinct_matrices(const hn_spec_call *call, const hone_view *view) {
  const int64_t inner = hn_is_grouped(call->spec.routine)
                            ? hn_min(view->batch, cli_matrices_read(call))
                            : view->batch;
  return (view->batch_stride ? (double)inner : 1) *
         (view->outer_stride ? (double)view->outer_batch : 1);
}

static double count_bytes(const hn_spec_call *call, const cli_formula *formula) {
  double bytes = 0;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const hone_view *view = &call->views[role];
    const bool is_read = hn_is_spectrum(call->spec.routine)
                             ? role == CLI_A
                             : role != CLI_C || formula->in_place || formula->beta != 0;
    const double passes = is_read + (formula->written >> role & 1);
    const double matrices = distinct_matrices(call, view);
    if (view->type)
      bytes +=
          passes * (double)hn_bytes_of(view->type, (int64_t)(stored_elements(view) * matrices));
  }
  return bytes;
}

// A reduction, and for each side's vectors divide and conquer and the way back. Iterations and what
// deflates depend on the values, and do not count. A matrix that is not square first takes a QR.
static double spectrum_flops(const hn_spec_call *call, double longer, double n) {
  const hone_view *a = &call->views[CLI_A], *u = &call->views[CLI_B], *vh = &call->views[CLI_VH];
  const double reduction = cli_function_of(call) == HN_FN_HEEV ? 4 : 8;
  const double of_square = n * n * n * (reduction + 10 * ((u->type != 0) + (vh->type != 0))) / 3;
  const double long_vectors = (double)(a->rows > a->cols ? u->cols : vh->rows);
  return of_square +
         (longer == n ? 0 : 2 * n * n * (longer - n / 3) + long_vectors * n * (4 * longer - 2 * n));
}

// The leading terms of LAPACK's counts, for real matrices. GELSY counts as GELS.
static double lapack_flops(const hn_spec_call *call) {
  const hone_view *matrix = &call->views[cli_matrix_role(call)];
  const double longer = (double)hn_max(matrix->rows, matrix->cols);
  const double n = (double)hn_min(matrix->rows, matrix->cols);
  const double k = (double)call->views[CLI_B].rows;
  const double rows = (double)call->views[CLI_C].rows;
  const double cols = (double)call->views[CLI_C].cols;
  const double of_lu = n * n * (longer - n / 3);
  switch (cli_function_of(call)) {
  case HN_FN_POTRF:
  case HN_FN_TRTRI:
    return of_lu / 2;
  case HN_FN_POTRI:
  case HN_FN_GETRF:
    return of_lu;
  case HN_FN_GETRI:
  case HN_FN_GEQRF:
    return 2 * of_lu;
  case HN_FN_POTRS:
  case HN_FN_GETRS:
    return 2 * n * n * cols;
  case HN_FN_UNMQR:
    return rows * cols * k * (4 - 2 * k / longer);
  case HN_FN_UNGQR:
    return 4 * rows * cols * k - 2 * (rows + cols) * k * k + 4 * k * k * k / 3;
  case HN_FN_GELS:
  case HN_FN_GELSY:
    return 2 * of_lu + cols * n * (4 * longer - n);
  case HN_FN_HEEV:
  case HN_FN_GESVD:
    return spectrum_flops(call, longer, n);
  case HN_FN_DET:
    return n;
  default:
    return 0;
  }
}

// A determinant needs only the diagonal, and an exchange only its two rows.
static cli_work lapack_work(hn_spec_call call, const cli_formula *formula) {
  const hn_function function = cli_function_of(&call);
  const double flops = round(lapack_flops(&call) * (hn_is_complex(call.spec.precision.a) ? 4 : 1));
  hone_view *c = &call.views[CLI_C];
  if (function == HN_FN_DET)
    call.views[CLI_A].cols = 1;
  if (function == HN_FN_LASWP)
    c->rows = hn_min(c->rows, 2 * call.views[CLI_B].rows);
  const bool is_level_3 =
      call.spec.routine->families &&
      (c->cols > 1 || formula->written >> CLI_A & 1 || hn_is_spectrum(call.spec.routine));
  return (cli_work){flops * (double)c->batch, count_bytes(&call, formula), is_level_3};
}

cli_work cli_work_of(const hn_spec *spec) {
  hn_spec_call call;
  if (hn_spec_call_init(&call, spec) != HONE_SUCCESS)
    return (cli_work){0};
  const cli_formula formula = cli_formula_of(&call);
  if (hn_is_lapack(spec->routine))
    return hn_spec_is_empty(spec) ? (cli_work){0} : lapack_work(call, &formula);
  const hone_view *read = &call.views[call.views[CLI_A].type ? CLI_A : CLI_C];
  const double flops = formula.product_count > 0
                           ? product_flops(&call, &formula)
                           : element_flops(&call, &formula) * stored_elements(read);
  const bool is_level_3 = spec->routine->families & (1U << HN_GEMM | 1U << HN_SOLVE);
  return (cli_work){flops * (double)cli_count_matrices(&call.views[CLI_C]),
                    count_bytes(&call, &formula), is_level_3 && call.views[CLI_C].cols > 1};
}
