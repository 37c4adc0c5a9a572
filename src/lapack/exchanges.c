#include "lapack/exchanges.h"

#include "lapack/blas.h"
#include "lapack/routines.h"
#include "plan/emit.h"

// kernels/lapack/parts/exchanges.cl declares it too, and explains it.
typedef struct exchange_grid {
  cl_long cols, owners, owners_each, share;
  cl_uint rows, first, count, strip, first_index, is_backward, skipped, padding;
} exchange_grid;

enum {
  PERMUTED_COLUMNS = 8,
  FEW_EXCHANGES = 8,
  // A CPU exchanges fewer elements sooner than another core would wake.
  LEAST_SHARE = 1 << 13
};

// A GPU's threads would each wait for memory at every exchange. That is hidden only by a batch that
// fills the device, and such a batch of vectors would leave a permuting work-group nearly idle.
static bool is_worth_permuting(const hn_plan *plan, const hn_problem *problem, int64_t count) {
  const bool is_batch_of_vectors =
      problem->c.cols < PERMUTED_COLUMNS / 2 && problem->batch >= hn_lanes(plan->device) / 8;
  return plan->device->kind != HN_CPU && count > FEW_EXCHANGES && !is_batch_of_vectors;
}

static hone_status add_exchanges(hn_plan *plan, const hn_problem *problem, const void *detail,
                                 int group_size) {
  exchange_grid grid = *(const exchange_grid *)detail;
  const bool permutes = group_size > 1 && is_worth_permuting(plan, problem, grid.count);
  grid.share = permutes ? PERMUTED_COLUMNS : 1;
  grid.strip = 1;
  if (plan->device->kind == HN_CPU) {
    // Columns that lie a power of two apart compete for the sets of the cache.
    grid.strip = hn_is_by_columns(&problem->c) ? 4 : 1024;
    const int64_t shares = hn_clamp(grid.cols * grid.count / LEAST_SHARE, 1,
                                    hn_ceil_div(plan->device->profile.cores, problem->batch));
    grid.share = hn_round_up(hn_ceil_div(grid.cols, shares), 16);
  }
  grid.owners_each = hn_ceil_div(grid.cols, grid.share);
  grid.owners = hn_product(grid.owners_each, problem->batch);

  hn_variant variant;
  hn_variant_init(&variant, permutes ? &hn_permute_rows_source : &hn_exchange_rows_source,
                  problem->compute, group_size);
  if (permutes)
    hn_define(&variant, "columns", PERMUTED_COLUMNS);
  const hn_argument arguments[] = {HN_VALUE(grid), HN_OPERAND(problem->c), HN_OPERAND(problem->b)};
  return hn_emit(plan, &variant, permutes ? grid.owners : hn_ceil_div(grid.owners, group_size),
                 arguments, HN_COUNT(arguments));
}

static hone_status exchange(hn_plan *plan, const hn_problem *problem, int64_t first, int64_t count,
                            hn_operand matrix, hn_direction direction, int64_t skipped) {
  if (count == 0 || matrix.rows == 0 || matrix.cols == skipped)
    return HONE_SUCCESS;
  const hn_problem exchanges = {.compute = problem->compute,
                                .batch = problem->batch,
                                .b = hn_rows(problem->b, first, count),
                                .c = matrix};
  const exchange_grid grid = {.cols = matrix.cols - skipped,
                              .rows = (cl_uint)matrix.rows,
                              .first = (cl_uint)first,
                              .count = (cl_uint)count,
                              .first_index = problem->counts_from_one,
                              .is_backward = direction == HN_BACKWARD,
                              .skipped = (cl_uint)skipped};
  return hn_add_helper_of(plan, &exchanges, &grid, add_exchanges, 128);
}

hone_status hn_exchange_rows(hn_plan *plan, const hn_problem *problem, int64_t first, int64_t count,
                             hn_operand matrix, hn_direction direction) {
  return exchange(plan, problem, first, count, matrix, direction, 0);
}

hone_status hn_exchange_beside_panel(hn_plan *plan, const hn_problem *problem, int64_t first,
                                     int64_t count) {
  return exchange(plan, problem, first, count, problem->c, HN_FORWARD, count);
}

hone_status hn_plan_laswp(hn_plan *plan, const hn_problem *problem) {
  return hn_exchange_rows(plan, problem, 0, problem->b.rows, problem->c,
                          problem->is_transposed ? HN_BACKWARD : HN_FORWARD);
}
