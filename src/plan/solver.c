#include "plan/solver.h"

extern const hn_solver hn_gemm_wgmma_solver, hn_gemm_mma_solver;
extern const hn_solver hn_gemm_direct_solver, hn_gemm_packed_solver, hn_cpu_gemv_n_solver,
    hn_cpu_gemv_t_solver, hn_cpu_symv_solver, hn_cpu_rank_solver, hn_cpu_trsv_solver,
    hn_cpu_trsm_solver, hn_cpu_map_solver, hn_cpu_reduce_solver, hn_cpu_copy_solver,
    hn_cpu_transpose_solver;
extern const hn_solver hn_gemm_tiny_solver, hn_gemm_tiled_solver, hn_gemv_n_solver,
    hn_gemv_t_solver, hn_symv_tiled_solver, hn_symv_halves_solver, hn_rank_solver,
    hn_solve_tiled_solver, hn_solve_solver, hn_map_solver, hn_reduce_solver, hn_copy_solver,
    hn_transpose_solver;

// Within a family, the presets of an earlier solver are preferred.
const hn_space *const hn_solver_spaces[] = {
    // NVIDIA's
    &hn_gemm_wgmma_solver.space,
    &hn_gemm_mma_solver.space,
    // For CPUs
    &hn_gemm_direct_solver.space,
    &hn_gemm_packed_solver.space,
    &hn_cpu_gemv_n_solver.space,
    &hn_cpu_gemv_t_solver.space,
    &hn_cpu_symv_solver.space,
    &hn_cpu_rank_solver.space,
    &hn_cpu_trsv_solver.space,
    &hn_cpu_trsm_solver.space,
    &hn_cpu_map_solver.space,
    &hn_cpu_reduce_solver.space,
    &hn_cpu_copy_solver.space,
    &hn_cpu_transpose_solver.space,
    // Portable
    &hn_gemm_tiny_solver.space,
    &hn_gemm_tiled_solver.space,
    &hn_gemv_n_solver.space,
    &hn_gemv_t_solver.space,
    &hn_symv_tiled_solver.space,
    &hn_symv_halves_solver.space,
    &hn_rank_solver.space,
    &hn_solve_tiled_solver.space,
    &hn_solve_solver.space,
    &hn_map_solver.space,
    &hn_reduce_solver.space,
    &hn_copy_solver.space,
    &hn_transpose_solver.space,
    NULL,
};
