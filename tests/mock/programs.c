// Programs, kernels and launches.
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/integer.h"
#include "mock/internal.h"

enum { MAX_ARGUMENTS = 64 };

// Enough like PTX to be retargeted, which leaves it as it is.
static const char binary[] = "// a program\n.target sm_90a\n.entry mock\n{\n}\n";

typedef struct program_object {
  object base;
  bool from_source;
  char *options; // NULL until it is built
} program_object;

typedef struct argument {
  uint64_t digest; // 0 until it is set
  const void *buffer, *pointer;
} argument;

typedef struct kernel_object {
  object base;
  char name[64];
  uint64_t digest;
  cl_uint argument_count;
  uint64_t newly_set; // a bit for each argument, since the last launch
  argument arguments[MAX_ARGUMENTS];
} kernel_object;

static bool is_yielding;
static mock_judge present_judge;
static _Thread_local void (*watch)(const mock_launch *launch, void *context);
static _Thread_local void *watch_context;

void mock_watch(void (*watcher)(const mock_launch *launch, void *context), void *context) {
  watch = watcher;
  watch_context = context;
}

void mock_set_yielding(bool yielding) {
  is_yielding = yielding;
}

void mock_set_judge(mock_judge judge) {
  present_judge = judge;
}

static cl_int judge_at(mock_stage stage, const program_object *program) {
  return present_judge
             ? present_judge(stage, program->from_source, program->options ? program->options : "")
             : CL_SUCCESS;
}

static void destroy_program(void *self) {
  free(((program_object *)self)->options);
  free(self);
}

static cl_program make_program(cl_context context, bool from_source, cl_int *error) {
  if (!mock_is(context, CONTEXT))
    return reply(NULL, CL_INVALID_CONTEXT, error);
  const cl_int refusal =
      judge_at(MOCK_CREATE_PROGRAM, &(program_object){.from_source = from_source});
  if (refusal != CL_SUCCESS)
    return reply(NULL, refusal, error);
  program_object *program =
      mock_start(calloc(1, sizeof *program), PROGRAM, context, destroy_program);
  program->from_source = from_source;
  return reply(program, CL_SUCCESS, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
static cl_program create_from_source(cl_context context, cl_uint string_count, const char **strings,
                                     const size_t *lengths, cl_int *error) {
  return make_program(context, true, error);
}

static cl_program create_from_binary(cl_context context, cl_uint device_count,
                                     const cl_device_id *devices, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *statuses,
                                     cl_int *error) {
  // Real drivers may crash on a damaged binary.
  const cl_int status = *sizes == sizeof binary && memcmp(*binaries, binary, sizeof binary) == 0
                            ? CL_SUCCESS
                            : mock_misuse(CL_INVALID_BINARY, "a binary is damaged");
  reply(NULL, status, statuses);
  return status == CL_SUCCESS ? make_program(context, false, error) : reply(NULL, status, error);
}

static cl_int build_program(cl_program id, cl_uint device_count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
  program_object *program = (program_object *)id;
  if (!mock_is(program, PROGRAM))
    return CL_INVALID_PROGRAM;
  free(program->options);
  program->options = strdup(options ? options : "");
  count(program->from_source ? &mock_counters.compiled : &mock_counters.loaded, 1);
  if (getenv("MOCK_CRASH"))
    abort();
  return getenv("MOCK_BUILD_LOG") ? CL_BUILD_PROGRAM_FAILURE : judge_at(MOCK_BUILD, program);
}

static cl_int describe_program(cl_program program, cl_program_info key, QUERY) {
  if (!mock_is(program, PROGRAM))
    return CL_INVALID_PROGRAM;
  if (key == CL_PROGRAM_BINARY_SIZES)
    return ANSWER(size_t, sizeof binary);
  if (key != CL_PROGRAM_BINARIES || room < sizeof(void *))
    return CL_INVALID_VALUE;
  memcpy(*(void **)value, binary, sizeof binary);
  return CL_SUCCESS;
}

static cl_int describe_build(cl_program program, cl_device_id device, cl_program_build_info key,
                             QUERY) {
  const char *log = getenv("MOCK_BUILD_LOG");
  return mock_is(program, PROGRAM) ? ANSWER_TEXT(log ? log : "") : CL_INVALID_PROGRAM;
}

static cl_int release_program(cl_program program) {
  return mock_release(program, PROGRAM);
}

static void destroy_kernel(void *self) {
  count(&mock_counters.kernels, -1);
  free(self);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
  const char *options = mock_is(program, PROGRAM) ? ((program_object *)program)->options : NULL;
  if (!options)
    return reply(NULL, mock_misuse(CL_INVALID_PROGRAM_EXECUTABLE, "a program is not built"), error);
  const cl_int refusal = judge_at(MOCK_CREATE_KERNEL, (program_object *)program);
  if (refusal != CL_SUCCESS)
    return reply(NULL, refusal, error);
  kernel_object *kernel = mock_start(calloc(1, sizeof *kernel), KERNEL, program, destroy_kernel);
  snprintf(kernel->name, sizeof kernel->name, "%s", name);
  kernel->digest = hn_hash_string(hn_hash_string(HN_HASH_START, name), options);
  count(&mock_counters.kernels, 1);
  return reply(kernel, CL_SUCCESS, error);
}

static size_t largest_group(void) {
  return mock_present.kernel_group_size ? mock_present.kernel_group_size : mock_present.group_size;
}

static cl_int describe_limits(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key,
                              QUERY) {
  if (!mock_is(kernel, KERNEL))
    return CL_INVALID_KERNEL;
  const cl_int refusal = judge_at(MOCK_ASK_LIMITS, ((object *)kernel)->parent);
  if (refusal != CL_SUCCESS)
    return refusal;
  if (key == CL_KERNEL_WORK_GROUP_SIZE)
    return ANSWER(size_t, largest_group());
  return key == CL_KERNEL_LOCAL_MEM_SIZE ? ANSWER(cl_ulong, 0) : CL_INVALID_VALUE;
}

static cl_int release_kernel(cl_kernel kernel) {
  return mock_release(kernel, KERNEL);
}

static cl_int set_argument(cl_kernel id, cl_uint index, size_t size, const void *value) {
  kernel_object *kernel = (kernel_object *)id;
  if (!mock_is(kernel, KERNEL) || index >= MAX_ARGUMENTS)
    return CL_INVALID_KERNEL;
  if (kernel->arguments[index].pointer) // as on NVIDIA's driver
    return mock_misuse(CL_INVALID_KERNEL_ARGS, "a buffer takes the place of a pointer");
  argument set = {hn_hash_bytes(HN_HASH_START, value, value ? size : 0) | 1, NULL, NULL};
  if (value && size == sizeof set.buffer)
    memcpy(&set.buffer, value, size);
  kernel->arguments[index] = set;
  kernel->newly_set |= (uint64_t)1 << index;
  kernel->argument_count = (cl_uint)hn_max(kernel->argument_count, index + 1);
  return CL_SUCCESS;
}

static cl_int set_pointer(cl_kernel id, cl_uint index, const void *pointer) {
  if (!mock_present.has_svm)
    return mock_misuse(CL_INVALID_OPERATION, "the device has no SVM");
  if (mock_is(id, KERNEL) && index < MAX_ARGUMENTS)
    ((kernel_object *)id)->arguments[index].pointer = NULL;
  const cl_int error = set_argument(id, index, sizeof pointer, &pointer);
  if (error == CL_SUCCESS)
    ((kernel_object *)id)->arguments[index].pointer = pointer;
  return error;
}

static cl_int read_arguments(kernel_object *kernel, mock_launch *launch) {
  for (cl_uint i = 0; i < kernel->argument_count; i++) {
    const argument *given = &kernel->arguments[i];
    uint64_t digest = given->digest;
    bool is_scratch = false;
    if (!digest)
      return mock_misuse(CL_INVALID_KERNEL_ARGS, "an argument is not set");
    if (given->pointer && launch->pointer_count < MOCK_MOST_POINTERS)
      launch->pointers[launch->pointer_count++] = given->pointer;
    if (mock_identify_buffer(given->buffer, &digest, &is_scratch))
      launch->kept_buffers += !(kernel->newly_set >> i & 1);
    if (is_scratch)
      launch->scratch = (cl_mem)given->buffer;
    launch->digest = hn_hash_word(launch->digest, digest);
  }
  kernel->newly_set = 0;
  return CL_SUCCESS;
}

static cl_int launch_kernel(cl_command_queue queue, cl_kernel id, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            EVENTS) {
  kernel_object *kernel = (kernel_object *)id;
  if (!mock_is(kernel, KERNEL))
    return CL_INVALID_KERNEL;
  mock_launch launch = {.queue = queue,
                        .kernel = kernel->name,
                        .options = ((const program_object *)kernel->base.parent)->options,
                        .digest = kernel->digest,
                        .wait_count = wait_count,
                        .wait_list = wait_list};
  size_t threads = 1;
  for (cl_uint i = 0; i < dimensions; i++) {
    threads *= local[i];
    if (threads == 0 || threads > largest_group() || global[i] == 0 || global[i] % local[i] != 0)
      return mock_misuse(CL_INVALID_WORK_GROUP_SIZE, "a work-group does not fit");
    launch.digest = hn_hash_word(hn_hash_word(launch.digest, global[i]), offset ? offset[i] : 0);
  }
  launch.group_size = (int64_t)threads;
  launch.groups = (int64_t)(dimensions == 3 && offset ? offset[1] : global[0] / local[0]);
  if (is_yielding)
    sched_yield();
  cl_int error = read_arguments(kernel, &launch);
  if (error == CL_SUCCESS)
    error = judge_at(MOCK_LAUNCH, kernel->base.parent);
  if (error == CL_SUCCESS)
    error = mock_enqueue(queue, wait_count, wait_list, event);
  if (error == CL_SUCCESS && watch) {
    launch.event = event ? *event : NULL;
    watch(&launch, watch_context);
  }
  return error;
}

void mock_offer_programs(void) {
  mock_dispatch.clCreateProgramWithSource = create_from_source;
  mock_dispatch.clCreateProgramWithBinary = create_from_binary;
  mock_dispatch.clBuildProgram = build_program;
  mock_dispatch.clGetProgramInfo = describe_program;
  mock_dispatch.clGetProgramBuildInfo = describe_build;
  mock_dispatch.clReleaseProgram = release_program;
  mock_dispatch.clCreateKernel = create_kernel;
  mock_dispatch.clGetKernelWorkGroupInfo = describe_limits;
  mock_dispatch.clReleaseKernel = release_kernel;
  mock_dispatch.clSetKernelArg = set_argument;
  mock_dispatch.clSetKernelArgSVMPointer = __extension__(void *) set_pointer;
  mock_dispatch.clEnqueueNDRangeKernel = launch_kernel;
}
