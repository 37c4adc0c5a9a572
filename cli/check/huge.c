// Every operand here is one value throughout, but for a few marks on either side of element 2^bits.
// So is every result, which the host can then verify in full at the speed of its memory.
#include "check/huge.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/integer.h"
#include "base/text.h"
#include "device.h"
#include "hone_blas.h"

enum { MARKS = 4, THIN = 8, CHUNK = 1 << 25 };

static const double mark_values[MARKS] = {2, 3, 7, 5};
enum { LARGEST_MARK = 2, SUM_OF_MARKS = 17 };

typedef struct stage {
  hone_handle handle;
  int64_t rows, cols, count;
  int64_t marks[MARKS];
  cl_mem x, y;         // huge
  cl_mem ones, result; // of cols * THIN elements
  cl_half *chunk;
} stage;

// Holds `plain` in `count` elements, with `factor` times a mark's value added at each of `places`.
typedef struct pattern {
  int64_t count;
  double plain, factor;
  int64_t places[MARKS];
} pattern;

static hone_status did(cl_int error, const char *action) {
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, action);
}

// By writing from the host: clEnqueueFillBuffer faults past 4 GiB on NVIDIA's driver 580.
static hone_status fill(const stage *s, cl_mem buffer, int64_t first, int64_t count, double value) {
  const cl_half half = hone_half_from_double(value);
  for (int64_t i = 0; i < hn_min(CHUNK, count); i++)
    s->chunk[i] = half;
  for (int64_t done = 0; done < count; done += CHUNK)
    HN_TRY(did(clEnqueueWriteBuffer(
                   hone_queue(s->handle), buffer, CL_TRUE, (size_t)(first + done) * sizeof half,
                   (size_t)hn_min(CHUNK, count - done) * sizeof half, s->chunk, 0, NULL, NULL),
               "fill a buffer"));
  return HONE_SUCCESS;
}

static hone_status fetch(const stage *s, cl_mem buffer, int64_t first_byte, size_t bytes,
                         void *to) {
  return did(clEnqueueReadBuffer(hone_queue(s->handle), buffer, CL_TRUE, (size_t)first_byte, bytes,
                                 to, 0, NULL, NULL),
             "read a result");
}

static double value_at(const pattern *wanted, int64_t index) {
  double value = wanted->plain;
  for (int i = 0; i < MARKS; i++)
    value += wanted->places[i] == index ? wanted->factor * mark_values[i] : 0;
  return value;
}

static hone_status compare(const pattern *wanted, int64_t index, cl_half got) {
  if (hone_half_to_double(got) == value_at(wanted, index))
    return HONE_SUCCESS;
  return hn_fail(HONE_OPENCL_ERROR, NULL, "element %" PRId64 " is %g, and should be %g", index,
                 hone_half_to_double(got), value_at(wanted, index));
}

static hone_status verify(const stage *s, cl_mem buffer, int64_t offset, const pattern *wanted) {
  const cl_half plain = hone_half_from_double(wanted->plain);
  for (int64_t first = 0; first < wanted->count; first += CHUNK) {
    const int64_t count = hn_min(CHUNK, wanted->count - first);
    HN_TRY(fetch(s, buffer, (offset + first) * 2, (size_t)count * 2, s->chunk));
    for (int i = 0; i < MARKS; i++)
      if (wanted->places[i] >= first && wanted->places[i] < first + count)
        HN_TRY(compare(wanted, wanted->places[i], s->chunk[wanted->places[i] - first]));
    for (int64_t i = 0; i < count; i++)
      if (s->chunk[i] != plain)
        HN_TRY(compare(wanted, first + i, s->chunk[i]));
  }
  return HONE_SUCCESS;
}

// The marks of x, with mark (i, j) moved to i * row_step + j * col_step.
static pattern marks_of(const stage *s, int64_t count, int64_t row_step, int64_t col_step) {
  pattern marks = {.count = count, .factor = 1};
  for (int i = 0; i < MARKS; i++)
    marks.places[i] = s->marks[i] % s->rows * row_step + s->marks[i] / s->rows * col_step;
  return marks;
}

static hone_status try_axpby(const stage *s) {
  HN_TRY(fill(s, s->y, 0, s->count, 1));
  HN_TRY(hone_haxpby(s->handle, s->count, 2, s->x, 0, 1, 3, s->y, 0, 1, 0, NULL, NULL));
  pattern wanted = marks_of(s, s->count, 1, s->rows);
  wanted.plain = 3;
  wanted.factor = 2;
  return verify(s, s->y, 0, &wanted);
}

static hone_status try_asum(const stage *s) {
  HN_TRY(hone_hasum(s->handle, s->count, s->x, 0, 1, s->result, 0, 0, NULL, NULL));
  return verify(s, s->result, 0, &(pattern){.count = 1, .plain = SUM_OF_MARKS});
}

static hone_status find_largest(const stage *s, int64_t increment) {
  const int64_t first = s->marks[LARGEST_MARK] % increment;
  const int64_t wanted = s->marks[LARGEST_MARK] / increment;
  uint64_t got = 0;
  HN_TRY(hone_ihamax(s->handle, hn_ceil_div(s->count - first, increment), s->x, (uint64_t)first,
                     increment, s->result, 0, 0, NULL, NULL));
  HN_TRY(fetch(s, s->result, 0, sizeof got, &got));
  if (got == (uint64_t)wanted)
    return HONE_SUCCESS;
  return hn_fail(HONE_OPENCL_ERROR, NULL, "the index is %" PRIu64 ", and should be %" PRId64, got,
                 wanted);
}

static hone_status try_iamax(const stage *s) {
  HN_TRY(find_largest(s, 1));
  return find_largest(s, s->rows); // few elements, far apart
}

// op(x) times `width` columns of ones, each of which sums the marks along the rows.
static hone_status sum_rows(const stage *s, hone_transpose transpose, int64_t width) {
  const bool plain = transpose == HONE_NO_TRANS;
  const int64_t m = plain ? s->rows : s->cols;
  const int64_t k = plain ? s->cols : s->rows;
  HN_TRY(fill(s, s->result, 0, m * width, -1));
  HN_TRY(width == 1
             ? hone_hgemv(s->handle, HONE_COL_MAJOR, transpose, s->rows, s->cols, 1, s->x, 0,
                          s->rows, s->ones, 0, 1, 0, s->result, 0, 1, 0, NULL, NULL)
             : hone_hgemm(s->handle, HONE_COL_MAJOR, transpose, HONE_NO_TRANS, m, width, k, 1, s->x,
                          0, s->rows, s->ones, 0, k, 0, s->result, 0, m, 0, NULL, NULL));
  const pattern wanted = marks_of(s, m, plain, !plain);
  for (int64_t j = 0; j < width; j++)
    HN_TRY(verify(s, s->result, j * m, &wanted));
  return HONE_SUCCESS;
}

static hone_status try_gemv_n(const stage *s) {
  return sum_rows(s, HONE_NO_TRANS, 1);
}

static hone_status try_gemv_t(const stage *s) {
  return sum_rows(s, HONE_TRANS, 1);
}

static hone_status try_gemm_input(const stage *s) {
  HN_TRY(sum_rows(s, HONE_NO_TRANS, THIN));
  return sum_rows(s, HONE_TRANS, THIN);
}

static hone_status try_transpose(const stage *s) {
  HN_TRY(fill(s, s->y, 0, s->count, -1));
  HN_TRY(hone_homatcopy(s->handle, HONE_COL_MAJOR, HONE_TRANS, s->rows, s->cols, 1, s->x, 0,
                        s->rows, s->y, 0, s->cols, 0, NULL, NULL));
  const pattern wanted = marks_of(s, s->count, s->cols, 1);
  return verify(s, s->y, 0, &wanted);
}

static hone_status mark(const stage *s, cl_mem buffer) {
  HN_TRY(fill(s, buffer, 0, s->count, 0));
  for (int i = 0; i < MARKS; i++)
    HN_TRY(fill(s, buffer, s->marks[i], 1, mark_values[i]));
  return HONE_SUCCESS;
}

// Adds a product of ones, of the given depth, to a marked y.
static hone_status add_ones(const stage *s, int64_t depth) {
  HN_TRY(mark(s, s->y));
  HN_TRY(depth == 1 ? hone_hger(s->handle, HONE_COL_MAJOR, s->rows, s->cols, 1, s->ones, 0, 1,
                                s->ones, 0, 1, s->y, 0, s->rows, 0, NULL, NULL)
                    : hone_hgemm(s->handle, HONE_COL_MAJOR, HONE_NO_TRANS, HONE_NO_TRANS, s->rows,
                                 s->cols, depth, 1, s->ones, 0, s->rows, s->ones, 0, depth, 1, s->y,
                                 0, s->rows, 0, NULL, NULL));
  pattern wanted = marks_of(s, s->count, 1, s->rows);
  wanted.plain = (double)depth;
  return verify(s, s->y, 0, &wanted);
}

static hone_status try_ger(const stage *s) {
  return add_ones(s, 1);
}

static hone_status try_gemm_output(const stage *s) {
  return add_ones(s, THIN);
}

static const struct {
  const char *name;
  hone_status (*run)(const stage *s);
} huge_steps[CHECK_HUGE_STEPS] = {{"haxpby", try_axpby},           {"hasum", try_asum},
                                  {"ihamax", try_iamax},           {"hgemv N", try_gemv_n},
                                  {"hgemv T", try_gemv_t},         {"hger", try_ger},
                                  {"hgemm, of A", try_gemm_input}, {"hgemm, of C", try_gemm_output},
                                  {"homatcopy T", try_transpose}};

static hone_status allocate(const stage *s, int64_t count, double value, cl_mem *buffer) {
  cl_int error = CL_SUCCESS;
  *buffer =
      clCreateBuffer(hone_context(s->handle), CL_MEM_READ_WRITE, (size_t)count * 2, NULL, &error);
  HN_TRY(did(error, "allocate a buffer"));
  return fill(s, *buffer, 0, count, value); // drivers allocate on first use
}

static hone_status set_stage(stage *s) {
  const hn_device *device = cli_device_of(s->handle);
  const int64_t bytes = 2 * s->count;
  if (bytes > device->max_buffer_bytes || 2 * bytes > device->global_bytes ||
      (uint64_t)bytes > SIZE_MAX / 2)
    return hn_fail(HONE_OUT_OF_MEMORY, NULL,
                   "it takes two buffers of %" PRId64 " MiB, and the device allows %" PRId64
                   " MiB in one and %" PRId64 " MiB in all",
                   bytes >> 20, device->max_buffer_bytes >> 20, device->global_bytes >> 20);
  s->chunk = malloc((size_t)hn_min(CHUNK, s->count) * sizeof *s->chunk);
  if (!s->chunk)
    return hn_fail_memory();
  HN_TRY(allocate(s, s->count, 0, &s->x));
  HN_TRY(allocate(s, s->count, 0, &s->y));
  HN_TRY(allocate(s, s->cols * THIN, 1, &s->ones));
  HN_TRY(allocate(s, s->cols * THIN, 0, &s->result));
  return mark(s, s->x);
}

hone_status check_huge(hone_handle handle, int bits, check_huge_step steps[CHECK_HUGE_STEPS]) {
  const int64_t boundary = (int64_t)1 << bits;
  const int64_t rows = ((int64_t)1 << bits / 2) + THIN;
  const int64_t cols = ((int64_t)1 << (bits - bits / 2)) + THIN;
  stage s = {.handle = handle,
             .rows = rows,
             .cols = cols,
             .count = rows * cols,
             .marks = {1, boundary - 1, boundary + rows + 5, rows * cols - 1}};
  const hone_status status = set_stage(&s);
  for (int i = 0; i < CHECK_HUGE_STEPS && status == HONE_SUCCESS; i++) {
    steps[i] = (check_huge_step){.name = huge_steps[i].name};
    if (huge_steps[i].run(&s) != HONE_SUCCESS)
      hn_append(steps[i].failure, sizeof steps[i].failure, "%s", hone_error_message());
  }
  const cl_mem buffers[] = {s.x, s.y, s.ones, s.result};
  for (int i = 0; i < HN_COUNT(buffers); i++)
    if (buffers[i])
      clReleaseMemObject(buffers[i]);
  free(s.chunk);
  return status;
}
