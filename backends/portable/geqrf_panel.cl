// Householder QR of a panel: see parts/panel.cl. Stage s applies the reflector of column s - 1, and
// sums the products of column s, below the diagonal, with itself and with the later ones. Those
// sums make both the reflector and its products, so a stage needs only one letter from each part.
#include "lapack/parts/scaled_sums.cl"
#include "portable/parts/mailbox.cl"

// For the sums, a thread has one column and every so many rows, or parts.
INLINE uint own_column(const panel *p) {
  return min(p->lane % p->g.across, p->g.cols - 1);
}

INLINE scaled_sum sum_tile(const panel *p, uint top, uint stage) {
  const uint first = p->lane / p->g.across;
  const uint stride = p->g.team / p->g.across;
  const uint end = min(p->g.team, p->bottom - top);
  real largest = 0;
  UNROLL_BY_4
  for (uint i = first; i < end; i += stride)
    largest = fmax(largest, top + i >= stage ? largest_part(*tile_at(p, i, stage)) : 0);
  const int exponent = exponent_of(largest);
  const real2 power = power_of_two(-exponent);
  number sum = ZERO;
  UNROLL_BY_4
  for (uint i = first; i < end; i += stride) {
    const number x = *tile_at(p, i, stage);
    const number term = own_column(p) == stage ? make_number(scaled_square(x, power), 0)
                                               : multiply(conjugate_if(true, TIMES_POWER(x, power)),
                                                          *tile_at(p, i, own_column(p)));
    sum += top + i > stage ? term : ZERO;
  }
  return make_scaled_sum(sum, exponent);
}

INLINE void post_sums(const panel *p, global number *scratch, uint stage, scaled_sum total) {
  global number *letter = letter_of(p, scratch, stage, p->part);
  if (p->lane < p->g.cols)
    post(letter + p->lane, total.sum);
  if (p->lane == 0)
    post_word(note_of(p, letter), total.exponent - LOWEST_EXPONENT);
}

// Returns the sums of all parts before the stage, where this one had `own`.
INLINE scaled_sum collect_sums(const panel *p, global number *scratch, uint stage, scaled_sum own,
                               local number *sums, local int *exponents) {
  const uint letters = letters_before(p, stage);
  const bool of_squares = own_column(p) + 1 == stage;
  if (letters)
    own = NO_TERMS;
  UNROLL_BY_4
  for (uint part = p->lane / p->g.across; part < letters; part += GROUP_SIZE / p->g.across) {
    global number *letter = letter_of(p, scratch, stage - 1, part);
    const int exponent = (int)collect_word(note_of(p, letter)) + LOWEST_EXPONENT;
    own = merged(own, make_scaled_sum(collect(letter + own_column(p)), exponent), of_squares);
  }
  collect_diagonal_row(p, scratch, stage);
  return merge_within_team(own, of_squares, p->g.across, letters ? GROUP_SIZE : p->g.across, sums,
                           exponents);
}

// The reflector that the stage applies, which is none in the first. The stage's row becomes
// conjugate(tau) v' A.
INLINE reflector reflector_of(const panel *p, uint stage, scaled_sum total) {
  if (p->lane + 1 == stage)
    *stage_row(p, p->lane) = total.sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  const reflector h =
      make_reflector(stage > 0 ? *diagonal_row(p, stage - 1) : ZERO,
                     stage > 0 ? real_part(*stage_row(p, stage - 1)) : 0, total.exponent);
  if (stage > 0 && p->lane >= stage && p->lane < p->g.cols)
    *stage_row(p, p->lane) =
        multiply(conjugate_if(true, h.tau),
                 multiply_add(conjugate_if(true, h.factor), total.sum, *diagonal_row(p, p->lane)));
  return h;
}

INLINE void reflect_row(const panel *p, const reflector *h, uint column, bool is_on_diagonal) {
  local number *own = tile_at(p, p->lane, column);
  const number v = is_on_diagonal ? ONE : element_of_v(h, *own);
  *own = is_on_diagonal ? h->beta : v;
  subtract_stage_row(p, column + 1, v);
}

KERNEL geqrf_panel(const panel_grid g, OPERAND(a), OPERAND(tau), MAILBOX_PARAMETERS) {
  local number tiles[TILE_ELEMENTS];
  local number sums[GROUP_SIZE];
  local int exponents[GROUP_SIZE];
  if (is_spare_group())
    return;
  const panel p = open_panel(g, a_data, a_layout, tiles);
  const matrix tau = open_matrix(tau_data, COMPUTE, tau_layout, p.item);
  scaled_sum total = NO_TERMS;
  NO_UNROLL
  for (uint stage = g.first_stage; stage < g.end_stage; stage++) {
    const reflector h =
        reflector_of(&p, stage, collect_sums(&p, scratch, stage, total, sums, exponents));
    if (stage > 0 && is_leader(&p))
      store(COMPUTE, dense_address(&tau, stage - 1, 0), h.tau);
    scaled_sum own = NO_TERMS;
    NO_UNROLL
    for (uint top = p.top; top < p.bottom; top += g.team) {
      const uint row = top + p.lane;
      begin_tile(&p, stage, top);
      if (!is_zero(h.tau) && row + 1 >= stage && row < p.bottom)
        reflect_row(&p, &h, stage - 1, row + 1 == stage);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (stage < g.cols)
        own = merged(own, sum_tile(&p, top, stage), own_column(&p) == stage);
      end_tile(&p, stage, top);
    }
    total = merge_within_team(own, own_column(&p) == stage, g.across, g.team, sums, exponents);
    if (stage < g.cols) {
      keep_diagonal_row(&p, scratch, stage);
      if (g.parts > 1)
        post_sums(&p, scratch, stage, total);
    }
    MEET(&p, stage);
  }
}
