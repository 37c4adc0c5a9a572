// The warp-wide matrix instructions (compute capability 8.0), on the type INPUT.
//
// Each adds left * right to 16 x 8 sums. An operand is made of blocks of 8 lines, of which lane l
// holds a `term` of line l / 4. `left` is two blocks high, and both are DEPTH blocks deep.
#pragma once

#include "nvidia/ptx/warp.cl"

// Single precision goes through the fp64 instructions, unless it may be rounded to tf32.
#define ON_FP64 (INPUT != F16 && INPUT != BF16 && INPUT != I8 && !TF32)

#if ON_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double term, partial;
typedef double2 partial2;
#elif INPUT == I8
typedef uint term, partial;
typedef uint2 partial2;
#else
typedef uint term;
typedef float partial;
typedef float2 partial2;
#endif

#define SUMS(kind) "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3])
#define MMA_TWO_DEEP(shape_and_types, sum_kind, kind)                                              \
  PTX("mma.sync.aligned." shape_and_types " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : SUMS(sum_kind)                                                                             \
      : kind(left[0]), kind(left[1]), kind(left[2]), kind(left[3]), kind(right[0]),                \
        kind(right[1]))

INLINE void mma(partial d[4], const term left[2 * DEPTH], const term right[DEPTH]) {
#if INPUT == F16
  MMA_TWO_DEEP("m16n8k16.row.col.f32.f16.f16.f32", "f", "r");
#elif INPUT == BF16
  MMA_TWO_DEEP("m16n8k16.row.col.f32.bf16.bf16.f32", "f", "r");
#elif INPUT == I8
  MMA_TWO_DEEP("m16n8k32.row.col.s32.s8.s8.s32", "r", "r");
#elif TF32
  MMA_TWO_DEEP("m16n8k8.row.col.f32.tf32.tf32.f32", "f", "r");
#elif !TALL_FP64 // before 9.0 the only fp64 shape is one block of each operand
  UNROLL
  for (int i = 0; i < 2 * DEPTH; i++)
    PTX("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(d[i % 2 * 2]), "+d"(d[i % 2 * 2 + 1])
        : "d"(left[i]), "d"(right[i / 2]));
#elif DEPTH == 1
  PTX("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
      " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : SUMS("d")
      : "d"(left[0]), "d"(left[1]), "d"(right[0]));
#else
  MMA_TWO_DEEP("m16n8k8.row.col.f64.f64.f64.f64", "d", "d");
#endif
}

#define LOAD_BLOCKS(modifier)                                                                      \
  PTX("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0,%1,%2,%3}, [%4];"                  \
      : "=r"(blocks.x), "=r"(blocks.y), "=r"(blocks.z), "=r"(blocks.w)                             \
      : "r"(row)                                                                                   \
      : "memory")

// Loads four blocks of 8 rows of 16 bytes. Lane l names row l % 8 of block l / 8.
INLINE uint4 load_blocks(bool transposed, local_address row) {
  uint4 blocks;
  if (transposed)
    LOAD_BLOCKS(".trans");
  else
    LOAD_BLOCKS("");
  return blocks;
}
