// Grouped products, whose sizes only the device knows. A kernel cuts the groups into items of at
// most a tile's columns, and the product runs as a batch by that list.
#include "plan/few.h"
#include "plan/routines.h"

// kernels/common/items.cl: three offsets, three integers and their padding, and two numbers.
enum { ITEM_BYTES_BUT_SCALARS = 40, MOST_COLUMNS = 128 };

typedef struct listing {
  int64_t width, items;
  hn_operand list;
} listing;

static int64_t group_count(const hn_groups *groups) {
  return groups->sizes.type ? groups->sizes.rows : groups->indices.rows;
}

static hone_status add_listing(hn_plan *plan, const hn_problem *problem, const void *detail,
                               int group_size) {
  const listing *l = detail;
  const hn_groups *groups = &problem->groups;
  hn_variant variant;
  hn_variant_init(&variant, &hn_list_groups_source, problem->compute, group_size);
  hn_define(&variant, "listed", HN_LIST_OF_GROUPS);
  const hn_argument arguments[] = {HN_UINT(group_count(groups)),
                                   HN_UINT(problem->batch),
                                   HN_UINT(problem->c.cols),
                                   HN_UINT(l->width),
                                   HN_UINT(l->items),
                                   HN_UINT(groups->sizes.type != 0),
                                   HN_UINT(groups->indices.type != 0),
                                   HN_OPERAND(groups->sizes),
                                   HN_OPERAND(groups->indices),
                                   HN_LONG(problem->a.at.batch_stride),
                                   HN_LONG(problem->b.at.col_stride),
                                   HN_LONG(problem->c.at.col_stride),
                                   HN_NUMBER(problem->compute, problem->alpha),
                                   HN_NUMBER(problem->compute, problem->beta),
                                   HN_SCRATCH,
                                   HN_LONG(l->list.at.offset)};
  return hn_emit(plan, &variant, 1, arguments, HN_COUNT(arguments));
}

// About the columns of an average group. Coded weights are decoded for a few at a time.
static int64_t item_width(const hn_problem *problem) {
  if (!problem->groups.sizes.type)
    return 1;
  const int64_t average = hn_ceil_div(problem->c.cols, group_count(&problem->groups));
  const int64_t most = hn_is_coded(problem->a.type) && !hn_is_by_columns(&problem->a)
                           ? HN_FEW_COLUMNS
                           : MOST_COLUMNS;
  return hn_min(hn_power_of_two_from(hn_clamp(2 * average, 4, most)), problem->c.cols);
}

static hn_problem as_list(const hn_problem *problem, const listing *l) {
  hn_problem listed = hn_product_columns(problem, 0, l->width);
  listed.batch = l->items;
  listed.is_grouped = true;
  listed.group_items = l->list.at.offset;
  listed.item_offset_bits =
      (problem->a.at.batch_stride | problem->b.at.col_stride | problem->c.at.col_stride) & 0xff;
  listed.a.at.batch_stride = listed.b.at.batch_stride = listed.c.at.batch_stride = 0;
  return listed;
}

// gemm_few would copy these whole, since only the device knows which it needs.
static bool has_room_for_columns(const hn_plan *plan, const hn_operand *b) {
  return hn_few_reads(b) ||
         hn_bytes_of(HONE_F32, hn_product(b->rows, b->cols)) <= hn_scratch_room(plan) / 2;
}

hone_status hn_plan_grouped(hn_plan *plan, const hn_problem *given) {
  if (group_count(&given->groups) == 0)
    return HONE_SUCCESS;
  // From here on the groups are of columns, and the matrices are a, as weights are elsewhere.
  hn_problem problem = hn_transposed_product(given);
  problem.family = HN_GEMM;
  if (problem.a.cols == 0 || hn_is_zero(problem.alpha)) {
    problem.alpha = HN_ZERO;
    hn_give_unread_factors(&problem, problem.c.type, problem.c.type);
  }
  listing l = {.width = item_width(&problem)};
  l.items = group_count(&problem.groups) +
            (problem.groups.sizes.type ? hn_ceil_div(problem.c.cols, l.width) : 0);
  const hn_problem trial = as_list(&problem, &l);
  if (!hn_is_zero(problem.alpha) && hn_has_few_columns(plan->device, &trial) &&
      has_room_for_columns(plan, &problem.b))
    HN_TRY(hn_prepare_few_columns(plan, &problem));

  const int64_t item_bytes = ITEM_BYTES_BUT_SCALARS + 2LL * hn_size(problem.compute);
  l.list = hn_scratch(plan, HONE_I8, item_bytes, l.items, 1, false);
  HN_TRY(hn_add_helper_of(plan, &problem, &l, add_listing, 128));
  hn_problem listed = as_list(&problem, &l);
  const hone_status status = hn_choose(plan, &listed);
  if (status != HONE_UNSUPPORTED || listed.family == HN_GEMM)
    return status;
  // gemm_few must split a very long sum, which it cannot do by a list.
  listed.family = HN_GEMM;
  return hn_choose(plan, &listed);
}
