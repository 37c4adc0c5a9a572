// Turns a checked call back into a problem's text: the inverse of api/spec_call.h.
#ifndef HONE_API_RECORD_CALL_H
#define HONE_API_RECORD_CALL_H

#include "plan/plan.h"

// Adds to the file of HONE_RECORD a problem that gets the same kernels as this call, on any device.
void hn_record_call(hn_routine routine, const hn_problem *problem);

#endif
