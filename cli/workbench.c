#include "workbench.h"

#include "api/explain.h"
#include "device.h"
#include "tuning/shape_text.h"
#include "workbench/first_values.h"
#include "workbench/systems.h"

static hone_status check_room(const hn_device *device, const hn_spec_call *call) {
  HN_TRY(hn_device_require(device, call->spec.precision.sum));
  if (hn_is_lapack(call->spec.routine))
    HN_TRY(cli_check_system(call));
  int64_t total = 0;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const hone_type type = call->views[role].type;
    const int64_t bytes = hn_product(call->elements[role], hn_size(type));
    if (bytes > device->max_buffer_bytes)
      return hn_fail(HONE_OUT_OF_MEMORY, NULL,
                     "an operand needs %lld MiB, and the device's largest buffer holds %lld MiB",
                     (long long)hn_ceil_div(bytes, 1 << 20),
                     (long long)(device->max_buffer_bytes >> 20));
    total += bytes;
  }
  if (total > device->global_bytes)
    return hn_fail(HONE_OUT_OF_MEMORY, NULL, "the operands need %lld MiB, and the device has %lld",
                   (long long)hn_ceil_div(total, 1 << 20), (long long)(device->global_bytes >> 20));
  return HONE_SUCCESS;
}

hone_status cli_workbench_fits(const hn_device *device, const hn_spec *spec) {
  hn_spec_call call;
  HN_TRY(hn_spec_call_init(&call, spec));
  return check_room(device, &call);
}

// Blocks and groups can be laid out only for a call that the library takes.
static hone_status check_call(hone_handle handle, const hn_spec_call *call) {
  bool has_blocks = false;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    has_blocks |= hn_is_quantised(call->views[role].type);
  if (!has_blocks && !hn_is_grouped(call->spec.routine))
    return HONE_SUCCESS;
  hn_explanation reached = {.shapes_only = true};
  const hone_status status = hn_explain(handle, &call->spec, &reached);
  hn_explanation_destroy(&reached);
  return status;
}

static void forget_outputs(cli_workbench *bench) {
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    if (cli_is_written(bench, role))
      bench->operands[role].filled = 0;
}

hone_status cli_workbench_load(cli_workbench *bench, const hn_spec *spec) {
  hn_spec_call call;
  HN_TRY(hn_spec_call_init(&call, spec));
  HN_TRY(check_room(cli_device_of(bench->handle), &call));
  HN_TRY(check_call(bench->handle, &call));
  HN_TRY(hone_set_math(bench->handle, hn_spec_math(spec)));
  // A library may return at once from a SCAL by 1.
  if (cli_function_of(&call) == HN_FN_SCAL && spec->options[HN_ALPHA] == 1)
    call.spec.options[HN_ALPHA] = -1;
  forget_outputs(bench);
  bench->call = call;
  bench->formula = cli_formula_of(&call);
  HN_TRY(cli_choose_values(&call, &bench->formula, bench->operands));
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    cli_operand *operand = &bench->operands[role];
    HN_TRY(cli_operand_fill(operand, bench->handle));
    bench->call.views[role].buffer = call.views[role].type ? operand->buffer : NULL;
  }
  return cli_workbench_finish(bench);
}

hone_status cli_workbench_prepare(cli_workbench *bench, const hn_shape *shape) {
  const hn_spec spec = hn_shape_spec(shape);
  return cli_workbench_load(bench, &spec);
}

void cli_workbench_destroy(cli_workbench *bench) {
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    cli_operand_destroy(&bench->operands[role]);
  *bench = (cli_workbench){.handle = bench->handle};
}

hone_status cli_workbench_reset(cli_workbench *bench) {
  forget_outputs(bench);
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    HN_TRY(cli_operand_fill(&bench->operands[role], bench->handle));
  return cli_workbench_finish(bench);
}

hone_status cli_workbench_launch(cli_workbench *bench) {
  return hn_spec_call_run(bench->handle, &bench->call);
}

hone_status cli_workbench_finish(cli_workbench *bench) {
  const cl_int error = clFinish(hone_queue(bench->handle));
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "finish the queue");
}

static hone_status launch_subject(void *bench) {
  return cli_workbench_launch(bench);
}

static hone_status finish_subject(void *bench) {
  return cli_workbench_finish(bench);
}

static hone_status reset_subject(void *bench) {
  return cli_workbench_reset(bench);
}

cli_subject cli_workbench_subject(cli_workbench *bench) {
  return (cli_subject){.launch = launch_subject,
                       .finish = finish_subject,
                       .reset = reset_subject,
                       .self = bench,
                       .calls_per_reset = cli_calls_per_reset(&bench->call, &bench->formula)};
}

hone_status cli_workbench_read(void *self, cli_role role, int64_t first, int64_t count,
                               void *result) {
  const cli_workbench *bench = self;
  const int64_t size = hn_size(bench->operands[role].type);
  const cl_int error =
      clEnqueueReadBuffer(hone_queue(bench->handle), bench->operands[role].buffer, CL_TRUE,
                          (size_t)(first * size), (size_t)(count * size), result, 0, NULL, NULL);
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "read the result");
}
