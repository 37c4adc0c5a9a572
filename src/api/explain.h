// Plans the call that a problem's text stands for, and launches nothing.
#ifndef HONE_API_EXPLAIN_H
#define HONE_API_EXPLAIN_H

#include "api/spec_call.h"
#include "plan/explanation.h"
#include "runtime/kernel_list.h"

// Checks and plans the call as the handle would, but in the spec's mode and with no buffers, and
// launches nothing. The caller destroys the explanation, also after a failure.
hone_status hn_explain(hone_handle handle, const hn_spec *spec, hn_explanation *explanation);

// Plans it likewise, but only lists its kernels, as if all will compile. Self-tests still run.
hone_status hn_list_kernels(hone_handle handle, const hn_spec *spec, hn_kernel_list *list);

// hone_explain, for a problem that has been read.
hone_status hn_explain_choice(hone_handle handle, const hn_spec *spec, hone_choice *choice);

#endif
