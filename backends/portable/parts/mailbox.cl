// How the parts of a panel tell each other what they found in a stage. Each has a letter of `cols`
// numbers and a note of two reals. One more letter holds the row on the diagonal.
//
// The parts read the letters in the next launch. If they COOPERATE, one launch can have all stages.
#pragma once

#include "common/word.cl"
#include "portable/parts/panel.cl"

#if COOPERATE

#include "common/cooperation.cl"

#define MAILBOX_PARAMETERS global number *scratch, global uint *counters
#define MEET(p, stage) meet_parts(p, stage, counters)

INLINE void meet_parts(const panel *p, uint stage, global uint *counters) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (thread_index() == 0 && p->g.parts > 1 && p->g.end_stage > p->g.first_stage + 1)
    meet(counters + p->item, p->g.parts, stage, p->g.end_stage);
  barrier(CLK_GLOBAL_MEM_FENCE);
}

#else

#define MAILBOX_PARAMETERS global number *scratch
#define MEET(p, stage) (void)0

INLINE void post_word(global word *to, word bits) {
  *to = bits;
}

INLINE word collect_word(global word *from) {
  return *from;
}

INLINE void post(global number *to, number value) {
  *to = value;
}

INLINE number collect(global number *from) {
  return *from;
}

#endif

// Odd and even stages have their own letters, since a part may be one stage ahead of another.
INLINE global number *letter_of(const panel *p, global number *scratch, uint stage, uint part) {
  const long index = (p->item * 2 + stage % 2) * (p->g.parts + 1) + part;
  return scratch + p->g.mailbox + index * (p->g.cols + 2);
}

INLINE global word *note_of(const panel *p, global number *letter) {
  return (global word *)(letter + p->g.cols);
}

// How many parts have written to this one before the stage. Code that has a barrier runs even if
// none has, since some compilers are slow over barriers within branches.
INLINE uint letters_before(const panel *p, uint stage) {
  return stage > 0 && p->g.parts > 1 ? p->g.parts : 0;
}

// Copies the row on the diagonal, for the next stage.
INLINE void keep_diagonal_row(const panel *p, global number *scratch, uint stage) {
  if (p->part > 0 || p->lane >= p->g.cols)
    return;
  const number value = part_element(p, stage, p->lane);
  *diagonal_row(p, p->lane) = value;
  if (p->g.parts > 1)
    post(letter_of(p, scratch, stage, p->g.parts) + p->lane, value);
}

INLINE void collect_diagonal_row(const panel *p, global number *scratch, uint stage) {
  if (letters_before(p, stage) && p->lane < p->g.cols)
    *diagonal_row(p, p->lane) = collect(letter_of(p, scratch, stage - 1, p->g.parts) + p->lane);
}
