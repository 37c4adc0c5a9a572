// What the solvers for NVIDIA's tensor cores share.
#ifndef HONE_NVIDIA_BACKEND_H
#define HONE_NVIDIA_BACKEND_H

#include "matrix_units/pipeline.h"

extern const hn_solver hn_gemm_wgmma_solver, hn_gemm_mma_solver, hn_few_mma_solver;
extern const hn_pipelined hn_gemm_turing;

// Why a solver of this back end cannot run on a GPU that has its instructions, or NULL.
const char *hn_nvidia_why_unsupported(const hn_device *device, const hn_solver *solver);

enum { HN_NVIDIA_REPORTED_LOCAL_BYTES = 48 << 10 };

// The static local memory that a work-group may have. The assembler refuses more than the 48 KB
// that the driver reports, and only on Hopper is the driver known to let that pass.
int hn_nvidia_local_bytes(const hn_device *device);

// For hn_intake.longest, in `mma` and `wgmma`.
int64_t hn_nvidia_longest_piece(const hn_problem *problem);

#endif
