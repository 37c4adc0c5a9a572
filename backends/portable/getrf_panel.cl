// LU with partial pivoting of a panel: see parts/panel_tile.cl. Stage s eliminates with the pivot
// of column s - 1, and searches column s. A part's letter is its best row, with its size and index.
#include "common/division.cl"
#include "lapack/parts/search.cl"
#include "portable/parts/mailbox.cl"

// For the first WIDTH lanes.
INLINE void keep_best_row(const panel *p, local tiles *t, global number *scratch, uint stage,
                          candidate best) {
  if (!HAS_PARTS) {
    t->stage_row[thread_index()] = element_of_row(p, t, best.index);
    return;
  }
  global number *letter = letter_of(p, scratch, stage, p->part);
  if (p->lane == 0) {
    send(letter + WIDTH, make_number(best.key, 0));
    send(letter + WIDTH + 1, integer_as_number(best.index));
  }
  send(letter + p->lane, element_of_row(p, t, best.index));
}

INLINE candidate read_candidate(global number *letter) {
  const number key = collect(letter + WIDTH);
  const number index = collect(letter + WIDTH + 1);
  return make_candidate(real_part(await(letter + WIDTH, key)),
                        number_as_integer(await(letter + WIDTH + 1, index)));
}

// Fetches the best row that any part found before the stage, and returns its index.
INLINE uint collect_best_row(const panel *p, local tiles *t, global number *scratch, uint stage,
                             local candidates *room) {
  const uint letters = letters_before(p, stage);
  // Every team of so many threads reads them all, which takes the fewest barriers.
  const uint readers = min(1U << (32 - clz(max(p->g.parts, (uint)RADIX) - 1)), (uint)GROUP_SIZE);
  candidate best = NO_CANDIDATE;
  NO_UNROLL
  for (uint part = p->lane & (readers - 1); part < letters; part += readers)
    best = better_of(best, read_candidate(letter_of(p, scratch, stage - 1, part)));
  const uint row = best_of_team(best, readers, room).index;
  if (letters && p->lane < WIDTH) {
    global number *winner = letter_of(p, scratch, stage - 1, row / p->g.part_rows) + p->lane;
    global number *diagonal = diagonal_letter(p, scratch, stage);
    const number on_diagonal = collect(diagonal);
    t->stage_row[p->lane] = await(winner, collect(winner));
    t->diagonal_row[p->lane] = await(diagonal, on_diagonal);
  }
  return row;
}

// For the first WIDTH lanes: exchanges the pivot's row with that on the diagonal, as far as the
// tile has them.
INLINE void exchange_in_tile(const panel *p, local tiles *t, uint top, uint column, uint pivot) {
  if (pivot - top < tile_height(p))
    *tile_at(p, t, pivot - top, p->lane) = t->diagonal_row[thread_index()];
  if (top == 0)
    *tile_at(p, t, column, p->lane) = t->stage_row[thread_index()];
}

// The loads of a run go first, since the compiler cannot tell that the stores leave them alone.
INLINE void eliminate(const panel *p, local tiles *t, uint i, uint column) {
  enum { RUN = MIN(WIDTH, 8) };
  const local number *pivot_row = t->stage_row + p->base / WIDTH * WIDTH;
  const number own = *tile_at(p, t, i, column);
  const number factor = is_zero(pivot_row[column]) ? own : divide(own, pivot_row[column]);
  *tile_at(p, t, i, column) = factor;
  NO_UNROLL
  for (uint run = (column + 1) / RUN; run * RUN < p->g.cols; run++) {
    local number *row = tile_at(p, t, i, run * RUN);
    number values[RUN];
    UNROLL
    for (int k = 0; k < RUN; k++)
      values[k] = multiply_add(-factor, pivot_row[run * RUN + k], row[k * PITCH]);
    UNROLL
    for (int k = 0; k < RUN; k++)
      if (run * RUN + k > column)
        row[k * PITCH] = values[k];
  }
}

// Returns the thread's best row, given that of the tiles before.
INLINE candidate work_on_tile(const panel *p, local tiles *t, uint top, uint stage, uint pivot,
                              candidate best) {
  if (stage > 0 && p->lane < WIDTH)
    exchange_in_tile(p, t, top, stage - 1, pivot);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int own = 0; own < ROWS; own++) {
    const uint i = p->lane + own * GROUP_SIZE;
    if (top + i < stage || top + i >= p->g.rows)
      continue;
    if (stage > 0)
      eliminate(p, t, i, stage - 1);
    const real size = magnitude(*tile_at(p, t, i, min(stage, WIDTH - 1U)));
    best = better_of(best, candidate_of(size, top + i, top + i == stage));
  }
  return best;
}

KERNEL getrf_panel(const panel_grid g, OPERAND(a), OPERAND(pivots), OPERAND(info),
                   MAILBOX_PARAMETERS) {
  local tiles t __attribute__((aligned(16)));
  local candidates room __attribute__((aligned(16)));
  if (is_spare_group())
    return;
  const panel p = open_panel(g, a_data, a_layout);
  if (STAYS)
    begin_tile(&p, &t, top_of_part(&p), 0);
  OPEN_MAILBOX(&p);
  uint pivot = 0;
  NO_UNROLL
  for (uint stage = g.first_stage; stage < g.end_stage; stage++) {
    if (HAS_PARTS)
      pivot = collect_best_row(&p, &t, scratch, stage, &room);
    candidate own = NO_CANDIDATE;
    NO_UNROLL
    for (uint tile = 0; tile < count_tiles(&p); tile++) {
      const uint top = top_of_part(&p) + tile * tile_height(&p);
      if (!STAYS)
        begin_tile(&p, &t, top, 0);
      own = work_on_tile(&p, &t, top, stage, pivot, own);
      if (!STAYS)
        end_tile(&p, &t, top, stage > 0 ? 0 : g.cols);
    }
    if (stage > 0 && is_leader(&p)) {
      *integer_at(pivots_data, pivots_layout, p.item, stage - 1) = g.first + pivot + g.first_index;
      report(integer_at(info_data, info_layout, p.item, 0), g.first + stage - 1,
             is_zero(t.stage_row[p.base + stage - 1]));
    }
    const candidate best = best_of_team(own, g.team, &room);
    pivot = best.index;
    if (stage < g.cols && p.lane < WIDTH) {
      keep_best_row(&p, &t, scratch, stage, best);
      keep_diagonal_row(&p, &t, scratch, stage);
    }
    end_stage();
  }
  if (STAYS)
    end_tile(&p, &t, top_of_part(&p), 0);
}
