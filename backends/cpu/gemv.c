// A matrix times a vector, for CPUs: both ways round (gemv.cl),
// and with a symmetric matrix (symv.cl).
#include "cpu/share.h"
#include "plan/split.h"

enum { WIDTH, COLUMNS, STRIP, FILL };

static const hn_parameter parameters[] = {[WIDTH] = HN_WIDTH_PARAMETER,
                                          [COLUMNS] = HN_COLUMNS_PARAMETER,
                                          [STRIP] = HN_STRIP_PARAMETER,
                                          [FILL] = HN_FILL_PARAMETER};

static const hn_preset presets[] = {{HN_ON_CPU, HN_FOR_ALL, "strip=16 fill=1"}};

enum {
  // The least bytes of a column for a thread. The processor takes a while to learn to fetch ahead,
  // which matters more if the matrix comes from memory than if it is in the cache.
  CACHED_RUN = 1 << 10,
  UNCACHED_RUN = 16 << 10,
  CACHED_BYTES = 8 << 20,
  LEAST_COLUMNS = 32,
  // A partial sum is written and read again, so it must stand for many terms.
  LEAST_TERMS = 16
};

// parts/ranges.cl declares it too.
typedef struct sharing {
  cl_long total, length, groups;
} sharing;

// A triangle's lines grow steadily longer, so a group takes a piece from each end.
static sharing share_lines(const hn_operand *a, int64_t total, int64_t groups) {
  const int pieces_each = groups > 1 && !hn_is_general(a) ? 2 : 1;
  const int64_t length = hn_share_length(total, groups * pieces_each);
  return (sharing){total, length, hn_ceil_div(total, length * pieces_each)};
}

// As many of `wanted` partial results as fit in scratch memory, but one at least.
static int64_t fitting_splits(const hn_plan *plan, const hn_problem *problem, int64_t wanted) {
  const int64_t elements = hn_product(problem->c.rows, problem->batch);
  return hn_clamp(hn_scratch_room(plan) / hn_size(problem->compute) / elements, 1, wanted);
}

static hone_status combine(hn_plan *plan, const hn_problem *problem, const hn_operand *partials,
                           int64_t splits) {
  const int64_t n = problem->c.rows;
  const int64_t share = hn_share_length(n, hn_shares(plan, problem, n * splits, 1));
  const hn_problem types = hn_with_generic_epilogue((hn_problem){
      .compute = problem->compute, .a = *partials, .c = problem->c, .epilogue = problem->epilogue});
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_combine_source, plan, &types, NULL, NULL, 1);
  hn_define(&variant, "strip", 4);
  const hn_argument arguments[] = {HN_LONG(n),
                                   HN_LONG(share),
                                   HN_UINT(splits),
                                   HN_NUMBER(problem->compute, problem->alpha),
                                   HN_NUMBER(problem->compute, problem->beta),
                                   HN_OPERAND(*partials),
                                   HN_OPERAND(problem->c)};
  return hn_emit_with_extras(plan, &types, &variant,
                             hn_product(hn_ceil_div(n, share), problem->batch), arguments,
                             HN_COUNT(arguments));
}

// Whether the last work-group may add the partial sums, which saves a launch.
static bool may_combine(const hn_plan *plan, const hn_problem *problem, int64_t splits,
                        int64_t groups) {
  return hn_can_tell_last_group(plan, problem, groups) && problem->c.type == problem->compute &&
         !hn_is_fused(&problem->epilogue) &&
         hn_shares(plan, problem, problem->c.rows * splits, 1) == 1;
}

extern const hn_solver hn_cpu_gemv_n_solver, hn_cpu_gemv_t_solver, hn_cpu_symv_solver;

static hone_status plan_gemv(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_operand *a = &problem->a;
  const bool adds = problem->family == HN_GEMV_N;
  const int64_t stored = hn_stored_elements(a);
  const int size = hn_size(a->type);
  const bool long_sums =
      stored / problem->c.rows >= (int64_t)LEAST_TERMS * plan->device->profile.cores;
  const int run = stored > CACHED_BYTES / size && long_sums ? UNCACHED_RUN : CACHED_RUN;
  const int64_t most_down = hn_max(1, a->rows / (run / size));
  const int64_t most_across = hn_max(1, a->cols / LEAST_COLUMNS);

  // The results are shared out first, since sharing the terms costs a second launch.
  const int64_t wanted = hn_shares(plan, problem, stored, p[FILL]);
  const sharing results =
      share_lines(a, problem->c.rows, hn_min(wanted, adds ? most_down : most_across));
  const int64_t rest = hn_clamp(wanted / results.groups, 1, adds ? most_across : most_down);
  const sharing terms =
      share_lines(a, adds ? a->cols : a->rows, fitting_splits(plan, problem, rest));
  const int64_t splits = terms.groups;
  const int64_t groups = hn_product(results.groups * splits, problem->batch);
  // In place, x must stay until every group has read it.
  const bool is_partial = splits > 1 || problem->in_place;
  const bool combines = is_partial && may_combine(plan, problem, splits, groups);
  const hn_problem pass =
      hn_with_generic_epilogue(is_partial ? hn_into_partial_sums(plan, problem, splits) : *problem);
  const hn_problem *scaled = combines ? problem : &pass;

  const hn_solver *solver = adds ? &hn_cpu_gemv_n_solver : &hn_cpu_gemv_t_solver;
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_gemv_source, plan, &pass, &solver->space, p, p[WIDTH]);
  hn_define(&variant, "adds", adds);
  hn_define(&variant, "dots", !adds);
  const int64_t diagonals = a->at.last_diagonal - a->at.first_diagonal + 1;
  hn_define(&variant, "long_sums",
            hn_needs_blocks(problem, hn_min(terms.total / splits, diagonals)));
  const hn_argument arguments[] = {HN_VALUE(results),
                                   HN_VALUE(terms),
                                   HN_UINT(combines),
                                   HN_NUMBER(pass.compute, scaled->alpha),
                                   HN_NUMBER(pass.compute, scaled->beta),
                                   HN_OPERAND(pass.a),
                                   HN_OPERAND(pass.b),
                                   HN_OPERAND(pass.c),
                                   HN_OPERAND(problem->c)};
  HN_TRY(hn_emit_with_extras(plan, &pass, &variant, groups, arguments, HN_COUNT(arguments)));
  return is_partial && !combines ? combine(plan, problem, &pass.c, splits) : HONE_SUCCESS;
}

static hone_status plan_symv(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_operand *a = &problem->a;
  const int64_t stored = hn_stored_elements(a);
  const int64_t wanted =
      hn_clamp(stored / a->rows / LEAST_TERMS, 1, hn_shares(plan, problem, stored / 2, p[FILL]));
  const sharing columns = share_lines(a, a->cols, fitting_splits(plan, problem, wanted));
  // The kernel adds to y more than once, which would repeat a rounding or an epilogue.
  const bool in_place = columns.groups == 1 && problem->c.type == problem->compute &&
                        !hn_is_fused(&problem->epilogue);
  const hn_problem pass = in_place ? *problem : hn_into_partial_sums(plan, problem, columns.groups);

  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_symv_source, plan, &pass, &hn_cpu_symv_solver.space, p,
                       p[WIDTH]);
  hn_define(&variant, "adds", true);
  hn_define(&variant, "dots", true);
  const bool combines = !in_place && may_combine(plan, problem, columns.groups, columns.groups);
  const hn_problem *scaled = combines ? problem : &pass;
  const hn_argument arguments[] = {HN_VALUE(columns),
                                   HN_UINT(combines),
                                   HN_NUMBER(pass.compute, scaled->alpha),
                                   HN_NUMBER(pass.compute, scaled->beta),
                                   HN_OPERAND(pass.a),
                                   HN_OPERAND(pass.b),
                                   HN_OPERAND(pass.c),
                                   HN_OPERAND(problem->c)};
  HN_TRY(hn_emit(plan, &variant, hn_product(columns.groups, problem->batch), arguments,
                 HN_COUNT(arguments)));
  return in_place || combines ? HONE_SUCCESS : combine(plan, problem, &pass.c, columns.groups);
}

// Each column's dot product keeps a vector for each part of a number. Values that are borrowed from
// a real precision would spill those of a complex one.
static bool fit_dots(const hn_device *device, const hn_problem *problem, int *p) {
  const int before = p[COLUMNS];
  while (hn_is_complex(problem->compute) && p[COLUMNS] > 2 &&
         4 * p[COLUMNS] * p[WIDTH] > hn_vector_registers(device))
    p[COLUMNS] -= 2;
  return p[COLUMNS] != before;
}

const hn_solver hn_cpu_gemv_n_solver = {{"strips", HN_GEMV_N, 2, HN_ON_CPU, parameters,
                                         HN_COUNT(parameters), presets, HN_COUNT(presets),
                                         .why_unsupported = hn_why_strips_unsupported},
                                        .plan = plan_gemv,
                                        .takes = HN_IN_PLACE_PRODUCT};

const hn_solver hn_cpu_gemv_t_solver = {{"strips", HN_GEMV_T, 2, HN_ON_CPU, parameters,
                                         HN_COUNT(parameters), presets, HN_COUNT(presets),
                                         .why_unsupported = hn_why_strips_unsupported},
                                        .plan = plan_gemv,
                                        .reshape = fit_dots,
                                        .takes = HN_IN_PLACE_PRODUCT};

const hn_solver hn_cpu_symv_solver = {{"strips", HN_SYMV, 2, HN_ON_CPU, parameters,
                                       HN_COUNT(parameters), presets, HN_COUNT(presets),
                                       .why_unsupported = hn_why_strips_unsupported},
                                      .plan = plan_symv,
                                      .reshape = fit_dots};
