#include "matrix_units/inputs.h"

#include "plan/gemm.h"
#include "plan/routines.h"
#include "plan/split.h"

// Panels are cut at multiples of the largest tile. Some room is left for the solver's own needs.
enum { PANEL_MULTIPLE = 256, ROOM_LEFT = 1 << 20, SPLIT_RUN = 8 };

int hn_alignment(const hn_problem *problem, const hn_operand *operand) {
  const hn_operand stored = hn_is_by_columns(operand) ? *operand : hn_transpose(*operand);
  const hn_layout *at = &stored.at;
  const int size = hn_size(stored.type);
  const int64_t batch_stride = hn_batch_bits(operand, problem->batch);
  const int64_t least_stride = stored.cols > 1 ? stored.rows : 0;
  if (at->row_stride != 1 || at->col_stride < least_stride || at->col_stride > INT32_MAX / size ||
      batch_stride < 0)
    return 0;
  const int64_t bits =
      (hn_start_bits(operand) | problem->item_offset_bits | at->col_stride | batch_stride) % 128 *
          size |
      128;
  return (int)(bits & -bits);
}

// One operand, as lines x K.
typedef struct side {
  hn_operand lines;
  const hn_window *window;
  bool repacked;
} side;

static side side_of(const hn_problem *problem, const hn_intake *intake, hn_operand lines,
                    const hn_window *window, int alignment) {
  if (window && intake->gathers && lines.type == intake->type && hn_can_gather(problem))
    return (side){lines, window, false};
  const bool as_it_is = lines.type == intake->type && !window &&
                        (hn_is_general(&lines) || lines.at.mirrored) &&
                        hn_alignment(problem, &lines) >= alignment &&
                        (hn_is_along_k(&lines) || !intake->only_along_k);
  return (side){lines, window, !as_it_is};
}

static side side_a(const hn_problem *problem, const hn_intake *intake) {
  return side_of(problem, intake, problem->a, hn_patches_in_a(problem) ? problem->window : NULL,
                 intake->a_alignment);
}

static side side_b(const hn_problem *problem, const hn_intake *intake) {
  return side_of(problem, intake, hn_transpose(problem->b),
                 problem->has_patches_in_b ? problem->window : NULL, intake->b_alignment);
}

static int64_t repacked_bytes(const hn_problem *problem, const hn_intake *intake, side operand) {
  const hn_operand *lines = &operand.lines;
  const int64_t matrices = hn_is_shared(lines) ? 1 : problem->batch;
  const int64_t elements = hn_product(hn_product(lines->rows, lines->cols), matrices);
  return operand.repacked ? hn_product(elements, intake->planes * hn_size(intake->type)) : 0;
}

static int taken_alignment(const hn_problem *problem, side operand) {
  return operand.repacked ? 128 : operand.window ? 16 : hn_alignment(problem, &operand.lines);
}

static hn_gathered gathered_of(const side *a, const side *b) {
  return a->window && !a->repacked   ? HN_GATHERS_A
         : b->window && !b->repacked ? HN_GATHERS_B
                                     : HN_GATHERS_NONE;
}

hn_taken_inputs hn_inputs_as_taken(const hn_problem *problem, const hn_intake *intake) {
  const side a = side_a(problem, intake);
  const side b = side_b(problem, intake);
  return (hn_taken_inputs){taken_alignment(problem, a),
                           taken_alignment(problem, b),
                           {repacked_bytes(problem, intake, a), repacked_bytes(problem, intake, b)},
                           gathered_of(&a, &b)};
}

// Long rows start on lines of the cache, and short ones on its sectors.
static int64_t padded(const hn_intake *intake, int64_t length) {
  const int size = hn_size(intake->type);
  return hn_round_up(length, (length >= 512 / size ? 128 : 32) / size);
}

static int64_t line_bytes(const hn_intake *intake, const side *operand) {
  return hn_product(padded(intake, operand->lines.cols), intake->planes * hn_size(intake->type));
}

static int64_t matrix_bytes(const hn_intake *intake, const side *operand) {
  return operand->repacked
             ? hn_product(padded(intake, operand->lines.rows), line_bytes(intake, operand))
             : 0;
}

static hone_status add_splitting(hn_plan *plan, const hn_problem *copy) {
  const bool turn = !hn_is_by_columns(&copy->c);
  const hn_operand a = turn ? hn_transpose(copy->a) : copy->a;
  const hn_operand planes = turn ? hn_transpose(copy->c) : copy->c;
  const int64_t runs = hn_ceil_div(a.rows, SPLIT_RUN) * a.cols * copy->batch;
  const int group_size = 256;
  hn_variant variant;
  hn_variant_init(&variant, &hn_split_planes_source, HONE_F32, group_size);
  hn_define(&variant, "c_type", HONE_BF16);
  hn_define(&variant, "run", SPLIT_RUN);
  if (hn_has_two_axes(copy))
    hn_define(&variant, "two_axes", true);
  hn_define(&variant, "structured", !hn_is_general(&a));
  const hn_argument arguments[] = {HN_LONG(a.rows), HN_LONG(a.cols), HN_LONG(runs), HN_OPERAND(a),
                                   HN_OPERAND(planes)};
  return hn_emit(plan, &variant, hn_ceil_div(runs, group_size), arguments, HN_COUNT(arguments));
}

// Gives the stand-in for `count` lines from `first` on. Its batch stride is 0 if one matrix serves
// the whole batch, and that of its planes if it has several.
static hone_status stand_in(hn_plan *plan, const hn_problem *problem, const hn_intake *intake,
                            const side *operand, int64_t first, int64_t count, hn_operand *result) {
  const int64_t k = operand->lines.cols;
  *result = hn_block(operand->lines, first, 0, count, k);
  if (!operand->repacked)
    return HONE_SUCCESS;

  hn_problem copy = {.compute = problem->compute,
                     .batch = hn_is_shared(result) ? 1 : problem->batch,
                     .alpha = HN_ONE,
                     .a = *result,
                     .window = operand->window};
  const bool along_k = intake->only_along_k || (!operand->window && hn_is_along_k(result));
  const int64_t length = along_k ? k : count;
  copy.c = hn_scratch(plan, intake->type, padded(intake, length), along_k ? count : k,
                      copy.batch * intake->planes, false);
  copy.c.rows = length;
  if (along_k)
    copy.c = hn_transpose(copy.c);
  *result = copy.c;
  if (copy.batch * intake->planes == 1)
    result->at.batch_stride = 0;
  return intake->planes > 1 ? add_splitting(plan, &copy) : hn_plan_copy(plan, &copy);
}

static bool is_outside_triangle(const hn_operand *block) {
  return block->at.first_diagonal >= block->cols || block->at.last_diagonal <= -block->rows;
}

// Multiplies panels of `rows` lines of A with panels of `cols` lines of B.
static hone_status by_panels(hn_plan *plan, const hn_problem *problem, const hn_intake *intake,
                             const side *a, const side *b, int64_t rows, int64_t cols) {
  const int64_t k = problem->a.cols;
  const int64_t unused = plan->scratch_used;
  hn_problem part = *problem;
  hn_inputs inputs = {.problem = &part, .gathered = gathered_of(a, b)};
  for (int64_t row = 0; row < problem->c.rows; row += rows) {
    const int64_t m = hn_min(rows, problem->c.rows - row);
    part.a = hn_block(problem->a, row, 0, m, k);
    HN_TRY(stand_in(plan, problem, intake, a, row, m, &inputs.a));
    const int64_t with_a = plan->scratch_used;
    for (int64_t col = 0; col < problem->c.cols; col += cols) {
      const int64_t n = hn_min(cols, problem->c.cols - col);
      part.b = hn_block(problem->b, 0, col, k, n);
      part.c = hn_block(problem->c, row, col, m, n);
      part.epilogue = hn_epilogue_block(problem->epilogue, row, col, m, n);
      if (is_outside_triangle(&part.c))
        continue;
      HN_TRY(stand_in(plan, problem, intake, b, col, n, &inputs.b));
      HN_TRY(intake->launch(plan, &inputs, intake));
      plan->scratch_used = with_a;
    }
    plan->scratch_used = unused;
  }
  return HONE_SUCCESS;
}

static int64_t even_share(int64_t lines, int64_t panels) {
  return hn_round_up(hn_ceil_div(lines, panels), PANEL_MULTIPLE);
}

// The height, at most `most`, whose panels take the fewest waves of work-groups in all.
static int64_t panel_height(const hn_plan *plan, const hn_intake *intake, int64_t m, int64_t most,
                            int64_t cols) {
  const int64_t fewest = hn_ceil_div(m, most);
  int64_t best = most;
  int64_t least_waves = INT64_MAX;
  for (int64_t panels = fewest; panels < fewest + 3; panels++) {
    const int64_t rows = even_share(m, panels);
    const int64_t tiles = hn_ceil_div(rows, intake->tile_m) * hn_ceil_div(cols, intake->tile_n);
    const int64_t waves = hn_ceil_div(m, rows) * hn_ceil_div(tiles, plan->device->profile.cores);
    if (waves < least_waves) {
      least_waves = waves;
      best = rows;
    }
  }
  return best;
}

// For one problem whose stand-ins do not fit whole. Each panel of A has B repacked again, so A gets
// the larger share.
static hone_status cut_to_fit(hn_plan *plan, const hn_problem *problem, const hn_intake *intake,
                              const side *a, const side *b, int64_t room) {
  const int64_t m = problem->c.rows;
  const int64_t n = problem->c.cols;
  const int64_t multiples = room / line_bytes(intake, a) / PANEL_MULTIPLE;
  if (multiples < a->repacked + b->repacked || a->window || b->window)
    return hn_fail(HONE_UNSUPPORTED, NULL, "its repacked operands do not fit in scratch memory");
  const int64_t for_a = a->repacked ? hn_ceil_div(m, PANEL_MULTIPLE) : 0;
  const int64_t most_cols = hn_max(multiples / 2, multiples - for_a) * PANEL_MULTIPLE;
  const int64_t cols = b->repacked ? even_share(n, hn_ceil_div(n, most_cols)) : n;
  const int64_t most_rows = multiples * PANEL_MULTIPLE - (b->repacked ? cols : 0);
  const int64_t rows = a->repacked ? panel_height(plan, intake, m, most_rows, cols) : m;
  return by_panels(plan, problem, intake, a, b, rows, cols);
}

static hone_status multiply_columns(hn_plan *plan, const hn_problem *problem, int64_t first,
                                    int64_t count) {
  const hn_problem part = hn_product_columns(problem, first, count);
  return hn_choose(plan, &part);
}

// `kept` bytes of scratch memory are left for partial sums.
static hone_status repack_and_launch(hn_plan *plan, const hn_problem *problem,
                                     const hn_intake *intake, int64_t kept) {
  side a = side_a(problem, intake);
  side b = side_b(problem, intake);
  const int64_t bytes = matrix_bytes(intake, &a) + matrix_bytes(intake, &b);
  if (bytes == 0)
    return intake->launch(plan, &(hn_inputs){problem, a.lines, b.lines, gathered_of(&a, &b)},
                          intake);
  if (hn_listing_of(problem))
    return hn_fail(HONE_UNSUPPORTED, NULL, "a batch by list cannot be repacked");

  const int64_t room = hn_max(0, hn_scratch_room(plan) - ROOM_LEFT - kept);
  const int64_t at_once = hn_max(1, room / bytes);
  for (int64_t first = 0; first < problem->batch; first += at_once) {
    const hn_problem part =
        hn_problem_batch(problem, first, hn_min(at_once, problem->batch - first));
    a.lines = part.a;
    b.lines = hn_transpose(part.b);
    HN_TRY(bytes <= room ? by_panels(plan, &part, intake, &a, &b, part.c.rows, part.c.cols)
                         : cut_to_fit(plan, &part, intake, &a, &b, room));
  }
  return HONE_SUCCESS;
}

// These kernels load and store by their own code, so a new type stays with the portable ones until
// they are taught it.
static bool is_known(hone_type type) {
  return hn_is_classic(type) || type == HONE_BF16 || type == HONE_I8 || type == HONE_I32 ||
         hn_is_fp8(type);
}

// The partial sums of a long K get up to half of the room, and C is cut into panels for which that
// is enough.
hone_status hn_take_in(hn_plan *plan, const hn_problem *problem, const hn_intake *intake) {
  if (!is_known(intake->type) || !is_known(problem->c.type))
    return hn_fail(HONE_UNSUPPORTED, NULL, "its kernel does not take these types");
  const hn_operand *c = &problem->c;
  const int64_t longest = intake->longest;
  if (longest == 0 || problem->a.cols <= longest)
    return repack_and_launch(plan, problem, intake, 0);
  const int64_t column =
      hn_product(hn_aligned_stride(c->rows), hn_ceil_div(problem->a.cols, longest));
  const int64_t column_bytes = hn_product(column, hn_size(problem->compute));
  const int64_t bytes = hn_product(column_bytes, hn_product(c->cols, problem->batch));
  const int64_t room = hn_scratch_room(plan) / 2;
  if (!hn_can_split_k(problem) || column_bytes > room)
    return hn_fail(HONE_UNSUPPORTED, NULL, "its sums are too long, and it cannot split them");
  if (bytes <= room)
    return repack_and_launch(plan, problem, intake, bytes);
  return hn_in_pieces(plan, problem, c->cols, 2 * column, problem->compute, multiply_columns);
}
