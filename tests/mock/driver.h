// An OpenCL driver that compiles and computes nothing, for tests of the host code. It counts its
// objects, holds every call to the device's limits, and shows each launch to the test.
//
// It takes no lock, so that it hides no race from ThreadSanitizer. Buffers have no contents, and
// commands complete only when they are waited for.
//
// For scripts: with MOCK_NVIDIA_DRIVER it starts as an Ampere GPU with that version of the driver.
// With MOCK_BUILD_LOG every build fails with that log, and with MOCK_CRASH it ends the process.
#ifndef HONE_TESTS_MOCK_DRIVER_H
#define HONE_TESTS_MOCK_DRIVER_H

#include <stdbool.h>

#include "hone.h"

#define MOCK_API __attribute__((visibility("default")))

typedef struct mock_device {
  cl_device_type type;
  const char *name, *vendor, *platform, *driver, *extensions;
  cl_uint vendor_id, compute_units, megahertz;
  cl_uint compute_capability; // NVIDIA's, as 90
  size_t group_size;
  size_t kernel_group_size; // what any compiled kernel allows; 0 for group_size
  cl_ulong local_bytes, buffer_bytes, global_bytes, cache_bytes;
  size_t sub_group_sizes[3]; // Intel's; the first is also AMD's wavefront width
  const char *version, *c_version, *profile;
  bool has_svm; // then a kernel takes any pointer
  cl_bool available, has_compiler, little_endian;
  cl_device_fp_config single_arithmetic;
  size_t parameter_bytes;
} mock_device;

// A GPU with ample limits, which the driver starts as.
MOCK_API mock_device mock_roomy_gpu(void);

// Only while no context lives.
MOCK_API void mock_set_device(mock_device device);

// Lists another device first, which can only be described; NULL removes it. If MOCK_OLD_DEVICE is
// set, the driver starts with one that has OpenCL C 1.1.
MOCK_API void mock_list_first(const mock_device *device);

// The calls through which a driver may refuse a kernel.
typedef enum mock_stage {
  MOCK_CREATE_PROGRAM,
  MOCK_BUILD,
  MOCK_CREATE_KERNEL,
  MOCK_ASK_LIMITS,
  MOCK_LAUNCH
} mock_stage;

// Gives the code that such a call returns. `options` is "" until the program is built.
typedef cl_int (*mock_judge)(mock_stage stage, bool from_source, const char *options);

// With NULL, they all succeed.
MOCK_API void mock_set_judge(mock_judge judge);

typedef struct mock_census {
  int64_t contexts, kernels, objects, buffer_bytes; // alive now
  int64_t compiled, loaded; // programs so far, from source and from binaries
  int64_t misuses;          // calls so far that OpenCL forbids
} mock_census;

MOCK_API mock_census mock_count(void);

enum { MOCK_MOST_POINTERS = 8 };

typedef struct mock_launch {
  cl_command_queue queue;
  const char *kernel, *options;
  int64_t groups, group_size; // without the spare groups of a grid of three dimensions
  uint64_t digest;            // of the kernel, its options, its arguments and its grid
  cl_mem scratch; // an argument that was made without CL_MEM_ALLOC_HOST_PTR or contents, or NULL
  const void *pointers[MOCK_MOST_POINTERS]; // the arguments in SVM
  int pointer_count;
  int kept_buffers; // arguments that were last set for an earlier launch
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event event; // NULL if none was asked for
} mock_launch;

// Shows the calling thread's launches to `watcher`, until that is set to NULL.
MOCK_API void mock_watch(void (*watcher)(const mock_launch *launch, void *context), void *context);

// Widens races: the driver gives way to other threads before it reads a launch's arguments.
MOCK_API void mock_set_yielding(bool yielding);

#endif
