#include "bench/bandwidth.h"

#include <math.h>

#include "base/integer.h"
#include "device.h"

enum { ON_CPU_BYTES = 1 << 28, ON_GPU_BYTES = 1 << 30, SHARE_OF_MEMORY = 16 };

static hone_status launch_copy(void *self) {
  const cli_workbench *bench = self;
  const cli_operand *from = &bench->operands[CLI_A];
  const cl_int error =
      clEnqueueCopyBuffer(hone_queue(bench->handle), from->buffer, bench->operands[CLI_C].buffer, 0,
                          0, cli_operand_bytes(from), 0, NULL, NULL);
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "copy a buffer");
}

// Of the workbench's first operand onto its result.
static double copy_bandwidth(cli_contest *contest) {
  cli_subject subject = cli_workbench_subject(&contest->bench);
  subject.launch = launch_copy;
  double seconds = 0;
  if (cli_time(&subject, (cli_schedule){0, contest->seconds / 2}, &seconds) != HONE_SUCCESS)
    return 0;
  return 2 * (double)cli_operand_bytes(&contest->bench.operands[CLI_A]) / seconds;
}

static double routine_bandwidth(cli_contest *contest, const char *routine, int64_t bytes) {
  hn_precision precision;
  const hn_routine_form *form = hn_find_routine(routine, &precision);
  hn_spec spec = hn_plain_spec(form, precision);
  spec.sizes[0] = bytes / hn_size(precision.a);
  cli_row row = cli_row_for(&spec);
  cli_contest_run(contest, &row);
  double most = 0;
  for (int i = 0; i < CLI_MAX_ENTRANTS; i++)
    if (row.timings[i].outcome == CLI_RIGHT)
      most = fmax(most, row.work.bytes / row.timings[i].seconds);
  cli_row_destroy(&row);
  return most;
}

double cli_measure_bandwidth(cli_contest *contest) {
  const hn_device *device = cli_device_of(contest->bench.handle);
  const int64_t bytes =
      hn_min(device->kind == HN_CPU ? ON_CPU_BYTES : ON_GPU_BYTES,
             hn_min(device->max_buffer_bytes, device->global_bytes / SHARE_OF_MEMORY));
  const double reading = routine_bandwidth(contest, "sdot", bytes);
  const double updating = routine_bandwidth(contest, "saxpy", bytes);
  return fmax(fmax(reading, updating), updating > 0 ? copy_bandwidth(contest) : 0);
}
