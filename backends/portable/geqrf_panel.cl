// Householder QR of a panel: see parts/panel_tile.cl. Stage s applies the previous column's
// reflector, and sums the products of column s, below the diagonal, with itself and with the later
// ones. Those sums make both the reflector and its products, so a stage needs only one letter from
// each part.
//
// In the first half of a stage a thread has rows. In the second it has one column of the rows that
// it and its neighbours, WIDTH in all, had before.
#include "lapack/parts/scaled_sums.cl"
#include "portable/parts/mailbox.cl"

// What the first half leaves for the second.
typedef struct {
  number v[ROWS * GROUP_SIZE]; // the reflector's, with its zeros and its one
  number x[ROWS * GROUP_SIZE]; // column s, with zeros down to the diagonal
  int exponents[GROUP_SIZE];   // that scale each thread's elements of x
} vectors;

INLINE uint own_column(const panel *p) {
  return p->lane % WIDTH;
}

// The later columns are scaled down by so many bits in their sums, which then overflow no sooner
// than R does.
INLINE int headroom(const panel *p) {
  return 3 + (33 - (int)clz(p->g.rows)) / 2;
}

// conjugate(tau) v' a, for a column a with this sum, and this element in the diagonal's row.
INLINE number multiple_of_v(const panel *p, const reflector *h, number sum, number on_diagonal) {
  const number below = multiply(conjugate(h->factor), sum) * power_of_two(headroom(p));
  return is_zero(h->tau) ? ZERO : multiply(conjugate(h->tau), on_diagonal + below);
}

// Makes column s - 1 final, and takes `multiple` times v from column s.
INLINE void reflect_rows(const panel *p, local tiles *t, local vectors *w, uint top, uint stage,
                         const reflector *h, number multiple) {
  int exponent = LEAST_SCALE;
  UNROLL
  for (int own = 0; own < ROWS; own++) {
    const uint i = p->lane + own * GROUP_SIZE;
    number v = ZERO, x = ZERO;
    if (stage > 0 && top + i >= stage - 1) {
      local number *element = tile_at(p, t, i, stage - 1);
      v = top + i == stage - 1 ? ONE : element_of_v(h, *element);
      *element = top + i == stage - 1 ? h->beta : v;
    }
    if (stage < p->g.cols) {
      local number *element = tile_at(p, t, i, stage);
      *element = multiply_add(-v, multiple, *element);
      x = top + i > stage && top + i < p->g.rows ? *element : ZERO;
    }
    w->v[p->base + i] = v;
    w->x[p->base + i] = x;
    exponent = max(exponent, scale_of(largest_part(x)));
  }
  w->exponents[thread_index()] = exponent;
}

// Takes `multiple` times v from the thread's column, if it comes after s, and returns its sum.
INLINE scaled_sum reflect_column(const panel *p, local tiles *t, const local vectors *w, uint stage,
                                 number multiple) {
  enum { RUN = MIN(WIDTH, 16) };
  const uint first = thread_index() / WIDTH * WIDTH;
  int exponent = LEAST_SCALE;
  UNROLL
  for (int k = 0; k < WIDTH; k++)
    exponent = max(exponent, w->exponents[first + k]);
  number sums[2] = {ZERO, ZERO};
  NO_UNROLL
  for (uint run = 0; run < ROWS * WIDTH / RUN; run++) {
    const uint row = first + run * RUN / WIDTH * GROUP_SIZE + run * RUN % WIDTH;
    local number *column = t->elements + own_column(p) * PITCH + row;
    number values[RUN];
    UNROLL
    for (int k = 0; k < RUN; k++) {
      values[k] = multiply_add(-w->v[row + k], multiple, column[k]);
      const number x = w->x[row + k] * power_of_two(-exponent);
      const number y = own_column(p) == stage ? x : values[k] * power_of_two(-headroom(p));
      sums[k % 2] = multiply_add(conjugate(x), y, sums[k % 2]);
    }
    if (own_column(p) > stage) {
      UNROLL
      for (int k = 0; k < RUN; k++)
        column[k] = values[k];
    }
  }
  return make_scaled_sum(sums[0] + sums[1], exponent);
}

// For the first WIDTH lanes.
INLINE void send_sums(const panel *p, global number *scratch, uint stage, scaled_sum total) {
  global number *letter = letter_of(p, scratch, stage, p->part);
  send(letter + p->lane, total.sum);
  if (p->lane == 0)
    send(letter + WIDTH, integer_as_number(total.exponent - LEAST_SCALE));
}

// The sums of all parts before the stage. A thread has several letters in flight.
INLINE scaled_sum collect_sums(const panel *p, local tiles *t, global number *scratch, uint stage,
                               local scaled_sums *room) {
  enum { READERS = GROUP_SIZE / WIDTH, IN_FLIGHT = 8 };
  const uint letters = letters_before(p, stage);
  const bool of_squares = own_column(p) + 1 == stage;
  global number *diagonal = diagonal_letter(p, scratch, max(stage, 1U));
  number on_diagonal = ZERO;
  scaled_sum own = NO_TERMS;
  NO_UNROLL
  for (uint first = p->lane / WIDTH; first < letters; first += IN_FLIGHT * READERS) {
    global number *letter = letter_of(p, scratch, stage - 1, first);
    const int gap = READERS * LETTERS_EACH * LETTER;
    number sums[IN_FLIGHT], exponents[IN_FLIGHT];
    on_diagonal = collect(diagonal);
    UNROLL
    for (int k = 0; k < IN_FLIGHT; k++) {
      const bool is_there = first + k * READERS < letters;
      sums[k] = is_there ? collect(letter + k * gap + own_column(p)) : ZERO;
      exponents[k] = is_there ? collect(letter + k * gap + WIDTH) : ZERO;
    }
    UNROLL
    for (int k = 0; k < IN_FLIGHT; k++)
      if (first + k * READERS < letters) {
        const number sum = await(letter + k * gap + own_column(p), sums[k]);
        const int exponent = number_as_integer(await(letter + k * gap + WIDTH, exponents[k]));
        own = merged(own, make_scaled_sum(sum, exponent + LEAST_SCALE), of_squares);
      }
  }
  if (letters && p->lane < WIDTH)
    t->diagonal_row[p->lane] = await(diagonal, on_diagonal);
  return merge_within_team(own, of_squares, WIDTH, GROUP_SIZE, room);
}

// For the next stage.
INLINE void keep_sums(local tiles *t, local scaled_sums *room, scaled_sum total) {
  t->stage_row[thread_index()] = total.sum;
  room->exponents[thread_index()] = total.exponent;
}

KERNEL geqrf_panel(const panel_grid g, OPERAND(a), OPERAND(tau), MAILBOX_PARAMETERS) {
  local tiles t __attribute__((aligned(16)));
  local vectors w __attribute__((aligned(16)));
  local scaled_sums room;
  if (is_spare_group())
    return;
  const panel p = open_panel(g, a_data, a_layout);
  const matrix tau = open_matrix(tau_data, COMPUTE, tau_layout, p.item);
  const local number *sums = t.stage_row + p.base;
  const local number *diagonal = t.diagonal_row + p.base;
  t.diagonal_row[thread_index()] = ZERO; // so the first stage's reflector is the identity
  if (STAYS)
    begin_tile(&p, &t, top_of_part(&p), 0);
  OPEN_MAILBOX(&p);
  keep_sums(&t, &room, NO_TERMS);
  NO_UNROLL
  for (uint stage = g.first_stage; stage < g.end_stage; stage++) {
    if (HAS_PARTS)
      keep_sums(&t, &room, collect_sums(&p, &t, scratch, stage, &room));
    BARRIER(CLK_LOCAL_MEM_FENCE);
    const uint last = max(stage, 1U) - 1, next = min(stage, WIDTH - 1U);
    const reflector h =
        make_reflector(diagonal[last], real_part(sums[last]), room.exponents[p.base]);
    const number of_next = multiple_of_v(&p, &h, sums[next], diagonal[next]);
    const number of_own = own_column(&p) > stage ? multiple_of_v(&p, &h, sums[own_column(&p)],
                                                                 diagonal[own_column(&p)])
                                                 : ZERO;
    if (stage > 0 && is_leader(&p))
      store(COMPUTE, dense_address(&tau, last, 0), h.tau);

    scaled_sum own = NO_TERMS;
    NO_UNROLL
    for (uint tile = 0; tile < count_tiles(&p); tile++) {
      const uint top = top_of_part(&p) + tile * tile_height(&p);
      if (!STAYS)
        begin_tile(&p, &t, top, last);
      reflect_rows(&p, &t, &w, top, stage, &h, of_next);
      BARRIER(CLK_LOCAL_MEM_FENCE);
      const scaled_sum sum = reflect_column(&p, &t, &w, stage, of_own);
      own = STAYS ? sum : merged(own, sum, own_column(&p) == stage);
      if (!STAYS)
        end_tile(&p, &t, top, stage > 0 ? last : g.cols);
    }
    const scaled_sum total = merge_within_team(own, own_column(&p) == stage, WIDTH, g.team, &room);
    if (!HAS_PARTS)
      keep_sums(&t, &room, total);
    if (stage < g.cols && p.lane < WIDTH) {
      if (HAS_PARTS)
        send_sums(&p, scratch, stage, total);
      keep_diagonal_row(&p, &t, scratch, stage);
    }
    end_stage();
  }
  if (STAYS)
    end_tile(&p, &t, top_of_part(&p), 0);
}
