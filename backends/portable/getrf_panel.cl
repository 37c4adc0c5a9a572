// LU with partial pivoting of a panel: see parts/panel.cl. Stage s eliminates with the pivot of
// column s - 1, and searches column s. A part's letter is its best row, with its size and its
// index.
#include "common/division.cl"
#include "lapack/parts/search.cl"
#include "portable/parts/mailbox.cl"

INLINE void keep_best_row(const panel *p, global number *scratch, uint stage, candidate best) {
  if (p->lane >= p->g.cols)
    return;
  const number value = part_element(p, best.index, p->lane);
  *stage_row(p, p->lane) = value;
  if (p->g.parts == 1)
    return;
  global number *letter = letter_of(p, scratch, stage, p->part);
  post(letter + p->lane, value);
  if (p->lane == 0) {
    post_word(note_of(p, letter), AS_WORD(best.key));
    post_word(note_of(p, letter) + 1, best.index);
  }
}

// Returns the best row that any part found before the stage, where this one found `own`.
INLINE uint collect_best_row(const panel *p, global number *scratch, uint stage, uint own,
                             local real *keys, local uint *indices) {
  const uint letters = letters_before(p, stage);
  candidate best = make_candidate(NO_KEY, own);
  NO_UNROLL
  for (uint part = p->lane; part < letters; part += GROUP_SIZE) {
    global word *note = note_of(p, letter_of(p, scratch, stage - 1, part));
    best = better_of(best, make_candidate(AS_REAL(collect_word(note)), collect_word(note + 1)));
  }
  collect_diagonal_row(p, scratch, stage);
  const uint row = best_of_team(best, letters ? GROUP_SIZE : 1, keys, indices).index;
  if (letters && p->lane < p->g.cols)
    *stage_row(p, p->lane) =
        collect(letter_of(p, scratch, stage - 1, row / p->g.part_rows) + p->lane);
  return row;
}

// Exchanges the pivot's row with that on the diagonal, as far as the tile has them.
INLINE void exchange_in_tile(const panel *p, uint top, uint column, uint pivot) {
  if (p->lane >= p->g.cols)
    return;
  if (pivot - top < p->g.team)
    *tile_at(p, pivot - top, p->lane) = *diagonal_row(p, p->lane);
  if (top == 0)
    *tile_at(p, column, p->lane) = *stage_row(p, p->lane);
}

INLINE void eliminate(const panel *p, uint column) {
  const number pivot = *stage_row(p, column);
  local number *own = tile_at(p, p->lane, column);
  const number factor = is_zero(pivot) ? *own : divide(*own, pivot);
  *own = factor;
  subtract_stage_row(p, column + 1, factor);
}

KERNEL getrf_panel(const panel_grid g, OPERAND(a), OPERAND(pivots), OPERAND(info),
                   MAILBOX_PARAMETERS) {
  local number tiles[TILE_ELEMENTS];
  local real keys[GROUP_SIZE];
  local uint indices[GROUP_SIZE];
  if (is_spare_group())
    return;
  const panel p = open_panel(g, a_data, a_layout, tiles);
  uint pivot = 0;
  NO_UNROLL
  for (uint stage = g.first_stage; stage < g.end_stage; stage++) {
    pivot = collect_best_row(&p, scratch, stage, pivot, keys, indices);
    candidate own = NO_CANDIDATE;
    NO_UNROLL
    for (uint top = p.top; top < p.bottom; top += g.team) {
      const uint row = top + p.lane;
      const bool takes_part = row >= stage && row < p.bottom;
      begin_tile(&p, stage, top);
      if (stage > 0)
        exchange_in_tile(&p, top, stage - 1, pivot);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (takes_part && stage > 0)
        eliminate(&p, stage - 1);
      if (takes_part && stage < g.cols)
        own =
            better_of(own, candidate_of(magnitude(*tile_at(&p, p.lane, stage)), row, row == stage));
      end_tile(&p, stage, top);
    }
    if (stage > 0 && is_leader(&p)) {
      *integer_at(pivots_data, pivots_layout, p.item, stage - 1) = g.first + pivot + g.first_index;
      report(integer_at(info_data, info_layout, p.item, 0), g.first + stage - 1,
             is_zero(*stage_row(&p, stage - 1)));
    }
    const candidate best = best_of_team(own, g.team, keys, indices);
    pivot = best.index;
    if (stage < g.cols) {
      keep_best_row(&p, scratch, stage, best);
      keep_diagonal_row(&p, scratch, stage);
    }
    MEET(&p, stage);
  }
}
