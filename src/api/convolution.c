// The convolution routines of hone.h.
#include "api/epilogue.h"
#include "plan/routines.h"

static int64_t positions(int64_t size, int64_t taps, int64_t pad, int64_t stride,
                         int64_t dilation) {
  return hn_max(0, size + 2 * pad - dilation * (taps - 1) - 1) / stride + 1;
}

static hone_status check_fields(const hone_window *w) {
  const struct {
    const char *name;
    int64_t value, least;
  } fields[] = {{"channels", w->channels, 0},     {"height", w->height, 0},
                {"width", w->width, 0},           {"kernel_h", w->kernel_h, 1},
                {"kernel_w", w->kernel_w, 1},     {"pad_h", w->pad_h, 0},
                {"pad_w", w->pad_w, 0},           {"stride_h", w->stride_h, 1},
                {"stride_w", w->stride_w, 1},     {"dilation_h", w->dilation_h, 1},
                {"dilation_w", w->dilation_w, 1}, {"groups", w->groups, 0}};
  for (int i = 0; i < HN_COUNT(fields); i++)
    if (fields[i].value < fields[i].least || fields[i].value > 1 << 28)
      return hn_fail(HONE_INVALID_SIZE, fields[i].name, "%s is %lld, and must be from %lld to 2^28",
                     fields[i].name, (long long)fields[i].value, (long long)fields[i].least);
  if (w->groups > 1 && w->channels % w->groups != 0)
    return hn_fail(HONE_INVALID_SIZE, "groups", "groups is %lld, and must divide the %lld channels",
                   (long long)w->groups, (long long)w->channels);
  for (int i = 0; i < HN_COUNT(w->reserved); i++)
    if (w->reserved[i])
      return hn_fail(HONE_INVALID_ARGUMENT, "window",
                     "window has a reserved field that is not zero");
  return HONE_SUCCESS;
}

static hone_status read_window(const hone_window *w, hn_window *window) {
  if (!w)
    return hn_fail(HONE_INVALID_ARGUMENT, "window", "window is null");
  HN_TRY(check_fields(w));
  const int64_t out_h = positions(w->height, w->kernel_h, w->pad_h, w->stride_h, w->dilation_h);
  const int64_t out_w = positions(w->width, w->kernel_w, w->pad_w, w->stride_w, w->dilation_w);
  // Kernels find a pixel in 32-bit arithmetic.
  const int64_t taps = hn_product(hn_max(w->channels, 1), w->kernel_h * w->kernel_w);
  const int64_t reach = hn_max(w->kernel_h * w->dilation_h, w->kernel_w * w->dilation_w);
  if (hn_max(hn_max(out_h * out_w, taps), 4 * reach) > INT32_MAX)
    return hn_fail(HONE_INVALID_SIZE, "window",
                   "window has %lld positions and %lld taps, and spans %lld pixels; the limits are "
                   "2^31, 2^31 and 2^29",
                   (long long)(out_h * out_w), (long long)taps, (long long)reach);
  *window = (hn_window){(int)w->channels,
                        (int)w->height,
                        (int)w->width,
                        (int)out_h,
                        (int)out_w,
                        (int)w->kernel_h,
                        (int)w->kernel_w,
                        (int)w->pad_h,
                        (int)w->pad_w,
                        (int)w->stride_h,
                        (int)w->stride_w,
                        (int)w->dilation_h,
                        (int)w->dilation_w,
                        w->flip != 0,
                        w->channels_last != 0,
                        (int)hn_max(w->groups, 1),
                        (int)w->channels,
                        0,
                        0};
  return HONE_SUCCESS;
}

hone_status hone_window_output(const hone_window *window, int64_t *out_h, int64_t *out_w) {
  if (!out_h || !out_w)
    return hn_fail(HONE_INVALID_ARGUMENT, out_h ? "out_w" : "out_h", "%s is null",
                   out_h ? "out_w" : "out_h");
  hn_window checked;
  HN_TRY(read_window(window, &checked));
  *out_h = checked.out_h;
  *out_w = checked.out_w;
  return HONE_SUCCESS;
}

static int64_t tap_count(const hn_window *window) {
  return (int64_t)window->channels / window->groups * window->kernel_h * window->kernel_w;
}

static void add_image(hn_call *call, const hn_window *window, hone_view *image, unsigned usage,
                      hn_operand *operand) {
  hn_call_operand(call, image, "image", HN_VECTOR | usage, operand);
  hn_call_sizes(call, image, hn_product(window->channels, (int64_t)window->height * window->width),
                1);
  call->problem.window = window;
}

// Makes operand a the image's matrix of patches. An image with no pixels is all padding.
static void add_patches_of(hn_call *call, const hn_window *window, hone_view *image) {
  hn_operand *a = &call->problem.a;
  add_image(call, window, image, HN_INPUT, a);
  a->cols = a->rows == 0 ? 0 : tap_count(window);
  a->rows = hn_positions_of(window);
  a->at.col_stride = 0;
}

static hone_status require_one_group(const hn_window *window) {
  if (window->groups == 1)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, "groups",
                 "groups is %d, and only hone_convgemm takes several", window->groups);
}

hone_status hone_im2col(hone_handle handle, const hone_window *window, hone_view image,
                        hone_view patches, cl_uint wait_count, const cl_event *wait_list,
                        cl_event *event) {
  hn_window checked;
  HN_TRY(read_window(window, &checked));
  HN_TRY(require_one_group(&checked));
  hn_call call;
  hn_call_start(&call, handle, patches.batch);
  add_patches_of(&call, &checked, &image);
  hn_call_operand(&call, &patches, "patches", HN_OUTPUT, &call.problem.c);
  hn_call_sizes(&call, &patches, hn_positions_of(&checked), tap_count(&checked));
  call.problem.alpha = HN_ONE;
  return hn_call_run(&call, hn_plan_copy, wait_count, wait_list, event);
}

hone_status hone_col2im(hone_handle handle, const hone_window *window, hone_view patches,
                        hone_scalar beta, hone_view image, cl_uint wait_count,
                        const cl_event *wait_list, cl_event *event) {
  hn_window checked;
  HN_TRY(read_window(window, &checked));
  HN_TRY(require_one_group(&checked));
  if (checked.channels_last)
    return hn_fail(HONE_INVALID_ARGUMENT, "channels_last", "hone_col2im takes no channels_last");
  hn_call call;
  hn_call_start(&call, handle, image.batch);
  hn_call_operand(&call, &patches, "patches", HN_INPUT, &call.problem.a);
  hn_call_sizes(&call, &patches, hn_positions_of(&checked), tap_count(&checked));
  add_image(&call, &checked, &image, HN_OUTPUT, &call.problem.c);
  call.problem.beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, hn_plan_col2im, wait_count, wait_list, event);
}

hone_status hone_convgemm_fused(hone_handle handle, const hone_window *window, hone_scalar alpha,
                                hone_view image, hone_view kernels, hone_scalar beta,
                                hone_view result, const hone_epilogue *epilogue, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event) {
  hn_window checked;
  HN_TRY(read_window(window, &checked));
  hn_call call;
  hn_call_start(&call, handle, result.batch);
  add_patches_of(&call, &checked, &image);
  hn_call_operand(&call, &kernels, "kernels", HN_INPUT, &call.problem.b);
  hn_call_operand(&call, &result, "result", HN_OUTPUT, &call.problem.c);
  hn_call_sizes(&call, &kernels, tap_count(&checked), kernels.cols);
  hn_call_sizes(&call, &result, hn_positions_of(&checked), kernels.cols);
  hn_call_require_size(&call, kernels.cols % checked.groups == 0, &kernels,
                       "must have as many columns for each group");
  hn_call_require_size(
      &call,
      checked.groups == 1 ||
          hn_max(kernels.cols, hn_product(result.batch, checked.groups)) <= INT32_MAX,
      &result, "with groups must have under 2^31 columns, and under 2^31 groups in its batch");
  hn_call_epilogue(&call, epilogue, &result);
  call.problem.alpha = hn_call_scalar(&call, "alpha", alpha);
  call.problem.beta = hn_call_scalar(&call, "beta", beta);
  // By value, so that a repeated call keeps its plan.
  call.problem.window = NULL;
  call.problem.convolution = checked;
  return hn_call_run(&call, hn_plan_convolution, wait_count, wait_list, event);
}

hone_status hone_convgemm(hone_handle handle, const hone_window *window, hone_scalar alpha,
                          hone_view image, hone_view kernels, hone_scalar beta, hone_view result,
                          cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  return hone_convgemm_fused(handle, window, alpha, image, kernels, beta, result, NULL, wait_count,
                             wait_list, event);
}
