// The pipeline's layer for MFMA, on CDNA2 and CDNA3: half, bfloat16, int8, single and double.
//
// An instruction multiplies 16 lines by 16 lines. Lane l holds line l % 16 of each operand, and a
// quarter of the steps of K. Which quarter does not matter, as long as A and B agree, so a lane
// reads a whole chunk, and DEPTH instructions each take a part of it.
#define LANES 64
#define BLOCK_M 16
#define BLOCK_N 16
#define STEP_CHUNKS 4

// Allowed more than 256 registers, a compiler copies sums to the accumulation registers and back.
#define KERNEL_ATTRIBUTE __attribute__((amdgpu_waves_per_eu(2)))

#include "matrix_units/parts/lanes.cl"
#include "matrix_units/parts/staging.cl"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#if defined(__gfx90a__)
#define DEPTH (INPUT == F32 || INPUT == I8 ? 4 : 2)
#elif defined(__gfx942__)
#define DEPTH (INPUT == F32 ? 4 : 2)
#else
#error "this compiler does not build for CDNA2 or CDNA3"
#endif

// CDNA2's instruction takes subnormal halves for zero. Times 1024 none is subnormal, but one of 64
// or more becomes infinite. A tile that meets such a one is done again, in the form for fp32.
#if defined(__gfx90a__) && INPUT == F16 && KEEPS_SUBNORMALS
#define HALF_SCALE 1024
#else
#define HALF_SCALE 1
#endif
enum { SCALED, WIDENED };

typedef uint4 a_fragment, b_fragment;
typedef real4 block_sums;

INLINE a_fragment read_a(tile t, int first, int chunk) {
  return *chunk_of(t, first, chunk, (int2)(lane_index() % 16, lane_index() / 16));
}

INLINE b_fragment read_b(tile t, int first, int chunk) {
  return read_a(t, first, chunk);
}

INLINE uint2 half_of(uint4 chunk, int part) {
  return part % 2 ? chunk.hi : chunk.lo;
}

INLINE float4 multiply_widened(half4 a, half4 b, float4 sums) {
  UNROLL
  for (int i = 0; i < 4; i++)
    sums = __builtin_amdgcn_mfma_f32_16x16x4f32(b[i], a[i], sums, 0, 0, 0);
  return sums;
}

INLINE block_sums multiply_part(a_fragment a, b_fragment b, int part, block_sums sums) {
#if INPUT == F16
  const half4 x = as_half4(half_of(a, part)), y = as_half4(half_of(b, part));
  if (part / DEPTH == WIDENED)
    return multiply_widened(x, y, sums);
  return __builtin_amdgcn_mfma_f32_16x16x16f16(y * (half)HALF_SCALE, x * (half)HALF_SCALE, sums, 0,
                                               0, 0);
#elif INPUT == BF16
  return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(as_short4(half_of(b, part)),
                                                   as_short4(half_of(a, part)), sums, 0, 0, 0);
#elif INPUT == F32
  return __builtin_amdgcn_mfma_f32_16x16x4f32(as_float4(b)[part], as_float4(a)[part], sums, 0, 0,
                                              0);
#elif INPUT == F64
  return __builtin_amdgcn_mfma_f64_16x16x4f64(as_double2(b)[part], as_double2(a)[part], sums, 0, 0,
                                              0);
#elif defined(__gfx90a__)
  return as_uint4(__builtin_amdgcn_mfma_i32_16x16x16i8(as_int4(b)[part], as_int4(a)[part],
                                                       as_int4(sums), 0, 0, 0));
#else
  return as_uint4(__builtin_amdgcn_mfma_i32_16x16x32_i8(as_long2(b)[part], as_long2(a)[part],
                                                        as_int4(sums), 0, 0, 0));
#endif
}

INLINE int2 first_place(void) {
  return (int2)(lane_index() % 16, lane_index() / 16 * (INPUT == F64 ? 1 : 4));
}

INLINE int2 place_from_first(int e) {
  return (int2)(0, INPUT == F64 ? 4 * e : e);
}

#include "matrix_units/parts/pipeline.cl"

#if HALF_SCALE > 1

// `flag` is in the pool: one more word would leave room for one work-group fewer.
INLINE bool is_true_anywhere(bool condition, local int *flag) {
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (thread_index() == 0)
    *flag = 0;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (condition)
    atomic_or(flag, 1);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  const bool is_true = *flag;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  return is_true;
}

// Takes the scale out of the sums. Says whether the work-group has one inside C that is not finite.
INLINE bool unscale(const task *t, local int *flag, warp_sums sums) {
  bool overflowed = false;
  UNROLL
  for (int j = 0; j < BLOCKS_N; j++) {
    UNROLL
    for (int i = 0; i < BLOCKS_M; i++) {
      sums[j][i] *= 1.0f / HALF_SCALE / HALF_SCALE;
      UNROLL
      for (int e = 0; e < SUMS_EACH; e++) {
        const int2 place = first_place() + place_from_first(e);
        const int row = line_of(A_TILES, first_slot_of_a() + i * BLOCK_M + place.x);
        const int col = line_of(B_TILES, first_slot_of_b() + j * BLOCK_N + place.y);
        overflowed |=
            (row < t->a.lines_inside) & (col < t->b.lines_inside) & !isfinite(sums[j][i][e]);
      }
    }
  }
  return is_true_anywhere(overflowed, flag);
}

#endif

KERNEL gemm_mfma(JOB_PARAMETERS ITEMS_PARAMETER) {
  local uint4 pool[POOL_CHUNKS];
#if HALF_SCALE > 1
  task t;
  if (!open_task(&t, JOB_ARGUMENTS ITEMS_ARGUMENT))
    return;
  warp_sums sums;
  accumulate(&t, pool, SCALED, sums);
  if (unscale(&t, (local int *)pool, sums))
    accumulate(&t, pool, WIDENED, sums);
  write_results(&t, pool, sums);
#else
  compute_tile(pool, JOB_ARGUMENTS ITEMS_ARGUMENT);
#endif
}
