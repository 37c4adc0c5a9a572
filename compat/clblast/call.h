// One call through CLBlast's interface: its handle, and the arguments that Hone takes differently.
#ifndef HONE_CLBLAST_CALL_H
#define HONE_CLBLAST_CALL_H

#include <stdbool.h>

#include "clblast_c.h"
#include "hone_blas.h"

#ifdef __cplusplus
extern "C" {
#endif

// A batched AXPY has two lists of offsets and one of scalars.
enum { MOST_LISTS = 3 };

typedef struct clblast_call {
  struct shared_handle *shared;
  hone_handle handle;
  hone_type type;
  hone_window window;
  void *lists[MOST_LISTS]; // converted copies, freed at the end
  int list_count;
  bool out_of_memory;
} clblast_call;

// Starts a call, unless the queue is bad or `refusal` is an error.
CLBlastStatusCode call_begin(clblast_call *call, const cl_command_queue *queue, hone_type type,
                             CLBlastStatusCode refusal);

// Ends a call that began, and translates Hone's answer.
CLBlastStatusCode call_end(clblast_call *call, hone_status status);

// Copies of lists in Hone's types. Without memory they are NULL, which Hone refuses.
const uint64_t *call_offsets(clblast_call *call, const size_t *offsets, size_t count);
const float *call_halves(clblast_call *call, const cl_half *scalars, size_t count);

// The same for scalars that need only OpenCL's alignment, which std::complex lacks.
const void *call_aligned(clblast_call *call, const void *scalars, size_t count);

// Lives as long as the call.
const hone_window *call_window(clblast_call *call, HONE_CLBLAST_WINDOW);

// The result of a reduction is a 32-bit index or an element of x's type. A complex sum fills that
// element, and a norm only its real part.
hone_status call_reduce(hone_handle handle, hone_reduction reduction, hone_type type, int64_t n,
                        cl_mem x, uint64_t x_offset, int64_t incx, cl_mem result,
                        uint64_t result_offset, HONE_EVENTS);

// Hone uses no temporary buffer. But a program may count on CLBlast's asking for one, and OpenCL
// makes none of 0 bytes. So this asks for one element, except where CLBlast asks on no device.
CLBlastStatusCode temp_buffer_size(const cl_command_queue *queue, hone_type type, size_t m,
                                   size_t n, size_t k, size_t *size);

// In a rank-k update CLBlast takes either kind of transposition for the one that suits C.
static inline hone_transpose update_trans(hone_transpose trans, hone_transpose suitable) {
  return trans == HONE_TRANS || trans == HONE_CONJ_TRANS ? suitable : trans;
}

// A size too large for Hone stays too large, instead of becoming negative.
static inline int64_t to_signed(uint64_t size) {
  return size > INT64_MAX ? INT64_MAX : (int64_t)size;
}

// CLBlast refuses these zeros, which Hone would accept. Pass 1 for what a routine lacks.
static inline CLBlastStatusCode check_sizes(size_t m, size_t n, size_t k, size_t batch_count) {
  if (batch_count == 0)
    return CLBlastInvalidBatchCount;
  return m && n && k ? CLBlastSuccess : CLBlastInvalidDimension;
}

static inline CLBlastStatusCode check_vectors(size_t n, size_t x_inc, size_t y_inc, size_t z_inc,
                                              size_t batch_count) {
  if (n == 0 || batch_count == 0)
    return check_sizes(n, 1, 1, batch_count);
  if (x_inc == 0)
    return CLBlastInvalidIncrementX;
  if (y_inc == 0)
    return CLBlastInvalidIncrementY;
  return z_inc == 0 ? CLBlastInvalidIncrementZ : CLBlastSuccess;
}

static inline CLBlastStatusCode check_window(int mode, size_t channels, size_t height, size_t width,
                                             size_t kernel_count, size_t batch_count) {
  if (mode != CLBlastKernelModeCrossCorrelation && mode != CLBlastKernelModeConvolution)
    return CLBlastInvalidValue;
  return check_sizes(channels, height && width, kernel_count, batch_count);
}

#ifdef __cplusplus
}
#endif

#endif
