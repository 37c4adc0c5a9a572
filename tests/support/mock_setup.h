// Setting a test up on the mock driver, with folders of its own.
#ifndef HONE_TESTS_MOCK_SETUP_H
#define HONE_TESTS_MOCK_SETUP_H

#include "mock/driver.h"
#include "support/support.h"

// Makes the mock the only driver. It must come before the process's first OpenCL call.
void use_mock_driver(void);

// Points the cache and data folders into a new, empty one, and returns that. It is removed at exit,
// or by the next call.
const char *use_empty_folders(void);

// For tests that make thousands of kernels, and are not about the disk cache.
void do_without_disk_cache(void);

// Removes a file, or a folder with all that it holds.
void remove_tree(const char *path);

// The mock as PoCL on a CPU, which has solvers and grids of its own.
mock_device mock_cpu(void);

// The mock as NVIDIA's H100. Its own solvers fail their proofs there, so they run only if pinned.
mock_device mock_h100(void);

// A fixture that fails if an OpenCL object is left or the driver was misused, and resets the mock.
int leave_driver_clean(void **state);

#define mock_test(test) cmocka_unit_test_teardown(test, leave_driver_clean)

#endif
