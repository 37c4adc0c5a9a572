// CPUs: work-groups of one thread, with explicit vectors and no local memory.
#include <string.h>

#include "plan/solver.h"

extern const hn_solver hn_gemm_direct_solver, hn_gemm_packed_solver, hn_few_streams_solver,
    hn_cpu_gemv_n_solver, hn_cpu_gemv_t_solver, hn_cpu_symv_solver, hn_cpu_rank_solver,
    hn_cpu_trsv_solver, hn_cpu_trsm_solver, hn_cpu_map_solver, hn_cpu_reduce_solver,
    hn_cpu_copy_solver, hn_cpu_transpose_solver, hn_cpu_potrf_solver, hn_cpu_getrf_solver,
    hn_cpu_geqrf_solver;

static const hn_solver *const solvers[] = {&hn_gemm_direct_solver,
                                           &hn_gemm_packed_solver,
                                           &hn_few_streams_solver,
                                           &hn_cpu_gemv_n_solver,
                                           &hn_cpu_gemv_t_solver,
                                           &hn_cpu_symv_solver,
                                           &hn_cpu_rank_solver,
                                           &hn_cpu_trsv_solver,
                                           &hn_cpu_trsm_solver,
                                           &hn_cpu_map_solver,
                                           &hn_cpu_reduce_solver,
                                           &hn_cpu_copy_solver,
                                           &hn_cpu_transpose_solver,
                                           &hn_cpu_potrf_solver,
                                           &hn_cpu_getrf_solver,
                                           &hn_cpu_geqrf_solver,
                                           NULL};

// PoCL, in versions 3 to 5 at least, aborts the process if a kernel starts on a wider grid than
// ever before while another queue is running it.
static void add_quirks(hn_device *device) {
  if (device->kind != HN_CPU || strcmp(device->platform, "Portable Computing Language") != 0)
    return;
  const char *has_cache = hn_variable("POCL_KERNEL_CACHE");
  device->profile.quirks.fixed_grid_width = 256;
  device->profile.quirks.shuffles_groups = true;
  device->profile.quirks.caches_builds = !has_cache || *has_cache == '1';
}

const hn_backend hn_cpu_backend = {"cpu", solvers, .add_quirks = add_quirks};
