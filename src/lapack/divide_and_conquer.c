// The eigenproblem of a real tridiagonal matrix, and the SVD of a bidiagonal one, by Cuppen's and
// by Gu and Eisenstat's divide and conquer, from single elements upwards.
//
// A tridiagonal node is its two halves and a matrix of rank one. A bidiagonal node lacks its last
// row, and is its two halves and the row that the first lacks. So the whole gets a further row and
// column of zeros. kernels/lapack/merge_halves.cl finds a node's vectors in the basis of its
// halves', and a GEMM multiplies the two.
//
// Only the device knows what deflates, so that saves no products. All nodes of a level are padded
// with zeros to one width, which makes their products one batch.
#include "lapack/blas.h"
#include "lapack/spectrum.h"
#include "plan/emit.h"

// The kernel declares these too.
enum { START, SORT, DEFLATE, FIND_ROOTS, FIND_Z, FORM_VECTORS };

typedef struct merge_level {
  cl_long items, share;
  cl_uint order, depth, width, stage, wants_left, wants_right;
} merge_level;

enum { REAL_COLUMNS = 14, INTEGER_COLUMNS = 5, RIGHT = 0, LEFT = 1 };

// llvmpipe ends a thread's loops after 65,535 turns in all.
enum { LONGEST_ON_LLVMPIPE = 1024 };

// Room for one side's vectors: a level's in its halves' basis, and those of two levels in turn.
typedef struct vector_room {
  hn_operand merged, levels[2];
} vector_room;

typedef struct tree {
  bool is_svd;
  int64_t order;
  hn_operand diagonals, reals, integers;
  hn_operand wanted[2], merged[2];
  vector_room rooms[2];
  merge_level level;
} tree;

static int64_t width_at(const tree *t, int depth) {
  return hn_ceil_div(t->order, (int64_t)1 << depth);
}

// A level's vectors in that room, with the rows of each half of a node as a matrix of a batch.
static hn_operand halves_in(hn_operand room, const tree *t, int depth, bool by_rows) {
  const int64_t rows = width_at(t, depth + 1);
  const int64_t cols = width_at(t, depth);
  hn_operand halves = hn_dense_in(room.place, room.type, hn_aligned_stride(by_rows ? cols : rows),
                                  by_rows ? rows : cols);
  halves.at.offset = room.at.offset;
  return hn_block(by_rows ? hn_transpose(halves) : halves, 0, 0, rows, cols);
}

// Stored by rows, a node's two halves make one matrix.
static hn_operand nodes_in(const vector_room *room, const tree *t, int depth) {
  hn_operand nodes = halves_in(room->levels[depth % 2], t, depth, true);
  nodes.rows = nodes.cols;
  nodes.at.batch_stride *= 2;
  return nodes;
}

static hn_operand take_room(hn_plan *plan, const hn_problem *problem, const tree *t, int first,
                            int step, bool by_rows) {
  int64_t most = 0;
  for (int depth = first; width_at(t, depth) > 1; depth += step)
    most = hn_max(most, hn_product(halves_in(t->reals, t, depth, by_rows).at.batch_stride,
                                   (int64_t)2 << depth));
  return hn_workspace(plan, t->reals.type, most, 1, problem->batch);
}

static hone_status add_stage(hn_plan *plan, const hn_problem *problem, const void *detail,
                             int group_size) {
  const tree *t = detail;
  merge_level level = t->level;
  level.items = hn_product(problem->batch << level.depth, level.stage == DEFLATE ? 1 : level.width);
  level.share =
      plan->device->kind == HN_CPU
          ? hn_max(hn_ceil_div(level.items, 16LL * plan->device->profile.cores), 1024 / level.width)
          : 1;
  hn_variant variant;
  hn_variant_init(&variant, &hn_merge_halves_source, t->reals.type, group_size);
  hn_define(&variant, "is_svd", t->is_svd);
  const hn_argument arguments[] = {
      HN_VALUE(level),         HN_OPERAND(t->diagonals),     HN_OPERAND(t->reals),
      HN_OPERAND(t->integers), HN_OPERAND(t->merged[RIGHT]), HN_OPERAND(t->merged[LEFT]),
      HN_OPERAND(problem->c),  HN_OPERAND(problem->info)};
  return hn_emit(plan, &variant, hn_ceil_div(level.items, level.share * group_size), arguments,
                 HN_COUNT(arguments));
}

// A single element's vector is 1, so the lowest level has no product. A thread writes a column,
// which a GPU's do side by side, and a CPU's in order.
static hone_status merge_level_at(hn_plan *plan, const hn_problem *problem, tree *t, int depth) {
  const bool is_lowest = width_at(t, depth + 1) == 1;
  for (int side = RIGHT; side <= LEFT; side++)
    t->merged[side] =
        halves_in(is_lowest ? t->rooms[side].levels[depth % 2] : t->rooms[side].merged, t, depth,
                  is_lowest || plan->device->kind != HN_CPU);
  t->level.depth = (cl_uint)depth;
  t->level.width = (cl_uint)width_at(t, depth);
  for (t->level.stage = SORT; t->level.stage <= FORM_VECTORS; t->level.stage++)
    HN_TRY(hn_add_helper_of(plan, problem, t, add_stage, 32));
  const hn_problem each_half = {.batch = problem->batch << (depth + 1)};
  for (int side = RIGHT; side <= LEFT && !is_lowest; side++)
    if (t->wanted[side].type)
      HN_TRY(hn_gemm(plan, &each_half, 1, nodes_in(&t->rooms[side], t, depth + 1), t->merged[side],
                     0, halves_in(t->rooms[side].levels[depth % 2], t, depth, true)));
  return HONE_SUCCESS;
}

static hone_status solve(hn_plan *plan, const hn_problem *problem, tree *t) {
  t->level = (merge_level){.order = (cl_uint)t->order,
                           .width = (cl_uint)t->order,
                           .stage = START,
                           .wants_left = t->wanted[LEFT].type != 0,
                           .wants_right = t->wanted[RIGHT].type != 0};
  HN_TRY(hn_set_zero(plan, problem, problem->info));
  HN_TRY(hn_add_helper_of(plan, problem, t, add_stage, 32));
  int depth = 0;
  while (width_at(t, depth + 1) > 1)
    depth++;
  for (; depth >= 0; depth--)
    HN_TRY(merge_level_at(plan, problem, t, depth));
  const int64_t n = t->diagonals.rows;
  for (int side = RIGHT; side <= LEFT; side++)
    if (t->wanted[side].type)
      HN_TRY(hn_copy(plan, problem, hn_block(nodes_in(&t->rooms[side], t, 0), 0, 0, n, n),
                     t->wanted[side]));
  return HONE_SUCCESS;
}

hone_status hn_divide_and_conquer(hn_plan *plan, const hn_problem *problem, hn_operand diagonals,
                                  bool is_svd) {
  if (plan->device->profile.quirks.cuts_long_loops && diagonals.rows > LONGEST_ON_LLVMPIPE)
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "llvmpipe cuts long loops short, so there are at most %d values there, not %lld",
                   LONGEST_ON_LLVMPIPE, (long long)diagonals.rows);
  const int64_t scratch_used = plan->scratch_used;
  const int64_t scratch_uncapped = plan->scratch_uncapped;
  tree t = {.is_svd = is_svd,
            .order = diagonals.rows + is_svd,
            .diagonals = diagonals,
            .wanted = {problem->vectors.right, problem->vectors.left}};
  t.reals = hn_scratch(plan, diagonals.type, t.order, REAL_COLUMNS, problem->batch, false);
  t.integers = hn_scratch(plan, HONE_I32, t.order, INTEGER_COLUMNS, problem->batch, false);
  for (int side = RIGHT; side <= LEFT; side++) {
    vector_room *room = &t.rooms[side];
    *room = (vector_room){t.reals, {t.reals, t.reals}}; // unused, unless they are wanted
    if (!t.wanted[side].type)
      continue;
    room->merged = take_room(plan, problem, &t, 0, 1, plan->device->kind != HN_CPU);
    room->levels[0] = take_room(plan, problem, &t, 0, 2, true);
    room->levels[1] = take_room(plan, problem, &t, 1, 2, true);
  }
  HN_TRY(solve(plan, problem, &t));
  plan->scratch_used = scratch_used;
  plan->scratch_uncapped = scratch_uncapped;
  return HONE_SUCCESS;
}
