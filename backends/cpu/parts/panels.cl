// Packs blocks of GEMM's operands for a CPU. A panel has `width` lines (rows of A, or columns of
// B), and holds them side by side for each step of K.
#pragma once

#include "common/forms.cl"
#include "cpu/parts/turn.cl"

// Copies `count` reals, which is a power of two.
INLINE void copy_reals(int type, int count, memory from, global number *to) {
  if (count == 16)
    store_16(COMPUTE, (memory)to, load_16(type, from));
  else if (count == 8)
    store_8(COMPUTE, (memory)to, load_8(type, from));
  else if (count == 4)
    store_4(COMPUTE, (memory)to, load_4(type, from));
  else if (count == 2)
    store_2(COMPUTE, (memory)to, load_2(type, from));
  else
    store_1(COMPUTE, (memory)to, load_1(type, from));
}

// Whole panels whose lines lie side by side, read in the order of their addresses.
INLINE void pack_across(const matrix *from, memory corner, int width, long panels, long depth,
                        global number *packed) {
  const int size = size_of_type(from->type);
  const int run = MIN(width & -width, PER_VECTOR);
  NO_UNROLL
  for (long k_step = 0; k_step < depth; k_step++) {
    NO_UNROLL
    for (long panel = 0; panel < panels; panel++) {
      UNROLL
      for (int line = 0; line < width; line += run)
        copy_reals(from->type, run * PARTS,
                   corner + (k_step * from->at.col_stride + panel * width + line) * size,
                   packed + (panel * depth + k_step) * width + line);
    }
  }
}

// A whole real panel whose steps lie side by side, turned in blocks of 4 x 4.
INLINE void pack_along(const matrix *from, memory corner, int width, long depth,
                       global number *panel) {
  const long stride = from->at.row_stride;
  NO_UNROLL
  for (long line = 0; line < width; line += 4) {
    NO_UNROLL
    for (long k_step = 0; k_step < depth; k_step += 4)
      turn_block(from->type, corner + (line * stride + k_step) * size_of_type(from->type), stride,
                 COMPUTE, (memory)(panel + k_step * width + line), width);
  }
}

// `count` lines of a panel, from `first` on, at any strides.
INLINE void pack_strided(const matrix *from, memory corner, int width, int first, int count,
                         int last, long k_step, long depth, global number *panel) {
  NO_UNROLL
  for (; k_step < depth; k_step++) {
    UNROLL
    for (int i = 0; i < count; i++) {
      const long offset = MIN(first + i, last) * from->at.row_stride + k_step * from->at.col_stride;
      panel[k_step * width + first + i] =
          load(from->type, corner + offset * size_of_type(from->type));
    }
  }
}

// Packs `lines` x `depth` from (first_line, first_step). The last panel is filled up with its last
// line, whose extra products are never stored.
INLINE void pack(const matrix *from, int form, const window *w, int width, long first_line,
                 int lines, long first_step, int depth, global number *packed) {
  const bool plain =
      form == GENERAL ||
      (form == TRIANGULAR && is_plain_block(from, first_line, first_step, lines, depth));
  const int whole_panels = plain && from->at.row_stride == 1 ? lines / width : 0;
  pack_across(from, dense_address(from, first_line, first_step), width, whole_panels, depth,
              packed);

  NO_UNROLL
  for (int line = whole_panels * width; line < lines; line += width) {
    global number *panel = packed + line * depth;
    memory corner = dense_address(from, first_line + line, first_step);
    const int last = min(width, lines - line) - 1;
    long k_step = 0;
    if (!IS_COMPLEX && width % 4 == 0 && plain && from->at.col_stride == 1 && last == width - 1) {
      k_step = depth / 4 * 4;
      pack_along(from, corner, width, k_step, panel);
    }
    // A few lines at a time: more streams than that would evict each other from the cache.
    const int few = width <= 8 ? width : MIN(width & -width, 4);
    NO_UNROLL
    for (int first = 0; plain && first < width; first += few)
      pack_strided(from, corner, width, first, few, last, k_step, depth, panel);
    NO_UNROLL
    for (int index = 0; !plain && index < depth * width; index++)
      panel[index] = formed_element(from, form, w, first_line + line + MIN(index % width, last),
                                    first_step + index / width);
  }
}
