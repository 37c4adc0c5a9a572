#include "backend.h"
#include "base/system.h"
#include "plan/solver.h"

extern const hn_backend hn_matrix_units_backend, hn_nvidia_backend, hn_amd_backend,
    hn_intel_backend, hn_mobile_backend, hn_cpu_backend, hn_portable_backend;

const hn_backend *const hn_backends[] = {
    &hn_matrix_units_backend, &hn_nvidia_backend, &hn_amd_backend,      &hn_intel_backend,
    &hn_mobile_backend,       &hn_cpu_backend,    &hn_portable_backend, NULL};

hn_spaces hn_all_spaces(void) {
  static hn_mutex lock = HN_MUTEX_INITIALIZER;
  static const hn_space *spaces[HN_MAX_SOLVERS + 1];
  hn_lock(&lock);
  const bool is_listed = spaces[0] != NULL;
  int count = 0;
  for (const hn_backend *const *backend = hn_backends; *backend && !is_listed; backend++)
    for (const hn_solver *const *solver = (*backend)->solvers; *solver; solver++)
      if (count < HN_MAX_SOLVERS)
        spaces[count++] = &(*solver)->space;
  hn_unlock(&lock);
  return spaces;
}
