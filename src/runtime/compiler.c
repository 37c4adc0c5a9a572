#include "runtime/compiler.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/system.h"
#include "runtime/disk_cache.h"

static cl_program build_from_cache(cl_context context, const hn_device *device, hn_cache_key key,
                                   const char *options) {
  size_t size = 0;
  unsigned char *binary = hn_disk_cache_load(key, &size);
  if (!binary)
    return NULL;
  const unsigned char *binaries[] = {binary};
  cl_program program =
      clCreateProgramWithBinary(context, 1, &device->id, &size, binaries, NULL, NULL);
  if (program && clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
    clReleaseProgram(program);
    program = NULL;
  }
  free(binary);
  return program;
}

// A program made from source has a binary slot for every device of its context.
static void save_binary(cl_program program, hn_cache_key key) {
  size_t sizes[HN_MAX_DEVICES] = {0};
  unsigned char *binaries[HN_MAX_DEVICES] = {0};
  size_t used = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &used) != CL_SUCCESS)
    return;
  const size_t slots = used / sizeof sizes[0];
  size_t built = 0;
  size_t slot = 0;
  for (size_t i = 0; i < slots; i++)
    if (sizes[i] > 0) {
      built++;
      slot = i;
    }
  if (built != 1 || !(binaries[slot] = malloc(sizes[slot])))
    return;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, slots * sizeof binaries[0], binaries, NULL) ==
      CL_SUCCESS)
    hn_disk_cache_store(key, binaries[slot], sizes[slot]);
  free(binaries[slot]);
}

static hone_status fail_build(cl_program program, const hn_device *device, const char *name) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log)
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  hn_set_error(NULL, "the kernel %s does not compile on %s: %s", name, device->name,
               log ? log : "");
  free(log);
  return HONE_BUILD_FAILED;
}

// Whether another variant may still build. Some drivers call a kernel that their assembler refuses
// an invalid binary, though it came from source.
static bool is_variant_at_fault(cl_int error) {
  return error == CL_BUILD_PROGRAM_FAILURE || error == CL_INVALID_BINARY ||
         error == CL_INVALID_BUILD_OPTIONS;
}

static hone_status build_from_source(cl_context context, const hn_device *device,
                                     const hn_source *source, const char *options,
                                     cl_program *program) {
  cl_int error = CL_SUCCESS;
  const char *text = source->text;
  *program = clCreateProgramWithSource(context, 1, &text, NULL, &error);
  if (!*program)
    return hn_fail_opencl(error, "create a program");
  error = clBuildProgram(*program, 1, &device->id, options, NULL, NULL);
  if (error == CL_SUCCESS)
    return HONE_SUCCESS;
  const hone_status status = is_variant_at_fault(error) ? fail_build(*program, device, source->name)
                                                        : hn_fail_opencl(error, "build a program");
  clReleaseProgram(*program);
  return status;
}

// A kernel that needs many registers may allow a smaller work-group than its device does.
static hone_status check_limits(cl_kernel kernel, const hn_device *device,
                                const hn_variant *variant) {
  size_t group_size = 0;
  cl_ulong local_bytes = 0;
  cl_int error = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                          sizeof group_size, &group_size, NULL);
  if (error == CL_SUCCESS)
    error = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof local_bytes, &local_bytes, NULL);
  if (error != CL_SUCCESS)
    return hn_fail_opencl(error, "report a kernel's limits");
  if (group_size < (size_t)variant->group_size)
    return hn_fail(HONE_BUILD_FAILED, NULL,
                   "the kernel %s needs work-groups of %d, and compiled it allows %zu",
                   variant->source->name, variant->group_size, group_size);
  if ((int64_t)local_bytes > device->local_bytes)
    return hn_fail(HONE_BUILD_FAILED, NULL,
                   "the kernel %s needs %lld bytes of local memory, and the device has %lld",
                   variant->source->name, (long long)local_bytes, (long long)device->local_bytes);
  return HONE_SUCCESS;
}

hone_status hn_compile(cl_context context, const hn_device *device, const hn_variant *variant,
                       cl_kernel *kernel) {
  const double start = hn_now();
  const hn_source *source = variant->source;
  char options[HN_OPTIONS_BYTES];
  hn_variant_options(variant, device, options);
  const hn_cache_key key = hn_disk_cache_key(device, source->text, options);

  cl_program program = build_from_cache(context, device, key, options);
  const bool cached = program != NULL;
  if (!cached) {
    HN_TRY(build_from_source(context, device, source, options, &program));
    if (hn_disk_cache_prepare())
      save_binary(program, key);
  }
  hn_log(HN_LOG_INFO, "%s %s in %.0f ms: %s", cached ? "loaded" : "compiled", source->name,
         (hn_now() - start) * 1e3, options);

  cl_int error = CL_SUCCESS;
  cl_kernel made = clCreateKernel(program, source->name, &error);
  clReleaseProgram(program); // the kernel keeps it alive
  if (!made)
    return hn_fail_opencl(error, "create a kernel");
  const hone_status status = check_limits(made, device, variant);
  if (status == HONE_SUCCESS)
    *kernel = made;
  else
    clReleaseKernel(made);
  return status;
}
