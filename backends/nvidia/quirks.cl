// See backends/quirks.cl. backend.c defines NVIDIA_DRIVER.
#pragma once

#ifdef NVIDIA_DRIVER

// The compiler leaves some loops that call get_local_id rolled, and their arrays in memory.
#if __clang_major__ >= 7
#define LOCAL_ID() __nvvm_read_ptx_sreg_tid_x()
#endif

// vloada_halfN and vstorea_halfN move one element at a time.
#define HALVES_AS_BITS

#define UNROLLS_PANELS

// The compiler moves the unpacking of a word up to its load, where it then waits.
#define FIRST_USE_HERE(word) __asm__ volatile("" : "+r"(word))

// Short of registers, the assembler moves a block of loads down to its first use.
#if __clang_major__ >= 7
#define KEEP_LOADS_HERE() __asm__ volatile("bar.warp.sync -1;" ::: "memory")
#endif

// An instruction takes one constant, and the assembler would rather use two instructions than keep
// the other in a register. No launch has an offset in this dimension.
#define UNKNOWN_ZERO ((uint)get_global_offset(0))

// exp2 is this instruction too, between three that serve subnormal results.
#define SHORT_EXP2(x)                                                                              \
  ({                                                                                               \
    float power;                                                                                   \
    __asm__("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));                                  \
    power;                                                                                         \
  })

// mem_fence orders a thread's accesses for its work-group alone.
#define DEVICE_FENCE() __asm__ volatile("membar.gl;" ::: "memory")

#endif
