// Packs blocks of GEMM's operands for a CPU. A panel has `width` lines (rows of A, or columns of
// B), and holds them side by side for each step of K.
#pragma once

#include "cpu/parts/ranges.cl"

#include "common/forms.cl"
#include "cpu/parts/turn.cl"

// Where a block goes. Its lines are moved in units, which the kernel never reads in part: a vector
// of A's rows, or a panel of B's columns.
typedef struct {
  global number *start;
  int unit, width;
  int pitch; // the steps that a panel has room for
} panels;

INLINE global number *line_in(panels to, uint line) {
  return to.start + line / to.width * (to.width * to.pitch) + line % to.width;
}

// Copies `count` reals, which is a power of two, to an address that is a multiple of their size.
INLINE void copy_reals(int type, int count, memory from, global number *to) {
  if (count == VECTOR)
    *(global vector *)to = load_vector(type, from);
  else if (VECTOR > 8 && count == 8)
    *(global real8 *)to = load_8(type, from);
  else if (VECTOR > 4 && count == 4)
    *(global real4 *)to = load_4(type, from);
  else if (count == 2)
    *(global real2 *)to = load_2(type, from);
  else
    *(global real *)to = load_1(type, from);
}

// Whole units whose lines lie side by side. A few steps at a time, since one alone would write to
// every panel, and those compete for the same places in the cache.
INLINE void pack_across(const matrix *from, memory corner, int lines, long depth, panels to) {
  enum { STEPS = 8 };
  const int size = size_of_type(from->type);
  const int run = MIN(to.unit & -to.unit, PER_VECTOR);
  const long stride = from->at.col_stride * size;
  NO_UNROLL
  for (long first = 0; first < depth; first += STEPS) {
    NO_UNROLL
    for (int line = 0; line < lines; line += to.unit) {
      global number *unit = line_in(to, line);
      NO_UNROLL
      for (long k_step = first; k_step < min(first + STEPS, depth); k_step++) {
        memory source = corner + k_step * stride + line * size;
        fetch_ahead(source + STEPS * stride + (to.unit - 1) * size);
        UNROLL
        for (int i = 0; i < to.unit; i += run)
          copy_reals(from->type, run * PARTS, source + i * size, unit + k_step * to.width + i);
      }
    }
  }
}

// `count` lines at any strides, of which those past `last` repeat it. Real ones whose steps lie
// side by side are turned in blocks of 4 x 4.
INLINE void pack_along(const matrix *from, memory corner, int count, int last, long depth,
                       global number *to, int width) {
  const int size = size_of_type(from->type);
  const long stride = from->at.row_stride * size;
  const bool turns = !IS_COMPLEX && count == 4 && last >= 3 && from->at.col_stride == 1;
  long k_step = 0;
  NO_UNROLL
  for (; turns && k_step + 4 <= depth; k_step += 4) {
    fetch_ahead(corner + (4 + (k_step >> 2 & 3)) * stride + k_step * size);
    if (size > 4)
      fetch_ahead(corner + (4 + ((k_step >> 2) + 2 & 3)) * stride + k_step * size);
    turn_block(from->type, corner + k_step * size, from->at.row_stride, COMPUTE,
               (memory)(to + k_step * width), width);
  }
  NO_UNROLL
  for (; k_step < depth; k_step++) {
    memory source = corner + k_step * from->at.col_stride * size;
    fetch_ahead(source + (count + (uint)k_step % count) * stride);
    UNROLL
    for (int i = 0; i < count; i++)
      to[k_step * width + i] = load(from->type, source + MIN(i, last) * stride);
  }
}

// Packs a block as it lies in memory, and fills it up to `filled` lines with its last one, whose
// extra products are never stored.
INLINE void pack(const matrix *from, range lines, range steps, int filled, panels to) {
  const int count = extent_of(lines);
  const int whole = from->at.row_stride == 1 ? count / to.unit * to.unit : 0;
  pack_across(from, dense_address(from, lines.first, steps.first), whole,
              whole ? extent_of(steps) : 0, to);
  // A few lines at a time: more streams than that would evict each other from the cache.
  const int few = to.unit % 4 == 0 ? 4 : to.unit < 8 ? to.unit : 2;
  NO_UNROLL
  for (int line = whole; line < filled; line += few) {
    const int first = min(line, count - 1);
    pack_along(from, dense_address(from, lines.first + first, steps.first), few, count - 1 - first,
               extent_of(steps), line_in(to, line), to.width);
  }
}
