// Weights times a few columns, for CPUs. See few_streams.cl.
#include "cpu/share.h"
#include "plan/few.h"

enum { ROWS, COLUMNS, FILL };

// The register tile, which a product with fewer columns narrows.
static const hn_parameter parameters[] = {
    [ROWS] = {"rows", HN_COMPILED, 4, HN_VALUES(1, 2, 3, 4, 6)},
    [COLUMNS] = {"columns", HN_COMPILED, 4, HN_VALUES(2, 4, 8)},
    [FILL] = HN_FILL_PARAMETER};

static const hn_preset presets[] = {{HN_ON_CPU, HN_FOR(HN_LARGE), "rows=2 columns=8 fill=1"},
                                    {HN_ON_CPU, HN_FOR_ALL, "rows=4 fill=1"},
                                    {HN_ON_CPU, HN_FOR_ALL, "rows=2 fill=1"}};

enum { TALLEST_SHARE = 1 << 24, TERMS_AT_ONCE = 4 };

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  const char *reason = hn_why_strips_unsupported(p, device, precision);
  return reason ? reason : hn_why_tile_unsupported(device, precision.sum, p[ROWS], p[COLUMNS]);
}

extern const hn_solver hn_few_streams_solver;

static hone_status plan_streams(hn_plan *plan, const hn_problem *problem, const int *given) {
  const hn_operand *a = &problem->a;
  if (problem->c.cols > HN_FEW_COLUMNS)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it takes at most %d columns", HN_FEW_COLUMNS);
  int p[HN_COUNT(parameters)];
  memcpy(p, given, sizeof p);
  p[COLUMNS] = hn_few_columns(problem, 1, p[COLUMNS]);
  const int64_t shares = hn_shares(plan, problem, hn_product(a->rows, a->cols), p[FILL]);
  hn_few_launch launch = {
      .problem = problem,
      .tiling = {.tile_m = hn_min(hn_share_length(a->rows, shares), TALLEST_SHARE),
                 .tile_n = HN_FEW_COLUMNS,
                 .tile_k = HN_LONGEST_BLOCK,
                 .longest = (int64_t)TERMS_AT_ONCE * HN_LONGEST_CHAIN,
                 .run = 1}};
  HN_TRY(
      hn_start_few(plan, &launch, &hn_cpu_few_streams_source, &hn_few_streams_solver.space, p, 1));
  launch.variant.takes_seats = true;
  hn_define(&launch.variant, "vector", hn_register_reals(plan->device, HONE_F32));
  hn_define(&launch.variant, "along_k", a->at.col_stride == 1);
  return hn_finish_few(plan, &launch);
}

const hn_solver hn_few_streams_solver = {{"streams", HN_FEW, 1, HN_ON_CPU, parameters,
                                          HN_COUNT(parameters), presets, HN_COUNT(presets),
                                          .why_unsupported = why_unsupported},
                                         .plan = plan_streams};
