// mem_fence orders a thread's accesses for its work-group alone. This does so for the whole device.
#pragma once

#include "common/kernel.cl"

INLINE void device_fence(void) {
  __asm__ volatile("membar.gl;" ::: "memory");
}
