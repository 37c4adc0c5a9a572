// Lays 16-bit boxes out as TMA does, but with the threads of a warpgroup.
//
// A row that starts at an odd multiple of 16 bytes shares each sector of the cache between two
// chunks, and TMA fetches the sector for each. Through L1 it is fetched once. L1 takes its
// bandwidth from the tensor cores, so the other rows pass it by.
#pragma once

#include "matrix_units/parts/job.cl"
#include "nvidia/ptx/async_copy.cl"
#include "nvidia/ptx/tma.cl"

#define COPYING_THREADS 128
#define ROWS_AT_ONCE (COPYING_THREADS / 8)

// A thread's view of a tile: one chunk of every ROWS_AT_ONCE rows, in each box along them.
typedef struct {
  local_address to;
  memory from;
  long row_stride;
  int rows, bytes; // that the operand has, from the first chunk on
} chunks;

INLINE void copy_chunks(chunks own, int rows, int boxes, bool through_l1) {
  UNROLL
  for (int row = 0; row < rows; row += ROWS_AT_ONCE) {
    UNROLL
    for (int box = 0; box < boxes; box++) {
      const int present = row < own.rows ? clamp(own.bytes - box * BOX_ROW_BYTES, 0, 16) : 0;
      copy_chunk(through_l1, own.to + (box * rows + row) * BOX_ROW_BYTES,
                 own.from + box * BOX_ROW_BYTES, present);
    }
    own.from = stepped(own.from, ROWS_AT_ONCE * own.row_stride);
  }
}

// `corner` and `extent` are in lines and steps of K, of which the tile has `lines` and TILE_K.
INLINE void copy_tile(local_address to, const matrix *operand, bool along_k, int lines, int2 corner,
                      int2 extent) {
  const int thread = thread_index() % COPYING_THREADS;
  // A warp's rows are all odd or all even, so that it takes one way as a whole.
  const int row = thread / 64 * 8 + thread / 8 % 4 * 2 + thread / 32 % 2;
  const int chunk = thread % 8;
  // From here on, x runs along the rows and y counts them.
  const int2 first = (along_k ? corner.yx : corner) + (int2)(chunk * 16 / INPUT_BYTES, row);
  const int2 left = (along_k ? extent.yx : extent) - first;
  const long stride = (along_k ? operand->at.row_stride : operand->at.col_stride) * INPUT_BYTES;
  const chunks own = {to + row * BOX_ROW_BYTES + (chunk ^ row % 8) * 16,
                      operand->origin + first.y * stride + (long)first.x * INPUT_BYTES, stride,
                      left.y, min(left.x, lines + TILE_K) * INPUT_BYTES};
  const int rows = along_k ? lines : TILE_K;
  const int boxes = along_k ? 1 : lines * INPUT_BYTES / BOX_ROW_BYTES;
  if (((uint)(size_t)own.from / 16 + chunk) % 2)
    copy_chunks(own, rows, boxes, true);
  else
    copy_chunks(own, rows, boxes, false);
}

#if GATHERED

// A thread has one chunk of every ROWS_AT_ONCE lines. Past the edge, the last line is read again.
#define GATHERED_ROWS ((A_GATHERED ? TILE_M : TILE_N) / ROWS_AT_ONCE)

INLINE void find_pixels(const window *w, const matrix *image, uint first, uint lines,
                        pixel *pixels) {
  UNROLL
  for (int i = 0; i < GATHERED_ROWS; i++) {
    const uint line = first + thread_index() % COPYING_THREADS / 8 + i * ROWS_AT_ONCE;
    pixels[i] = pixel_of_line(w, image, min(line, lines - 1));
  }
}

INLINE void gather_tile(local_address to, const window *w, memory origin, const pixel *pixels,
                        int k_step) {
  const int row = thread_index() % COPYING_THREADS / 8, chunk = thread_index() % 8;
  const pixel tap = pixel_of_tap(w, k_step + chunk * 16 / INPUT_BYTES);
  UNROLL
  for (int i = 0; i < GATHERED_ROWS; i++)
    copy_pixel(true, to + (row + i * ROWS_AT_ONCE) * BOX_ROW_BYTES + (chunk ^ row % 8) * 16,
               address_of_pixel(origin, pixels[i], tap), is_in_image(w, pixels[i], tap));
}

#endif
