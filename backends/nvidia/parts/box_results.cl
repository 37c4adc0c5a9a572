// The fast store of gemm_wgmma.cl: a warp lays its 16 columns out as boxes in local memory, and
// TMA stores them while the next tile is under way.
#pragma once

#include "nvidia/parts/early_bias.cl"
#include "nvidia/ptx/tma.cl"
#include "nvidia/ptx/wgmma.cl"

#define C_BYTES (C_TYPE == F16 || C_TYPE == BF16 ? 2 : 4)
#define C_BOX_ROWS (BOX_ROW_BYTES / C_BYTES)
#define C_BOX_BYTES (BOX_ROW_BYTES * PATCH_COLS)
#define C_BOX_SUMS (C_BOX_ROWS / 2)

INLINE bool are_finite(const partial sums[THREAD_SUMS]) {
  number zero_or_nan = ZERO;
  UNROLL
  for (int i = 0; i < THREAD_SUMS; i++)
    zero_or_nan = multiply_add(sums[i], ZERO, zero_or_nan);
  return whole_warp_agrees(is_finite(zero_or_nan));
}

// Boxes serve where C is not read, and where its edge does not cut a chunk of 16 bytes.
INLINE bool suits_boxes(const output *o, long row, long col, const partial sums[THREAD_SUMS]) {
  return !reads_c(&o->epilogue) && (row + TILE_M <= o->m || o->m * C_BYTES % 16 == 0) &&
         (!C_TRIANGLE || is_plain_block(&o->c, row, col, TILE_M, PATCH_COLS)) &&
         (!REPAIR || are_finite(sums));
}

INLINE uint offset_in_box(int col, int byte) {
  return col * BOX_ROW_BYTES + (byte ^ col % 8 * 16);
}

// The tile's box of this index.
INLINE void fill_box(const output *o, const early_bias *bias, long tile_row, long col, int index,
                     const partial *sums, local uchar *box) {
  const long row = tile_row + index * C_BOX_ROWS;
  number values[C_BOX_SUMS];
  UNROLL
  for (int i = 0; i < C_BOX_SUMS; i++)
    values[i] = scaled_sum(&o->epilogue, sums[index * C_BOX_SUMS + i],
                           place_of(o, row + row_of_sum(i), col + col_of_sum(i)));
  UNROLL
  for (int i = 0; i < C_BOX_SUMS; i += 4)
    add_early_bias(bias, (index * C_BOX_SUMS + i) / 4, &values[i]);
  epilogue rest = o->epilogue;
  rest.has_bias &= !HAS_EARLY_BIAS;
  if (HAS_OPERANDS(&rest)) {
    UNROLL
    for (int i = 0; i < C_BOX_SUMS; i++)
      values[i] =
          with_operands(&rest, values[i], place_of(o, row + row_of_sum(i), col + col_of_sum(i)));
  }
  activate(&o->epilogue, C_BOX_SUMS, values);
#if C_BYTES == 2
  UNROLL
  for (int i = 0; i < C_BOX_SUMS; i += 8) {
    const number *v = &values[i];
    store_blocks(address_of(box) + offset_in_box(lane_index() % 16, i * 4 + lane_index() / 16 * 16),
                 (uint4)(packed_pair(C_TYPE, v[0], v[1]), packed_pair(C_TYPE, v[2], v[3]),
                         packed_pair(C_TYPE, v[4], v[5]), packed_pair(C_TYPE, v[6], v[7])));
  }
#else
  UNROLL
  for (int i = 0; i < C_BOX_SUMS; i += 2)
    *(local real2 *)(box + offset_in_box(col_of_sum(i), row_of_sum(i) * C_BYTES)) =
        (real2)(values[i], values[i + 1]);
#endif
}

// The warp's C_BOXES boxes are filled all at once if they hold the tile, and else in turn.
#define BOXES_AT_ONCE (C_BOXES * C_BOX_ROWS == TILE_M ? C_BOXES : 1)

INLINE void write_boxes(const output *o, const early_bias *bias, memory map, long row, long col,
                        uint result, const partial sums[THREAD_SUMS], local uchar *boxes) {
  UNROLL
  for (int first = 0; first < TILE_M / C_BOX_ROWS; first += BOXES_AT_ONCE) {
    if (lane_index() == 0)
      AWAIT_STORES(C_BOXES / BOXES_AT_ONCE - 1);
    warp_barrier();
    UNROLL
    for (int i = first; i < first + BOXES_AT_ONCE; i++)
      fill_box(o, bias, row, col, i, sums, boxes + i % C_BOXES * C_BOX_BYTES);
    publish_local_writes();
    warp_barrier();
    if (lane_index() == 0) {
      UNROLL
      for (int i = first; i < first + BOXES_AT_ONCE; i++)
        store_box(map, (int3)(row + i * C_BOX_ROWS, col, result),
                  address_of(boxes) + i % C_BOXES * C_BOX_BYTES);
      commit_stores();
    }
  }
}
