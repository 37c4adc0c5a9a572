// Copies from global to local memory that pass through no register (compute capability 8.0).
#pragma once

#include "nvidia/ptx/warp.cl"

// Guarded by a predicate, since a branch would cut the main loop's schedule in two.
#define COPY_OPERANDS "r"((uint)wanted), "r"(to), "l"(from)
#define COPY(instruction) PTX(IF_NOT_ZERO("%0", instruction)::COPY_OPERANDS : "memory")
#define COPY_PRESENT(instruction)                                                                  \
  PTX(IF_NOT_ZERO("%0", instruction ", %3")::COPY_OPERANDS, "r"(present) : "memory")

// `bytes` is 4, 8 or 16, and both addresses are multiples of it.
// The cache also fetches the rest of 256 bytes, which the next tile wants, while memory has them at
// hand.
INLINE void copy_async(bool wanted, int bytes, local_address to, global uchar *from) {
  if (bytes == 16)
    COPY("cp.async.cg.shared.global.L2::256B [%1], [%2], 16");
  else if (bytes == 8)
    COPY("cp.async.ca.shared.global [%1], [%2], 8");
  else
    COPY("cp.async.ca.shared.global [%1], [%2], 4");
}

// The same, but only `present` bytes are read, and the rest become zeros.
INLINE void copy_async_padded(bool wanted, int bytes, local_address to, global uchar *from,
                              int present) {
  if (bytes == 16)
    COPY_PRESENT("cp.async.cg.shared.global [%1], [%2], 16");
  else if (bytes == 8)
    COPY_PRESENT("cp.async.ca.shared.global [%1], [%2], 8");
  else
    COPY_PRESENT("cp.async.ca.shared.global [%1], [%2], 4");
}

INLINE void copy_through_l1(bool wanted, local_address to, global uchar *from) {
  COPY("cp.async.ca.shared.global [%1], [%2], 16");
}

// A padded copy of 16 bytes, which can have its sectors kept in L1.
INLINE void copy_chunk(bool through_l1, local_address to, global uchar *from, int present) {
  if (through_l1)
    PTX("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(present)
        : "memory");
  else
    PTX("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(present)
        : "memory");
}

// 16 bytes through L1, or zeros unless they are inside the image.
INLINE void copy_pixel(bool wanted, local_address to, global uchar *from, bool is_inside) {
  const int present = is_inside ? 16 : 0;
  COPY_PRESENT("cp.async.ca.shared.global [%1], [%2], 16");
}

// Makes a group of this thread's copies since the last group.
INLINE void commit_copies(void) {
  PTX("cp.async.commit_group;" ::: "memory");
}

#define AWAIT_COPIES(groups_left) PTX("cp.async.wait_group %0;" ::"n"(groups_left) : "memory")
