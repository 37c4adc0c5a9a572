#include "remote/probe.h"

#include <math.h>
#include <stdlib.h>

#include "common/log.h"
#include "common/system.h"
#include "host/host.h"
#include "remote/device.h"
#include "remote/stream.h"

enum {
  HOST_ORDER = 1024,
  GPU_ORDER = 3072, // large enough to get the kernel that large products use
  CPU_ORDER = 1024,
  DEPTH = 512,
  UPLOADS = 5, // the buffers on the way are fresh for a whole round
  RUNS = 3     // the first pays for compiling and for fresh memory
};

static void *new_ones(hone_type type, int64_t count) {
  const int64_t size = blas_type_size(type);
  char *values = malloc((size_t)(count * size));
  for (int64_t i = 0; values && i < count; i++)
    blas_store(type, blas_real(1), values + i * size);
  return values;
}

static double gigaflops(hone_type type, double per_product) {
  return (blas_is_complex(type) ? 8e-9 : 2e-9) / per_product;
}

// C = A B + beta C, where A and B are one array of ones in two shapes.
static blas_call square(hone_type type, int order, int depth, void *ones, const void *beta,
                        void *c) {
  return (blas_call){.routine = blas_gemm_routine(type),
                     .transa = 'N',
                     .transb = 'N',
                     .m = order,
                     .n = order,
                     .k = depth,
                     .alpha = ones,
                     .a = ones,
                     .lda = order,
                     .b = ones,
                     .ldb = depth,
                     .beta = beta,
                     .c = c,
                     .ldc = order};
}

double blas_probe_host(const blas_host *host, hone_type type) {
  const blas_routine *gemm = blas_gemm_routine(type);
  void *factor = new_ones(type, HOST_ORDER * HOST_ORDER);
  void *sum = new_ones(type, HOST_ORDER * HOST_ORDER);
  blas_call call = square(type, HOST_ORDER, HOST_ORDER, factor, factor, sum);
  call.host = host;
  double per_product = 0;
  if (host->fortran[gemm->id].function && factor && sum) {
    per_product = INFINITY;
    for (int run = 0; run < RUNS; run++) {
      const int64_t start = blas_now();
      blas_call_host(&call);
      per_product = fmin(per_product, blas_seconds_since(start) / blas_work(&call));
    }
    blas_log(BLAS_LOG_INFO, "the host runs %s at %.1f GFLOP/s", gemm->name,
             gigaflops(type, per_product));
  }
  free(factor);
  free(sum);
  return per_product;
}

bool blas_probe_kind(int *cores) {
  if (!blas_hold_device(true))
    return false;
  const bool found = blas_find_device();
  *cores = blas_device.is_cpu ? blas_core_share(blas_settings.local_ranks) : 0;
  blas_release_device();
  return found;
}

static hone_status seconds_to_finish(int64_t start, double *seconds) {
  BLAS_TRY(blas_ask(&(blas_command){.verb = BLAS_LAND}, 0));
  *seconds = blas_seconds_since(start);
  return HONE_SUCCESS;
}

// Sends a factor, and multiplies it by itself.
static hone_status time_product(const blas_region *factor, blas_device_speed *speed) {
  const int64_t order = factor->rows, depth = factor->cols, bytes = blas_packed_bytes(factor);
  const blas_number zero = {.wide = {0}};
  const blas_call call = square(factor->type, (int)order, (int)depth, factor->data, &zero, NULL);
  blas_slot *input = NULL, *output = NULL;
  BLAS_TRY(blas_take_slot(bytes, &input));
  BLAS_TRY(blas_take_slot(bytes / depth * order, &output));

  *speed = (blas_device_speed){INFINITY, INFINITY, 0};
  double seconds = 0;
  for (int run = 0; run < UPLOADS; run++) {
    const int64_t start = blas_now();
    BLAS_TRY(blas_send_region(factor, input));
    BLAS_TRY(seconds_to_finish(start, &seconds));
    speed->per_byte = fmin(speed->per_byte, seconds / (double)bytes);
  }
  for (int run = 0; run < RUNS; run++) {
    const int64_t start = blas_now();
    BLAS_TRY(blas_send_step(&call, 3, (blas_slot *[]){input, input, output}));
    BLAS_TRY(seconds_to_finish(start, &seconds));
    speed->per_product = fmin(speed->per_product, seconds / blas_work(&call));
    speed->compiling = fmax(speed->compiling, seconds);
  }
  return HONE_SUCCESS;
}

static hone_status measure(hone_type type, blas_device_speed *speed) {
  int64_t order = blas_device.is_cpu ? CPU_ORDER : GPU_ORDER;
  while (order * order * blas_type_size(type) > blas_tile_bytes())
    order /= 2;
  const int64_t depth = blas_min(DEPTH, order);
  const blas_region factor = {new_ones(type, order * depth), type, {0}, order, depth, 1, order};
  if (!factor.data)
    return blas_trouble(HONE_OUT_OF_MEMORY, "the host is out of memory");
  const hone_status status = blas_end_stream(time_product(&factor, speed));
  free(factor.data);
  return status;
}

static bool probe_open_device(hone_type type, blas_device_speed *speed) {
  const char *name = blas_gemm_routine(type)->name;
  const hone_status status = measure(type, speed);
  if (status == HONE_SUCCESS)
    blas_log(BLAS_LOG_INFO, "the device runs %s at %.1f GFLOP/s, and is fed at %.1f GB/s", name,
             gigaflops(type, speed->per_product), 1e-9 / speed->per_byte);
  else if (status == HONE_OPENCL_ERROR)
    blas_lose_device();
  else
    blas_log(BLAS_LOG_WARNING, "the device cannot run %s: %s", name, blas_last_trouble());
  return status == HONE_SUCCESS;
}

bool blas_probe_device(hone_type type, blas_device_speed *speed) {
  if (!blas_hold_device(true))
    return false;
  const bool measured = blas_open_device() && probe_open_device(type, speed);
  blas_release_device();
  return measured;
}
