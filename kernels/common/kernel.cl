// How a kernel is declared and unrolled, and how it learns its place in the launch.
// The host defines GROUP_SIZE, ON_CPU and FIXED_WIDTH for every kernel.
#pragma once

#include "quirks.cl"

// Oclgrind ignores -w, and prints a count of warnings on the program's standard error.
#ifdef __SPIR__
#pragma clang diagnostic ignored "-Weverything"
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

// Helpers take types and widths as plain arguments, which fold away once the helper is inlined.
#define INLINE static inline __attribute__((always_inline))
// Clang takes a plain `unroll` as leave to unroll in part, before inlining has fixed the count.
#if __clang_major__ >= 8
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("unroll")
#endif
#define UNROLL_BY_4 _Pragma("unroll 4")
// On a CPU, a loop that the compiler vectorises by itself adds much to the first call's wait.
#if __clang_major__ >= 8 && ON_CPU
#define NO_UNROLL _Pragma("clang loop unroll(disable) vectorize(disable) interleave(disable)")
#else
#define NO_UNROLL _Pragma("unroll 1")
#endif

// A single thread waits for nobody. PoCL 7 crashes as it compiles some loops around barriers.
#if ON_CPU && GROUP_SIZE == 1
#define BARRIER(flags) mem_fence(flags)
#else
#define BARRIER(flags) barrier(flags)
#endif

// A kernel's file may define one more attribute, before it includes anything.
#ifndef KERNEL_ATTRIBUTE
#define KERNEL_ATTRIBUTE
#endif

// NVIDIA's assembler ignores a cap on registers if it is told the size of the work-group, and
// Adreno's compiler makes slower code.
#if defined(CAPPED_REGISTERS) || defined(HIDDEN_GROUP_SIZE)
#define KERNEL kernel KERNEL_ATTRIBUTE void
#else
#define KERNEL kernel KERNEL_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#endif

// Work-groups count from 0 in one dimension, and every kernel starts by leaving if its group is a
// spare one. src/runtime/grid.h tells how the launcher lays them out, and why.
#if FIXED_WIDTH

INLINE uint slot_index(void) {
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * FIXED_WIDTH + get_group_id(0);
}

// Fewer groups than the width are spread over it, since a thread takes neighbouring slots.
INLINE bool is_spare_group(void) {
  const uint groups = get_global_offset(1);
  return (groups < FIXED_WIDTH ? slot_index() * groups % FIXED_WIDTH : slot_index()) >= groups;
}

INLINE uint group_index(void) {
  const uint groups = get_global_offset(1);
  return get_global_offset(2) + slot_index() * MIN(groups, FIXED_WIDTH) / (ulong)FIXED_WIDTH;
}

#else

INLINE bool is_spare_group(void) {
  return false;
}

INLINE uint group_index(void) {
  return (uint)get_global_offset(1) + (uint)get_group_id(0);
}

#endif

INLINE uint thread_index(void) {
#ifdef LOCAL_ID
  return LOCAL_ID() % (uint)GROUP_SIZE;
#else
  return GROUP_SIZE == 1 ? 0 : (uint)get_local_id(0) % GROUP_SIZE;
#endif
}
