// Where a matrix-vector product puts its sums, each of which comes in `splits` pieces.
//
// With more than one piece, y is as a rule a batch of partial sums for combine.cl. With FINISHES it
// is the result, and the last work-group to deliver a piece of a tile adds them up, in a fixed
// order.
#pragma once

#include "common/matrix.cl"

typedef struct {
  matrix y;
  number alpha, beta;
  long extent; // of y
  uint splits;
  global number *pieces;
  global uint *counters; // one for each tile
} outlet;

#if FINISHES

#include "common/cooperation.cl"

#define OUTLET_PARAMETERS OPERAND(y), memory scratch, long pieces_offset, global uint *counters
#define OPEN_OUTLET(batch, extent, tiles)                                                          \
  {                                                                                                \
    open_matrix(y_data, C_TYPE, y_layout, batch), alpha, beta, extent, splits,                     \
        (global number *)scratch + pieces_offset + (batch) * (extent)*splits,                      \
        counters + (batch) * (tiles)                                                               \
  }

INLINE void deliver(const outlet *o, uint split, long i, number sum) {
  post(o->pieces + split * o->extent + i, sum);
}

// Where a tile is shorter than the work-group, several threads share each element.
INLINE void add_pieces(const outlet *o, bool wanted, long first, int tile_size,
                       local number *sums) {
  const int width = MIN(tile_size, GROUP_SIZE);
  const int helpers = GROUP_SIZE / width;
  const uint helper = thread_index() / width;
  NO_UNROLL
  for (int start = 0; start < tile_size; start += width) {
    const long i = first + start + thread_index() % width;
    const uint splits = wanted && i < o->extent ? o->splits : 0;
    number sum = ZERO;
    NO_UNROLL
    for (uint split = helper; split < splits; split += 8 * helpers) {
      number pieces[8];
      UNROLL
      for (int p = 0; p < 8; p++) {
        const uint own = split + p * helpers;
        pieces[p] = own < splits ? collect(o->pieces + own * o->extent + i) : ZERO;
      }
      UNROLL
      for (int p = 0; p < 8; p++)
        sum += pieces[p];
    }
    sums[thread_index()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (splits > 0 && helper == 0) {
      for (int other = 1; other < helpers; other++)
        sum += sums[other * width + thread_index()];
      update_element(&o->y, i, 0, scale(o->alpha, sum), o->beta);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Follows the delivery of one piece to each of two tiles, or to one that is named twice. `room`
// holds a number for each thread, and two at least.
INLINE void close_outlet(const outlet *o, uint tile, uint other_tile, int tile_size,
                         local number *room) {
  const int count = tile == other_tile ? 1 : 2;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (thread_index() < count) {
    global uint *counter = o->counters + (thread_index() ? other_tile : tile);
    room[thread_index()] = is_last_to_arrive(counter, o->splits) ? ONE : ZERO;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool last = !is_zero(room[0]);
  const bool last_of_other = count > 1 && !is_zero(room[1]);
  barrier(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (int turn = 0; turn < count; turn++)
    add_pieces(o, turn ? last_of_other : last, (long)(turn ? other_tile : tile) * tile_size,
               tile_size, room);
}

#else

#define OUTLET_PARAMETERS OPERAND(y)
#define OPEN_OUTLET(batch, extent, tiles)                                                          \
  { open_matrix(y_data, C_TYPE, y_layout, (long)(batch)*splits), alpha, beta }

INLINE void deliver(const outlet *o, uint split, long i, number sum) {
  matrix y = o->y;
  y.origin += split * y.at.batch_stride * size_of_type(C_TYPE);
  update_element(&y, i, 0, scale(o->alpha, sum), o->beta);
}

INLINE void close_outlet(const outlet *o, uint tile, uint other_tile, int tile_size,
                         local number *room) {}

#endif
