// TMA, Hopper's copy engine, which moves boxes of a batch of matrices that a tensor map describes.
//
// A box has rows of 128 bytes. In local memory the 16-byte chunk c of row r lies at c ^ r % 8. What
// is outside the matrix reads as zero, and is not written.
#pragma once

#include "common/memory.cl"
#include "nvidia/ptx/hopper.cl"

#define BOX_ROW_BYTES 128
#define TENSOR_MAP_BYTES 128

// What a map describes. Rows are the lines whose elements are neighbours. Strides are in bytes.
typedef struct {
  memory origin;
  uint row_length, rows, matrices;
  ulong row_stride, matrix_stride;
  uint box_rows;
} tensor;

// `dimension` is empty for a field that the dimensions share.
#define SET_FIELD(field, bits, dimension, value)                                                   \
  PTX(SM_90A "tensormap.replace.tile." field ".shared::cta.b1024.b" bits " [%0], " dimension       \
             "%1;" ::"r"(draft),                                                                   \
      value                                                                                        \
      : "memory")
#define SET_CONSTANT(field, value) SET_FIELD(field, "32", "", "n"(value))
#define SET_LENGTH(field, dimension, value) SET_FIELD(field, "32", #dimension ", ", "r"(value))
#define SET_STRIDE(dimension, value) SET_FIELD("global_stride", "64", #dimension ", ", "l"(value))

// Elements move as plain bits, unless the engine is to round them to tf32.
INLINE void draft_tensor_map(local_address draft, const tensor *t, int element_bytes, bool tf32) {
  SET_FIELD("global_address", "64", "", "l"(t->origin));
  SET_CONSTANT("rank", 2); // less one
  SET_LENGTH("global_dim", 0, t->row_length);
  SET_LENGTH("global_dim", 1, t->rows);
  SET_LENGTH("global_dim", 2, t->matrices);
  SET_STRIDE(0, t->row_stride);
  SET_STRIDE(1, t->matrix_stride);
  SET_LENGTH("box_dim", 0, BOX_ROW_BYTES / element_bytes);
  SET_LENGTH("box_dim", 1, t->box_rows);
  SET_LENGTH("box_dim", 2, 1);
  SET_LENGTH("element_stride", 0, 1);
  SET_LENGTH("element_stride", 1, 1);
  SET_LENGTH("element_stride", 2, 1);
  SET_CONSTANT("swizzle_mode", 3);
  if (tf32)
    SET_CONSTANT("elemtype", 11);
  else if (element_bytes == 4)
    SET_CONSTANT("elemtype", 2);
  else if (element_bytes == 2)
    SET_CONSTANT("elemtype", 1);
  else
    SET_CONSTANT("elemtype", 0);
}

// For a whole warp; after a barrier, the work-group can use the map. `draft` is room for one in
// local memory, and both places are aligned to its size.
INLINE void make_tensor_map(memory map, local uint *draft, const tensor *t, int element_bytes,
                            bool tf32) {
  draft[lane_index()] = 0;
  warp_barrier();
  if (lane_index() == 0)
    draft_tensor_map(address_of(draft), t, element_bytes, tf32);
  warp_barrier();
  PTX("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
      " [%0], [%1], 128;" ::"l"(map),
      "r"(address_of(draft))
      : "memory");
  PTX("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map) : "memory");
}

// The corner is (place in the row, row, matrix). The box's bytes count towards the mbarrier.
INLINE void load_box(local_address to, memory map, int3 corner, local_address mbarrier) {
  PTX("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%3,%4,%5}], [%2];" ::"r"(to),
      "l"(map), "r"(mbarrier), "r"(corner.x), "r"(corner.y), "r"(corner.z)
      : "memory");
}

INLINE void store_box(memory map, int3 corner, local_address from) {
  PTX("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%2,%3,%4}], [%1];" ::"l"(map),
      "r"(from), "r"(corner.x), "r"(corner.y), "r"(corner.z)
      : "memory");
}

// Makes a group of this thread's stores since the last group.
INLINE void commit_stores(void) {
  PTX("cp.async.bulk.commit_group;" ::: "memory");
}

// Waits until all but this thread's latest groups of stores have read their local memory.
#define AWAIT_STORES(left) PTX("cp.async.bulk.wait_group.read %0;" ::"n"(left) : "memory")

// Stores four blocks of 8 x 8 16-bit values, held as sums are.
// Lane l names row l % 8 of block l / 8.
INLINE void store_blocks(local_address row, uint4 blocks) {
  PTX("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(row), "r"(blocks.x),
      "r"(blocks.y), "r"(blocks.z), "r"(blocks.w)
      : "memory");
}
