// Running the checker's cases on the mock driver, where a call's result is the launches it makes.
#ifndef HONE_TESTS_REHEARSAL_H
#define HONE_TESTS_REHEARSAL_H

#include "base/system.h"
#include "support/cases.h"
#include "support/mock_setup.h"

// A routine in one precision.
typedef struct typed_routine {
  const check_routine *routine;
  hn_precision precision;
} typed_routine;

// Steps, from a zeroed value, through every routine and precision that can run in the setting
// and is one call of the library.
bool next_routine(const check_setting *setting, typed_routine *at);

// Gives a drawn case buffers without contents. False if the device has no room for them.
bool bind_case(check_trial *trial, cl_context context);
void unbind_case(check_trial *trial);

typedef struct rehearsal {
  hone_status status;
  cl_command_queue queue; // the handle's: a self-test runs on another
  int64_t launches;
  uint64_t digest; // equal for two calls that would compute the same in the same way
} rehearsal;

// Makes the call of a bound case.
rehearsal rehearse(hone_handle handle, const check_trial *trial, HONE_EVENTS);

// The same for a case that is only drawn, without events. HONE_INVALID_BUFFER if it has no room.
rehearsal rehearse_once(hone_handle handle, check_trial *trial);

#endif
