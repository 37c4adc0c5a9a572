// A convolution whose groups have few output channels, with a thread for each `share` results.
// Neighbouring threads have neighbouring results.
#include "common/epilogue.cl"
#include "common/window.cl"

INLINE number convolve(const matrix *image, const matrix *kernels, const window *w, uint position,
                       uint output, uint first_channel) {
  const int top = position / w->out_w * w->stride_h - w->pad_h;
  const int left = position % w->out_w * w->stride_w - w->pad_w;
  const int taps = w->kernel_h * w->kernel_w;
  number sum = ZERO;
  NO_UNROLL
  for (int channel = 0; channel < w->channels; channel++) {
    NO_UNROLL
    for (int row = 0; row < w->kernel_h; row++) {
      UNROLL_BY_4
      for (int col = 0; col < w->kernel_w; col++) {
        const int within = w->flip ? taps - 1 - (row * w->kernel_w + col) : row * w->kernel_w + col;
        const int tap = w->channels_last ? within * w->channels + channel : channel * taps + within;
        sum = multiply_add(pixel_at(image, w, 0, first_channel + channel, top + row * w->dilation_h,
                                    left + col * w->dilation_w),
                           read_at(kernels, dense_address(kernels, tap, output)), sum);
      }
    }
  }
  return sum;
}

KERNEL convolve_directly(uint outputs, uint groups_each, uint share, uint by_rows, number alpha,
                         number beta, OPERAND(a), OPERAND(b), OPERAND(c),
                         const window patches EPILOGUE_PARAMETERS) {
  if (is_spare_group())
    return;
  const uint batch = group_index() / groups_each;
  const window w = patches;
  const uint positions = w.out_h * w.out_w;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix b = open_matrix(b_data, B_TYPE, b_layout, batch);
  const matrix c = open_matrix(c_data, C_TYPE, c_layout, batch);
  const epilogue e = open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS);
  const ulong first = (ulong)(group_index() % groups_each) * share * GROUP_SIZE + thread_index();
  const ulong end = min(first + (ulong)share * GROUP_SIZE, (ulong)positions * outputs);
  NO_UNROLL
  for (ulong index = first; index < end; index += GROUP_SIZE) {
    const uint line = index / (by_rows ? outputs : positions);
    const uint along = index - (ulong)line * (by_rows ? outputs : positions);
    const uint position = by_rows ? line : along, output = by_rows ? along : line;
    const uint group = output / (outputs / w.groups);
    finish_dense_element(&e, &c, position, output,
                         convolve(&a, &b, &w, position, output, group * w.channels));
  }
}
