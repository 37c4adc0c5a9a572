#include "workbench/operand.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/types.h"
#include "blocks.h"

// CLBlast wants room for a complex number where it writes a real result.
enum { SMALLEST_BUFFER = sizeof(cl_double2) };

static void release_buffer(cli_operand *operand) {
  if (operand->buffer)
    clReleaseMemObject(operand->buffer);
  operand->buffer = NULL;
  operand->capacity = 0;
  operand->filled = 0;
}

void cli_operand_destroy(cli_operand *operand) {
  release_buffer(operand);
  free(operand->pattern);
  *operand = (cli_operand){0};
}

// A magnitude from 1/4 to 1, of either sign. All its bits are random, since a GPU's clock depends
// on the values that it computes with.
static double next_random(cli_random *random) {
  const double uniform = cli_uniform(random);
  return 0.75 * uniform + copysign(0.25, uniform);
}

static void draw_values(hone_type type, void *values, int64_t count, double scale,
                        cli_random *random) {
  for (int64_t i = 0; i < count; i++) {
    const double real = scale * next_random(random);
    hn_store_scalar(type, values, i, hone_complex(real, scale * next_random(random)));
  }
}

static void set_pattern(cli_operand *operand, void *pattern, int64_t period, double scale) {
  free(operand->pattern);
  operand->pattern = pattern;
  operand->period = period;
  operand->scale = scale;
  operand->filled = 0;
}

hone_status cli_operand_make_pattern(cli_operand *operand, int64_t period, hone_type type,
                                     double scale) {
  if (operand->period == period && operand->type == type && operand->scale == scale)
    return HONE_SUCCESS;
  void *pattern = calloc((size_t)period, (size_t)hn_size(type));
  if (!pattern)
    return hn_fail_memory();
  cli_random random = {(uint64_t)period};
  if (hn_is_quantised(type))
    cli_draw_blocks(type, pattern, period / hn_traits_of(type)->block_bytes, &random);
  else if (hn_traits_of(type)->kind != HN_KIND_INDEX)
    draw_values(type, pattern, period, scale, &random);
  operand->type = type;
  set_pattern(operand, pattern, period, scale);
  return HONE_SUCCESS;
}

hone_status cli_operand_spell_out(cli_operand *operand) {
  void *whole = malloc(cli_operand_bytes(operand));
  if (!whole)
    return hn_fail_memory();
  cli_operand_copy(operand, whole);
  set_pattern(operand, whole, operand->elements, 0);
  return HONE_SUCCESS;
}

static hone_status grow(cli_operand *operand, cl_context context) {
  const int64_t bytes = hn_max((int64_t)cli_operand_bytes(operand), SMALLEST_BUFFER);
  if (bytes <= operand->capacity)
    return HONE_SUCCESS;
  release_buffer(operand);
  cl_int error = CL_SUCCESS;
  operand->buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &error);
  if (!operand->buffer)
    return hn_fail_opencl(error, "create an operand");
  operand->capacity = bytes;
  return HONE_SUCCESS;
}

// Sends the pattern once, and doubles it on the device.
hone_status cli_operand_fill(cli_operand *operand, hone_handle handle) {
  if (operand->filled >= operand->elements)
    return HONE_SUCCESS;
  HN_TRY(grow(operand, hone_context(handle)));
  cl_command_queue queue = hone_queue(handle);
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

hone_scalar cli_operand_element(const cli_operand *operand, int64_t index) {
  return cli_load_element(operand->type, operand->pattern, index % operand->period);
}

void cli_operand_copy(const cli_operand *operand, void *destination) {
  const int64_t size = hn_size(operand->type);
  for (int64_t done = 0; done < operand->elements; done += operand->period)
    memcpy((char *)destination + done * size, operand->pattern,
           (size_t)(hn_min(operand->period, operand->elements - done) * size));
}

size_t cli_operand_bytes(const cli_operand *operand) {
  return (size_t)(operand->elements * hn_size(operand->type));
}

hone_scalar cli_load_element(hone_type type, const void *array, int64_t index) {
  if (type == HONE_U32)
    return hone_real(((const uint32_t *)array)[index]);
  if (type == HONE_U64)
    return hone_real((double)((const uint64_t *)array)[index]);
  return hn_load_scalar(type, array, index);
}
