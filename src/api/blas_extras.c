// Copies of matrices, and convolution.
#include "api/blas.h"
#include "base/integer.h"
#include "base/types.h"

// Gives op(A).
static hone_status copy_source(hone_layout layout, hone_transpose trans, int64_t m, int64_t n,
                               const hn_array *a, hone_view *source) {
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_trans("trans", trans));
  HN_TRY(hn_check_size("m", m));
  HN_TRY(hn_check_size("n", n));
  HN_TRY(hn_array_matrix(a, layout, HONE_NO_TRANS, m, n, source));
  *source = hn_apply(trans, *source);
  return HONE_SUCCESS;
}

hone_status hn_blas_omatcopy(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                             int64_t m, int64_t n, hone_scalar alpha, hn_array a, hn_array b) {
  const bool plain = trans == HONE_NO_TRANS;
  return hn_blas_padcopy(call, layout, trans, m, n, plain ? m : n, plain ? n : m, alpha, a, b);
}

static hone_status check_padded(const char *name, int64_t size, int64_t least) {
  if (size >= least)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_SIZE, name, "%s is %lld, and must be at least %lld to hold op(A)",
                 name, (long long)size, (long long)least);
}

hone_status hn_blas_padcopy(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                            int64_t m, int64_t n, int64_t b_rows, int64_t b_cols, hone_scalar alpha,
                            hn_array a, hn_array b) {
  hone_view source, target;
  HN_TRY(copy_source(layout, trans, m, n, &a, &source));
  HN_TRY(check_padded("b_rows", b_rows, source.rows));
  HN_TRY(check_padded("b_cols", b_cols, source.cols));
  HN_TRY(hn_array_matrix(&b, layout, HONE_NO_TRANS, b_rows, b_cols, &target));
  return hone_copy(call->handle, alpha, source, target, HN_EVENTS_OF(call));
}

static hone_status check_precision(const char *name, hone_type type) {
  if (hn_is_floating(type))
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, name, "%s is %d, which is no precision", name, (int)type);
}

hone_status hn_blas_convert(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                            int64_t m, int64_t n, hn_array a, hn_array b) {
  HN_TRY(check_precision("a_type", a.type));
  HN_TRY(check_precision("b_type", b.type));
  if (hn_is_complex(a.type) && !hn_is_complex(b.type))
    return hn_fail(HONE_INVALID_ARGUMENT, "b_type", "b_type is real, and a_type is complex");
  return hn_blas_omatcopy(call, layout, trans, m, n, HN_ONE, a, b);
}

// The elements of an image, and the rows and columns of its matrix of patches.
typedef struct window_sizes {
  int64_t pixels, positions, taps;
} window_sizes;

static hone_status measure(const hone_window *window, window_sizes *sizes) {
  int64_t out_h = 0, out_w = 0;
  HN_TRY(hone_window_output(window, &out_h, &out_w));
  sizes->pixels = hn_product(window->channels, hn_product(window->height, window->width));
  sizes->positions = hn_product(out_h, out_w);
  sizes->taps = hn_product(window->channels, hn_product(window->kernel_h, window->kernel_w));
  return HONE_SUCCESS;
}

// A matrix by columns, without gaps.
static hone_view contiguous(const hn_array *array, int64_t rows, int64_t cols) {
  hone_view view = hone_matrix(array->buffer, array->type, HONE_COL_MAJOR, rows, cols);
  view.name = array->name;
  view.offset = array->offset;
  return view;
}

hone_status hn_blas_im2col(const hn_blas_call *call, const hone_window *window, hn_array image,
                           hn_array patches) {
  window_sizes sizes;
  HN_TRY(measure(window, &sizes));
  return hone_im2col(call->handle, window, hn_array_vector(&image, sizes.pixels),
                     contiguous(&patches, sizes.positions, sizes.taps), HN_EVENTS_OF(call));
}

hone_status hn_blas_col2im(const hn_blas_call *call, const hone_window *window, hn_array patches,
                           hone_scalar beta, hn_array image) {
  window_sizes sizes;
  HN_TRY(measure(window, &sizes));
  return hone_col2im(call->handle, window, contiguous(&patches, sizes.positions, sizes.taps), beta,
                     hn_array_vector(&image, sizes.pixels), HN_EVENTS_OF(call));
}

hone_status hn_blas_convgemm(const hn_blas_call *call, const hone_window *window,
                             int64_t kernel_count, int64_t batch_count, hn_array images,
                             hn_array kernels, hn_array outputs) {
  window_sizes sizes;
  HN_TRY(measure(window, &sizes));
  HN_TRY(hn_check_size("kernel_count", kernel_count));
  HN_TRY(hn_check_size("batch_count", batch_count));
  const hone_view image = hn_array_vector(&images, sizes.pixels);
  const hone_view output = contiguous(&outputs, sizes.positions, kernel_count);
  return hone_convgemm(call->handle, window, HN_ONE, hone_batched(image, batch_count, sizes.pixels),
                       contiguous(&kernels, sizes.taps, kernel_count), HN_ZERO,
                       hone_batched(output, batch_count, hn_product(output.rows, output.cols)),
                       HN_EVENTS_OF(call));
}
