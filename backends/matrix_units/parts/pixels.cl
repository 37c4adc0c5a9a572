// Finds the patches of an image whose channels come last, for a kernel that gathers one operand
// from it. A line is a position of the window, and 16 bytes of it lie within one pixel.
// hn_can_gather, in src/plan/gemm.c, has the limits that this arithmetic needs.
#pragma once

#include "common/window.cl"

#define A_GATHERED (GATHERED == 1)
#define B_GATHERED (GATHERED == 2)

#if GATHERED
#define WINDOW_PARAMETER , const window patches
#define WINDOW_ARGUMENT , patches
#define WINDOW patches
#else
#define WINDOW_PARAMETER
#define WINDOW_ARGUMENT
#define WINDOW ((window){0})
#endif

// A place in the padded image. A line's and a tap's add up to that of their element.
typedef struct {
  int bytes; // from the image's origin
  uint yx;   // its row in the upper half, and its column in the lower
} pixel;

INLINE pixel pixel_of_line(const window *w, const matrix *image, uint line) {
  const uint row = line / w->out_w, index = row / w->out_h;
  const int y = (row - index * w->out_h) * w->stride_h, x = (line - row * w->out_w) * w->stride_w;
  const int elements = index * (int)image->at.col_stride +
                       ((y - w->pad_h) * w->width + x - w->pad_w) * w->all_channels;
  const pixel found = {elements * INPUT_BYTES, y << 16 | x};
  return found;
}

// A step past the end of K lies below the image.
INLINE pixel pixel_of_tap(const window *w, uint k_step) {
  const uint taps = w->kernel_h * w->kernel_w;
  const uint tap = (ulong)k_step * w->per_channel >> 31;
  const uint within = w->flip ? taps - 1 - tap : tap;
  const uint row = (ulong)within * w->per_column >> 31;
  const uint y = row * w->dilation_h, x = (within - row * w->kernel_w) * w->dilation_w;
  const pixel found = {((y * w->width + x) * w->all_channels + k_step - tap * w->channels) *
                           INPUT_BYTES,
                       tap < taps ? y << 16 | x : 0x80000000};
  return found;
}

INLINE bool is_in_image(const window *w, pixel line, pixel tap) {
  const uint yx = line.yx + tap.yx;
  return ((yx >> 16) - w->pad_h < w->height) & ((yx & 0xffff) - w->pad_w < w->width);
}

INLINE memory address_of_pixel(memory origin, pixel line, pixel tap) {
  return origin + (line.bytes + tap.bytes);
}
