// Split-K for the last wave of tiles alone, where it would leave cores idle. The pieces of a tile
// leave their sums in scratch memory, and the last to finish adds them all, in a fixed order.
#pragma once
#include "common/cooperation.cl"
#include "nvidia/ptx/mma.cl"

// hn_last_wave, in backends/nvidia/last_wave.h.
typedef struct {
  long scratch_offset, piece_k;
  uint whole_tiles, pieces;
} last_wave;

// A work-group's tile and piece.
INLINE uint2 task_in(const last_wave *wave, uint group) {
  if (group < wave->whole_tiles)
    return (uint2)(group, 0);
  const uint late = group - wave->whole_tiles;
  return (uint2)(wave->whole_tiles + late / wave->pieces, late % wave->pieces);
}

// Returns whether this work-group is the last, and then has the whole of each thread's `count`
// sums.
INLINE bool join_pieces(const last_wave *wave, memory scratch, global uint *counters, uint2 task,
                        int count, partial *sums, local uint *room) {
  const uint late = task.x - wave->whole_tiles;
  const int pairs = count / 2 * GROUP_SIZE; // in a piece
  global partial2 *first = (global partial2 *)(scratch + wave->scratch_offset) +
                           (long)late * wave->pieces * pairs + thread_index();
  UNROLL
  for (int i = 0; i < count / 2; i++)
    first[task.y * pairs + i * GROUP_SIZE] = (partial2)(sums[2 * i], sums[2 * i + 1]);
  BARRIER(CLK_GLOBAL_MEM_FENCE);
  if (thread_index() == 0)
    *room = is_last_to_arrive(counters + late, wave->pieces);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (!*room)
    return false;
  BARRIER(CLK_LOCAL_MEM_FENCE);

  UNROLL
  for (int i = 0; i < count; i++)
    sums[i] = 0;
  NO_UNROLL
  for (uint piece = 0; piece < wave->pieces; piece++, first += pairs) {
    UNROLL
    for (int i = 0; i < count / 2; i++) {
      const partial2 pair = ((volatile global partial2 *)first)[i * GROUP_SIZE];
      sums[2 * i] += pair.x;
      sums[2 * i + 1] += pair.y;
    }
  }
  return true;
}
