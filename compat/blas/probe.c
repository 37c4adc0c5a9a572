#include "probe.h"

#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "dispatch.h"
#include "settings.h"
#include "stream.h"
#include "system.h"
#include "transfer.h"

enum {
  HOST_ORDER = 1024,
  GPU_ORDER = 3072, // large enough to get the kernel that large products use
  CPU_ORDER = 1024,
  DEPTH = 512,
  RUNS = 3 // the first pays for compiling and for fresh memory
};

static void *new_ones(hone_type type, int64_t count) {
  const size_t size = hone_type_size(type);
  char *values = malloc((size_t)count * size);
  for (int64_t i = 0; values && i < count; i++)
    hn_store(type, hone_real(1), values + i * (int64_t)size);
  return values;
}

static double gigaflops(hone_type type, double per_product) {
  return (hn_is_complex(type) ? 8e-9 : 2e-9) / per_product;
}

double hn_probe_host(hone_type type) {
  hn_routine *gemm = hn_gemm_routine(type);
  hn_prepare(gemm);
  void *factor = new_ones(type, HOST_ORDER * HOST_ORDER);
  void *sum = new_ones(type, HOST_ORDER * HOST_ORDER);
  const hn_call call = {.routine = gemm,
                        .transa = 'N',
                        .transb = 'N',
                        .m = HOST_ORDER,
                        .n = HOST_ORDER,
                        .k = HOST_ORDER,
                        .alpha = factor,
                        .a = factor,
                        .lda = HOST_ORDER,
                        .b = factor,
                        .ldb = HOST_ORDER,
                        .beta = factor,
                        .c = sum,
                        .ldc = HOST_ORDER};
  double per_product = 0;
  if (gemm->host && factor && sum) {
    per_product = INFINITY;
    for (int run = 0; run < RUNS; run++) {
      const double start = hn_now();
      gemm->call_host(&call);
      per_product = fmin(per_product, (hn_now() - start) / hn_work(&call));
    }
    hn_log(HN_LOG_INFO, "the host runs %s at %.1f GFLOP/s", gemm->name,
           gigaflops(type, per_product));
  }
  free(factor);
  free(sum);
  return per_product;
}

bool hn_probe_kind(int *cores) {
  if (!hn_hold_device())
    return false;
  const bool found = hn_find_device() == HONE_SUCCESS;
  if (!found)
    hn_lose_device();
  *cores = hn_device.is_cpu ? hn_core_share(hn_settings.local_ranks) : 0;
  hn_release_device();
  return found;
}

static hone_status seconds_to_finish(hn_trail *trail, double start, double *seconds) {
  HN_TRY(hn_await_trail(trail));
  *seconds = hn_now() - start;
  hn_clear_trail(trail);
  return HONE_SUCCESS;
}

// Sends a factor, and multiplies it by itself in another shape.
static hone_status time_product(const hn_region *factor, hn_trail *trail, hn_device_speed *speed) {
  const hone_type type = factor->type;
  const int64_t order = factor->rows, depth = factor->cols, bytes = hn_packed_bytes(factor);
  cl_command_queue queue = hn_device.queues[HN_COMPUTE];
  hn_slot *input = NULL, *output = NULL;
  HN_TRY(hn_take_slot(bytes, &input));
  HN_TRY(hn_take_slot(bytes / depth * order, &output));
  const hone_view a = hone_matrix(input->buffer, type, HONE_COL_MAJOR, order, depth);
  const hone_view b = hone_matrix(input->buffer, type, HONE_COL_MAJOR, depth, order);
  const hone_view c = hone_matrix(output->buffer, type, HONE_COL_MAJOR, order, order);

  *speed = (hn_device_speed){INFINITY, INFINITY, 0};
  // An upload's stages are fresh for a whole round.
  for (int run = 0; run < HN_STAGES + 1; run++) {
    double start = hn_now(), seconds = 0;
    HN_TRY(hn_upload(queue, factor, input, trail));
    HN_TRY(seconds_to_finish(trail, start, &seconds));
    speed->per_byte = fmin(speed->per_byte, seconds / (double)bytes);
  }
  for (int run = 0; run < RUNS; run++) {
    double start = hn_now(), seconds = 0;
    cl_event done = NULL;
    HN_TRY(hn_from_hone(
        hone_gemm(hn_device.handle, hone_real(1), a, b, hone_real(0), c, 0, NULL, &done)));
    HN_TRY(hn_extend_trail(trail, queue, done));
    HN_TRY(seconds_to_finish(trail, start, &seconds));
    speed->per_product = fmin(speed->per_product, seconds / (double)(order * order * depth));
    speed->compiling = fmax(speed->compiling, seconds);
  }
  return HONE_SUCCESS;
}

static hone_status measure(hone_type type, hn_device_speed *speed) {
  int64_t order = hn_device.is_cpu ? CPU_ORDER : GPU_ORDER;
  while (order * order * (int64_t)hone_type_size(type) > hn_tile_bytes())
    order /= 2;
  const int64_t depth = hn_min(DEPTH, order);
  const hn_region factor = {new_ones(type, order * depth), type, 0, order, depth, 1, order};
  if (!factor.data)
    return hn_trouble(HONE_OUT_OF_MEMORY, "the host is out of memory");
  hn_trail trail = {0};
  hone_status status = time_product(&factor, &trail, speed);
  if (hn_drain_device() != HONE_SUCCESS)
    status = HONE_OPENCL_ERROR;
  hn_clear_trail(&trail);
  hn_empty_slots();
  free(trail.events);
  free(factor.data);
  return status;
}

static bool probe_open_device(hone_type type, hn_device_speed *speed) {
  const char *name = hn_gemm_routine(type)->name;
  const hone_status status = measure(type, speed);
  if (status == HONE_SUCCESS)
    hn_log(HN_LOG_INFO, "the device runs %s at %.1f GFLOP/s, and is fed at %.1f GB/s", name,
           gigaflops(type, speed->per_product), 1e-9 / speed->per_byte);
  else if (status == HONE_OPENCL_ERROR)
    hn_abandon_device();
  else
    hn_log(HN_LOG_WARNING, "the device cannot run %s: %s", name, hn_device_trouble());
  return status == HONE_SUCCESS;
}

bool hn_probe_device(hone_type type, hn_device_speed *speed) {
  if (!hn_hold_device())
    return false;
  const bool measured = hn_open_device() && probe_open_device(type, speed);
  hn_release_device();
  return measured;
}
