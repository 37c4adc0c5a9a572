#include "offload.h"

#include <stdlib.h>

#include "device.h"
#include "dispatch.h"
#include "loops.h"
#include "rotations.h"
#include "settings.h"
#include "slots.h"
#include "stream.h"

// Others may be using the device's memory. False if there is no smaller amount to try.
static bool ask_for_less(void) {
  if (hn_device.allowance / 2 < HN_LEAST_DEVICE_MEMORY)
    return false;
  hn_free_slots();
  hn_device.allowance /= 2;
  hn_log(HN_LOG_WARNING, "operands may now take %lld KiB of the device: %s",
         (long long)hn_device.allowance >> 10, hn_device_trouble());
  return true;
}

static bool stream_on_held_device(const hn_call *call, hn_tiling *tiling, hn_progress *progress) {
  if (!hn_open_device())
    return false;
  for (;;) {
    hn_cut(call, hn_tile_bytes(), tiling);
    const bool stop_at_nan = hn_is_one_step(tiling) && hn_loops_may_avoid_nan(call);
    const hone_status status = hn_stream(tiling, stop_at_nan, progress);
    if (status == HONE_SUCCESS)
      return true;
    if (status == HONE_OUT_OF_MEMORY && ask_for_less()) {
      if (progress->tiles == 0)
        continue;
    } else if (status == HONE_UNSUPPORTED || status == HONE_BUILD_FAILED) {
      call->routine->beyond_device = true;
      hn_log(HN_LOG_WARNING, "the device cannot run %s: %s", call->routine->name,
             hn_device_trouble());
    } else if (status != HONE_BUFFER_TOO_SMALL) {
      hn_abandon_device();
    }
    return false;
  }
}

static void run_on_host(const hn_call *call) {
  hn_prepare(call->routine);
  // BLAS cannot return an error, and to return with no result would be worse than to stop.
  if (!call->routine->host) {
    hn_log(HN_LOG_ALWAYS, "cannot compute %s: %s", call->routine->name, hn_device_trouble());
    abort();
  }
  call->routine->call_host(call);
}

static void finish_on_host(const hn_tiling *tiling, int64_t first_tile) {
  hn_call step;
  for (int64_t tile = first_tile; tile < hn_tile_count(tiling); tile++)
    for (int index = 0; hn_step(tiling, tile, index, &step); index++)
      run_on_host(&step);
}

// With an increment of 0, each turn of the reference's loop works on the result of the one before.
static bool revisits_an_output(const hn_call *call) {
  const hn_operation operation = call->routine->operation;
  const bool writes_both = operation == HN_SWAP || operation == HN_ROT || operation == HN_ROTM;
  const bool writes_y = writes_both || operation == HN_COPY || operation == HN_AXPY;
  return call->n > 1 && ((writes_both && call->incx == 0) || (writes_y && call->incy == 0));
}

static hn_place offload_turn_by_turn(const hn_call *call) {
  const hone_type type = call->routine->type;
  hn_place place = HN_DEVICE;
  hn_call turn = *call;
  turn.n = 1;
  for (int i = 0; i < call->n; i++) {
    turn.x = hn_vector_element(type, call->x, call->n, call->incx, i);
    turn.y = hn_vector_element(type, call->y, call->n, call->incy, i);
    place = hn_offload(&turn);
  }
  return place;
}

hn_place hn_offload(const hn_call *call) {
  if (hn_make_rotation(call))
    return HN_LOOPS;
  if (revisits_an_output(call))
    return offload_turn_by_turn(call);

  hn_tiling tiling;
  hn_progress progress = {0};
  bool done = false;
  if (hn_hold_device()) {
    done = stream_on_held_device(call, &tiling, &progress);
    hn_release_device();
  }
  // In auto the host BLAS sets the standard, and is much quicker than the loops.
  if (progress.met_nan && (hn_settings.offload == HN_ALWAYS || !call->routine->host)) {
    hn_run_loops(call);
    return HN_LOOPS;
  }
  if (done && !progress.met_nan) {
    if (call->routine->operation == HN_IAMAX)
      ++*(int *)call->result; // Hone counts from 0
    return HN_DEVICE;
  }
  if (progress.tiles == 0)
    run_on_host(call);
  else
    finish_on_host(&tiling, progress.tiles);
  return HN_HOST;
}
