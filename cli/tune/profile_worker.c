// hone internal profile-worker: times a launch, the memory, the cache and plain arithmetic.
#include <math.h>

#include "base/integer.h"
#include "base/text.h"
#include "bench/bandwidth.h"
#include "commands.h"
#include "device.h"
#include "process.h"
#include "report.h"
#include "tune/profile.h"
#include "tuning/shape_text.h"

enum {
  CHAINS = 12, // independent sums: enough to hide a CPU's latency, and to fit its registers
  STEPS = 1024,
  LOADS = 16,
  MOST_CACHED_BYTES = 16 << 20,
  MOST_THREADS = 1 << 28,
  BATCHES = 8
};

// No total equals the mask, but the compiler cannot know that.
static const char source[] =
    "#ifdef cl_khr_fp64\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#endif\n"
    "#define UNROLL _Pragma(\"unroll\")\n"
    "kernel void multiply_add(global VECTOR *data, uint mask) {\n"
    "  const VECTOR x = (VECTOR)((SCALAR)1 / (mask | 2)), y = (VECTOR)(mask | 1);\n"
    "  VECTOR sums[CHAINS], total = 0;\n"
    "  UNROLL for (int i = 0; i < CHAINS; i++) sums[i] = (VECTOR)((uint)get_global_id(0) + i);\n"
    "  for (int step = 0; step < STEPS; step += 16)\n"
    "    UNROLL for (int i = 0; i < 16 * CHAINS; i++) sums[i % CHAINS] = sums[i % CHAINS] * x + "
    "y;\n"
    "  UNROLL for (int i = 0; i < CHAINS; i++) total += sums[i];\n"
    "  if (ANY(total == (VECTOR)mask)) *data = total;\n"
    "}\n"
    "kernel void load(global VECTOR *data, uint mask) {\n"
    "  const uint threads = get_local_size(0);\n"
    "  global VECTOR *first = data + ((get_group_id(0) * threads * LOADS & mask) + "
    "get_local_id(0));\n"
    "  VECTOR total = 0;\n"
    "  UNROLL for (int i = 0; i < LOADS; i++) total += first[i * threads];\n"
    "  if (ANY(total == (VECTOR)mask)) *data = total;\n"
    "}\n";

static const double launch_seconds = 2e-3, batch_seconds = 10e-3, routine_seconds = 0.1;

typedef struct microbenchmark {
  cli_workbench *bench;
  cl_kernel kernel;
  size_t threads, group_size;
} microbenchmark;

static hone_status launch(void *self) {
  const microbenchmark *run = self;
  const cl_int error = clEnqueueNDRangeKernel(hone_queue(run->bench->handle), run->kernel, 1, NULL,
                                              &run->threads, &run->group_size, 0, NULL, NULL);
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "launch a microbenchmark");
}

static hone_status finish(void *self) {
  return cli_workbench_finish(((microbenchmark *)self)->bench);
}

// The kernel's data is the workbench's first operand, of which it reads `vectors`.
static hone_status build(microbenchmark *run, const char *name, const char *scalar, int width,
                         int64_t vectors) {
  const hn_device *device = cli_device_of(run->bench->handle);
  char options[256] = "";
  hn_append(options, sizeof options,
            "-w -DCHAINS=%d -DSTEPS=%d -DLOADS=%d -DSCALAR=%s -DVECTOR=%s%.0d -DANY=%s", CHAINS,
            STEPS, LOADS, scalar, scalar, width > 1 ? width : 0, width > 1 ? "any" : "0!=");
  cl_int error = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(hone_context(run->bench->handle), 1,
                                                 (const char *[]){source}, NULL, &error);
  if (!program)
    return hn_fail_opencl(error, "create a microbenchmark");
  error = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  run->kernel = error == CL_SUCCESS ? clCreateKernel(program, name, &error) : NULL;
  clReleaseProgram(program);
  size_t most = 0;
  if (error == CL_SUCCESS)
    error = clGetKernelWorkGroupInfo(run->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof most, &most, NULL);
  run->group_size = device->kind == HN_CPU ? 1 : 256;
  while (run->group_size > 1 && run->group_size > most)
    run->group_size /= 2;
  if (error == CL_SUCCESS)
    error = clSetKernelArg(run->kernel, 0, sizeof(cl_mem), &run->bench->operands[CLI_A].buffer);
  if (error == CL_SUCCESS)
    error = clSetKernelArg(run->kernel, 1, sizeof(cl_uint), &(cl_uint){(cl_uint)vectors - 1});
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "build a microbenchmark");
}

// Grows the grid until a launch's own cost is lost in it. Disturbances only ever add time.
static hone_status time_thread(microbenchmark *run, double *seconds) {
  const cli_subject subject = {.launch = launch, .finish = finish, .self = run};
  double taken = 0;
  run->threads = run->group_size * (size_t)cli_device_of(run->bench->handle)->profile.cores;
  do {
    double again = 0;
    run->threads *= 2;
    HN_TRY(cli_time_batch(&subject, 1, &taken)); // a driver may compile for each grid
    HN_TRY(cli_time_batch(&subject, 1, &again));
    taken = fmin(taken, again);
  } while (taken < launch_seconds && run->threads <= MOST_THREADS / 2);
  const int64_t calls = cli_calls_lasting(&subject, batch_seconds, taken);
  for (int i = 0; i < BATCHES; i++) {
    double batch = 0;
    HN_TRY(cli_time_batch(&subject, calls, &batch));
    taken = fmin(taken, batch);
  }
  *seconds = taken / (double)run->threads;
  return HONE_SUCCESS;
}

static hone_status time_kernel(cli_workbench *bench, const char *name, const char *scalar,
                               int width, int64_t vectors, double *seconds_of_a_thread) {
  microbenchmark run = {.bench = bench};
  hone_status status = build(&run, name, scalar, width, vectors);
  if (status == HONE_SUCCESS)
    status = time_thread(&run, seconds_of_a_thread);
  if (run.kernel)
    clReleaseKernel(run.kernel);
  return status;
}

static int vector_width(const hn_device *device, int on_gpu) {
  const int floats = device->vector_floats;
  return device->kind != HN_CPU ? on_gpu : floats >= 16 ? 16 : floats >= 8 ? 8 : 4;
}

static hone_status time_arithmetic(cli_workbench *bench, const char *scalar, int width,
                                   double *seconds) {
  HN_TRY(time_kernel(bench, "multiply_add", scalar, width, 1, seconds));
  *seconds *= 1e9 / (CHAINS * STEPS * width);
  return HONE_SUCCESS;
}

static hn_shape axpy_of(int64_t length) {
  return (hn_shape){.family = HN_MAP,
                    .precision = hn_precision_of(HONE_F32),
                    .m = length,
                    .n = 1,
                    .k = 1,
                    .batch = 1};
}

// Reads half of the cache at most, over and over.
static hone_status time_cache(cli_workbench *bench, double *seconds) {
  const hn_device *device = cli_device_of(bench->handle);
  const int width = vector_width(device, 4);
  const int64_t vector_bytes = width * (int64_t)sizeof(float);
  int64_t bytes = MOST_CACHED_BYTES;
  while (bytes > device->profile.cache_bytes / 2)
    bytes /= 2;
  if (bytes < vector_bytes * 256 * LOADS) // what one work-group reads
    return HONE_SUCCESS;
  const hn_shape shape = axpy_of(bytes / (int64_t)sizeof(float));
  HN_TRY(cli_workbench_prepare(bench, &shape));
  HN_TRY(time_kernel(bench, "load", "float", width, bytes / vector_bytes, seconds));
  *seconds *= 1e9 / (double)(LOADS * vector_bytes);
  return HONE_SUCCESS;
}

static hone_status measure(cli_contest *contest, double *seconds) {
  cli_workbench *bench = &contest->bench;
  const hn_device *device = cli_device_of(bench->handle);
  contest->seconds = routine_seconds;
  const hn_spec axpy = hn_shape_spec((hn_shape[]){axpy_of(64)});
  cli_row shortest = cli_row_for(&axpy);
  cli_contest_run(contest, &shortest);
  const bool ran = shortest.timings[0].outcome == CLI_RIGHT;
  seconds[HN_PEAK_LAUNCH] = shortest.timings[0].seconds;
  cli_row_destroy(&shortest);
  if (!ran)
    return hn_fail(HONE_OPENCL_ERROR, NULL, "AXPY fails: %s", hone_error_message());

  const int width = vector_width(device, 1);
  HN_TRY(time_arithmetic(bench, "float", width, &seconds[HN_PEAK_FP32]));
  if (device->has_fp64)
    HN_TRY(time_arithmetic(bench, "double", (width + 1) / 2, &seconds[HN_PEAK_FP64]));
  HN_TRY(time_cache(bench, &seconds[HN_PEAK_CACHE]));
  const double bandwidth = cli_measure_bandwidth(contest);
  seconds[HN_PEAK_MEMORY] = bandwidth > 0 ? 1e9 / bandwidth : 0;
  return HONE_SUCCESS;
}

static int serve(const cli_arguments *arguments) {
  (void)arguments;
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("only \"hone tune\" starts this command");
  cli_results results = {0};
  cli_contest contest;
  profile_reply reply = {0};
  if (cli_contest_open(&contest, NULL, &results) != HONE_SUCCESS ||
      measure(&contest, reply.peaks.seconds) != HONE_SUCCESS)
    hn_append(reply.failure, sizeof reply.failure, "%s", hone_error_message());
  cli_send(channel, &reply, sizeof reply);
  cli_contest_close(&contest);
  cli_results_destroy(&results);
  return CLI_DONE;
}

const cli_command cli_profile_worker = {
    .name = "hone internal profile-worker",
    .description = "Measures the default device's profile for \"hone tune\".",
    .options = cli_help_alone,
    .run = serve};
