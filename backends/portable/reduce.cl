// Reduces a vector to one value, in a fixed order.
//
// Each of `groups_each` work-groups reduces `share` elements to a partial state. With FINISHES, the
// last to do so merges them all. Otherwise one group does, in a second launch where `partial_count`
// is their number. A launch with one group for each vector writes the result.
#include "common/reductions.cl"
#if FINISHES
#include "common/cooperation.cl"
#endif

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
    number xs[RUNS][RUN], ys[RUNS][RUN] = {{0}};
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

  // What is left is less than a block.
  number xs[RUNS * RUN], ys[RUNS * RUN];
  const int left = max(end - i - thread_index(), 0L);
  UNROLL
  for (int e = 0; e < RUNS * RUN; e++) {
    const long index = i + thread_index() + e * GROUP_SIZE;
    xs[e] = e * GROUP_SIZE < left ? vector_element(x, index) : ZERO;
    ys[e] = e * GROUP_SIZE < left && OPERATION == DOT ? vector_element(y, index) : ZERO;
  }
  UNROLL
  for (int e = 0; e < RUNS * RUN; e++)
    if (e * GROUP_SIZE < left)
      absorb(&states[0], xs[e], ys[e], i + thread_index() + e * GROUP_SIZE);
  return states[0];
}

// Gives the first thread the state of all, in two rounds: the first 16 threads, then the first.
INLINE state merge_threads(state own, local state *shared) {
  const int gatherers = MIN(GROUP_SIZE, 16);
  shared[thread_index()] = own;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (thread_index() < gatherers) {
    for (int other = gatherers; other < GROUP_SIZE; other += gatherers)
      own = merge(own, shared[other + thread_index()]);
    shared[thread_index()] = own;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (thread_index() == 0) {
    for (int other = 1; other < gatherers; other++)
      own = merge(own, shared[other]);
  }
  return own;
}

#if FINISHES

#define STATE_WORDS ((int)(sizeof(state) / sizeof(word)))

typedef union {
  word words[STATE_WORDS];
  state whole;
} state_bits;

INLINE void post_state(global state *to, state own) {
  state_bits bits = {{0}};
  bits.whole = own;
  UNROLL
  for (int w = 0; w < STATE_WORDS; w++)
    post_word((global word *)to + w, bits.words[w]);
}

INLINE state collect_states(global state *from, uint count) {
  state own = start();
  UNROLL_BY_4
  for (uint p = thread_index(); p < count; p += GROUP_SIZE) {
    state_bits bits;
    UNROLL
    for (int w = 0; w < STATE_WORDS; w++)
      bits.words[w] = collect_word((global word *)(from + p) + w);
    own = merge(own, bits.whole);
  }
  return own;
}

#define COUNTERS_PARAMETER , global uint *counters
#else
#define COUNTERS_PARAMETER
#endif

KERNEL reduce(long n, long share, uint groups_each, uint partial_count, number addend, OPERAND(x),
              OPERAND(y), OPERAND(result), memory scratch, long scratch_offset COUNTERS_PARAMETER) {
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
  own = merge_threads(own, shared);

#if FINISHES
  local int is_last;
  if (thread_index() == 0) {
    post_state(partials + group_index(), own);
    is_last = is_last_to_arrive(counters + batch, groups_each);
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  own = collect_states(partials + batch * groups_each, is_last ? groups_each : 0);
  own = merge_threads(own, shared);
#else
  const bool is_last = groups_each == 1;
  if (thread_index() == 0 && !is_last)
    partials[group_index()] = own;
#endif
  if (thread_index() == 0 && is_last)
    finish(own, &x, addend, result_data, result_layout.offset + batch * result_layout.batch_stride);
}
