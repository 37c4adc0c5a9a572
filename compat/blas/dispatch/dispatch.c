#include "dispatch/dispatch.h"

#include <stdlib.h>

#include "common/log.h"
#include "common/protocol.h"
#include "common/system.h"
#include "dispatch/offload.h"
#include "dispatch/policy.h"
#include "dispatch/safety.h"
#include "dispatch/state.h"
#include "host/calls.h"
#include "host/loops.h"
#include "host/rotations.h"

// What is left to do once the device has had its turn.
typedef struct plan {
  blas_place place;
  blas_outcome outcome;
  bool timed; // the policy wants to know how long the host takes
  blas_attempt attempt;
} plan;

static blas_outcome outcome_of(const blas_attempt *attempt) {
  if (attempt->done || attempt->progress.exceeded)
    return attempt->done ? BLAS_MOVED : BLAS_WOULD_DIFFER;
  return attempt->is_too_large ? BLAS_TOO_LARGE : BLAS_NO_DEVICE;
}

static void plan_with_host(const blas_call *call, bool default_arithmetic, plan *next) {
  next->outcome = blas_device_may_run(call->routine) ? BLAS_WOULD_DIFFER : BLAS_NO_DEVICE;
  if (!default_arithmetic || next->outcome == BLAS_NO_DEVICE)
    return;
  if (blas_is_rotation_maker(call)) {
    next->place = blas_rotation_is_ordinary(call) ? BLAS_LOOPS : BLAS_HOST;
    return;
  }
  if (call->routine->operation == BLAS_COPY && call->incx == 0 && call->incy == 0) {
    next->place = BLAS_LOOPS; // one element, in any order
    return;
  }
  if (blas_is_aliased(call))
    return;
  const bool measures = blas_settings.offload == BLAS_AUTO;
  next->timed = measures && blas_choose(call) == BLAS_HOST;
  if (next->timed) {
    next->outcome = blas_device_may_run(call->routine) ? BLAS_NOT_FASTER : BLAS_NO_DEVICE;
    return;
  }
  const int64_t start_time = measures ? blas_now() : 0;
  blas_offload(call, true, &next->attempt);
  next->outcome = outcome_of(&next->attempt);
  if (!next->attempt.done)
    return;
  next->place = BLAS_DEVICE;
  if (measures)
    blas_record(call, BLAS_DEVICE, blas_seconds_since(start_time));
}

static void plan_without_host(const blas_call *call, bool default_arithmetic, plan *next) {
  next->place = BLAS_LOOPS;
  next->outcome = BLAS_WOULD_DIFFER;
  if ((!default_arithmetic && !blas_is_lapack(call->routine)) || blas_is_rotation_maker(call) ||
      (blas_level(call->routine) == 1 && blas_is_aliased(call)))
    return;
  blas_offload(call, false, &next->attempt);
  next->outcome = outcome_of(&next->attempt);
  if (next->attempt.done) {
    next->place = BLAS_DEVICE;
  } else if (blas_is_lapack(call->routine)) {
    blas_log(BLAS_LOG_ALWAYS, "cannot compute %s, which the program's libraries lack: %s",
             call->routine->name, blas_last_trouble());
    blas_write_integer(call->host, -1, call->info);
    next->place = BLAS_NOWHERE;
  } else if (!next->attempt.progress.exceeded && !call->host->never_aborts) {
    // BLAS cannot return an error, and to return with no result would be worse than to stop.
    blas_log(BLAS_LOG_ALWAYS, "cannot compute %s: %s", call->routine->name, blas_last_trouble());
    abort();
  }
}

static void make_plan(const blas_call *call, bool has_host, plan *next) {
  const bool default_arithmetic = blas_has_default_arithmetic();
  blas_thread_state state;
  blas_save_state(&state);
  next->outcome = blas_settings.offload == BLAS_NEVER ? BLAS_TURNED_OFF : BLAS_TOO_SMALL;
  if (has_host ? blas_is_idle(call) || blas_has_no_product(call)
               : blas_is_idle(call) && !blas_is_lapack(call->routine))
    next->place = BLAS_NOWHERE;
  else if (!has_host)
    plan_without_host(call, default_arithmetic, next);
  else if (blas_work(call) >= (double)blas_least_for_device(call->host, call->routine))
    plan_with_host(call, default_arithmetic, next);
  blas_log_call(call, next->place, next->outcome);
  blas_restore_state(&state);
}

static void record_host_time(const blas_call *call, int64_t start_time) {
  blas_thread_state state;
  blas_save_state(&state);
  blas_record(call, BLAS_HOST, blas_seconds_since(start_time));
  blas_restore_state(&state);
}

// A host with CBLAS alone, such as GSL's, can only be called by the entry point. Its time is taken
// once that has returned.
static _Thread_local struct {
  blas_call call; // with no routine if there is none
  int64_t start_time;
} passing;

// False if the entry point must pass the call on.
static bool run_timed_on_host(const blas_call *call) {
  const int64_t start_time = blas_now();
  if (!blas_host_serves(call)) {
    passing.call = *call;
    passing.start_time = start_time;
    return false;
  }
  blas_run_on_host(call);
  record_host_time(call, start_time);
  return true;
}

void blas_end_passing(void) {
  if (passing.call.routine)
    record_host_time(&passing.call, passing.start_time);
  passing.call.routine = NULL;
}

// A tile off the diagonal is a GEMM, which a host with few routines may lack.
static void finish_tiles(blas_tiling *tiling, int64_t first_tile) {
  blas_call step;
  blas_join_steps(tiling);
  for (int64_t tile = first_tile; tile < blas_tile_count(tiling); tile++)
    for (int index = 0; blas_step(tiling, tile, index, &step); index++)
      (blas_host_serves(&step) ? blas_run_on_host : blas_run_loops)(&step);
}

// LAPACK leaves in WORK(1), and the like, what a query for the best sizes would.
static void tell_best_workspace(const blas_call *call, bool has_host) {
  blas_call query = *call;
  blas_integer info;
  query.lwork = -1;
  query.info = &info;
  if (has_host)
    blas_call_host(&query);
  else
    blas_answer_query(call, (blas_workspaces){call->lwork, call->lrwork, call->liwork});
}

bool blas_dispatch(const blas_call *call, bool can_pass) {
  const bool has_host = can_pass || blas_host_serves(call);
  plan next = {.place = BLAS_HOST};
  if (!has_host || blas_settings.counts_calls ||
      blas_work_bound(call->routine->operation, call->m, call->n, call->k) >=
          blas_least_for_device(call->host, call->routine))
    make_plan(call, has_host, &next);

  if (next.place == BLAS_DEVICE) {
    if (call->routine->operation == BLAS_IAMAX)
      ++*(int *)call->result; // Hone counts from 0
    if (call->work)
      tell_best_workspace(call, has_host);
  } else if (next.place == BLAS_LOOPS && next.attempt.progress.tiles == 0) {
    blas_run_loops(call);
  } else if (next.attempt.progress.tiles > 0) {
    finish_tiles(&next.attempt.tiling, next.attempt.progress.tiles);
  } else if (next.timed) {
    return run_timed_on_host(call);
  } else if (can_pass) {
    return false;
  } else if (has_host) {
    blas_run_on_host(call);
  }
  return true;
}
