// Convolution, as a product whose solver reads the patches from the image: an implicit GEMM.
#include "plan/gemm.h"
#include "plan/routines.h"

// With so few output channels in a group, as in a depthwise convolution, GEMM's tiles would be all
// but empty.
enum { FEW_OUTPUTS = 4, CHUNK_BYTES = 16 };

static int64_t taps_of(const hn_window *window) {
  return (int64_t)window->kernel_h * window->kernel_w;
}

static void set_channels(hn_window *window, int64_t channels) {
  window->channels = (cl_int)channels;
  window->per_channel = (cl_uint)hn_ceil_div(1LL << 31, channels);
  window->per_column = (cl_uint)hn_ceil_div(1LL << 31, window->kernel_w);
}

// See kernels/convolve_directly.cl.
static hone_status add_direct(hn_plan *plan, const hn_problem *problem, const void *unused,
                              int group_size) {
  (void)unused;
  const hn_operand *c = &problem->c;
  const int64_t share = plan->device->kind == HN_CPU ? 4096 : 1;
  const int64_t groups = hn_ceil_div(hn_product(c->rows, c->cols), share * group_size);
  const hn_problem fused = hn_with_generic_epilogue(*problem);
  hn_variant variant;
  hn_start_variant(&variant, &hn_convolve_directly_source, &fused, NULL, NULL, group_size);
  const hn_argument arguments[] = {HN_UINT(c->cols),
                                   HN_UINT(groups),
                                   HN_UINT(share),
                                   HN_UINT(!hn_is_by_columns(c)),
                                   HN_NUMBER(problem->compute, problem->alpha),
                                   HN_NUMBER(problem->compute, problem->beta),
                                   HN_OPERAND(problem->a),
                                   HN_OPERAND(problem->b),
                                   HN_OPERAND(*c),
                                   HN_WINDOW(problem->window)};
  return hn_emit_with_extras(plan, &fused, &variant, hn_product(groups, problem->batch), arguments,
                             HN_COUNT(arguments));
}

static bool follows_rows(const hn_operand *operand) {
  return operand->at.batch_stride == hn_product(operand->rows, operand->at.row_stride);
}

// One tall product fills its tiles better than a batch of small images does.
static void join_images(hn_problem *problem) {
  hn_operand *others = problem->epilogue.operands;
  bool joins = problem->batch > 1 && hn_is_shared(&problem->b) && follows_rows(&problem->c) &&
               hn_product(problem->c.rows, problem->batch) <= INT32_MAX;
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++)
    joins &= !others[i].type || follows_rows(&others[i]);
  if (!joins)
    return;
  problem->a.at.col_stride = problem->a.at.batch_stride;
  problem->a.rows = problem->c.rows *= problem->batch;
  problem->a.at.batch_stride = problem->c.at.batch_stride = 0;
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++) {
    others[i].rows = problem->c.rows;
    others[i].at.batch_stride = 0;
  }
  problem->batch = 1;
}

// The groups become the batch's first axis, `stride` apart, and the images its second.
static void add_group_axis(hn_operand *operand, const hn_problem *problem, int64_t stride) {
  if (problem->batch > 1)
    operand->at.outer =
        (hn_outer_axis){operand->at.batch_stride, (cl_uint)problem->window->groups, 0};
  operand->at.batch_stride = stride;
}

static void split_columns(hn_operand *operand, const hn_problem *problem) {
  operand->cols /= problem->window->groups;
  add_group_axis(operand, problem, operand->cols * operand->at.col_stride);
}

static void split_into_groups(hn_problem *problem) {
  const hn_window *w = problem->window;
  if (w->groups == 1)
    return;
  const int64_t elements = w->channels * (w->channels_last ? 1 : (int64_t)w->height * w->width);
  add_group_axis(&problem->a, problem, elements * problem->a.at.row_stride);
  split_columns(&problem->b, problem);
  split_columns(&problem->c, problem);
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++)
    if (problem->epilogue.operands[i].type)
      split_columns(&problem->epilogue.operands[i], problem);
  problem->batch *= w->groups;
}

static hn_problem as_product(const hn_problem *problem) {
  hn_problem product = *problem;
  product.family = HN_GEMM;
  join_images(&product);
  split_into_groups(&product);
  return product;
}

// Matrix units store a C whose channels are neighbours faster as its transpose.
static hone_status multiply(hn_plan *plan, const hn_problem *problem) {
  const hn_problem product = as_product(problem);
  const hn_problem turned = hn_transposed_product(&product);
  const hone_status status = !hn_is_by_columns(&product.c) && hn_can_gather(&turned)
                                 ? hn_choose_if_best_takes(plan, &turned)
                                 : HONE_UNSUPPORTED;
  return status == HONE_UNSUPPORTED ? hn_choose(plan, &product) : status;
}

// Matrices within the columns of `from`, with steps that count its rows.
static hn_operand matrices_in(const hn_operand *from, int64_t rows, int64_t row_step, int64_t cols,
                              int64_t col_step) {
  hn_operand matrices = hn_dense_in(from->place, from->type, rows, cols);
  matrices.at.offset = from->at.offset;
  matrices.at.conjugate = from->at.conjugate;
  matrices.at.row_stride = row_step * from->at.row_stride;
  matrices.at.col_stride = col_step * from->at.row_stride;
  matrices.at.batch_stride = from->at.batch_stride;
  return matrices;
}

// Each group's channels fill whole chunks. With several groups, there is no room for padding.
static int64_t padded_channels(const hn_problem *problem) {
  return hn_round_up(problem->window->channels, CHUNK_BYTES / hn_size(problem->a.type));
}

// Copies the images to scratch memory with their channels last, and the kernels to match.
static hone_status multiply_repacked(hn_plan *plan, const hn_problem *problem, int64_t first,
                                     int64_t count) {
  (void)first, (void)count;
  const hn_window *w = problem->window;
  const int64_t pixels = (int64_t)w->height * w->width;
  const int64_t channels = padded_channels(problem);
  hn_window window = *w;
  window.channels_last = true;
  window.all_channels = (cl_int)(channels * w->groups);
  set_channels(&window, channels);
  hn_problem repacked = *problem;
  repacked.window = &window;

  const hn_operand images = matrices_in(&problem->a, w->all_channels, w->channels_last ? 1 : pixels,
                                        pixels, w->channels_last ? w->all_channels : 1);
  const hn_operand copy =
      hn_scratch(plan, images.type, window.all_channels, pixels, problem->batch, false);
  HN_TRY(hn_add_copy(plan, problem, HN_ONE, &images, &copy));
  repacked.a = matrices_in(&copy, problem->a.rows, 1, channels * taps_of(w), 0);

  hn_operand kernels = matrices_in(&problem->b, w->channels, w->channels_last ? 1 : taps_of(w),
                                   taps_of(w), w->channels_last ? w->channels : 1);
  kernels.at.batch_stride = problem->b.at.col_stride;
  const hn_problem each = {.compute = problem->compute, .batch = problem->b.cols};
  const hn_operand reordered =
      hn_scratch(plan, kernels.type, channels, taps_of(w), each.batch, false);
  HN_TRY(hn_add_copy(plan, &each, HN_ONE, &kernels, &reordered));
  repacked.b = matrices_in(&reordered, repacked.a.cols, 1, problem->b.cols, repacked.a.cols);
  repacked.b.at.batch_stride = 0;
  return multiply(plan, &repacked);
}

// Matrix units would otherwise write all the patches out, which are several times as large.
static bool gains_from_repacking(const hn_plan *plan, const hn_problem *problem) {
  const hn_window *w = problem->window;
  const hn_problem product = as_product(problem);
  const int64_t channels = padded_channels(problem);
  const int64_t elements = hn_product(channels * w->groups, (int64_t)w->height * w->width) +
                           hn_product(channels * taps_of(w), problem->b.cols);
  const bool has_reuse =
      taps_of(w) * hn_positions_of(w) * w->channels >= 2 * channels * w->height * w->width;
  return !hn_can_gather(&product) && has_reuse && (w->groups == 1 || channels == w->channels) &&
         problem->a.type == problem->b.type && hn_is_shared(&problem->b) &&
         channels * taps_of(w) <= HN_LONGEST_CHAIN &&
         elements <= hn_scratch_room(plan) / 4 / hn_size(problem->a.type) &&
         (hn_specials_of_best(plan, &product) & HN_PATCHES_IN_B);
}

hone_status hn_plan_convolution(hn_plan *plan, const hn_problem *call) {
  if (call->a.cols == 0 || hn_is_zero(call->alpha))
    return hn_plan_gemm(plan, call);
  hn_window window = call->convolution;
  set_channels(&window, window.channels / window.groups);
  hn_problem problem = *call;
  problem.window = &window;
  if (window.groups > 1 && problem.c.cols / window.groups <= FEW_OUTPUTS &&
      problem.a.cols <= HN_LONGEST_CHAIN)
    return hn_add_helper_of(plan, &problem, NULL, add_direct, 128);
  if (!gains_from_repacking(plan, &problem))
    return multiply(plan, &problem);
  // As many images at a time as fill half of the room.
  const int64_t image =
      hn_product(padded_channels(&problem) * window.groups, (int64_t)window.height * window.width);
  return hn_in_pieces(plan, &problem, 1, 2 * image, problem.a.type, multiply_repacked);
}
