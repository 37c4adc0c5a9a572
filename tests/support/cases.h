// Running the checker's cases from a test.
#ifndef HONE_TESTS_CASES_H
#define HONE_TESTS_CASES_H

#include "check/form.h"
#include "support/support.h"

// Each variant costs compiles, so tests share these two unless they need more.
enum { ALIGNED = 0, UNALIGNED = 1 };

// Oclgrind, which is some ten thousand times slower than a device.
bool is_simulated(hone_handle handle);

// Oclgrind takes minutes over the factorisations, so it gets them only with HONE_TEST_ALL.
bool runs_factorisations(hone_handle handle);

// With cases small enough for the device.
check_setting setting_for(hone_handle handle);

// Whether the routine has the precision, and the device can compute in it. The factorisations have
// only s and z here, unless HONE_TEST_ALL is set.
bool can_run(const check_setting *setting, const check_routine *routine, hn_precision precision);

// Single precision, or complex for a routine that has no real form.
hn_precision plainest_precision(const check_routine *routine);

// All but those that exist only in a mode.
int routines_with_a_plainest_type(void);

// Draws the first case of the variant that suits. Returns false if none does.
bool find_case(check_trial *trial, const check_setting *setting, const check_routine *routine,
               hn_precision precision, int variant, bool (*suits)(const check_trial *trial));

// The same in any variant, and the test fails if none suits.
void draw_case(check_trial *trial, const check_setting *setting, const char *name, hone_type type,
               bool (*suits)(const check_trial *trial));

// Whether the case has something to compute, and is small.
bool is_ordinary(const check_trial *trial);

// Runs, for each routine in its plainest type, the first unaligned case that suits, after `adjust`
// if that is set. Returns how many routines had such a case.
int assert_each_routine(hone_handle handle, bool (*suits)(const check_trial *trial),
                        void (*adjust)(check_trial *trial));

// Runs a case and releases it. Fails the test unless Hone is within the bounds, and the host BLAS
// too if it has the routine.
void assert_right(hone_handle handle, check_trial *trial);

// The same for a routine's first unaligned case of these sizes: m, n, k and the batch.
void assert_right_at(hone_handle handle, const char *name, hone_type type, const int64_t sizes[4]);

// Sends the case's calls to `call`, which can go on to original_call.
void intercept(check_trial *trial,
               hone_status (*call)(hone_handle handle, const check_trial *t, HONE_EVENTS));
hone_status original_call(hone_handle handle, const check_trial *t, HONE_EVENTS);

// Copies a case, so that such a call can change its operands.
void copy_trial(check_trial *copy, const check_trial *original);

// Fails the test unless check_family passes.
void assert_family_right(hone_handle handle, check_sweep sweep);

#endif
