// Any device: kernels in plain OpenCL C 1.2, made for GPUs.
#include <string.h>

#include "matrix_units/pipeline.h"

extern const hn_solver hn_gemm_tiny_solver, hn_gemm_tiled_solver, hn_few_lanes_solver,
    hn_gemv_n_solver, hn_gemv_t_solver, hn_symv_tiled_solver, hn_symv_halves_solver, hn_rank_solver,
    hn_solve_tiled_solver, hn_solve_left_looking_solver, hn_solve_solver, hn_map_solver,
    hn_reduce_solver, hn_copy_solver, hn_transpose_solver, hn_potrf_solver, hn_getrf_solver,
    hn_geqrf_solver;
extern const hn_pipelined hn_gemm_dot;

static const hn_solver *const solvers[] = {&hn_gemm_tiny_solver,
                                           &hn_gemm_dot.solver,
                                           &hn_gemm_tiled_solver,
                                           &hn_few_lanes_solver,
                                           &hn_gemv_n_solver,
                                           &hn_gemv_t_solver,
                                           &hn_symv_tiled_solver,
                                           &hn_symv_halves_solver,
                                           &hn_rank_solver,
                                           &hn_solve_tiled_solver,
                                           &hn_solve_left_looking_solver,
                                           &hn_solve_solver,
                                           &hn_map_solver,
                                           &hn_reduce_solver,
                                           &hn_copy_solver,
                                           &hn_transpose_solver,
                                           &hn_potrf_solver,
                                           &hn_getrf_solver,
                                           &hn_geqrf_solver,
                                           NULL};

static void add_quirks(hn_device *device) {
  // All programs of a context share one LLVM context there, with no lock.
  device->profile.quirks.compiles_alone = strcmp(device->platform, "Oclgrind") == 0;
  // llvmpipe, Mesa's emulation of a GPU, calls itself a CPU. It silently ends a thread's loops
  // after 65535 turns in all, so the long loops of a CPU's kernels would go wrong there.
  if (strncmp(device->name, "llvmpipe", strlen("llvmpipe")) != 0)
    return;
  device->kind = HN_ACCELERATOR;
  device->profile.quirks.cuts_long_loops = true;
}

const hn_backend hn_portable_backend = {"portable", solvers, "dot", .add_quirks = add_quirks};
