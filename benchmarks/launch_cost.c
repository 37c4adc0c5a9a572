// Times a short SAXPY through the CLBlast drop-in, beside hand-written launches of the same kernel.
//
// Usage: launch_cost PATH/libclblast.so.1
// The device is HONE_DEVICE's, or the default.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "device.h"
#include "report.h"
#include "runtime/grid.h"
#include "timing.h"

enum { LENGTH = 1024, OTHER_LENGTH = 1000, ROUNDS = 41 };

typedef int saxpy_function(size_t n, float alpha, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y,
                           size_t y_offset, size_t y_inc, cl_command_queue *queue, cl_event *event);

// All that a program would know beforehand about one launch.
typedef struct launch {
  size_t length;
  cl_kernel kernel;
  hn_grid grid;
  hn_step step;
} launch;

typedef struct experiment {
  cl_command_queue queue;
  cl_mem x, y;
  saxpy_function *saxpy;
  launch launches[2];
  int alternation, turn; // the turn is always 0, or 0 and 1 in turn
} experiment;

static hone_status checked(cl_int error, const char *action) {
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, action);
}

static const launch *next_launch(experiment *e) {
  e->turn = (e->turn + 1) & e->alternation;
  return &e->launches[e->turn];
}

static hone_status call_library(void *self) {
  experiment *e = self;
  const size_t length = next_launch(e)->length;
  return checked(e->saxpy(length, 1, e->x, 0, 1, e->y, 0, 1, &e->queue, NULL), "run SAXPY");
}

static hone_status launch_by_hand(void *self) {
  experiment *e = self;
  const launch *l = next_launch(e);
  for (int i = 0; i < l->step.argument_count; i++)
    HN_TRY(checked(
        clSetKernelArg(l->kernel, (cl_uint)i, l->step.sizes[i], l->step.values + l->step.places[i]),
        "set an argument"));
  return checked(clEnqueueNDRangeKernel(e->queue, l->kernel, l->grid.dimensions,
                                        l->grid.dimensions > 1 ? l->grid.offset : NULL,
                                        l->grid.global, l->grid.local, 0, NULL, NULL),
                 "enqueue a kernel");
}

static hone_status finish(void *self) {
  return checked(clFinish(((experiment *)self)->queue), "finish");
}

// Has Hone plan the call, and keeps its kernel, grid and arguments.
static hone_status prepare(hone_handle handle, const experiment *e, int length, launch *l) {
  const hn_shape shape = {.family = HN_MAP,
                          .precision = hn_precision_of(HONE_F32),
                          .m = length,
                          .n = 1,
                          .k = 1,
                          .batch = 1};
  const hn_problem problem = hn_problem_from_shape(&shape, (cl_mem[]){e->x, e->x, e->y});
  hn_plan plan;
  hn_plan_init(&plan, handle->planner, &handle->pins);
  const hone_status status = hn_choose(&plan, &problem);
  if (status == HONE_SUCCESS) {
    l->length = (size_t)length;
    l->step = plan.steps.items[0];
    l->kernel = l->step.kernel->object;
    l->grid = hn_grid_piece(handle->launcher.fixed_width, l->step.kernel->variant.group_size, 0,
                            l->step.groups);
  }
  hn_plan_destroy(&plan);
  return status;
}

// The two take turns, so that a change in the machine's speed meets both.
static hone_status compare(experiment *e, const char *title) {
  const cli_subject subjects[] = {{.launch = launch_by_hand, .finish = finish, .self = e},
                                  {.launch = call_library, .finish = finish, .self = e}};
  const cli_schedule schedule = {.warm_seconds = 0.002, .batch_seconds = 0.005};
  double seconds[2][ROUNDS];
  for (int i = 0; i < 2 * ROUNDS; i++)
    HN_TRY(cli_time(&subjects[i % 2], schedule, &seconds[i % 2][i / 2]));
  const double by_hand = cli_median(seconds[0], ROUNDS);
  const double library = cli_median(seconds[1], ROUNDS);
  printf("%-22s %11.2f %11.2f %6.3f\n", title, by_hand * 1e6, library * 1e6, library / by_hand);
  return HONE_SUCCESS;
}

static hone_status run(hone_handle handle, experiment *e) {
  HN_TRY(prepare(handle, e, LENGTH, &e->launches[0]));
  HN_TRY(prepare(handle, e, OTHER_LENGTH, &e->launches[1]));
  printf("%s\n%-22s %11s %11s %6s\n", cli_device_of(handle)->name, "SAXPY of", "by hand, us",
         "library, us", "ratio");
  HN_TRY(compare(e, "1024"));
  e->alternation = 1;
  return compare(e, "1024 and 1000 in turn");
}

static hone_status run_on_buffers(hone_handle handle, experiment *e) {
  static float zeros[LENGTH];
  cl_int error = CL_SUCCESS;
  e->queue = hone_queue(handle);
  e->x = clCreateBuffer(hone_context(handle), CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &error);
  if (!e->x)
    return hn_fail_opencl(error, "create a buffer");
  e->y = clCreateBuffer(hone_context(handle), CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &error);
  const hone_status status = e->y ? run(handle, e) : hn_fail_opencl(error, "create a buffer");
  if (e->y)
    clReleaseMemObject(e->y);
  clReleaseMemObject(e->x);
  return status;
}

int main(int argc, char **argv) {
  if (argc != 2)
    return cli_fail("usage: launch_cost PATH/libclblast.so.1");
  void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  void *symbol = library ? dlsym(library, "CLBlastSaxpy") : NULL;
  if (!symbol)
    return cli_fail("%s", dlerror());
  static experiment e;
  memcpy(&e.saxpy, &symbol, sizeof symbol);

  hone_handle handle = NULL;
  hone_status status = cli_open_handle(NULL, &handle);
  if (status == HONE_SUCCESS)
    status = run_on_buffers(handle, &e);
  hone_destroy(handle);
  return cli_exit_code(status);
}
