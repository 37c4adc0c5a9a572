// Hopper's copy engine, which moves boxes of a batch of matrices that a tensor map describes.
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

#define SET_FIELD(name, value, ...)                                                                \
  SM_90A("tensormap.replace.tile." name " [%0], " value ";"                                        \
         : /* no outputs */                                                                        \
         : "r"(draft), ##__VA_ARGS__                                                               \
         : "memory")
#define SET_32(field, ...) SET_FIELD(field ".shared::cta.b1024.b32", __VA_ARGS__)
#define SET_64(field, ...) SET_FIELD(field ".shared::cta.b1024.b64", __VA_ARGS__)

// Elements move as plain bits, unless the engine is to round them to tf32.
INLINE void draft_tensor_map(local_address draft, const tensor *t, int element_bytes, bool tf32) {
  SET_64("global_address", "%1", "l"(t->origin));
  SET_32("rank", "2"); // less one
  SET_32("global_dim", "0, %1", "r"(t->row_length));
  SET_32("global_dim", "1, %1", "r"(t->rows));
  SET_32("global_dim", "2, %1", "r"(t->matrices));
  SET_64("global_stride", "0, %1", "l"(t->row_stride));
  SET_64("global_stride", "1, %1", "l"(t->matrix_stride));
  SET_32("box_dim", "0, %1", "r"(BOX_ROW_BYTES / element_bytes));
  SET_32("box_dim", "1, %1", "r"(t->box_rows));
  SET_32("box_dim", "2, 1");
  SET_32("element_stride", "0, 1");
  SET_32("element_stride", "1, 1");
  SET_32("element_stride", "2, 1");
  SET_32("swizzle_mode", "3");
  if (tf32)
    SET_32("elemtype", "11");
  else if (element_bytes == 4)
    SET_32("elemtype", "2");
  else if (element_bytes == 2)
    SET_32("elemtype", "1");
  else
    SET_32("elemtype", "0");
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
