// Checks the arguments of one public call, and gathers them into a problem.
//
// After a failure the other steps do nothing, so a routine lists its checks and ends with
// hn_call_run, which returns the first failure.
#ifndef HONE_API_CALL_H
#define HONE_API_CALL_H

#include "api/buffer.h"
#include "api/handle.h"

// The memory of an operand that is not empty, with the sizes that its view had.
typedef struct hn_call_memory {
  const hn_operand *operand;
  const char *name;
  unsigned usage;
  int64_t rows, cols, batch;
  hn_buffer buffer;
} hn_call_memory;

enum { HN_MAX_OPERANDS = 10 };

typedef struct hn_call {
  hone_handle handle;
  hone_status status;
  hn_problem problem;
  const char *first_name; // of the first operand, which sets the domain: real, complex or integer
  hone_type first_type;
  bool has_integers;                // and computes in them
  int64_t inner_batch, outer_batch; // whose product is the problem's batch
  bool may_overlap;                 // an output's buffer may share memory with another's
  int memory_count;
  hn_call_memory memories[HN_MAX_OPERANDS];
  hn_memory slots[HN_MAX_OPERANDS]; // the same, as the launcher takes them
} hn_call;

// What a routine allows of an operand. With none of these it is a general dense input.
typedef enum hn_usage {
  HN_INPUT = 0,
  HN_OUTPUT = 1 << 0,
  HN_VECTOR = 1 << 1,     // must have one column
  HN_STRUCTURED = 1 << 2, // may have any structure
  HN_ANY_STORAGE = 1 << 3,
  HN_ANY_DOMAIN = 1 << 4, // may be real where the others are complex
  HN_INDEX = 1 << 5,      // must have an index type
  HN_OR_I8 = 1 << 6,      // may have this type, if all the operands are integers
  HN_OR_I32 = 1 << 7,
  HN_IN_PLACE = 1 << 8,     // needs no copy if it is the output itself, element for element
  HN_READ_FIRST = 1 << 9,   // needs none at all, since the kernels read it before they write
  HN_COUNTS = 1 << 10,      // must be HONE_I32 or HONE_U32, whatever the others are
  HN_MAY_BE_UNIT = 1 << 11, // an output whose unit diagonal stays one
  HN_DECODED = 1 << 12,     // an input of a floating-point routine that may have a coded type
  HN_OR_FP8 = 1 << 13,
  HN_WIDENED = 1 << 14,   // an input of a floating-point routine that may be HONE_I32
  HN_TWO_AXES = 1 << 15,  // may have an outer batch
  HN_ONE_MATRIX = 1 << 16 // is no batch, though the call is one
} hn_usage;

// `batch` is the output's, and every input has the same or 1.
void hn_call_start(hn_call *call, hone_handle handle, int64_t batch);

// The same for a routine that takes two axes.
void hn_call_start_for(hn_call *call, hone_handle handle, const hone_view *output);

// Gives the view its default name, checks it, and fills in the operand, which starts as zeros.
void hn_call_operand(hn_call *call, hone_view *view, const char *name, unsigned usage,
                     hn_operand *operand);

// The memory of one of the problem's operands, or NULL if it has none.
const hn_call_memory *hn_call_memory_of(const hn_call *call, const hn_operand *operand);

// Checks the sizes of a view that hn_call_operand has named.
void hn_call_sizes(hn_call *call, const hone_view *view, int64_t rows, int64_t cols);

// Fails, with "NAME rule", unless the condition holds.
void hn_call_require(hn_call *call, bool condition, const hone_view *view, const char *rule);

// The same for a rule on its sizes, which the message then gives.
void hn_call_require_size(hn_call *call, bool condition, const hone_view *view, const char *rule);

// Rounds a scalar to the compute type, so it comes after the operands.
hone_scalar hn_check_scalar(hn_call *call, const char *name, hone_scalar value);

// The same, but it spares most calls the table of types.
static inline hone_scalar hn_call_scalar(hn_call *call, const char *name, hone_scalar value) {
  if (value.imag == 0 && call->problem.compute == HONE_F32)
    return (hone_scalar){(float)value.real, value.imag};
  return hn_check_scalar(call, name, value);
}

hone_status hn_call_run(hn_call *call, hn_routine routine, cl_uint wait_count,
                        const cl_event *wait_list, cl_event *event);

#endif
