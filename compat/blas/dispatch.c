#include "dispatch.h"

#include <math.h>

#include "device.h"
#include "host.h"
#include "offload.h"
#include "policy.h"
#include "settings.h"
#include "system.h"

static hn_mutex list_lock = HN_MUTEX_INITIALIZER;
static hn_routine *called;
static bool maybe_forked; // a driver that started before a fork would hang

static void lock_list(void) {
  hn_lock(&list_lock);
}

static void unlock_list(void) {
  hn_unlock(&list_lock);
}

static void start_child(void) {
  maybe_forked = true;
  hn_disown_device();
  for (hn_routine *routine = called; routine; routine = routine->next)
    for (int place = 0; place < HN_PLACES; place++)
      routine->calls[place] = 0;
  unlock_list();
}

static void start(void) {
  hn_read_settings();
  hn_find_host();
  maybe_forked = !hn_watch_forks(lock_list, unlock_list, start_child);
  if (maybe_forked)
    hn_log(HN_LOG_WARNING, "the host does all that it can, since a fork would go unnoticed");
}

// The host BLAS loads with the program, as it would without Hone, and not in its first call.
// Another library's constructor may call before this has run.
__attribute__((constructor)) static void start_once(void) {
  static hn_once once = HN_ONCE_INITIALIZER;
  hn_run_once(&once, start);
}

__attribute__((destructor)) static void report(void) {
  lock_list();
  hn_log_counts(called);
  unlock_list();
}

// Calls with less work than this are certainly the host's.
static double host_limit(const hn_routine *routine) {
  if (!routine->host || hn_settings.offload == HN_ALWAYS)
    return 0;
  // At levels 1 and 2, staging the operands takes as long as computing with them.
  return hn_settings.offload == HN_NEVER || hn_level(routine) < 3 ? INFINITY : HN_LEAST_WORK;
}

void hn_prepare(hn_routine *routine) {
  if (routine->prepared)
    return;
  start_once();
  hn_function *host = hn_host_function("", routine, "_");
  hn_function *host_cblas = hn_host_function("cblas_", routine, "");
  lock_list();
  if (!routine->prepared) {
    routine->host = host;
    routine->host_cblas = host_cblas;
    routine->next = called;
    called = routine;
    // The short way counts no calls.
    routine->host_below = hn_settings.log_level < HN_LOG_INFO ? host_limit(routine) : 0;
    routine->prepared = true;
  }
  unlock_list();
}

static hn_place run_on_host(const hn_call *call) {
  call->routine->call_host(call);
  return HN_HOST;
}

static hn_place run_where_faster(const hn_call *call) {
  const hn_place chosen = hn_choose(call);
  const double start_time = hn_now();
  const hn_place place = chosen == HN_DEVICE ? hn_offload(call) : run_on_host(call);
  hn_record(call, chosen, hn_now() - start_time);
  return place;
}

static hn_place run(const hn_call *call) {
  const hn_routine *routine = call->routine;
  if (hn_is_idle(call))
    return HN_NOWHERE;
  if (!routine->host)
    return hn_offload(call);
  if (hn_work(call) < host_limit(routine) || maybe_forked || routine->beyond_device ||
      hn_device_is_lost())
    return run_on_host(call);
  return hn_settings.offload == HN_ALWAYS ? hn_offload(call) : run_where_faster(call);
}

void hn_dispatch_with_thought(const hn_call *call) {
  hn_prepare(call->routine);
  hn_log_call(call, run(call));
}
