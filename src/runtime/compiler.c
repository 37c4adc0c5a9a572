#include "runtime/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/system.h"
#include "runtime/disk_cache.h"
#include "runtime/retarget.h"

// A program made from source has a binary slot for every device of its context. The caller frees
// the binary, which ends in an added 0. NULL if the driver gives none.
static unsigned char *fetch_binary(cl_program program, size_t *size) {
  size_t sizes[HN_MAX_DEVICES] = {0};
  unsigned char *binaries[HN_MAX_DEVICES] = {0};
  size_t used = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &used) != CL_SUCCESS)
    return NULL;
  const size_t slots = used / sizeof sizes[0];
  size_t built = 0;
  size_t slot = 0;
  for (size_t i = 0; i < slots; i++)
    if (sizes[i] > 0) {
      built++;
      slot = i;
    }
  if (built != 1 || !(binaries[slot] = calloc(sizes[slot] + 1, 1)))
    return NULL;
  *size = sizes[slot];
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, slots * sizeof binaries[0], binaries, NULL) ==
      CL_SUCCESS)
    return binaries[slot];
  free(binaries[slot]);
  return NULL;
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

// What one variant is built with.
typedef struct build {
  cl_context context;
  const hn_device *device;
  const hn_source *source;
  char options[HN_OPTIONS_BYTES];
  hn_cache_key key;
} build;

// Releases the program if it fails.
static hone_status build_program(const build *job, cl_program program) {
  const cl_int error = clBuildProgram(program, 1, &job->device->id, job->options, NULL, NULL);
  if (error == CL_SUCCESS)
    return HONE_SUCCESS;
  const hone_status status = is_variant_at_fault(error)
                                 ? fail_build(program, job->device, job->source->name)
                                 : hn_fail_opencl(error, "build a program");
  clReleaseProgram(program);
  return status;
}

static hone_status build_from_binary(const build *job, const unsigned char *binary, size_t size,
                                     cl_program *program) {
  cl_int error = CL_SUCCESS;
  *program =
      clCreateProgramWithBinary(job->context, 1, &job->device->id, &size, &binary, NULL, &error);
  if (!*program && is_variant_at_fault(error))
    return hn_fail(HONE_BUILD_FAILED, NULL, "%s refuses the binary of the kernel %s",
                   job->device->name, job->source->name);
  return *program ? build_program(job, *program) : hn_fail_opencl(error, "create a program");
}

static bool build_from_cache(const build *job, cl_program *program) {
  size_t size = 0;
  unsigned char *binary = hn_disk_cache_load(job->key, &size);
  const bool built = binary && build_from_binary(job, binary, size, program) == HONE_SUCCESS;
  free(binary);
  return built;
}

// Replaces the program by one made of its own PTX, retargeted.
static hone_status build_for_sm_90a(const build *job, cl_program *program) {
  size_t size = 0;
  unsigned char *first = fetch_binary(*program, &size);
  clReleaseProgram(*program);
  char *ptx = NULL;
  hone_status status = hn_retarget(first ? (const char *)first : "", &ptx);
  if (status == HONE_SUCCESS)
    status = build_from_binary(job, (const unsigned char *)ptx, strlen(ptx) + 1, program);
  if (status == HONE_SUCCESS && hn_disk_cache_prepare())
    hn_disk_cache_store(job->key, (const unsigned char *)ptx, strlen(ptx) + 1);
  free(ptx);
  free(first);
  return status;
}

static hone_status build_from_source(const build *job, cl_program *program) {
  cl_int error = CL_SUCCESS;
  const char *text = job->source->text;
  *program = clCreateProgramWithSource(job->context, 1, &text, NULL, &error);
  if (!*program)
    return hn_fail_opencl(error, "create a program");
  HN_TRY(build_program(job, *program));
  if (job->source->has_ptx && hn_needs_retargeting(text))
    return build_for_sm_90a(job, program);
  size_t size = 0;
  unsigned char *binary = hn_disk_cache_prepare() ? fetch_binary(*program, &size) : NULL;
  if (binary)
    hn_disk_cache_store(job->key, binary, size);
  free(binary);
  return HONE_SUCCESS;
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
  build job = {.context = context, .device = device, .source = source};
  hn_variant_options(variant, device, job.options);
  job.key = hn_disk_cache_key(device, source->text, job.options);

  cl_program program = NULL;
  const bool cached = build_from_cache(&job, &program);
  const hone_status built = cached ? HONE_SUCCESS : build_from_source(&job, &program);
  if (built == HONE_BUILD_FAILED)
    hn_log(HN_LOG_WARNING, "%s", hone_error_message());
  HN_TRY(built);
  hn_log(HN_LOG_INFO, "%s %s in %.0f ms: %s", cached ? "loaded" : "compiled", source->name,
         (hn_now() - start) * 1e3, job.options);

  cl_int error = CL_SUCCESS;
  cl_kernel made = clCreateKernel(program, source->name, &error);
  clReleaseProgram(program); // the kernel keeps it alive
  if (!made)
    return hn_fail_opencl(error, "create a kernel");
  // NVIDIA's driver reports lower limits than it has. Kernels that go past them prove themselves.
  const hone_status status = source->has_ptx ? HONE_SUCCESS : check_limits(made, device, variant);
  if (status == HONE_SUCCESS) {
    *kernel = made;
    return HONE_SUCCESS;
  }
  hn_log(HN_LOG_INFO, "%s", hone_error_message()); // common, and the next candidate is smaller
  clReleaseKernel(made);
  return status;
}
