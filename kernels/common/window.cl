// An image read as its matrix of patches: a row for each position of the window, a column for each
// tap.
#pragma once

#include "common/matrix.cl"

// hn_window, in src/plan/problem.h.
typedef struct {
  int channels, height, width, out_h, out_w;
  int kernel_h, kernel_w, pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w, flip;
} window;

INLINE number patch_element(const matrix *image, const window *w, uint position, uint tap) {
  const uint taps = w->kernel_h * w->kernel_w;
  const uint channel = tap / taps;
  const uint within = w->flip ? taps - 1 - tap % taps : tap % taps;
  const int y = (int)(position / w->out_w) * w->stride_h - w->pad_h +
                (int)(within / w->kernel_w) * w->dilation_h;
  const int x = (int)(position % w->out_w) * w->stride_w - w->pad_w +
                (int)(within % w->kernel_w) * w->dilation_w;
  if (y < 0 || y >= w->height || x < 0 || x >= w->width)
    return ZERO;
  return vector_element(image, ((long)channel * w->height + y) * w->width + x);
}
