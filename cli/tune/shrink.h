// Smaller problems for a class, on a device that is slow or has little memory.
#ifndef HONE_CLI_TUNE_SHRINK_H
#define HONE_CLI_TUNE_SHRINK_H

#include "tuning/case.h"

// Halves the longest size of each problem, and keeps its alignment. False, and no change, if the
// case is exact or as small as it may be.
bool shrink_case(hn_case *tuned);

// Shrinks until the operands leave most of the device's memory free.
void shrink_to_fit(hn_case *tuned, const hn_device *device);

#endif
