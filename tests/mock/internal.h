// What the mock driver's files share.
#ifndef HONE_TESTS_MOCK_INTERNAL_H
#define HONE_TESTS_MOCK_INTERNAL_H

#include <stdatomic.h>
#include <string.h>

#include "mock/driver.h"

#include <CL/cl_icd.h>

typedef enum object_kind {
  CONTEXT = 0x6d6f636b, // unlike what other memory holds
  QUEUE,
  BUFFER,
  EVENT,
  PROGRAM,
  KERNEL
} object_kind;

// The start of every OpenCL object.
typedef struct object {
  const cl_icd_dispatch *dispatch;
  object_kind kind;
  atomic_uint references;
  void *parent; // retained
  void (*destroy)(void *self);
} object;

typedef struct counters {
  atomic_llong contexts, kernels, objects, buffer_bytes, compiled, loaded, misuses;
} counters;

extern cl_icd_dispatch mock_dispatch;
extern mock_device mock_present;
extern counters mock_counters;

static inline void count(atomic_llong *counter, int64_t change) {
  atomic_fetch_add_explicit(counter, change, memory_order_relaxed);
}

cl_device_id mock_device_id(void);

// Counts and reports a forbidden call, and returns `code`.
cl_int mock_misuse(cl_int code, const char *what);

// Starts an object in zeroed memory, which `destroy` gives back.
void *mock_start(void *memory, object_kind kind, void *parent, void (*destroy)(void *self));
bool mock_is(const void *self, object_kind kind);
cl_int mock_retain(void *self, object_kind kind);
cl_int mock_release(void *self, object_kind kind);

// For functions that report their status through an optional pointer.
static inline void *reply(void *made, cl_int code, cl_int *error) {
  if (error)
    *error = code;
  return made;
}

// The last three arguments of every query.
#define QUERY size_t room, void *value, size_t *size
#define ANSWER(type, fact) mock_answer(&(type){fact}, sizeof(type), room, value, size)
#define ANSWER_TEXT(text) mock_answer(text, strlen(text) + 1, room, value, size)
cl_int mock_answer(const void *fact, size_t fact_size, QUERY);

// The last three arguments of every command.
#define EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event
cl_int mock_enqueue(cl_command_queue queue, EVENTS);

// A transfer that does not block. Only one thread may make such transfers.
typedef struct mock_transfer {
  cl_command_queue queue;
  cl_event event; // or NULL
  char *memory;
  size_t bytes;
  bool fills; // the memory, with zeros
} mock_transfer;

// It lasts until its own event or queue is waited for. Either of those may be NULL.
void mock_begin_transfer(mock_transfer transfer);
void mock_end_transfers(cl_command_queue queue, cl_event event);

// Counts a misuse if a transfer is using the memory.
void mock_require_idle(const char *memory, size_t bytes);

// Whether a kernel argument is a buffer. If so, tells what stands for it in a digest.
bool mock_identify_buffer(const void *pointer, uint64_t *identity, bool *is_scratch);

// Each enters its file's functions in the dispatch table.
void mock_offer_queues(void);
void mock_offer_buffers(void);
void mock_offer_programs(void);

#endif
