#include "runtime/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "runtime/disk_cache.h"

// What one variant is built with.
typedef struct build {
  cl_context context;
  const hn_device *device;
  const hn_variant *variant;
  char options[HN_OPTIONS_BYTES];
  hn_cache_key key;
} build;

hone_status hn_fail_for_shortage(const hn_source *source, cl_int code) {
  char action[HN_NAME_BYTES] = "";
  hn_append(action, sizeof action, "compile the kernel %s", source->name);
  hn_set_opencl_error(code, action);
  return HONE_BUILD_FAILED;
}

// Any error may mean that the compiler gave up on this variant: Apple's reports that only when the
// kernel is created, and Adreno's as a lack of host memory. `program` may be NULL.
static hone_status fail_build(const build *job, cl_program program, cl_int error) {
  const hn_source *source = job->variant->source;
  if (hn_is_out_of_memory(error) || error == CL_OUT_OF_RESOURCES)
    return hn_fail_for_shortage(source, error);
  size_t size = 0;
  if (program)
    clGetProgramBuildInfo(program, job->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = size > 0 ? calloc(size + 1, 1) : NULL;
  if (log)
    clGetProgramBuildInfo(program, job->device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  hn_set_error(NULL, "the kernel %s does not compile on %s (error %d): %s", source->name,
               job->device->name, (int)error, log ? log : "");
  free(log);
  return HONE_BUILD_FAILED;
}

// A program made from source has a binary slot for every device of its context. The caller frees
// the binary, which ends in an added 0, and is NULL after a failure.
static cl_int fetch_binary(cl_program program, unsigned char **binary, size_t *size) {
  size_t sizes[HN_MAX_DEVICES] = {0};
  unsigned char *binaries[HN_MAX_DEVICES] = {0};
  size_t used = 0;
  *binary = NULL;
  cl_int error = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &used);
  if (error != CL_SUCCESS)
    return error;
  const size_t slots = used / sizeof sizes[0];
  size_t built = 0;
  size_t slot = 0;
  for (size_t i = 0; i < slots; i++)
    if (sizes[i] > 0) {
      built++;
      slot = i;
    }
  if (built != 1)
    return CL_INVALID_BINARY;
  if (!(binaries[slot] = calloc(sizes[slot] + 1, 1)))
    return CL_OUT_OF_HOST_MEMORY;
  error =
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, slots * sizeof binaries[0], binaries, NULL);
  *size = sizes[slot];
  if (error == CL_SUCCESS)
    *binary = binaries[slot];
  else
    free(binaries[slot]);
  return error;
}

// A kernel that needs many registers may allow a smaller work-group than its device does.
static hone_status check_limits(const build *job, cl_program program, cl_kernel kernel) {
  const hn_device *device = job->device;
  const hn_variant *variant = job->variant;
  size_t group_size = 0;
  cl_ulong local_bytes = 0;
  cl_int error = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                          sizeof group_size, &group_size, NULL);
  if (error == CL_SUCCESS)
    error = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof local_bytes, &local_bytes, NULL);
  if (error != CL_SUCCESS)
    return fail_build(job, program, error);
  if (group_size < (size_t)variant->group_size)
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "the kernel %s needs work-groups of %d, and compiled it allows %zu",
                   variant->source->name, variant->group_size, group_size);
  if ((int64_t)local_bytes > device->local_bytes)
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "the kernel %s needs %lld bytes of local memory, and the device has %lld",
                   variant->source->name, (long long)local_bytes, (long long)device->local_bytes);
  return HONE_SUCCESS;
}

static hone_status build_program(const build *job, cl_program program) {
  const cl_int error = clBuildProgram(program, 1, &job->device->id, job->options, NULL, NULL);
  return error == CL_SUCCESS ? HONE_SUCCESS : fail_build(job, program, error);
}

// HONE_UNSUPPORTED if it exceeds a limit.
static hone_status create_kernel(const build *job, cl_program program, hn_compiled *result) {
  const hn_source *source = job->variant->source;
  cl_int error = CL_SUCCESS;
  cl_kernel made = clCreateKernel(program, source->name, &error);
  if (!made)
    return fail_build(job, program, error);
  const hone_status status =
      job->variant->skips_limits ? HONE_SUCCESS : check_limits(job, program, made);
  if (status == HONE_SUCCESS)
    *result = (hn_compiled){.program = program, .kernel = made};
  else
    clReleaseKernel(made);
  return status;
}

static void release_unless_kept(cl_program program, const hn_compiled *result) {
  if (result->program != program)
    clReleaseProgram(program);
}

static hone_status build_from_binary(const build *job, const unsigned char *binary, size_t size,
                                     hn_compiled *result) {
  cl_int error = CL_SUCCESS;
  cl_program program =
      clCreateProgramWithBinary(job->context, 1, &job->device->id, &size, &binary, NULL, &error);
  if (!program)
    return fail_build(job, NULL, error);
  hone_status status = build_program(job, program);
  if (status == HONE_SUCCESS)
    status = create_kernel(job, program, result);
  release_unless_kept(program, result);
  return status;
}

static bool build_from_cache(const build *job, hn_compiled *result) {
  size_t size = 0;
  unsigned char *binary = hn_disk_cache_load(job->key, &size);
  const bool built = binary && build_from_binary(job, binary, size, result) == HONE_SUCCESS;
  free(binary);
  return built;
}

static hone_status finish_rewritten(const build *job, cl_program program, hn_compiled *result) {
  unsigned char *first = NULL;
  const cl_int error = fetch_binary(program, &first, &(size_t){0});
  if (!first)
    return fail_build(job, program, error);
  char *text = NULL;
  hone_status status = job->variant->rewrite((const char *)first, &text);
  if (status == HONE_SUCCESS)
    status = build_from_binary(job, (const unsigned char *)text, strlen(text) + 1, result);
  if (status == HONE_SUCCESS && hn_disk_cache_prepare())
    hn_disk_cache_store(job->key, (const unsigned char *)text, strlen(text) + 1);
  free(text);
  free(first);
  return status;
}

static void store_binary(const build *job, cl_program program) {
  size_t size = 0;
  unsigned char *binary = NULL;
  if (hn_disk_cache_prepare() && fetch_binary(program, &binary, &size) == CL_SUCCESS)
    hn_disk_cache_store(job->key, binary, size);
  free(binary);
}

// Only a binary that gives a kernel is kept.
static hone_status finish(const build *job, cl_program program, hn_compiled *result) {
  if (job->variant->rewrite)
    return finish_rewritten(job, program, result);
  HN_TRY(create_kernel(job, program, result));
  if (!job->device->profile.quirks.caches_builds)
    store_binary(job, program);
  return HONE_SUCCESS;
}

static hone_status build_from_source(const build *job, hn_compiled *result) {
  cl_int error = CL_SUCCESS;
  const char *text = job->variant->source->text;
  cl_program program = clCreateProgramWithSource(job->context, 1, &text, NULL, &error);
  if (!program)
    return fail_build(job, NULL, error);
  hone_status status = build_program(job, program);
  if (status == HONE_SUCCESS)
    status = finish(job, program, result);
  release_unless_kept(program, result);
  return status;
}

static void describe_build(build *job, cl_context context, const hn_device *device,
                           const hn_variant *variant) {
  *job = (build){.context = context, .device = device, .variant = variant};
  hn_variant_options(variant, device, job->options);
  job->key = hn_disk_cache_key(device, variant->source->digest, job->options);
}

hone_status hn_compile(cl_context context, const hn_device *device, const hn_variant *variant,
                       hn_compiled *result) {
  const double start = hn_now();
  *result = (hn_compiled){0};
  const hn_source *source = variant->source;
  build job;
  describe_build(&job, context, device, variant);

  const bool cached = build_from_cache(&job, result);
  const hone_status status = cached ? HONE_SUCCESS : build_from_source(&job, result);
  result->from_source = !cached;
  if (status == HONE_SUCCESS)
    hn_log(HN_LOG_INFO, "%s %s in %.0f ms: %s", cached ? "loaded" : "compiled", source->name,
           (hn_now() - start) * 1e3, job.options);
  else // to exceed a limit is common, and the next candidate is smaller
    hn_log(status == HONE_UNSUPPORTED ? HN_LOG_INFO : HN_LOG_WARNING, "%s", hone_error_message());
  if (status != HONE_UNSUPPORTED)
    return status;
  hn_set_error_cause(status);
  return HONE_BUILD_FAILED;
}

void hn_settle_program(cl_context context, const hn_device *device, const hn_variant *variant,
                       cl_program program) {
  build job;
  hn_compiled loaded = {0};
  describe_build(&job, context, device, variant);
  if (build_from_cache(&job, &loaded)) {
    clReleaseKernel(loaded.kernel);
    clReleaseProgram(loaded.program);
  } else {
    store_binary(&job, program);
  }
}
