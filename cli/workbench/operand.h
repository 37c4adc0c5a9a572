// A buffer on a device whose contents the host knows without a copy.
#ifndef HONE_CLI_WORKBENCH_OPERAND_H
#define HONE_CLI_WORKBENCH_OPERAND_H

#include "hone.h"

// No random pattern of plain values is longer.
enum { CLI_LONGEST_PERIOD = 65521 };

// The buffer repeats a pattern of random values, none of them zero, or of random blocks. A
// quantised operand's elements are its bytes. Start from {0}.
typedef struct cli_operand {
  cl_mem buffer;
  int64_t capacity; // bytes
  int64_t elements; // of the present problem, its whole batch counted
  void *pattern;
  int64_t period;
  hone_type type; // of the pattern
  double scale;   // its largest magnitude; 0 once it is spelled out
  int64_t filled; // how many of the buffer's elements are known to follow it
} cli_operand;

void cli_operand_destroy(cli_operand *operand);

// Keeps the pattern if it is that one already. The pattern of an index is all zeros. That of a
// quantised type has a whole number of blocks, and weights of up to 1 whatever the scale.
hone_status cli_operand_make_pattern(cli_operand *operand, int64_t period, hone_type type,
                                     double scale);

// Makes the pattern as long as the operand, so that the caller can change single elements.
hone_status cli_operand_spell_out(cli_operand *operand);

// Gives the buffer room for the elements, and their first values unless it has them.
hone_status cli_operand_fill(cli_operand *operand, hone_handle handle);

// The first value of element `index` of the buffer, exactly as the device holds it.
hone_scalar cli_operand_element(const cli_operand *operand, int64_t index);

// Writes the first values of all its elements to host memory.
void cli_operand_copy(const cli_operand *operand, void *destination);

size_t cli_operand_bytes(const cli_operand *operand);

// As hn_load_scalar, for an index too.
hone_scalar cli_load_element(hone_type type, const void *array, int64_t index);

#endif
