// The way to Hopper's own instructions, its barriers in local memory, and its pool of registers.
#pragma once

#include "nvidia/ptx/warp.cl"

// NVIDIA's OpenCL compiler targets plain sm_90, which lacks some of Hopper's instructions, and has
// no way to write a kernel's directives. Both go into the PTX as comments of one line, which
// backends/nvidia/retarget.c brings to life.
#define SM_90A "//sm_90a "
#define DIRECTIVE "//directive "

// The driver also assembles the first PTX, which never runs. An exit that retargeting turns into a
// comment spares it that work.
#define END_UNTIL_RETARGETED() PTX(SM_90A "/*\n exit; // */")

// An mbarrier takes 8 bytes. Its phase ends once `arrivals` have come, with the bytes they expect.
INLINE void mbarrier_init(local_address mbarrier, uint arrivals) {
  PTX("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(mbarrier), "r"(arrivals) : "memory");
}

INLINE void arrive(local_address mbarrier) {
  PTX("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(mbarrier) : "memory");
}

INLINE void arrive_expecting(local_address mbarrier, uint bytes) {
  PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(mbarrier), "r"(bytes)
      : "memory");
}

// Arrives once the asynchronous copies that this thread has started have landed.
INLINE void arrive_after_copies(local_address mbarrier) {
  PTX("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(mbarrier) : "memory");
}

// Waits for the end of a phase of this parity. On a new mbarrier, parity 1 has just ended.
INLINE void await_phase(local_address mbarrier, uint parity) {
  PTX("{.reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;"
      " @!p bra again;}" ::"r"(mbarrier),
      "r"(parity)
      : "memory");
}

// Shows TMA and the tensor cores the writes to local memory that this thread has made, or has
// waited for.
INLINE void publish_local_writes(void) {
  PTX("fence.proxy.async.shared::cta;" ::: "memory");
}

// For a whole warpgroup, which gives registers to the work-group's pool or takes them from it.
#define LOWER_REGISTERS(count) PTX(SM_90A "setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count))
#define RAISE_REGISTERS(count) PTX(SM_90A "setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count))
