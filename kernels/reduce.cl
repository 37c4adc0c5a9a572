// Reduces a vector to one value, in a fixed order and in at most two launches.
//
// First, each of `groups_each` work-groups reduces `share` elements to a partial state. Then one
// group merges those, in a launch where `partial_count` is their number. Whichever launch has one
// group for each vector writes the result.
#include "common/reductions.cl"

#define RUNS (WORK * VECTOR / RUN)
#define BLOCK (GROUP_SIZE * RUNS * RUN)

INLINE state reduce_range(const matrix *x, const matrix *y, long i, long end) {
  state states[RUN];
  UNROLL
  for (int e = 0; e < RUN; e++)
    states[e] = start();

  NO_UNROLL
  for (; i + BLOCK <= end; i += BLOCK) {
    const long first = i + thread_index() * RUN;
    number xs[RUNS][RUN], ys[RUNS][RUN] = {0};
    UNROLL
    for (int r = 0; r < RUNS; r++) {
      read_run_at(x, RUN, run_address(x, RUN, first, r * GROUP_SIZE * RUN), xs[r]);
      if (OPERATION == DOT)
        read_run_at(y, RUN, run_address(y, RUN, first, r * GROUP_SIZE * RUN), ys[r]);
    }
    UNROLL
    for (int r = 0; r < RUNS; r++) {
      UNROLL
      for (int e = 0; e < RUN; e++)
        absorb(&states[e], xs[r][e], ys[r][e], first + r * GROUP_SIZE * RUN + e);
    }
  }
  UNROLL
  for (int e = 1; e < RUN; e++)
    states[0] = merge(states[0], states[e]);

  NO_UNROLL
  for (i += thread_index(); i < end; i += GROUP_SIZE)
    absorb(&states[0], vector_element(x, i), OPERATION == DOT ? vector_element(y, i) : ZERO, i);
  return states[0];
}

KERNEL reduce(long n, long share, uint groups_each, uint partial_count, number addend, OPERAND(x),
              OPERAND(y), OPERAND(result), memory scratch, long scratch_offset) {
  local state shared[GROUP_SIZE];
  if (is_spare_group())
    return;
  global state *partials = (global state *)(scratch + scratch_offset);
  const uint batch = group_index() / groups_each;
  const matrix x = open_matrix(x_data, A_TYPE, x_layout, batch);
  const matrix y = open_matrix(y_data, B_TYPE, y_layout, batch);

  state own = start();
  if (partial_count == 0) {
    const long begin = group_index() % groups_each * share;
    own = reduce_range(&x, &y, begin, min(n, begin + share));
  }
  for (uint p = thread_index(); p < partial_count; p += GROUP_SIZE)
    own = merge(own, partials[(long)batch * partial_count + p]);

  // Two rounds: the first 16 threads, then the first.
  const int gatherers = MIN(GROUP_SIZE, 16);
  shared[thread_index()] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (thread_index() < gatherers) {
    for (int other = gatherers; other < GROUP_SIZE; other += gatherers)
      own = merge(own, shared[other + thread_index()]);
    shared[thread_index()] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (thread_index() > 0)
    return;
  for (int other = 1; other < gatherers; other++)
    own = merge(own, shared[other]);
  if (groups_each > 1)
    partials[group_index()] = own;
  else
    finish(own, &x, addend, result_data, result_layout.offset + batch * result_layout.batch_stride);
}
