#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "api/handle.h"
#include "base/system.h"
#include "base/types.h"

enum { MAX_BUFFERS = 4096 };

static hn_mutex buffers_lock = HN_MUTEX_INITIALIZER;
static cl_mem buffers[MAX_BUFFERS];
static int buffer_count;

hone_handle open_default(void) {
  hone_handle handle = NULL;
  assert_success(hone_create_default(&handle));
  return handle;
}

int open_handle(void **state) {
  hone_handle handle = NULL;
  if (hone_create_default(&handle) != HONE_SUCCESS)
    print_error("%s\n", hone_error_message());
  *state = handle;
  return handle ? 0 : -1;
}

int close_handle(void **state) {
  const cl_int error = clFinish(hone_queue(*state));
  release_buffers();
  hone_destroy(*state);
  return error == CL_SUCCESS ? 0 : -1;
}

void expect_status(hone_status got, hone_status wanted, const char *words, const char *file,
                   int line) {
  if (got == wanted && (!words || strstr(hone_error_message(), words)))
    return;
  print_error("wanted %s \"%s\", got %s \"%s\"\n", hone_status_name(wanted), words ? words : "",
              hone_status_name(got), got == HONE_SUCCESS ? "" : hone_error_message());
  _fail(file, line);
}

static int64_t part_count(hone_type type, int64_t count) {
  return hn_is_complex(type) ? 2 * count : count;
}

static cl_mem keep(cl_mem buffer) {
  assert_non_null(buffer);
  hn_lock(&buffers_lock);
  const bool kept = buffer_count < MAX_BUFFERS;
  if (kept)
    buffers[buffer_count++] = buffer;
  hn_unlock(&buffers_lock);
  assert_true(kept);
  return buffer;
}

// `step` is 1 to walk through the values, and 0 to repeat the first.
static cl_mem make_buffer(hone_handle handle, hone_type type, int64_t count, const double *values,
                          int step) {
  void *bytes = calloc((size_t)count, hone_type_size(type));
  assert_non_null(bytes);
  for (int64_t i = 0; i < part_count(type, count); i++)
    if (type == HONE_U32)
      ((cl_uint *)bytes)[i] = (cl_uint)values[i * step];
    else if (type == HONE_U64)
      ((cl_ulong *)bytes)[i] = (cl_ulong)values[i * step];
    else
      hn_store_scalar(hn_real_type(type), bytes, i, hone_real(values[i * step]));
  cl_mem buffer = clCreateBuffer(hone_context(handle), CL_MEM_COPY_HOST_PTR,
                                 (size_t)count * hone_type_size(type), bytes, NULL);
  free(bytes);
  return keep(buffer);
}

hone_view matrix_filled(hone_handle handle, hone_type type, int64_t rows, int64_t cols,
                        double value) {
  return hone_matrix(buffer_filled(handle, type, rows * cols, value), type, HONE_COL_MAJOR, rows,
                     cols);
}

cl_mem sub_buffer_of(cl_mem buffer, size_t origin) {
  size_t bytes = 0;
  assert_int_equal(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL), CL_SUCCESS);
  const cl_buffer_region region = {origin, bytes - origin};
  return keep(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

cl_mem buffer_over(hone_handle handle, void *memory, size_t bytes) {
  return keep(clCreateBuffer(hone_context(handle), CL_MEM_USE_HOST_PTR, bytes, memory, NULL));
}

cl_mem buffer_of(hone_handle handle, hone_type type, int64_t count, const double *values) {
  return make_buffer(handle, type, count, values, 1);
}

cl_mem buffer_filled(hone_handle handle, hone_type type, int64_t count, double value) {
  return make_buffer(handle, type, count, &value, 0);
}

void read_buffer(hone_handle handle, cl_mem buffer, hone_type type, int64_t count, double *values) {
  void *bytes = calloc((size_t)count, hone_type_size(type));
  assert_non_null(bytes);
  assert_int_equal(clFinish(hone_queue(handle)), CL_SUCCESS);
  assert_int_equal(clEnqueueReadBuffer(hone_queue(handle), buffer, CL_TRUE, 0,
                                       (size_t)count * hone_type_size(type), bytes, 0, NULL, NULL),
                   CL_SUCCESS);
  for (int64_t i = 0; i < part_count(type, count); i++)
    if (type == HONE_U32)
      values[i] = ((const cl_uint *)bytes)[i];
    else if (type == HONE_U64)
      values[i] = (double)((const cl_ulong *)bytes)[i];
    else
      values[i] = hn_load_scalar(hn_real_type(type), bytes, i).real;
  free(bytes);
}

void expect_buffer(hone_handle handle, cl_mem buffer, hone_type type, int64_t count,
                   const double *values, const char *file, int line) {
  const int64_t parts = part_count(type, count);
  double *got = calloc((size_t)parts, sizeof *got);
  assert_non_null(got);
  read_buffer(handle, buffer, type, count, got);
  int64_t i = 0;
  while (i < parts && (got[i] == values[i] || (isnan(got[i]) && isnan(values[i]))))
    i++;
  if (i < parts)
    print_error("value %lld is %.17g, and should be %.17g\n", (long long)i, got[i], values[i]);
  free(got);
  if (i < parts)
    _fail(file, line);
}

double read_value(hone_handle handle, cl_mem buffer, hone_type type) {
  double parts[2] = {0};
  read_buffer(handle, buffer, type, 1, parts);
  return parts[0];
}

hone_handle open_sibling(hone_handle handle, cl_command_queue_properties properties) {
  cl_command_queue queue =
      clCreateCommandQueue(hone_context(handle), hone_device(handle), properties, NULL);
  hone_handle sibling = NULL;
  if (queue) {
    hone_create(queue, &sibling);
    clReleaseCommandQueue(queue);
  }
  return sibling;
}

void release_buffers(void) {
  hn_lock(&buffers_lock);
  while (buffer_count > 0)
    clReleaseMemObject(buffers[--buffer_count]);
  hn_unlock(&buffers_lock);
}

int64_t heap_bytes(void) {
#ifdef __GLIBC__
  const struct mallinfo2 heap = mallinfo2();
  return (int64_t)(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

void expect_pin_ran(hone_handle handle, const char *family, const char *file, int line) {
  hn_family pinned = HN_GEMM;
  assert_true(hn_family_from_name(family, &pinned));
  if (atomic_exchange(&handle->pins.taken[pinned], 0) == 0) {
    print_error("the solver pinned for %s took no problem\n", family);
    _fail(file, line);
  }
}
