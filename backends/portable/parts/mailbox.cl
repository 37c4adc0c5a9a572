// How the parts of a panel, if it HAS_PARTS, tell each other what they found in a stage. Each sends
// a letter with a number for each column, and two more. Another letter has the row on the diagonal.
//
// If the parts MEET, they wait for the letters, and one launch has all stages. Otherwise they read
// them in the next launch.
#pragma once

#include "common/word.cl"
#include "portable/parts/panel_tile.cl"

#define LETTER (WIDTH + 2)

// A letter's place is used once if the parts meet. If not, it is used in every other launch.
#define LETTERS_EACH (MEET ? WIDTH : 2)

INLINE global number *letter_of(const panel *p, global number *scratch, uint stage, uint part) {
  const long sender = p->item * (p->g.parts + 1) + part;
  return scratch + p->g.mailbox + (sender * LETTERS_EACH + stage % LETTERS_EACH) * LETTER;
}

#if MEET

#include "common/cooperation.cl"

#define MAILBOX_PARAMETERS global number *scratch, global uint *counters
#define OPEN_MAILBOX(p) open_mailbox(p, scratch, counters)

INLINE void open_mailbox(const panel *p, global number *scratch, global uint *counters) {
  NO_UNROLL
  for (uint i = thread_index(); i < LETTERS_EACH * LETTER; i += GROUP_SIZE) {
    post(letter_of(p, scratch, 0, p->part) + i, ZERO);
    if (p->part == 0)
      post(letter_of(p, scratch, 0, p->g.parts) + i, ZERO);
  }
  BARRIER(CLK_GLOBAL_MEM_FENCE);
  if (thread_index() == 0)
    meet(counters + p->item, p->g.parts);
  BARRIER(CLK_GLOBAL_MEM_FENCE);
}

#else

#define MAILBOX_PARAMETERS global number *scratch
#define OPEN_MAILBOX(p) (void)0

INLINE void send(global number *to, number value) {
  *to = value;
}

INLINE number collect(global number *from) {
  return *from;
}

INLINE number await(global number *from, number collected) {
  return collected;
}

#endif

INLINE number integer_as_number(int value) {
  return make_number(AS_REAL((word)(uint)value), 0);
}

INLINE int number_as_integer(number value) {
  return (int)AS_WORD(real_part(value));
}

// How many parts have written before the stage. Code that has a barrier runs even if none has,
// since some compilers are slow over barriers within branches.
INLINE uint letters_before(const panel *p, uint stage) {
  return stage > 0 ? p->g.parts : 0;
}

// For the first WIDTH lanes: copies the row on the diagonal, for the next stage.
INLINE void keep_diagonal_row(const panel *p, local tiles *t, global number *scratch, uint stage) {
  if (!HAS_PARTS)
    t->diagonal_row[thread_index()] = element_of_row(p, t, stage);
  else if (p->part == 0)
    send(letter_of(p, scratch, stage, p->g.parts) + p->lane, element_of_row(p, t, stage));
}

// The thread's place in the letter with that row. Threads beyond WIDTH repeat those before them.
INLINE global number *diagonal_letter(const panel *p, global number *scratch, uint stage) {
  return letter_of(p, scratch, stage - 1, p->g.parts) + p->lane % WIDTH;
}

// A lone part reads its own letters within the launch.
INLINE void end_stage(void) {
  if (HAS_PARTS && !MEET)
    BARRIER(CLK_GLOBAL_MEM_FENCE);
}
