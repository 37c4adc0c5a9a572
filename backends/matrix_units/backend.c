// Any vendor's matrix units, for what they do not take as it is.
#include "plan/solver.h"

extern const hn_solver hn_gemm_planes_solver;

static const hn_solver *const solvers[] = {&hn_gemm_planes_solver, NULL};

const hn_backend hn_matrix_units_backend = {"matrix_units", solvers, .features = "planes"};
