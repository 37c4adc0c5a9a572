// image = beta image + the patches, added back. Each thread gathers the terms of one pixel, so the
// order of the sum is fixed.
#include "common/window.cl"

// The window position whose tap lands on `pixel` along one axis, or -1.
INLINE int position_of(int pixel, int tap, int pad, int stride, int dilation, int positions) {
  const int start = pixel + pad - tap * dilation;
  return start >= 0 && start % stride == 0 && start / stride < positions ? start / stride : -1;
}

KERNEL col2im(long pixels, uint groups_each, number beta, OPERAND(patches), OPERAND(image),
              const window w) {
  if (is_spare_group())
    return;
  const uint batch = group_index() / groups_each;
  const long pixel = (long)(group_index() % groups_each) * GROUP_SIZE + thread_index();
  if (pixel >= pixels)
    return;
  const matrix patches = open_matrix(patches_data, A_TYPE, patches_layout, batch);
  const matrix image = open_matrix(image_data, C_TYPE, image_layout, batch);
  const int x = pixel % w.width;
  const int y = pixel / w.width % w.height;
  const int taps = w.kernel_h * w.kernel_w;
  const long first_tap = pixel / w.width / w.height * taps;

  number sum = ZERO;
  for (int tap_y = 0; tap_y < w.kernel_h; tap_y++) {
    const int out_y = position_of(y, tap_y, w.pad_h, w.stride_h, w.dilation_h, w.out_h);
    for (int tap_x = 0; out_y >= 0 && tap_x < w.kernel_w; tap_x++) {
      const int out_x = position_of(x, tap_x, w.pad_w, w.stride_w, w.dilation_w, w.out_w);
      const int tap = tap_y * w.kernel_w + tap_x;
      if (out_x >= 0)
        sum += read_at(&patches, dense_address(&patches, out_y * w.out_w + out_x,
                                               first_tap + (w.flip ? taps - 1 - tap : tap)));
    }
  }
  if (!is_zero(beta))
    sum += scale(beta, stored_element(&image, pixel, 0));
  set_element(&image, pixel, 0, sum);
}
