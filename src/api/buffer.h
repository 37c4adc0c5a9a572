// What the driver says of a buffer: whether a call can use it, and which memory it is.
#ifndef HONE_API_BUFFER_H
#define HONE_API_BUFFER_H

#include <stdbool.h>

#include "hone.h"

typedef struct hn_buffer {
  cl_mem object;
  cl_mem parent; // of a sub-buffer; otherwise the buffer itself
  uint64_t bytes;
  bool writes_host_memory; // an output that was made over the program's own memory
} hn_buffer;

// Refuses, under `name`, what is no buffer of the context, and an output that is read-only.
hone_status hn_describe_buffer(cl_mem object, cl_context context, const char *name, bool is_output,
                               hn_buffer *buffer);

// A quick test, which is false for nearly all buffers that share nothing. One of them is an output.
static inline bool hn_may_share_memory(const hn_buffer *a, const hn_buffer *b) {
  return a->parent == b->parent || a->writes_host_memory || b->writes_host_memory;
}

// For such a pair, the bytes from the start of `from` to that of `to`, or HN_HUGE if they lie in
// different memories.
hone_status hn_buffer_distance(const hn_buffer *from, const hn_buffer *to, int64_t *bytes);

#endif
