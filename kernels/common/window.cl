// An image read as its matrix of patches: a row for each position of the window, a column for each
// tap.
#pragma once

#include "common/matrix.cl"

// hn_window, in src/plan/problem.h.
typedef struct {
  int channels, height, width, out_h, out_w;
  int kernel_h, kernel_w, pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w, flip;
  int channels_last, groups, all_channels;
  uint per_channel, per_column;
} window;

// Zero in the padding. Further images are a column's stride apart.
INLINE number pixel_at(const matrix *image, const window *w, uint index, uint channel, int y,
                       int x) {
  if (y < 0 || y >= w->height || x < 0 || x >= w->width)
    return ZERO;
  const long element = w->channels_last ? ((long)y * w->width + x) * w->all_channels + channel
                                        : ((long)channel * w->height + y) * w->width + x;
  return read_at(image, dense_address(image, element, index));
}

INLINE number patch_element(const matrix *image, const window *w, uint position, uint tap) {
  const uint taps = w->kernel_h * w->kernel_w;
  const uint slower = tap / (w->channels_last ? w->channels : taps);
  const uint faster = tap - slower * (w->channels_last ? w->channels : taps);
  const uint place = w->channels_last ? slower : faster;
  const uint within = w->flip ? taps - 1 - place : place;
  const uint row = position / w->out_w;
  const int y =
      (int)(row % w->out_h) * w->stride_h - w->pad_h + (int)(within / w->kernel_w) * w->dilation_h;
  const int x = (int)(position % w->out_w) * w->stride_w - w->pad_w +
                (int)(within % w->kernel_w) * w->dilation_w;
  return pixel_at(image, w, row / w->out_h, w->channels_last ? faster : slower, y, x);
}
