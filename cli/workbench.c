#include "workbench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device.h"
#include "random.h"
#include "tuning/shape_text.h"

// Three different primes, so that the products of two operands do not repeat with them.
static const int64_t periods[CLI_ROLES] = {65521, 65519, 65497};

// Each solve multiplies c by the inverse again. With entries of at most 1 / (16 sqrt(m)), one solve
// changes c by a few per cent, which a check can see, and this many leave it within half's range.
enum { SOLVES_PER_RESET = 128 };

static double scale_of(const hn_shape *shape, cli_role role) {
  if (hn_input_type(shape->precision) == HONE_I8)
    return INT8_MAX;
  return cli_is_solve(shape) && role == CLI_A ? 1 / (16 * sqrt((double)shape->m)) : 1;
}

// A magnitude from 1/4 to 1, of either sign. All its bits are random, since a GPU's clock depends
// on the values that it computes with.
static double next_random(cli_random *random) {
  const double uniform = cli_uniform(random);
  return 0.75 * uniform + copysign(0.25, uniform);
}

static hone_status make_pattern(cli_operand *operand, cli_role role, hone_type type, double scale) {
  if (operand->pattern && operand->type == type && operand->scale == scale)
    return HONE_SUCCESS;
  operand->period = periods[role];
  if (!operand->pattern)
    operand->pattern = malloc((size_t)operand->period * hone_type_size(HONE_C64));
  if (!operand->pattern)
    return hn_fail_memory();
  cli_random random = {(uint64_t)operand->period};
  for (int64_t i = 0; i < operand->period; i++) {
    const double real = scale * next_random(&random);
    hn_store_scalar(type, operand->pattern, i, hone_complex(real, scale * next_random(&random)));
  }
  operand->type = type;
  operand->scale = scale;
  operand->filled = 0;
  return HONE_SUCCESS;
}

static void release_buffer(cli_operand *operand) {
  if (operand->buffer)
    clReleaseMemObject(operand->buffer);
  operand->buffer = NULL;
  operand->capacity = 0;
  operand->filled = 0;
}

static hone_status grow(cli_operand *operand, cl_context context) {
  const size_t bytes = cli_operand_bytes(operand);
  if ((int64_t)bytes <= operand->capacity)
    return HONE_SUCCESS;
  release_buffer(operand);
  cl_int error = CL_SUCCESS;
  operand->buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
  if (!operand->buffer)
    return hn_fail_opencl(error, "create an operand");
  operand->capacity = (int64_t)bytes;
  return HONE_SUCCESS;
}

// Sends the pattern once, and doubles it on the device.
static hone_status fill(cli_operand *operand, cl_command_queue queue) {
  if (operand->filled >= operand->elements)
    return HONE_SUCCESS;
  const int64_t size = hn_size(operand->type);
  const int64_t total = operand->elements * size;
  int64_t done = hn_min(operand->period * size, total);
  cl_int error = clEnqueueWriteBuffer(queue, operand->buffer, CL_TRUE, 0, (size_t)done,
                                      operand->pattern, 0, NULL, NULL);
  for (; done < total && error == CL_SUCCESS; done *= 2)
    error = clEnqueueCopyBuffer(queue, operand->buffer, operand->buffer, 0, (size_t)done,
                                (size_t)hn_min(done, total - done), 0, NULL, NULL);
  if (error != CL_SUCCESS)
    return hn_fail_opencl(error, "fill an operand");
  operand->filled = operand->elements;
  return HONE_SUCCESS;
}

static hone_type type_of(const hn_shape *shape, cli_role role) {
  return role == CLI_C   ? hn_result_type(shape->precision)
         : role == CLI_A ? shape->precision.a
                         : shape->precision.b;
}

static int64_t elements_of(const hn_shape *shape, cli_role role) {
  const hn_problem unbound = hn_problem_from_shape(shape, (const cl_mem[CLI_ROLES]){NULL});
  const hn_operand operand = (hn_operand[]){unbound.a, unbound.b, unbound.c}[role];
  return hn_product(hn_product(operand.rows, operand.cols), shape->batch);
}

hone_status cli_workbench_fits(const hn_device *device, const hn_shape *shape) {
  HN_TRY(hn_device_require(device, shape->precision.sum));
  int64_t total = 0;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const int64_t bytes = hn_bytes_of(type_of(shape, role), elements_of(shape, role));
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

hone_status cli_workbench_prepare(cli_workbench *bench, const hn_shape *shape) {
  HN_TRY(cli_workbench_fits(cli_device_of(bench->handle), shape));
  const hn_spec spec = hn_shape_spec(shape);
  HN_TRY(hn_spec_call_init(&bench->call, &spec));
  HN_TRY(hone_set_math(bench->handle, shape->precision.math));
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    cli_operand *operand = &bench->operands[role];
    operand->elements = elements_of(shape, role);
    HN_TRY(make_pattern(operand, role, type_of(shape, role), scale_of(shape, role)));
    HN_TRY(grow(operand, hone_context(bench->handle)));
    if (role != CLI_C)
      HN_TRY(fill(operand, hone_queue(bench->handle)));
    bench->call.views[role].buffer = operand->buffer;
  }
  bench->shape = *shape;
  bench->problem = hn_problem_from_shape(shape, (const cl_mem[CLI_ROLES]){NULL});
  return cli_workbench_reset(bench);
}

void cli_workbench_destroy(cli_workbench *bench) {
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    release_buffer(&bench->operands[role]);
    free(bench->operands[role].pattern);
  }
  *bench = (cli_workbench){.handle = bench->handle};
}

hone_status cli_workbench_reset(cli_workbench *bench) {
  bench->operands[CLI_C].filled = 0;
  HN_TRY(fill(&bench->operands[CLI_C], hone_queue(bench->handle)));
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
                       .calls_per_reset = cli_is_solve(&bench->shape) ? SOLVES_PER_RESET : 0};
}

hone_status cli_workbench_read(cli_workbench *bench, int64_t first, int64_t count, void *result) {
  const int64_t size = hn_size(bench->problem.c.type);
  const cl_int error =
      clEnqueueReadBuffer(hone_queue(bench->handle), bench->operands[CLI_C].buffer, CL_TRUE,
                          (size_t)(first * size), (size_t)(count * size), result, 0, NULL, NULL);
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "read the result");
}

hone_scalar cli_operand_element(const cli_operand *operand, int64_t index) {
  return hn_load_scalar(operand->type, operand->pattern, index % operand->period);
}

void cli_operand_copy(const cli_operand *operand, void *destination) {
  const int64_t size = hn_size(operand->type);
  for (int64_t done = 0; done < operand->elements; done += operand->period)
    memcpy((char *)destination + done * size, operand->pattern,
           (size_t)(hn_min(operand->period, operand->elements - done) * size));
}

size_t cli_operand_bytes(const cli_operand *operand) {
  return (size_t)operand->elements * hone_type_size(operand->type);
}
