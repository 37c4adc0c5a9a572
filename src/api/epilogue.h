// Checks a hone_epilogue, and states it in the call's problem.
#ifndef HONE_API_EPILOGUE_H
#define HONE_API_EPILOGUE_H

#include "api/call.h"

// NULL does nothing.
bool hn_does_anything(const hone_epilogue *epilogue);

// It comes after the output, c.
void hn_call_epilogue(hn_call *call, const hone_epilogue *epilogue, const hone_view *c);

#endif
