// The kernel launches of one call, in order, with their arguments: all that is left is to enqueue.
#ifndef HONE_RUNTIME_STEPS_H
#define HONE_RUNTIME_STEPS_H

#include <stdalign.h>

#include "runtime/kernel_cache.h"
#include "runtime/memory.h"

// A kernel argument. A size of 0 stands for the memory in a slot, whose number is the int `value`.
// With no value it is the call's scratch buffer.
typedef struct hn_argument {
  const void *value;
  size_t size;
  bool is_number; // so it is no buffer, even if it has the size of one
} hn_argument;

enum { HN_INLINE_STEPS = 4 };

typedef struct hn_step {
  hn_kernel *kernel;
  uint64_t serial; // among the kernel's steps, from 1
  int64_t groups;
  int argument_count, buffer_count;
  uint8_t buffers[HN_MAX_ARGUMENTS]; // the indices of the arguments that may be buffers
  uint8_t sizes[HN_MAX_ARGUMENTS];   // 0 for a slot, whose number is the first byte of the value
  uint16_t places[HN_MAX_ARGUMENTS]; // among the values
  alignas(HN_ARGUMENT_ALIGNMENT) unsigned char values[HN_ARGUMENT_BYTES];
} hn_step;

// Most calls have few steps, and then allocate nothing. Not to be copied.
typedef struct hn_steps {
  hn_step *items;
  int64_t count, capacity;
  int64_t scratch_bytes;
  const hn_memory *memories; // from HN_FIRST_SLOT on; set for each launch, if the steps name any
  hn_step first[HN_INLINE_STEPS];
} hn_steps;

void hn_steps_init(hn_steps *steps);
void hn_steps_destroy(hn_steps *steps);

// Copies the arguments.
hone_status hn_steps_add(hn_steps *steps, hn_kernel *kernel, int64_t groups,
                         const hn_argument *arguments, int argument_count);

// Adds copies of `count` steps, from `first` on.
hone_status hn_steps_repeat(hn_steps *steps, int64_t first, int64_t count);

#endif
