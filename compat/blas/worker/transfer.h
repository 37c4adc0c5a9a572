// The device's buffers, and the ways between them and the memory that the library shares. A device
// with memory of its own copies at the bus's speed only from pinned memory, which the driver must
// allocate, so its operands pass through that. One that shares the host's memory needs no copy of a
// slot that is in place.
#ifndef HONE_BLAS_WORKER_TRANSFER_H
#define HONE_BLAS_WORKER_TRANSFER_H

#include "worker/trail.h"

typedef struct blas_shared {
  char *memory;
  int64_t bytes;
  int descriptor; // -1 once the library has it
} blas_shared;

typedef struct blas_buffer {
  cl_mem memory;
  cl_event last_use;  // the next command on the buffer must wait for it; may be NULL
  blas_shared shared; // what the buffer was made over, if it is in place
  bool is_mapped;
} blas_buffer;

extern blas_buffer blas_buffers[BLAS_SLOTS];
extern blas_trail blas_trails[BLAS_FLIGHTS];

hone_status blas_make_shared(int64_t bytes, blas_shared *shared);

// The commands of the same names.
hone_status blas_resize(int slot, int64_t bytes);
hone_status blas_share_slot(int slot, int64_t bytes);
hone_status blas_fill(const blas_command *command);
hone_status blas_expose(const blas_command *command);
hone_status blas_upload(const blas_command *command, const char *from);
hone_status blas_download(const blas_command *command);
hone_status blas_fetch(const blas_command *command);
hone_status blas_land(const blas_command *command, blas_shared **landing);

// After a failure, drops what has not reached its landing.
void blas_forget_fetches(void);

// Hands a slot back to the device, if the library had it, ahead of the command in that lane.
hone_status blas_unmap(const blas_command *command, blas_lane lane, int slot);

#endif
