// The split-K reduction of a matrix-vector product, each of whose results has `splits` partial
// sums.
//
// With more than one, y is as a rule a batch of partial sums for combine.cl. A kernel with FINISHES
// may be given counters. Then y is the result, and the last work-group to write a tile's partial
// sums adds them up, in a fixed order.
#pragma once

#include "common/epilogue.cl"
#include "portable/parts/team_sums.cl"

typedef struct {
  matrix y;
  epilogue epilogue;
  long extent; // of y
  uint splits;
  global number *scratch;
  global uint *counters; // one for each tile, or null
} partial_sums;

// The end of the kernel's parameter list, as hn_finish_gemv fills it.
#define GEMV_PARAMETERS                                                                            \
  uint splits, number alpha, number beta, OPERAND(a), OPERAND(x),                                  \
      OPERAND(y) REDUCTION_PARAMETERS EPILOGUE_PARAMETERS

INLINE void write_apart(const partial_sums *o, uint split, long i, number sum) {
  matrix y = o->y;
  y.origin += split * y.at.batch_stride * size_of_type(C_TYPE);
  finish_dense_element(&o->epilogue, &y, i, 0, sum);
}

#if FINISHES

#include "common/cooperation.cl"

#define REDUCTION_PARAMETERS , memory scratch, long scratch_offset, global uint *counters

#define OPEN_PARTIAL_SUMS(batch, extent, tiles)                                                    \
  {                                                                                                \
    open_matrix(y_data, C_TYPE, y_layout, (long)(batch) * (counters ? 1 : splits)),                \
        open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS), extent, splits,                      \
        (global number *)scratch + scratch_offset + (batch) * (extent)*splits,                     \
        counters ? counters + (batch) * (tiles) : 0                                                \
  }

INLINE void write_partial_sum(const partial_sums *o, uint split, long i, number sum) {
  if (o->counters)
    post(o->scratch + split * o->extent + i, sum);
  else
    write_apart(o, split, i, sum);
}

// Where a tile is shorter than the work-group, several threads share each element.
INLINE void reduce_tile(const partial_sums *o, long first, int tile_size, bool wanted,
                        local number *sums) {
  const int width = MIN(tile_size, GROUP_SIZE);
  const int reducers = GROUP_SIZE / width;
  const uint reducer = thread_index() / width;
  NO_UNROLL
  for (int start = 0; start < (wanted ? tile_size : 0); start += width) {
    const long i = first + start + (thread_index() & (width - 1));
    const uint splits = i < o->extent ? o->splits : 0;
    number sum = ZERO;
    NO_UNROLL
    for (uint split = reducer; split < splits; split += 8 * reducers) {
      number loaded[8];
      UNROLL
      for (int p = 0; p < 8; p++)
        loaded[p] = collect(o->scratch + min(split + p * reducers, splits - 1) * o->extent + i);
      UNROLL
      for (int p = 0; p < 8; p++)
        sum += split + p * reducers < splits ? loaded[p] : ZERO;
    }
    sums[thread_index()] = sum;
    add_within_teams(sums, 1, width, GROUP_SIZE);
    if (splits > 0 && reducer == 0)
      finish_dense_element(&o->epilogue, &o->y, i, 0, sums[thread_index()]);
  }
}

// Follows the writing of partial sums for two tiles, or for one that is named twice. `room`
// holds a number for each thread, and two at least.
INLINE void reduce_if_last(const partial_sums *o, uint tile, uint other_tile, int tile_size,
                           local number *room) {
  const int count = !o->counters ? 0 : tile == other_tile ? 1 : 2;
  BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (thread_index() < count) {
    global uint *counter = o->counters + (thread_index() ? other_tile : tile);
    room[thread_index()] = is_last_to_arrive(counter, o->splits) ? ONE : ZERO;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  const bool last = count > 0 && !is_zero(room[0]);
  const bool last_of_other = count > 1 && !is_zero(room[1]);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (int turn = 0; turn < count; turn++)
    reduce_tile(o, (long)(turn ? other_tile : tile) * tile_size, tile_size,
                turn ? last_of_other : last, room);
}

#else

#define REDUCTION_PARAMETERS
#define OPEN_PARTIAL_SUMS(batch, extent, tiles)                                                    \
  {                                                                                                \
    open_matrix(y_data, C_TYPE, y_layout, (long)(batch)*splits),                                   \
        open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS)                                       \
  }

INLINE void write_partial_sum(const partial_sums *o, uint split, long i, number sum) {
  write_apart(o, split, i, sum);
}

INLINE void reduce_if_last(const partial_sums *o, uint tile, uint other_tile, int tile_size,
                           local number *room) {}

#endif
