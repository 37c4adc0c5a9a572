// What the examples share. They stop at the first error; a library would pass the status on.
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(hone_status status) {
  if (status != HONE_SUCCESS) {
    fprintf(stderr, "%s: %s\n", hone_status_name(status), hone_error_message());
    exit(EXIT_FAILURE);
  }
}

static inline void check_opencl(cl_int error, const char *action) {
  if (error != CL_SUCCESS) {
    fprintf(stderr, "OpenCL failed to %s, with error %d\n", action, error);
    exit(EXIT_FAILURE);
  }
}

// A handle on the default device, whose queue lets hone_start_timer work.
static inline hone_handle create_with_profiling(void) {
  cl_device_id device = NULL;
  check(hone_find_device(NULL, &device));
  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_opencl(error, "create a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &error);
  check_opencl(error, "create a queue");
  hone_handle hone = NULL;
  check(hone_create(queue, &hone));
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return hone;
}

// A row-major matrix of floats in a buffer of its own. Without `values` it is not initialised.
static inline hone_view new_matrix(hone_handle hone, int64_t rows, int64_t cols, void *values) {
  cl_int error = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(hone_context(hone), values ? CL_MEM_COPY_HOST_PTR : 0,
                                 (size_t)(rows * cols) * sizeof(float), values, &error);
  check_opencl(error, "create a buffer");
  return hone_matrix(buffer, HONE_F32, HONE_ROW_MAJOR, rows, cols);
}

// Waits for the queue, and reads all of a matrix or a batch that has no gaps.
static inline void download(hone_handle hone, hone_view matrix, void *values) {
  const size_t bytes =
      (size_t)(matrix.rows * matrix.cols * matrix.batch) * hone_type_size(matrix.type);
  check_opencl(clEnqueueReadBuffer(hone_queue(hone), matrix.buffer, CL_TRUE, 0, bytes, values, 0,
                                   NULL, NULL),
               "read a buffer");
}

#endif
