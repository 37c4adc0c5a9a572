#include "prepare/session.h"

#include "api/explain.h"
#include "base/array.h"
#include "base/log.h"
#include "prepare/worker.h"
#include "process.h"
#include "report.h"

enum { FAILURES_SHOWN = 5, PROBLEMS_BETWEEN_LINES = 1024, IDLE = -1 };

typedef struct seat {
  cli_child child;
  int kernel; // that it is preparing, or IDLE
} seat;

typedef struct session {
  hone_handle handle;
  const workload *problems;
  prepare_totals *totals;
  hn_kernel_list kernels;
  int *origins; // for each of those, the first problem that needs it
  int origin_count, origin_room;
  int done;
  bool has_failures, has_crashed;
  int jobs;
  seat seats[PREPARE_MAX_JOBS];
} session;

static void report_failure(const session *run, int problem) {
  char text[HN_SPEC_TEXT_BYTES];
  hn_spec_format(&run->problems->specs[problem], text);
  const char *message = hone_error_message();
  json_t *failures = run->totals->failures;
  json_array_append_new(failures,
                        json_pack("{ss so}", "problem", text, "message", cli_json_text(message)));
  if (json_array_size(failures) <= FAILURES_SHOWN)
    cli_warn("%s is not prepared: %s", text, message);
}

static hone_status note_origins(session *run, int problem) {
  while (run->origin_count < run->kernels.count) {
    int *origins =
        hn_make_room(run->origins, run->origin_count, &run->origin_room, sizeof *origins);
    if (!origins)
      return hn_fail_memory();
    origins[run->origin_count++] = problem;
    run->origins = origins;
  }
  return HONE_SUCCESS;
}

// Self-tests run here, so that the workers find their verdicts stored.
static hone_status list_kernels(session *run) {
  for (int i = 0; i < run->problems->count && !cli_interrupted(); i++) {
    if (i % PROBLEMS_BETWEEN_LINES == 0)
      cli_progress("planning, %d of %d problems", i, run->problems->count);
    const hone_status status =
        hn_list_kernels(run->handle, &run->problems->specs[i], &run->kernels);
    if (status == HONE_OUT_OF_MEMORY)
      return status;
    run->has_failures |= status != HONE_SUCCESS;
    HN_TRY(note_origins(run, i));
  }
  return HONE_SUCCESS;
}

// A worker that has died shows when its answer is awaited.
static hone_status hand_out(session *run, seat *worker) {
  static const char *const arguments[] = {"hone", "internal", "prepare-worker", NULL};
  if (!worker->child.id)
    HN_TRY(cli_child_start(&worker->child, arguments, !hn_log_enabled(HN_LOG_WARNING)));
  worker->kernel = run->kernels.handled++;
  prepare_request request = {.kernel =
                                 prepare_kernel_name(run->kernels.items[worker->kernel].kernel)};
  hn_spec_format(&run->problems->specs[run->origins[worker->kernel]], request.problem);
  cli_send(worker->child.channel, &request, sizeof request);
  return HONE_SUCCESS;
}

static hone_status take_reply(session *run, seat *worker) {
  const int kernel = worker->kernel;
  prepare_reply reply;
  worker->kernel = IDLE;
  run->done++;
  if (!cli_receive(worker->child.channel, &reply, sizeof reply)) {
    hn_set_error(NULL, "the process that compiled the kernel %s ended: %s",
                 run->kernels.items[kernel].kernel->variant.source->name,
                 cli_child_stop(&worker->child));
    report_failure(run, run->origins[kernel]);
    run->has_crashed = true;
    return HONE_SUCCESS;
  }
  if (reply.outcome == PREPARE_NO_DEVICE)
    return hn_fail(HONE_OPENCL_ERROR, NULL, "a worker cannot use the device: %s", reply.message);
  run->totals->compiled += reply.outcome == PREPARE_COMPILED;
  run->totals->cached += reply.outcome == PREPARE_CACHED;
  run->has_failures |= reply.outcome == PREPARE_REFUSED;
  return HONE_SUCCESS;
}

static hone_status prepare_listed(session *run) {
  while (run->done < run->kernels.count && !cli_interrupted()) {
    const cli_child *children[PREPARE_MAX_JOBS];
    bool ready[PREPARE_MAX_JOBS];
    for (int i = 0; i < run->jobs; i++) {
      seat *worker = &run->seats[i];
      if (worker->kernel == IDLE && run->kernels.handled < run->kernels.count)
        HN_TRY(hand_out(run, worker));
      children[i] = &worker->child;
    }
    cli_progress("%s %d of %d kernels", cli_gauge((double)run->done / run->kernels.count).text,
                 run->done, run->kernels.count);
    cli_await_children(children, run->jobs, 1, ready);
    for (int i = 0; i < run->jobs; i++) {
      if (ready[i] && run->seats[i].kernel == IDLE)
        cli_child_stop(&run->seats[i].child);
      else if (ready[i])
        HN_TRY(take_reply(run, &run->seats[i]));
    }
  }
  return HONE_SUCCESS;
}

// A refused kernel is no failure if another stands in for it. Only a real plan tells.
static void find_failures(const session *run) {
  for (int i = 0; i < run->problems->count && !cli_interrupted(); i++)
    if (hn_explain_choice(run->handle, &run->problems->specs[i], &(hone_choice){0}) != HONE_SUCCESS)
      report_failure(run, i);
}

// After a refusal the problems are planned again, and may then need other kernels.
static hone_status prepare_in_rounds(session *run) {
  int listed = 0;
  do {
    listed = run->kernels.count;
    HN_TRY(list_kernels(run));
    HN_TRY(prepare_listed(run));
  } while (run->has_failures && run->kernels.count > listed);
  // This process must not compile what has ended a worker.
  if (run->has_failures && !run->has_crashed)
    find_failures(run);
  return HONE_SUCCESS;
}

hone_status prepare_workload(hone_handle handle, const workload *problems, int jobs,
                             prepare_totals *totals) {
  session run = {handle, problems, totals, .kernels = {.takes_ready = true}, .jobs = jobs};
  for (int i = 0; i < jobs; i++)
    run.seats[i].kernel = IDLE;
  const hone_status status = prepare_in_rounds(&run);
  cli_progress_clear();
  for (int i = 0; i < jobs; i++)
    cli_child_kill(&run.seats[i].child);
  for (int i = 0; i < jobs; i++)
    cli_child_stop(&run.seats[i].child);
  hn_kernel_list_destroy(&run.kernels);
  free(run.origins);
  return status;
}
