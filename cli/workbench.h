// Operands on a device for one problem after another, to launch and to time.
#ifndef HONE_CLI_WORKBENCH_H
#define HONE_CLI_WORKBENCH_H

#include "timing.h"
#include "workbench/formula.h"
#include "workbench/operand.h"

// Start from {.handle = handle}. The handle's queue must be in order.
typedef struct cli_workbench {
  hone_handle handle;
  hn_spec_call call; // the present problem's, on the buffers below
  cli_formula formula;
  cli_operand operands[CLI_ROLES]; // one that the routine lacks has no elements
} cli_workbench;

// Frees the operands, and leaves the handle.
void cli_workbench_destroy(cli_workbench *bench);

// HONE_UNSUPPORTED if the device lacks the precision, and HONE_OUT_OF_MEMORY if it lacks the room.
hone_status cli_workbench_fits(const hn_device *device, const hn_spec *spec);

// Makes `spec` the present problem, if it fits, fills its operands, and sets the handle's mode.
// Buffers are kept and only grow, and inputs that are already right are not written again.
hone_status cli_workbench_load(cli_workbench *bench, const hn_spec *spec);

// The same for a family's own problem.
hone_status cli_workbench_prepare(cli_workbench *bench, const hn_shape *shape);

// Gives the outputs their first values again.
hone_status cli_workbench_reset(cli_workbench *bench);

// Makes the call once, as a program would, with the handle's pins.
hone_status cli_workbench_launch(cli_workbench *bench);
hone_status cli_workbench_finish(cli_workbench *bench);

// The three functions above, for cli_time.
cli_subject cli_workbench_subject(cli_workbench *bench);

// Waits, and reads `count` elements of an operand's buffer: a workbench's, or a peer's copy of it.
typedef hone_status cli_reader(void *self, cli_role role, int64_t first, int64_t count,
                               void *result);
cli_reader cli_workbench_read;

static inline bool cli_is_written(const cli_workbench *bench, cli_role role) {
  return bench->formula.written >> role & 1;
}

#endif
