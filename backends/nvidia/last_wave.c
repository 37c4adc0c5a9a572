#include "nvidia/last_wave.h"

#include "plan/cooperation.h"
#include "runtime/counters.h"

hn_last_wave hn_split_last_wave(hn_plan *plan, const hn_problem *problem, hn_sums sums,
                                int64_t tiles, int pieces, int64_t piece_bytes) {
  const int64_t late = tiles % plan->device->profile.cores;
  const int64_t fitting = late ? hn_scratch_room(plan) / (late * piece_bytes) : 0;
  const int64_t count = hn_min(hn_last_wave_pieces(sums, pieces), fitting);
  if (count < 2 || late > HN_COUNTERS || tiles > INT32_MAX || !hn_may_cooperate(plan))
    return (hn_last_wave){.pieces = 1};
  const int64_t length = hn_round_up(hn_ceil_div(problem->a.cols, count), sums.multiple);
  const hn_operand room = hn_scratch(plan, HONE_I8, piece_bytes, late * count, 1, false);
  return (hn_last_wave){room.at.offset, length, (cl_uint)(tiles - late),
                        (cl_uint)hn_ceil_div(problem->a.cols, length)};
}
