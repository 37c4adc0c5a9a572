#include "dispatch/offload.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/log.h"
#include "common/routines.h"
#include "dispatch/safety.h"
#include "host/host.h"
#include "host/loops.h"
#include "remote/device.h"
#include "remote/whole.h"

static atomic_bool beyond_device[BLAS_ROUTINES]; // such as double precision on a device without it

bool blas_device_may_run(const blas_routine *routine) {
  return !beyond_device[routine->id] && !blas_device_is_lost();
}

// Others may be using the device's memory. False if there is no smaller amount to try.
static bool ask_for_less(void) {
  if (blas_device.allowance / 2 < BLAS_LEAST_DEVICE_MEMORY)
    return false;
  blas_device.allowance /= 2;
  blas_log(BLAS_LOG_WARNING, "operands may now take %lld KiB of the device: %s",
           (long long)blas_device.allowance >> 10, blas_last_trouble());
  return true;
}

// NULL without memory.
static char *new_packed_copy(const blas_region *region) {
  char *copy = malloc((size_t)blas_packed_bytes(region));
  if (copy)
    blas_pack(region, 0, blas_packed_bytes(region), copy, 0);
  else
    blas_trouble(HONE_OUT_OF_MEMORY, "the host is out of memory");
  return copy;
}

// What the host does with an unsafe number may depend on the whole call, so it must get the whole
// call, and learn of the number before a tile is written. Only GEMM's tiles are calls like itself.
// A solve's results cannot be known beforehand, so it keeps its right-hand sides.
static hone_status stream_safely(const blas_call *call, double limit, blas_attempt *attempt) {
  const bool early =
      limit > 0 && blas_tile_count(&attempt->tiling) > 1 && call->routine->operation != BLAS_GEMM;
  attempt->progress = (blas_progress){.exceeded = early && !blas_inputs_are_within(call, limit)};
  if (attempt->progress.exceeded)
    return HONE_INVALID_ARGUMENT;
  if (!early || !blas_solves(call))
    return blas_stream(&attempt->tiling, early ? 0 : limit, &attempt->progress);

  const blas_region b = {call->b, call->routine->type, {0}, call->m, call->n, 1, call->ldb};
  char *kept = new_packed_copy(&b);
  if (!kept)
    return HONE_BUFFER_TOO_SMALL;
  const hone_status status = blas_stream(&attempt->tiling, limit, &attempt->progress);
  if (status != HONE_SUCCESS && attempt->progress.tiles > 0)
    blas_unpack(&b, kept);
  attempt->progress.tiles = 0;
  free(kept);
  return status;
}

static hone_status run_once(const blas_call *call, double limit, blas_attempt *attempt) {
  if (blas_is_lapack(call->routine))
    return blas_run_whole(call, limit, &attempt->progress.exceeded);
  blas_cut(call, blas_tile_bytes(), &attempt->tiling);
  return stream_safely(call, limit, attempt);
}

static bool run_on_open_device(const blas_call *call, double limit, blas_attempt *attempt) {
  for (;;) {
    const hone_status status = run_once(call, limit, attempt);
    attempt->is_too_large = status == HONE_BUFFER_TOO_SMALL || status == HONE_OUT_OF_MEMORY;
    if (status == HONE_SUCCESS)
      return true;
    if (status == HONE_OUT_OF_MEMORY && ask_for_less()) {
      if (attempt->progress.tiles == 0)
        continue;
    } else if (status == HONE_UNSUPPORTED || status == HONE_BUILD_FAILED) {
      beyond_device[call->routine->id] = true;
      blas_tally_trouble(blas_last_trouble());
      blas_log(BLAS_LOG_WARNING, "the device cannot run %s: %s", call->routine->name,
               blas_last_trouble());
    } else if (status == HONE_OPENCL_ERROR ||
               (status != HONE_BUFFER_TOO_SMALL && !attempt->progress.exceeded)) {
      blas_lose_device();
    }
    return false;
  }
}

// With no host BLAS to agree with, a level-3 call acts as if it had read its inputs first.
static bool run_on_copies(blas_call call, double limit, blas_attempt *attempt) {
  blas_operands operands;
  blas_describe(&call, &operands);
  blas_number alpha, beta;
  blas_store(call.routine->type, blas_alpha(&call), &alpha);
  blas_store(call.routine->type, blas_beta(&call), &beta);
  call.alpha = &alpha;
  call.beta = &beta;
  const blas_region *a = &operands.list[0].region, *b = &operands.list[1].region;
  const bool reads_b = operands.list[1].access == BLAS_READ;
  char *copy_of_a = new_packed_copy(a), *copy_of_b = reads_b ? new_packed_copy(b) : NULL;
  call.a = copy_of_a;
  call.lda = (int)blas_pitch(a);
  if (reads_b) {
    call.b = copy_of_b;
    call.ldb = (int)blas_pitch(b);
  }
  const bool done =
      copy_of_a && (copy_of_b || !reads_b) && run_on_open_device(&call, limit, attempt);
  free(copy_of_a);
  free(copy_of_b);
  return done;
}

// False at a pivot that LU cannot have made.
static bool read_pivots(const blas_call *call, int count, int32_t *pivots) {
  const size_t size = call->host->wide ? sizeof(int64_t) : sizeof(int32_t);
  for (int i = 0; i < count; i++) {
    const int64_t row = blas_read_integer(call->host, (char *)call->pivots + i * size);
    if (row <= i || row > count)
      return false;
    pivots[i] = (int32_t)row;
  }
  return true;
}

static void write_pivots(const blas_call *call, int count, const int32_t *pivots) {
  const size_t size = call->host->wide ? sizeof(int64_t) : sizeof(int32_t);
  for (int i = 0; i < count; i++)
    blas_write_integer(call->host, pivots[i], (char *)call->pivots + i * size);
}

// The device's integers have 32 bits, whatever the caller's have.
static bool run_lapack(const blas_call *call, double limit, blas_attempt *attempt) {
  const blas_operation operation = call->routine->operation;
  const int count = call->pivots ? (int)blas_min(blas_rows_of_a(call), call->n) : 0;
  const bool makes_pivots = operation == BLAS_GETRF || operation == BLAS_GESV;
  int32_t info = 0, *pivots = malloc(((size_t)count + 1) * sizeof *pivots);
  blas_call narrow = *call;
  narrow.pivots = pivots;
  narrow.info = &info;
  attempt->is_too_large = !pivots;
  attempt->progress.exceeded = pivots && !makes_pivots && !read_pivots(call, count, pivots);
  const bool done =
      pivots && !attempt->progress.exceeded && run_on_open_device(&narrow, limit, attempt);
  if (done) {
    write_pivots(call, makes_pivots ? count : 0, pivots);
    blas_write_integer(call->host, info, call->info);
  }
  free(pivots);
  return done;
}

// Like blas_safe_limit, where only infinities and NaN matter. A limit of 0 lets all pass.
static double limit_without_host(const blas_call *call) {
  const hone_scalar alpha = blas_alpha(call);
  if (blas_has_no_product(call) || !(blas_solves(call) || blas_reference_skips_zeros(call)))
    return 0;
  if (!isfinite(alpha.real) || !isfinite(alpha.imag))
    return -1;
  return blas_real_type(call->routine->type) == HONE_F32 ? FLT_MAX : DBL_MAX;
}

void blas_offload(const blas_call *call, bool has_host, blas_attempt *attempt) {
  const double limit = has_host ? blas_safe_limit(call) : limit_without_host(call);
  *attempt = (blas_attempt){.progress.exceeded = limit < 0};
  if (limit < 0 || !blas_hold_device(has_host))
    return;
  const bool copies = !has_host && blas_level(call->routine) == 3 && !blas_has_no_product(call) &&
                      blas_shape_of(call).depth > 0 && blas_is_aliased(call);
  if (blas_open_device())
    attempt->done = blas_is_lapack(call->routine) ? run_lapack(call, limit, attempt)
                    : copies                      ? run_on_copies(*call, limit, attempt)
                                                  : run_on_open_device(call, limit, attempt);
  blas_release_device();
}
