// The forms of the routines that slide a window over an image.
#include <inttypes.h>
#include <stdlib.h>

#include "base/integer.h"
#include "check/dot_products.h"
#include "check/epilogues.h"
#include "check/form.h"

// m is about the pixels of an image, n the kernels, and k the channels.
static const check_range images[] = {
    {HN_ON_ANY, .m = {1, 100}, .k = {1, 4}}, {HN_ON_ANY, .m = {300, 4000}, .k = {1, 9}}, {0}};
static const check_range layers[] = {
    {HN_ON_ANY, .m = {1, 100}, .n = {1, 20}, .k = {1, 4}, .batch = {1, 20}},
    {HN_ON_ANY, .m = {300, 1500}, .n = {17, 140}, .k = {1, 17}, .batch = {1, 3}},
    {0}};

// Here n and k are those of one group.
static const check_range grouped_layers[] = {
    {HN_ON_ANY, .m = {1, 100}, .n = {1, 20}, .k = {1, 17}, .batch = {1, 6}},
    {HN_ON_ANY, .m = {300, 1500}, .n = {17, 140}, .k = {8, 40}, .batch = {1, 3}},
    {HN_ON_ANY, .m = {17, 200}, .n = {33, 270}, .k = {33, 140}, .batch = {1, 3}},
    {0}};

static int64_t output_size(int64_t size, int64_t kernel, int64_t pad, int64_t stride,
                           int64_t dilation) {
  return hn_max(0, size + 2 * pad - dilation * (kernel - 1) - 1) / stride + 1;
}

static int64_t output_width(const hone_window *w) {
  return output_size(w->width, w->kernel_w, w->pad_w, w->stride_w, w->dilation_w);
}

static int64_t position_count(const hone_window *w) {
  return output_width(w) *
         output_size(w->height, w->kernel_h, w->pad_h, w->stride_h, w->dilation_h);
}

static int64_t group_count(const hone_window *w) {
  return hn_max(w->groups, 1);
}

// Of one group.
static int64_t tap_count(const hone_window *w) {
  return w->channels / group_count(w) * w->kernel_h * w->kernel_w;
}

// The pixel under a group's tap of the window at a position, or CHECK_NOWHERE in the padding.
static int64_t pixel_at(const hone_window *w, int64_t position, int64_t group, int64_t tap) {
  const int64_t area = w->kernel_h * w->kernel_w;
  const int64_t channels = w->channels / group_count(w);
  const int64_t channel = group * channels + (w->channels_last ? tap % channels : tap / area);
  const int64_t unflipped = w->channels_last ? tap / channels : tap % area;
  const int64_t cell = w->flip ? area - 1 - unflipped : unflipped;
  const int64_t width = output_width(w);
  const int64_t y = position / width * w->stride_h + cell / w->kernel_w * w->dilation_h - w->pad_h;
  const int64_t x = position % width * w->stride_w + cell % w->kernel_w * w->dilation_w - w->pad_w;
  if (y < 0 || y >= w->height || x < 0 || x >= w->width)
    return CHECK_NOWHERE;
  return w->channels_last ? (y * w->width + x) * w->channels + channel
                          : (channel * w->height + y) * w->width + x;
}

static hone_scalar patch_element(const check_trial *trial, int64_t position, int64_t group,
                                 int64_t tap, int64_t b) {
  const int64_t pixel = pixel_at(&trial->window, position, group, tap);
  return pixel == CHECK_NOWHERE ? HN_ZERO : check_element(&trial->a, trial->a.before, pixel, 0, b);
}

static void draw_window(check_trial *trial) {
  hone_window *w = &trial->window;
  const struct {
    const char *name;
    int64_t *h, *w;
    int low, high;
  } pairs[] = {{"kernel", &w->kernel_h, &w->kernel_w, 1, 4},
               {"pad", &w->pad_h, &w->pad_w, 0, 2},
               {"stride", &w->stride_h, &w->stride_w, 1, 3},
               {"dilation", &w->dilation_h, &w->dilation_w, 1, 2}};
  w->channels = hn_max(1, trial->k) * group_count(w);
  w->width = cli_between(&trial->random, 1, hn_clamp(trial->m, 1, 60));
  w->height = hn_max(1, trial->m / w->width);
  w->flip = cli_one_in(&trial->choices, 2);
  check_note(trial, " image=%" PRId64 "x%" PRId64 "x%" PRId64 "%s%s", w->channels, w->height,
             w->width, w->flip ? " flipped" : "", w->channels_last ? " channels_last" : "");
  for (int i = 0; i < HN_COUNT(pairs); i++) {
    *pairs[i].h = cli_between(&trial->random, pairs[i].low, pairs[i].high);
    *pairs[i].w = cli_between(&trial->random, pairs[i].low, pairs[i].high);
    check_note(trial, " %s=%" PRId64 "x%" PRId64, pairs[i].name, *pairs[i].h, *pairs[i].w);
  }
  check_draw_scalars(trial, 0);
}

static check_operand gapless(const check_trial *trial, const char *name, int64_t rows,
                             int64_t cols) {
  check_operand operand = check_matrix(trial, name, rows, cols);
  operand.layout = HONE_COL_MAJOR;
  operand.ld = rows;
  operand.stride = rows * cols;
  return operand;
}

static check_operand image(const check_trial *trial) {
  const hone_window *w = &trial->window;
  return gapless(trial, "image", w->channels * w->height * w->width, 1);
}

static check_operand patches(const check_trial *trial) {
  return gapless(trial, "patches", position_count(&trial->window), tap_count(&trial->window));
}

static void lay_out_im2col(check_trial *trial) {
  trial->window.channels_last = cli_one_in(&trial->choices, 2);
  draw_window(trial);
  check_input(trial, &trial->a, image(trial), NULL);
  check_output(trial, &trial->c, patches(trial), &check_unread);
}

static void judge_im2col(check_trial *trial) {
  for (int64_t tap = 0; tap < trial->c.cols; tap++)
    for (int64_t position = 0; position < trial->c.rows; position++)
      check_expect(trial, &trial->c, position, tap, 0,
                   check_exactly(patch_element(trial, position, 0, tap, 0)));
}

static void lay_out_col2im(check_trial *trial) {
  draw_window(trial);
  check_input(trial, &trial->a, patches(trial), NULL);
  check_output(trial, &trial->c, image(trial), trial->beta);
}

static void judge_col2im(check_trial *trial) {
  check_value *sums = calloc((size_t)trial->c.rows, sizeof *sums);
  if (!sums) {
    check_fail(trial, "the host is out of memory");
    return;
  }
  for (int64_t tap = 0; tap < trial->a.cols; tap++)
    for (int64_t position = 0; position < trial->a.rows; position++) {
      const int64_t pixel = pixel_at(&trial->window, position, 0, tap);
      if (pixel != CHECK_NOWHERE)
        sums[pixel] = check_plus(sums[pixel], check_given(&trial->a, position, tap, 0));
    }
  for (int64_t pixel = 0; pixel < trial->c.rows; pixel++)
    check_expect(trial, &trial->c, pixel, 0, 0,
                 check_plus(sums[pixel], check_scaled(&trial->c, pixel, 0, 0, trial->beta[0])));
  free(sums);
}

static void lay_out_convgemm(check_trial *trial) {
  draw_window(trial);
  check_note(trial, " kernels=%" PRId64 " batch=%" PRId64, trial->n, trial->batch);
  const int64_t positions = position_count(&trial->window);
  check_operand kernels = gapless(trial, "kernels", tap_count(&trial->window), trial->n);
  kernels.batch = 1;
  check_input(trial, &trial->a, image(trial), NULL);
  check_input(trial, &trial->b, kernels, NULL);
  check_output(trial, &trial->c, gapless(trial, "result", positions, trial->n), &check_unread);
  trial->work += positions * kernels.rows * trial->n * trial->batch;
}

typedef enum grouping { ONE_GROUP, GROUPS, DEPTHWISE } grouping;

// Their count is odd, so each comes both aligned and not. Matrix units gather aligned channels that
// are last, and have others repacked.
static const struct {
  bool channels_last;
  grouping grouping;
} recipes[] = {{true, ONE_GROUP}, {true, GROUPS},     {false, ONE_GROUP},
               {true, DEPTHWISE}, {true, GROUPS},     {true, ONE_GROUP},
               {false, GROUPS},   {false, DEPTHWISE}, {true, ONE_GROUP}};

enum { RECIPES = HN_COUNT(recipes) };

static void draw_groups(check_trial *trial, grouping kind) {
  hone_window *w = &trial->window;
  if (kind == DEPTHWISE) {
    w->groups = hn_max(2, trial->k);
    trial->k = 1;
    trial->n = hn_min(trial->n, cli_between(&trial->random, 1, 2));
  } else {
    w->groups = kind == GROUPS ? cli_between(&trial->random, 2, 3) : trial->index % 2;
    if (trial->aligned)
      trial->k = hn_round_up(trial->k, CHECK_ALIGNMENT);
  }
  trial->n *= group_count(w);
  check_note(trial, " groups=%" PRId64 " kernels=%" PRId64 " batch=%" PRId64, w->groups, trial->n,
             trial->batch);
}

// The result mostly has its channels where the image has, and its images then join into one matrix.
static void lay_out_convgemm_fused(check_trial *trial) {
  const int place = trial->variant % RECIPES;
  hone_window *w = &trial->window;
  w->channels_last = recipes[place].channels_last;
  draw_groups(trial, recipes[place].grouping);
  draw_window(trial);
  check_operand kernels = check_matrix(trial, "kernels", tap_count(w), trial->n);
  kernels.batch = 1;
  kernels.layout = cli_one_in(&trial->choices, 4) ? HONE_ROW_MAJOR : HONE_COL_MAJOR;
  check_operand result = check_matrix(trial, "result", position_count(w), trial->n);
  if (w->channels_last != cli_one_in(&trial->choices, 4)) {
    result.layout = HONE_ROW_MAJOR;
    result.ld = cli_one_in(&trial->choices, 3) ? 0 : trial->n;
    result.stride = result.rows * result.ld;
  }
  check_input(trial, &trial->a, image(trial), trial->alpha);
  check_input(trial, &trial->b, kernels, trial->alpha);
  check_note(trial, "%s", kernels.layout == HONE_ROW_MAJOR ? " by rows" : "");
  check_output(trial, &trial->c, result, trial->beta);
  check_note(trial, "%s", result.layout == HONE_ROW_MAJOR ? " by rows" : "");
  trial->work += result.rows * kernels.rows * (trial->n + 16 * group_count(w)) * trial->batch;
  check_add_epilogue(trial, check_draw_epilogue(trial));
}

static void judge_position(check_trial *trial, const check_rows *kernels, const check_rows *patch,
                           int64_t position, int64_t b) {
  const int64_t width = trial->n / group_count(&trial->window);
  for (int64_t j = 0; j < trial->n; j++) {
    for (int64_t tap = 0; tap < patch->length && j % width == 0; tap++)
      check_put(patch, 0, tap, patch_element(trial, position, j / width, tap, b));
    check_value value = check_scaled(&trial->c, position, j, b, trial->beta[0]);
    if (!hn_is_zero(trial->alpha[0])) {
      const check_value sum = check_dot(trial, patch, 0, kernels, j);
      value = check_plus(
          value, check_times(check_with_scales(trial, sum, position, j, b), trial->alpha[0]));
    }
    check_expect(trial, &trial->c, position, j, b, check_finished(trial, value, position, j, b));
  }
}

static void judge_convgemm(check_trial *trial) {
  const check_rows kernels =
      check_expand(trial, (check_factor){&trial->b, true, false}, trial->b.before, 0);
  const check_rows patch = check_make_rows(trial, 1, trial->b.rows);
  for (int64_t b = 0; b < trial->batch && kernels.real && patch.real; b++)
    for (int64_t position = 0; position < trial->c.rows; position++)
      judge_position(trial, &kernels, &patch, position, b);
  free(kernels.real);
  free(patch.real);
}

const check_form check_form_im2col = {lay_out_im2col, NULL, judge_im2col, images, 2};
const check_form check_form_col2im = {lay_out_col2im, NULL, judge_col2im, images, 2};
const check_form check_form_convgemm = {lay_out_convgemm, NULL, judge_convgemm, layers, 2};
const check_form check_form_convgemm_fused = {lay_out_convgemm_fused, NULL, judge_convgemm,
                                              grouped_layers, RECIPES};
