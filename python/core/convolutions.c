// Turns images and filters, whose last three axes are the channels, the height and the width in the
// layout's order, into a window and the matrices of hone_convgemm.
#include "drafts.h"

#include <stdlib.h>

enum { IMAGE, FILTERS, RESULT, OWN_AXES = 3 };

// The places among the last three axes. The width follows the height.
static int channel_axis(const hone_window *window) {
  return window->channels_last ? 2 : 0;
}

static int height_axis(const hone_window *window) {
  return window->channels_last ? 0 : 1;
}

static const int64_t *own_sizes(const py_layout *layout) {
  return layout->shape.sizes + layout->shape.count - OWN_AXES;
}

static bool check_filters(const py_draft *call) {
  const hone_window *window = &call->window;
  const py_layout *filters = &call->operands[FILTERS].layout;
  const py_shape *shape = &filters->shape;
  const char *name = call->kind->slots[FILTERS].name;
  const long long channels = window->channels / window->groups;
  if (own_sizes(filters)[channel_axis(window)] != channels)
    return py_fail_with(HONE_INVALID_SIZE, name, "has shape", shape->sizes, shape->count,
                        window->channels_last ? "and must be (out, height, width, %lld)"
                                              : "and must be (out, %lld, height, width)",
                        channels);
  if (shape->sizes[0] % window->groups != 0)
    return py_fail(HONE_INVALID_SIZE, "groups", "is %lld, and must divide the %lld filters",
                   (long long)window->groups, (long long)shape->sizes[0]);
  const long long reach_h = window->dilation_h * (window->kernel_h - 1) + 1;
  const long long reach_w = window->dilation_w * (window->kernel_w - 1) + 1;
  const long long height = window->height + 2 * window->pad_h;
  const long long width = window->width + 2 * window->pad_w;
  if (reach_h > height || reach_w > width)
    return py_fail(HONE_INVALID_SIZE, name,
                   "spans %lld x %lld pixels, and the padded image has only %lld x %lld", reach_h,
                   reach_w, height, width);
  return true;
}

// Also gives the last three sizes of the result.
static bool find_window(py_draft *call, int64_t *result) {
  const py_slot *slots = call->kind->slots;
  const py_layout *image = &call->operands[IMAGE].layout;
  const py_layout *filters = &call->operands[FILTERS].layout;
  if (image->shape.count < OWN_AXES)
    return py_fail_with(HONE_INVALID_SIZE, slots[IMAGE].name, "has shape", image->shape.sizes,
                        image->shape.count, "and needs at least 3 axes");
  if (filters->shape.count != OWN_AXES + 1)
    return py_fail_with(HONE_INVALID_SIZE, slots[FILTERS].name, "has shape", filters->shape.sizes,
                        filters->shape.count, "and needs 4 axes");
  hone_window *window = &call->window;
  *window = call->kind->window;
  const int channel = channel_axis(window), height = height_axis(window);
  window->channels = own_sizes(image)[channel];
  window->height = own_sizes(image)[height];
  window->width = own_sizes(image)[height + 1];
  window->kernel_h = own_sizes(filters)[height];
  window->kernel_w = own_sizes(filters)[height + 1];
  result[channel] = filters->shape.sizes[0];
  const hone_status status = hone_window_output(window, &result[height], &result[height + 1]);
  return status == HONE_SUCCESS ? check_filters(call) : py_raise_status(status) != NULL;
}

// Gives the layout three axes at least. Its own become the last, or else the one at `only_axis`.
static void add_missing_axes(py_layout *layout, int only_axis) {
  const int count = layout->shape.count;
  if (count >= OWN_AXES)
    return;
  const int first = only_axis >= 0 ? only_axis : OWN_AXES - count;
  for (int to = OWN_AXES - 1; to >= 0; to--) {
    const bool is_own = to >= first && to < first + count;
    layout->shape.sizes[to] = is_own ? layout->shape.sizes[to - first] : 1;
    layout->strides[to] = is_own ? layout->strides[to - first] : 0;
  }
  layout->shape.count = OWN_AXES;
}

// Broadcasts an operand of the epilogue over the result's pixels, unless it is the same in all.
static bool spread(const py_draft *call, int i, const py_shape *result, py_layout *layout) {
  const py_shape given = layout->shape;
  const bool is_by_channel = i == call->kind->places[BIAS] && given.count == 1;
  add_missing_axes(layout, is_by_channel ? channel_axis(&call->window) : -1);
  int64_t *sizes = layout->shape.sizes + layout->shape.count - OWN_AXES;
  int64_t *strides = layout->strides + layout->shape.count - OWN_AXES;
  const int64_t *wanted = result->sizes + result->count - OWN_AXES;
  for (int axis = 0; axis < OWN_AXES; axis++)
    if (sizes[axis] != 1 && sizes[axis] != wanted[axis])
      return py_refuse_shape(&call->kind->slots[i], &given,
                             is_by_channel ? "which is no value for each channel of the result"
                                           : "and cannot be broadcast to images of",
                             result);
  const int height = height_axis(&call->window);
  const bool varies = sizes[height] != 1 || sizes[height + 1] != 1;
  for (int axis = height; varies && axis < height + 2; axis++) {
    strides[axis] = sizes[axis] == 1 ? 0 : strides[axis];
    sizes[axis] = wanted[axis];
  }
  return true;
}

// Reads so many neighbouring axes as the rows of the view. False if no one stride serves them.
static bool merge_into_rows(const py_layout *layout, int first, int count, hone_view *view) {
  bool merges = true;
  view->rows = view->row_stride = 1;
  for (int axis = first + count - 1; axis >= first; axis--) {
    const int64_t size = layout->shape.sizes[axis];
    const int64_t stride = layout->strides[axis] / layout->element_bytes;
    if (size > 1 && view->rows == 1)
      view->row_stride = stride;
    merges &= size <= 1 || stride == py_times(view->rows, view->row_stride);
    view->rows = py_times(view->rows, size);
  }
  const py_span span = py_span_of(layout);
  return merges || span.begin == span.end;
}

static bool note_misfit(py_draft *call, int i) {
  const py_layout *layout = &call->operands[i].layout;
  if (!call->misfits)
    call->misfits = PyList_New(0);
  PyObject *misfit =
      call->misfits ? Py_BuildValue("iNN", i, py_tuple_of(layout->shape.sizes, layout->shape.count),
                                    py_tuple_of(layout->strides, layout->shape.count))
                    : NULL;
  const bool is_noted = misfit && PyList_Append(call->misfits, misfit) == 0;
  Py_XDECREF(misfit);
  return is_noted;
}

// An image is one column. The filters and the results have a column for each output channel.
static bool make_view(py_draft *call, int i) {
  const py_slot *slot = &call->kind->slots[i];
  py_matrices *operand = &call->operands[i];
  const py_layout *layout = &operand->layout;
  if (!py_check_strides(slot->name, layout))
    return false;
  const int first = layout->shape.count - OWN_AXES;
  hone_view *view = &operand->view;
  *view = slot->view;
  operand->batch_axes = i == FILTERS ? 0 : first;
  const bool merges = i < RESULT
                          ? merge_into_rows(layout, first, OWN_AXES, view)
                          : merge_into_rows(layout, first + height_axis(&call->window), 2, view);
  const int columns = i == FILTERS ? 0 : first + channel_axis(&call->window);
  view->cols = i == IMAGE ? 1 : layout->shape.sizes[columns];
  view->col_stride = view->cols == 1 ? py_times(view->rows, llabs(view->row_stride))
                                     : layout->strides[columns] / layout->element_bytes;
  return merges || note_misfit(call, i);
}

static bool fit_result(py_draft *call, const py_shape *image) {
  py_shape wanted = call->batch;
  for (int axis = 0; axis < OWN_AXES; axis++)
    wanted.sizes[wanted.count++] = image->sizes[axis];
  py_layout *layout = &call->operands[RESULT].layout;
  if (!call->given[RESULT]) {
    layout->shape = wanted;
    call->new_bytes = py_make_dense(layout);
  } else if (layout->shape.count != wanted.count ||
             memcmp(layout->shape.sizes, wanted.sizes, sizeof(int64_t) * wanted.count) != 0) {
    return py_refuse_shape(&call->kind->slots[RESULT], &layout->shape, "and the result", &wanted);
  }
  return make_view(call, RESULT);
}

bool py_fit_convolution(py_draft *call) {
  py_shape result = {.count = OWN_AXES};
  if (!find_window(call, result.sizes))
    return false;
  const py_matrices *inputs[MAX_OPERANDS] = {0};
  for (int i = 0; i < call->kind->slot_count; i++) {
    if (i == RESULT)
      continue;
    inputs[i] = &call->operands[i];
    if ((i > RESULT && !spread(call, i, &result, &call->operands[i].layout)) || !make_view(call, i))
      return false;
  }
  return py_broadcast(inputs, call->kind->slot_count, &call->batch) && fit_result(call, &result);
}
