// An input that overlaps an output is copied to scratch memory before anything is written, and the
// routine reads the copy.
#ifndef HONE_PLAN_INPUT_COPIES_H
#define HONE_PLAN_INPUT_COPIES_H

#include "plan/plan.h"

// What is copied of one input: a batch of general matrices. With a batch of 0, nothing.
typedef struct hn_input_copy {
  hn_operand source;
  int64_t batch;
  bool keeps_strides; // the source is the input's whole stretch of memory, as a vector
} hn_input_copy;

// The elements of a dense input. One that a stride of zero repeats is copied once.
hn_input_copy hn_copy_of_elements(const hn_operand *input, int64_t batch);

// For any input, the memory from one address to another.
hn_input_copy hn_copy_of_stretch(const hn_operand *input, int64_t lowest, int64_t highest);

// The operands that a routine may only read: a, b, and those of the epilogue.
enum { HN_INPUT_COUNT = 2 + HN_EPILOGUE_OPERANDS };
hn_operand *hn_input_of(hn_problem *problem, int index);

typedef struct hn_input_copies {
  hn_problem problem;
  hn_routine routine;
  hn_input_copy of[HN_INPUT_COUNT]; // in the order of hn_input_of
} hn_input_copies;

// A routine for the `problem` of an hn_input_copies.
hone_status hn_plan_on_copies(hn_plan *plan, const hn_problem *problem);

#endif
