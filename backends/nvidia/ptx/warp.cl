// Instructions that concern one warp, or one thread's registers.
#pragma once

#include "common/number.cl"

#define PTX __asm__ volatile

// The text of an instruction that runs only if a 32-bit operand is not zero.
#define IF_NOT_ZERO(operand, instruction)                                                          \
  "{.reg .pred p; setp.ne.u32 p, " operand ", 0; @p " instruction ";}"

#define WARP_SIZE 32

// An address in local memory, as PTX takes it.
typedef uint local_address;

INLINE local_address address_of(const local void *pointer) {
  return (uint)(size_t)pointer;
}

INLINE int lane_index(void) {
  return thread_index() % WARP_SIZE;
}

// The shuffle shows the assembler that the whole warp agrees, so it can use its uniform registers.
INLINE int warp_index(void) {
  uint index;
  PTX("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(index) : "r"(thread_index() / WARP_SIZE));
  return index % (GROUP_SIZE > 256 ? 16 : 8);
}

INLINE void warp_barrier(void) {
  PTX("bar.warp.sync -1;" ::: "memory");
}

// from + bytes, as one addition. The compiler would make each of a series a multiplication.
INLINE global uchar *stepped(global uchar *from, long bytes) {
  __asm__("add.s64 %0, %0, %1;" : "+l"(from) : "l"(bytes));
  return from;
}

// The value, of which the compiler then knows nothing.
INLINE int opaque(int value) {
  PTX("" : "+r"(value));
  return value;
}

INLINE void prefetch_to_l2(global uchar *from) {
  PTX("prefetch.global.L2 [%0];" ::"l"(from));
}

INLINE uint rounded_to_tf32(uint bits) {
  uint rounded;
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(as_float(bits)));
  return rounded;
}

// Two values, rounded to F16 or BF16, as they would lie in memory.
INLINE uint packed_pair(int type, float first, float second) {
  uint pair;
  if (type == F16)
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  else
    __asm__("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  return pair;
}

INLINE void unpack_pair(int type, uint pair, float *values) {
  if (type == F16) {
    __asm__("{.reg .b16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
            : "=f"(values[0]), "=f"(values[1])
            : "r"(pair));
  } else {
    values[0] = as_float(pair << 16);
    values[1] = as_float(pair & 0xffff0000);
  }
}

// Lanes 0 and 1 get each other's value, as do 2 and 3, and so on.
INLINE float swap_with_neighbour(float value) {
  PTX("shfl.sync.bfly.b32 %0, %0, 1, 31, -1;" : "+f"(value));
  return value;
}

INLINE uint word_of_lane(uint word, int lane) {
  PTX("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
  return word;
}

// The value that one of four neighbouring lanes has.
INLINE float float_of_quad(float value, int lane) {
  PTX("shfl.sync.idx.b32 %0, %0, %1, 0x1c1f, -1;" : "+f"(value) : "r"(lane));
  return value;
}

INLINE bool whole_warp_agrees(bool condition) {
  uint agreed;
  PTX("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 0, p;}"
      : "=r"(agreed)
      : "r"((uint)condition));
  return agreed;
}

// Two bytes of a word, less `zero`, as halves. Beneath a byte of 0x64, each is a half of 1024 more.
INLINE uint halves_of_bytes(uint word, bool upper, uint zero) {
  uint pair;
  __asm__("prmt.b32 %0, %1, 0x64646464, %2; sub.rn.f16x2 %0, %0, %3;"
          : "=&r"(pair)
          : "r"(word), "r"(upper ? 0x4342 : 0x4140), "r"((0x6400 + zero) * 0x10001));
  return pair;
}

// The same as BF16, for bytes under 128. Before compute capability 9.0 that has no subtraction.
INLINE uint bfloats_of_bytes(uint word, bool upper, uint zero) {
  uint pair;
  __asm__("prmt.b32 %0, %1, 0x43434343, %2; fma.rn.bf16x2 %0, %0, %3, %4;"
          : "=&r"(pair)
          : "r"(word), "r"(upper ? 0x4342 : 0x4140), "r"(0x3f803f80),
            "r"((0xc300 + zero) * 0x10001));
  return pair;
}

// Two bytes of a word, each in 16 bits.
INLINE uint widened_bytes(uint word, bool upper) {
  __asm__("prmt.b32 %0, %0, 0, %1;" : "+r"(word) : "r"(upper ? 0x4342 : 0x4140));
  return word;
}
