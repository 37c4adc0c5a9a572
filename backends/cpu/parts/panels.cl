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
INLINE void pack_across(int type, memory corner, long col_stride, int lines, long depth,
                        panels to) {
  enum { STEPS = 8 };
  const int size = size_of_type(type);
  const int run = MIN(to.unit & -to.unit, PER_VECTOR);
  const long stride = col_stride * size;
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
          copy_reals(type, run * PARTS, source + i * size, unit + k_step * to.width + i);
      }
    }
  }
}

// Four lines at any strides, of which those past `last` repeat it, into `room` lines of a panel.
// More streams than that would evict each other from the cache. Lines whose steps lie side by
// side are turned in blocks.
APART void pack_along(bool is_b, const matrix *from, long line, int last, range steps,
                      global number *to, int room, long width) {
  const matrix lines = typed(from, is_b ? B_TYPE : A_TYPE);
  const int size = size_of_type(lines.type);
  const long stride = lines.at.row_stride * size;
  memory source = dense_address(&lines, line, steps.first);
  long left = extent_of(steps);
  NO_UNROLL
  for (const bool turns = last >= 3 && room >= 4 && lines.at.col_stride == 1; turns && left >= 4;
       left -= 4, source += 4 * size, to += 4 * width) {
    // The next four lines are fetched in turn, so that each line of the cache is asked for.
    UNROLL
    for (int i = 0; i < 4; i += MAX(16 / (int)sizeof(number), 1))
      fetch_ahead(source + (4 + ((left >> 2) + i & 3)) * stride);
    turn_block(lines.type, source, lines.at.row_stride, COMPUTE, (memory)to, width);
  }
  last = min(last, room - 1);
  NO_UNROLL
  for (; left > 0; left--, source += lines.at.col_stride * size, to += width) {
    fetch_ahead(source + (4 + (left & 3)) * stride);
    UNROLL
    for (int i = 0; i < 4; i++)
      to[MIN(i, room - 1)] = load(lines.type, source + MIN(i, last) * stride);
  }
}

// Packs a block of A or B as it lies in memory, and fills it up to `filled` lines with its last
// one, whose extra products are never stored.
INLINE void pack(bool is_b, const matrix *from, range lines, range steps, int filled, panels to) {
  const int count = extent_of(lines);
  const int whole = from->at.row_stride == 1 ? count / to.unit * to.unit : 0;
  const matrix known = typed(from, is_b ? B_TYPE : A_TYPE);
  pack_across(known.type, dense_address(&known, lines.first, steps.first), from->at.col_stride,
              whole, whole ? extent_of(steps) : 0, to);
  NO_UNROLL
  for (int line = whole, end; line < filled; line = end) {
    // The last four of a panel may overlap the others.
    const int panel = line / to.width * to.width;
    end = min(min(line + 4, filled), panel + to.width);
    const int start = max(end - 4, panel);
    const int first = min(start, count - 1);
    pack_along(is_b, from, lines.first + first, count - 1 - first, steps, line_in(to, start),
               end - start, to.width);
  }
}
