// Cholesky, LU and QR for CPUs. See parts/packed_columns.cl.
#include "lapack/panels.h"
#include "cpu/share.h"

enum { PANEL, BLOCK };
enum { WIDEST = 128 };

static const hn_parameter parameters[] = {
    [PANEL] = {"panel", HN_AT_LAUNCH, 32, HN_VALUES(8, 16, 32, 48, 64, 96, WIDEST)},
    [BLOCK] = {"block", HN_AT_LAUNCH, 512, HN_VALUES(32, 64, 96, 128, 192, 256, 384, 512, 2048)},
};

static const hn_preset potrf_presets[] = {{HN_ON_CPU, HN_FOR_ALL, "panel=128"}};
static const hn_preset getrf_presets[] = {{HN_ON_CPU, HN_FOR(HN_BATCHED), "panel=64"},
                                          {HN_ON_CPU, HN_FOR_ALL, ""}};
static const hn_preset geqrf_presets[] = {{HN_ON_CPU, HN_FOR(HN_BATCHED), "panel=64 block=64"},
                                          {HN_ON_CPU, HN_FOR_ALL, "block=96"}};

// parts/packed_columns.cl declares it too.
typedef struct panel_grid {
  cl_long batch, share, scratch_offset, stride;
  cl_uint rows, cols, first, first_index;
} panel_grid;

// An odd number of lines of the cache, so that the columns do not compete for its sets. One of them
// has room for a vector of zeros.
static int64_t packed_stride(hone_type type, int64_t rows) {
  const int64_t line = 64 / hn_size(type);
  return ((hn_ceil_div(rows, line) + 1) | 1) * line;
}

static int64_t columns_that_fit(const hn_plan *plan, const hn_problem *problem) {
  const hone_type type = problem->compute;
  return hn_scratch_room(plan) / hn_size(type) / packed_stride(type, problem->c.rows);
}

static hone_status add_panel(hn_plan *plan, const hn_problem *panel, int64_t first, const int *p) {
  (void)p;
  const hn_operand *a = &panel->c;
  const int64_t most =
      hn_clamp(columns_that_fit(plan, panel) / a->cols, 1, plan->device->profile.cores);
  const int64_t share = hn_ceil_div(panel->batch, most);
  const int64_t groups = hn_ceil_div(panel->batch, share);
  const int64_t scratch_used = plan->scratch_used;
  const hn_operand packed =
      hn_scratch(plan, a->type, packed_stride(a->type, a->rows), a->cols, groups, false);
  plan->scratch_used = scratch_used;
  const panel_grid grid = {
      panel->batch,     share,          packed.at.offset,      packed.rows, (cl_uint)a->rows,
      (cl_uint)a->cols, (cl_uint)first, panel->counts_from_one};

  const hn_family family = panel->family;
  const hn_source *source = family == HN_POTRF   ? &hn_cpu_potrf_source
                            : family == HN_GETRF ? &hn_cpu_getrf_source
                                                 : &hn_cpu_geqrf_source;
  hn_variant variant;
  hn_start_cpu_variant(&variant, source, plan,
                       &(hn_problem){.compute = panel->compute, .a = *a, .c = *a}, NULL, NULL, 1);
  hn_define(&variant, "widest", WIDEST);
  const hn_operand *second = family == HN_POTRF ? &panel->info : &panel->b;
  const hn_argument arguments[] = {HN_VALUE(grid), HN_SCRATCH, HN_OPERAND(*a), HN_OPERAND(*second),
                                   HN_OPERAND(panel->info)};
  return hn_emit(plan, &variant, groups, arguments,
                 HN_COUNT(arguments) - (family == HN_GETRF ? 0 : 2));
}

static hone_status plan_potrf(hn_plan *plan, const hn_problem *problem, const int *p) {
  return hn_potrf_by_panels(plan, problem, &(hn_panels){p[PANEL], p[BLOCK], add_panel, p, false});
}

// A panel is read once for each of its columns, so a high one is narrowed to stay in the cache.
static hone_status plan_high(hn_plan *plan, const hn_problem *problem, const int *p) {
  enum { CACHED_BYTES = 1 << 20, NARROW = 8 };
  const int64_t cached =
      CACHED_BYTES / hn_size(problem->compute) / problem->c.rows / NARROW * NARROW;
  const int64_t width = hn_min(hn_clamp(cached, NARROW, p[PANEL]), columns_that_fit(plan, problem));
  if (width == 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "a column does not fit in scratch memory");
  return (problem->family == HN_GETRF ? hn_getrf_by_panels : hn_geqrf_by_panels)(
      plan, problem, &(hn_panels){width, p[BLOCK], add_panel, p, false});
}

const hn_solver hn_cpu_potrf_solver = {
    {"columns", HN_POTRF, 1, HN_ON_CPU, parameters, HN_COUNT(parameters), potrf_presets,
     HN_COUNT(potrf_presets), .why_unsupported = hn_why_strips_unsupported},
    .plan = plan_potrf};

const hn_solver hn_cpu_getrf_solver = {
    {"columns", HN_GETRF, 1, HN_ON_CPU, parameters, HN_COUNT(parameters), getrf_presets,
     HN_COUNT(getrf_presets), .why_unsupported = hn_why_strips_unsupported},
    .plan = plan_high};

const hn_solver hn_cpu_geqrf_solver = {
    {"columns", HN_GEQRF, 1, HN_ON_CPU, parameters, HN_COUNT(parameters), geqrf_presets,
     HN_COUNT(geqrf_presets), .why_unsupported = hn_why_strips_unsupported},
    .plan = plan_high};
