// Element-wise work on vectors x, y and z; src/plan/problem.h lists the operations.
// A work-group takes a share of blocks in a row, and of each block a thread takes RUNS runs.
#define MAPPED number
#define SCALE_MAPPED scale
#define MULTIPLY_MAPPED multiply
#include "common/mapping.cl"

#define RUNS (WORK * VECTOR / RUN)
#define BLOCK (GROUP_SIZE * RUNS * RUN)

// `count` runs of `run` elements, `gap` apart. All are loaded before any is stored.
INLINE void map_runs(const mapping *m, long first, int count, int run, int gap) {
  number x[RUNS * RUN] = {0}, y[RUNS * RUN] = {0}, z[RUNS * RUN] = {0};
  if (m->reads_x) {
    UNROLL
    for (int r = 0; r < count; r++) {
      read_run_at(&m->x, run, run_address(&m->x, run, first, r * gap), &x[r * run]);
      if (PAIRWISE)
        read_run_at(&m->y, run, run_address(&m->y, run, first, r * gap), &y[r * run]);
    }
  }
  if (m->reads_z) {
    UNROLL
    for (int r = 0; r < count; r++)
      load_run(C_TYPE, run, run_address(&m->z, run, first, r * gap), &z[r * run]);
  }
  UNROLL
  for (int i = 0; i < count * run; i++)
    apply(m, &x[i], y[i], &z[i]);
  UNROLL
  for (int r = 0; r < count; r++) {
    if (WRITES_X)
      store_run(A_TYPE, run, run_address(&m->x, run, first, r * gap), &x[r * run]);
    store_run(C_TYPE, run, run_address(&m->z, run, first, r * gap), &z[r * run]);
  }
}

KERNEL map(const map_grid g, MAPPING_PARAMETERS) {
  if (is_spare_group())
    return;
  const uint batch = group_index() / g.groups_each;
  mapping m;
  if (!OPEN_MAPPING(&m, batch))
    return;

  long i = group_index() % g.groups_each * g.share;
  const long end = min(g.n, i + g.share);
  NO_UNROLL
  for (; i + BLOCK <= end; i += BLOCK)
    map_runs(&m, i + thread_index() * RUN, RUNS, RUN, GROUP_SIZE * RUN);
  NO_UNROLL
  for (i += thread_index(); i < end; i += GROUP_SIZE)
    map_runs(&m, i, 1, 1, 0);
}
