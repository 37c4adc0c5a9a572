// Hopper's matrix instruction, on the type INPUT. A warpgroup of four warps adds left * right to
// 64 x TILE_M sums, in the background. Both operands lie in local memory, and are 32 bytes deep.
#pragma once

#include "nvidia/ptx/hopper.cl"

#define THREAD_SUMS (TILE_M / 2)

#if INPUT == I8
typedef uint partial;
#define SUM(i) "+r"(sums[i])
#else
typedef float partial;
#define SUM(i) "+f"(sums[i])
#endif

// The sums as operands, and their names in the instruction.
#define SUMS_4(i) SUM(i), SUM(i + 1), SUM(i + 2), SUM(i + 3)
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_FOR_64 SUMS_16(0), SUMS_16(16)
#define SUMS_FOR_128 SUMS_FOR_64, SUMS_16(32), SUMS_16(48)
#define SUMS_FOR_192 SUMS_FOR_128, SUMS_16(64), SUMS_16(80)
#define SUMS_FOR_256 SUMS_FOR_192, SUMS_16(96), SUMS_16(112)
#define NAMES_FOR_64                                                                               \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24"      \
  ",%25,%26,%27,%28,%29,%30,%31"
#define NAMES_FOR_128                                                                              \
  NAMES_FOR_64                                                                                     \
  ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53"       \
  ",%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define NAMES_FOR_192                                                                              \
  NAMES_FOR_128                                                                                    \
  ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84,%85"       \
  ",%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define NAMES_FOR_256                                                                              \
  NAMES_FOR_192                                                                                    \
  ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,%112,%113"         \
  ",%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define ALL_SUMS JOIN(SUMS_FOR_, TILE_M)
#define ALL_NAMES JOIN(NAMES_FOR_, TILE_M)

// Only 16-bit operands may be stored along their lines, and not along K.
#if INPUT == I8
#define DEPTH_AND_TYPES "k32.s32.s8.s8"
#define MODIFIERS ""
#elif INPUT == E4M3
#define DEPTH_AND_TYPES "k32.f32.e4m3.e4m3"
#define MODIFIERS ", 1, 1"
#elif INPUT == E5M2
#define DEPTH_AND_TYPES "k32.f32.e5m2.e5m2"
#define MODIFIERS ", 1, 1"
#elif TF32
#define DEPTH_AND_TYPES "k8.f32.tf32.tf32"
#define MODIFIERS ", 1, 1"
#elif INPUT == F16
#define DEPTH_AND_TYPES "k16.f32.f16.f16"
#define MODIFIERS ", 1, 1, %[turn_left], %[turn_right]"
#else
#define DEPTH_AND_TYPES "k16.f32.bf16.bf16"
#define MODIFIERS ", 1, 1, %[turn_left], %[turn_right]"
#endif

// Describes an operand that starts at `start`, within the boxes of ptx/tma.cl: groups of 8 rows are
// 1024 bytes apart, and boxes of 64 lines 8192.
INLINE ulong operand_at(local_address start) {
  const uint swizzle_128 = 1 << 30;
  return as_ulong((uint2)(start % (1 << 18) / 16 | 8192 / 16 << 16, 1024 / 16 | swizzle_128));
}

// Unless `adding`, the sums start from zero. B is the left operand, so the sums are C's transpose.
INLINE void wgmma(partial sums[THREAD_SUMS], ulong left, ulong right, bool adding) {
  PTX(SM_90A "{.reg .pred p; setp.ne.u32 p, %[adding], 0; "
             "wgmma.mma_async.sync.aligned.m64n%[width]" DEPTH_AND_TYPES " {" ALL_NAMES
             "}, %[left], %[right], p" MODIFIERS ";}"
      : ALL_SUMS
      : [left] "l"(left), [right] "l"(right), [adding] "r"((uint)adding), [width] "n"(TILE_M),
        [turn_left] "n"(!B_ALONG_K), [turn_right] "n"(!A_ALONG_K));
}

// These two bracket a group of products.
INLINE void begin_products(void) {
  PTX(SM_90A "wgmma.fence.sync.aligned;" ::: "memory");
}

INLINE void commit_products(void) {
  PTX(SM_90A "wgmma.commit_group.sync.aligned;" ::: "memory");
}

INLINE void await_all_but_last_products(void) {
  PTX(SM_90A "wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// Only after this may the sums be read.
INLINE void await_products(partial sums[THREAD_SUMS]) {
  PTX(SM_90A "wgmma.wait_group.sync.aligned 0;" : ALL_SUMS::"memory");
}
