// Writes a single-precision matrix as three BF16 planes, whose sum it is exactly. Where there are
// no such three (an infinity, or bits below BF16's smallest), one of them is NaN.
//
// Each thread takes RUN elements of a column. The planes' columns are padded to a multiple of that.
#include "common/matrix.cl"

// Rounds to the nearest BF16, but not up to infinity.
INLINE float leading_part(float x) {
  const uint kept = 0xffff0000;
  const float nearest = as_float((as_uint(x) + 0x8000) & kept);
  return isinf(nearest) ? as_float(as_uint(x) & kept) : nearest;
}

INLINE ushort high_bits(float x) {
  return as_uint(x) >> 16;
}

KERNEL split_planes(long rows, long cols, long runs, OPERAND(a), OPERAND(planes)) {
  const long index = (long)group_index() * GROUP_SIZE + thread_index();
  if (is_spare_group() || index >= runs)
    return;
  const long column = index / CEIL_DIV(rows, RUN);
  const long row = (index - column * CEIL_DIV(rows, RUN)) * RUN;
  const long batch = column / cols;
  const long col = column - batch * cols;
  const matrix a = open_matrix(a_data, F32, a_layout, batch);

  float rest[RUN];
  UNROLL
  for (int i = 0; i < RUN; i++) {
    const long inside = min(row + i, rows - 1);
    rest[i] = STRUCTURED ? element(&a, inside, col) : read_at(&a, dense_address(&a, inside, col));
  }
  UNROLL
  for (int plane = 0; plane < 3; plane++) {
    union {
      ushort each[RUN];
      JOIN(ushort, RUN) whole;
    } bits;
    UNROLL
    for (int i = 0; i < RUN; i++) {
      const float part = leading_part(rest[i]);
      rest[i] -= part;
      bits.each[i] = plane == 2 && rest[i] != 0 ? 0x7fc0 : high_bits(part);
    }
    const matrix to = open_matrix(planes_data, C_TYPE, planes_layout, 3 * batch + plane);
    *(global JOIN(ushort, RUN) *)dense_address(&to, row, col) = bits.whole;
  }
}
