// Checks one view of a call, and turns it into an operand.
#ifndef HONE_API_VIEW_CHECKS_H
#define HONE_API_VIEW_CHECKS_H

#include "api/call.h"

static inline int64_t hn_outer_batch_of(const hone_view *view) {
  return view->outer_batch ? view->outer_batch : 1;
}

// The type that counts in the call's domain and in the type that it computes in.
hone_type hn_counted_type(const hone_view *view, unsigned usage);

// Also fills in the buffer and the sizes of `memory`, unless the view is empty.
hone_status hn_check_view(const hn_call *call, const hone_view *view, unsigned usage,
                          hn_operand *operand, hn_call_memory *memory);

#endif
