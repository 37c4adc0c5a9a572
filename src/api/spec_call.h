// Turns a call's text, once it is read, into the call itself.
#ifndef HONE_API_SPEC_CALL_H
#define HONE_API_SPEC_CALL_H

#include "tuning/spec.h"

// The operands that follow those with options. Where these two lie selects no kernel.
enum { HN_SPEC_SIZES = HN_ROLE_COUNT, HN_SPEC_INDICES, HN_SPEC_OPERANDS };

// A list is written out in the host's memory.
enum { HN_LONGEST_LIST = 1 << 20 };

// The rotation that ROT applies.
#define HN_SPEC_COSINE 0.6
#define HN_SPEC_SINE 0.8

// What GELSY takes for rcond.
#define HN_SPEC_RCOND 1e-6

// Operands a, b, c and any others, each in a buffer of its own. One that the routine lacks has type
// 0, and no elements.
typedef struct hn_spec_call {
  hn_spec spec;
  hone_view views[HN_SPEC_OPERANDS];  // the caller sets their buffers
  int64_t elements[HN_SPEC_OPERANDS]; // that each buffer must hold; bytes, if it is quantised
  hone_window window;
} hn_spec_call;

// By a flag: n, t or c.
static inline hone_view hn_transposed_by(char flag, hone_view view) {
  return flag == 'n' ? view : hone_transposed(flag == 'c' ? hone_conjugated(view) : view);
}

hone_status hn_spec_call_init(hn_spec_call *call, const hn_spec *spec);

// Reads a problem as people write it, and refuses one whose operands no device could hold.
hone_status hn_read_call(const char *text, hn_spec *spec);

// Calls the routine's function in hone.h, in the handle's mode.
hone_status hn_spec_call_run(hone_handle handle, const hn_spec_call *call);

#endif
