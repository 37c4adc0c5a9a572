// Operands on a device for one shape after another, to launch and to time.
#ifndef HONE_CLI_WORKBENCH_H
#define HONE_CLI_WORKBENCH_H

#include "api/spec_call.h"
#include "plan/problem.h"
#include "timing.h"

typedef enum cli_role { CLI_A, CLI_B, CLI_C, CLI_ROLES } cli_role;

// An operand's buffer repeats a pattern of random values, none of them zero. The pattern's length
// is a prime, so it lines up with no tile, and the host knows any element without a copy.
typedef struct cli_operand {
  cl_mem buffer;
  int64_t capacity; // bytes
  int64_t elements; // of the present shape, its whole batch counted
  void *pattern;
  int64_t period;
  hone_type type; // of the pattern
  double scale;   // its largest magnitude
  int64_t filled; // how many of the buffer's elements are known to follow it
} cli_operand;

// Start from {.handle = handle}. The handle's queue must be in order.
typedef struct cli_workbench {
  hone_handle handle;
  hn_shape shape;
  hn_spec_call call;  // the shape's, on the buffers below
  hn_problem problem; // where its elements lie
  cli_operand operands[CLI_ROLES];
} cli_workbench;

static inline bool cli_is_solve(const hn_shape *shape) {
  return hn_families[shape->family].a.structure == HONE_UNIT_TRIANGULAR;
}

// Frees the operands, and leaves the handle.
void cli_workbench_destroy(cli_workbench *bench);

// HONE_UNSUPPORTED if the device lacks the precision, and HONE_OUT_OF_MEMORY if it lacks the room.
hone_status cli_workbench_fits(const hn_device *device, const hn_shape *shape);

// Makes `shape` the present one, if it fits, fills all three operands, and sets the handle's mode.
// Buffers are kept and only grow, and inputs that are already right are not written again.
hone_status cli_workbench_prepare(cli_workbench *bench, const hn_shape *shape);

// Gives c its first values again.
hone_status cli_workbench_reset(cli_workbench *bench);

// Makes the call once, as a program would, with the handle's pins.
hone_status cli_workbench_launch(cli_workbench *bench);
hone_status cli_workbench_finish(cli_workbench *bench);

// The three functions above, for cli_time.
cli_subject cli_workbench_subject(cli_workbench *bench);

// Waits, and reads `count` elements of c's buffer.
hone_status cli_workbench_read(cli_workbench *bench, int64_t first, int64_t count, void *result);

// The first value of element `index` of an operand's buffer, exactly as the device holds it.
hone_scalar cli_operand_element(const cli_operand *operand, int64_t index);

// Writes the first values of all its elements to host memory.
void cli_operand_copy(const cli_operand *operand, void *destination);

size_t cli_operand_bytes(const cli_operand *operand);

#endif
