// What a driver's compiler needs in every kernel. A back end's quirks may define any of these:
//   LOCAL_ID()       a better way to read get_local_id(0)
//   HALVES_AS_BITS   vectors of halves move as integers, and are converted in registers
//   UNROLLS_PANELS   a solve's loop over a panel is unrolled in full
//   FIRST_USE_HERE(word)  keeps what is done with a loaded word from moving up to its load
//   KEEP_LOADS_HERE()  keeps earlier loads from moving down; all threads must reach it
//   UNKNOWN_ZERO     a zero that the compiler cannot fold into a constant
//   SHORT_EXP2(x)    exp2 of a float in fewer steps, where a subnormal result may be zero
//   DEVICE_FENCE()   orders a thread's accesses for the whole device; volatile ones must then pass
//                    any cache that belongs to one core
#pragma once

#include "nvidia/quirks.cl"
