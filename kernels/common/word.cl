// The bits of a real, as an integer.
#pragma once

#include "common/number.cl"

#if IS_DOUBLE
typedef ulong word;
#define AS_WORD as_ulong
#else
typedef uint word;
#define AS_WORD as_uint
#endif
#define AS_REAL JOIN(as_, REAL)
