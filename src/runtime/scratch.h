// Device memory that the calls on one queue borrow in turn.
//
// On an in-order queue a block is free again as soon as its call is enqueued, so no event is made.
// On an out-of-order queue a block carries its last call's event.
#ifndef HONE_RUNTIME_SCRATCH_H
#define HONE_RUNTIME_SCRATCH_H

#include "base/system.h"
#include "device/device.h"

typedef struct hn_scratch_block {
  cl_mem buffer;
  int64_t bytes;
  cl_event last_use; // or NULL
  bool gated;        // the last use has a wait list, which may hold it back for any length of time
} hn_scratch_block;

enum { HN_SCRATCH_BLOCKS = 8 };

typedef struct hn_scratch_pool {
  cl_context context;
  int64_t cap;
  int64_t largest; // buffer that the device allows
  hn_mutex lock;
  int count;
  hn_scratch_block blocks[HN_SCRATCH_BLOCKS]; // those not on loan, oldest first
} hn_scratch_pool;

// The most that a pool keeps. Solvers cut their work into pieces that need no more.
int64_t hn_scratch_cap(const hn_device *device);

void hn_scratch_init(hn_scratch_pool *pool, cl_context context, const hn_device *device);
void hn_scratch_destroy(hn_scratch_pool *pool);

// Lends a block to a call with this wait list. The call must also wait for the block's last use.
hone_status hn_scratch_borrow(hn_scratch_pool *pool, int64_t bytes, cl_uint wait_count,
                              const cl_event *wait_list, hn_scratch_block *block);

// Takes the block back, with its reference to last_use.
void hn_scratch_return(hn_scratch_pool *pool, hn_scratch_block block);

// Releases a borrowed block instead, which nothing will then use after what is enqueued.
void hn_scratch_discard(hn_scratch_block block);

#endif
