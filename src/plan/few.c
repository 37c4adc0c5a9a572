#include "plan/few.h"

// kernels/common/few.cl declares it too.
typedef struct hn_few_grid {
  cl_long m, n, k, split_k;
  cl_uint splits, tiles_m, tiles_n, tile_m, tile_n, lanes;
} hn_few_grid;

enum { SHORTEST_PIECE = 1024 };

static int64_t tile_count(const hn_few_launch *launch) {
  const hn_operand *c = &launch->problem->c;
  return hn_product(hn_ceil_div(c->rows, launch->tiling.tile_m),
                    hn_ceil_div(c->cols, launch->tiling.tile_n));
}

hone_status hn_start_few(hn_plan *plan, hn_few_launch *launch, const hn_source *source,
                         const hn_space *space, const int *values, int group_size) {
  const hn_problem *problem = launch->problem;
  const hn_few_tiling *tiling = &launch->tiling;
  const bool splits = !hn_listing_of(problem);
  const hn_sums sums = {.groups = tile_count(launch),
                        .fill = splits ? tiling->fill : 0,
                        .terms = problem->a.cols,
                        .multiple = tiling->tile_k,
                        .shortest = hn_max(SHORTEST_PIECE, 2LL * tiling->tile_k),
                        .longest = splits ? tiling->longest : 0};
  hn_split_sums(plan, problem, sums, &launch->split);
  if (launch->split.length > hn_round_up(tiling->longest, tiling->tile_k))
    return hn_fail(HONE_UNSUPPORTED, NULL, "its sums are too long, and it cannot split them");
  launch->split.pass = hn_with_generic_epilogue(launch->split.pass);
  const hn_operand rows = hn_transpose(problem->a);
  hn_variant *variant = &launch->variant;
  hn_start_variant(variant, source, &launch->split.pass, space, values, group_size);
  const bool on_cpu = plan->device->kind == HN_CPU; // which reads at any address
  if (hn_is_quantised(rows.type) || rows.type == HONE_I8)
    hn_define(variant, "block_alignment", on_cpu ? 1 : hn_block_alignment(problem, &rows));
  else
    hn_define(variant, "a_run", on_cpu ? 1 : hn_run_length(problem, &rows, tiling->run));
  hn_define(variant, "b_run", on_cpu ? 1 : hn_run_length(problem, &problem->b, tiling->run));
  hn_define(variant, "listed", hn_listing_of(problem));
  return HONE_SUCCESS;
}

hone_status hn_finish_few(hn_plan *plan, const hn_few_launch *launch) {
  const hn_problem *pass = &launch->split.pass;
  const hn_few_tiling *tiling = &launch->tiling;
  const hn_few_grid grid = {pass->c.rows,
                            pass->c.cols,
                            pass->a.cols,
                            launch->split.length,
                            (cl_uint)launch->split.count,
                            (cl_uint)hn_ceil_div(pass->c.rows, tiling->tile_m),
                            (cl_uint)hn_ceil_div(pass->c.cols, tiling->tile_n),
                            (cl_uint)tiling->tile_m,
                            (cl_uint)tiling->tile_n,
                            (cl_uint)tiling->lanes};
  const hn_argument arguments[] = {HN_VALUE(grid),
                                   HN_NUMBER(pass->compute, pass->alpha),
                                   HN_NUMBER(pass->compute, pass->beta),
                                   HN_OPERAND(pass->a),
                                   HN_OPERAND(pass->b),
                                   HN_OPERAND(pass->c)};
  const int64_t groups = hn_product(tile_count(launch), launch->split.count * pass->batch);
  HN_TRY(hn_emit_with_extras(plan, pass, &launch->variant, groups, arguments, HN_COUNT(arguments)));
  return hn_combine(plan, launch->problem, &launch->split);
}
