// What every test program needs: cmocka, a device, and buffers of known values.
#ifndef HONE_TESTS_SUPPORT_H
#define HONE_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hone.h"

// The last three arguments of a routine that waits for nothing and gives no event.
#define NO_EVENTS 0, NULL, NULL

// A handle on the default device, or the test fails.
hone_handle open_default(void);

// Fixtures that keep a handle on the default device in *state.
int open_handle(void **state);
int close_handle(void **state);

// Fails the test with the library's message unless the call succeeds.
#define assert_success(call) expect_status(call, HONE_SUCCESS, NULL, __FILE__, __LINE__)

// Fails the test unless the call returns `status`, with a message that contains `words`.
#define assert_refused(call, status, words) expect_status(call, status, words, __FILE__, __LINE__)

void expect_status(hone_status got, hone_status wanted, const char *words, const char *file,
                   int line);

// A buffer of exactly `count` elements. A complex element takes two of `values`.
cl_mem buffer_of(hone_handle handle, hone_type type, int64_t count, const double *values);

// The same with `value` in every element, and in both parts of a complex one.
cl_mem buffer_filled(hone_handle handle, hone_type type, int64_t count, double value);

// A matrix in such a buffer, stored by columns.
hone_view matrix_filled(hone_handle handle, hone_type type, int64_t rows, int64_t cols,
                        double value);

// The part of a buffer from byte `origin` on, which must suit the device's alignment.
cl_mem sub_buffer_of(cl_mem buffer, size_t origin);

// A buffer that is the program's own memory.
cl_mem buffer_over(hone_handle handle, void *memory, size_t bytes);

// Waits for the queue, and reads `count` elements as buffer_of takes them.
void read_buffer(hone_handle handle, cl_mem buffer, hone_type type, int64_t count, double *values);

// Fails the test unless the buffer begins with exactly these elements. A NaN equals a NaN.
#define assert_buffer(handle, buffer, type, count, values)                                         \
  expect_buffer(handle, buffer, type, count, values, __FILE__, __LINE__)

void expect_buffer(hone_handle handle, cl_mem buffer, hone_type type, int64_t count,
                   const double *values, const char *file, int line);

// The first element of a buffer of a real type, or of indices.
double read_value(hone_handle handle, cl_mem buffer, hone_type type);

// A handle on the same context, with a queue of its own. NULL if the device has no such queues.
hone_handle open_sibling(hone_handle handle, cl_command_queue_properties properties);

// A pinned solver may decline every problem, and leave the test to another. This fails unless the
// family's has taken one since the last such check.
#define assert_pin_ran(handle, family) expect_pin_ran(handle, family, __FILE__, __LINE__)

void expect_pin_ran(hone_handle handle, const char *family, const char *file, int line);

// Releases every buffer made above. close_handle does so too.
void release_buffers(void);

// In use now, where glibc tells; otherwise 0. A CPU's driver takes its buffers from the heap too.
int64_t heap_bytes(void);

#endif
