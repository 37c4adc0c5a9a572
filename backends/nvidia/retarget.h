// NVIDIA's OpenCL compiler never targets sm_90a, but a program's binary is PTX text, which the
// driver takes back whatever its target. So kernels write what only sm_90a has as comments:
//
//   //sm_90a INSTRUCTION    becomes the instruction, and makes sm_90a the target
//   //directive DIRECTIVE   moves to the kernel's heading
#ifndef HONE_NVIDIA_RETARGET_H
#define HONE_NVIDIA_RETARGET_H

#include "hone.h"

// The caller frees *retargeted. HONE_BUILD_FAILED if `ptx` is not the PTX of a kernel for sm_90.
hone_status hn_retarget(const char *ptx, char **retargeted);

#endif
