// What a call does about operands that share memory: it gives the result as if its inputs had been
// read first, and refuses two outputs in one place.
#ifndef HONE_API_OVERLAP_H
#define HONE_API_OVERLAP_H

#include "api/call.h"
#include "api/extent.h"
#include "plan/input_copies.h"

// The footprints of two operands, measured from the start of the first one's buffer. `apart` is set
// if their buffers share nothing.
hone_status hn_footprints_of(const hn_call_memory *one, const hn_call_memory *other,
                             hn_footprint pair[2], bool *apart);

// Where `copies` describes the copy of one of the call's inputs.
hn_input_copy *hn_copy_for(hn_input_copies *copies, const hn_call *call,
                           const hn_call_memory *input);

hone_status hn_require_outputs_apart(const hn_call *call);

// hn_call_run for a call whose buffers may share memory.
hone_status hn_run_overlapping(const hn_call *call, hn_routine routine, hn_events events);

#endif
