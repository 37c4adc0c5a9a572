#include "bench/contest.h"

#include <math.h>
#include <string.h>

#include "api/explain.h"
#include "api/handle.h"
#include "base/hash.h"
#include "base/system.h"
#include "base/text.h"
#include "device.h"
#include "plan/solver.h"
#include "process.h"
#include "report.h"

enum { USUAL_ROUNDS = 7, MOST_ROUNDS = 255, FEWEST_ROUNDS = 3 };

static const double shortest_turn = 5e-3; // seconds

static hone_status enter(cli_contest *contest, const char *library, const char *details,
                         cli_runner runner) {
  const cli_entrant entrant = {cli_label_of(library), cli_label_of(details),
                               cli_label_of(runner.pin ? runner.pin->text : "")};
  int index = 0;
  HN_TRY(cli_results_entrant(contest->results, &entrant, &index));
  contest->runners[index] = runner;
  return HONE_SUCCESS;
}

hone_status cli_contest_open(cli_contest *contest, const char *selector, cli_results *results) {
  *contest = (cli_contest){.results = results, .seconds = CLI_BENCH_SECONDS};
  HN_TRY(cli_open_handle(selector, &contest->bench.handle));
  return cli_results_start(results, cli_device_of(contest->bench.handle));
}

hone_status cli_contest_add_pin(cli_contest *contest, const cli_pin *pin) {
  contest->has_pins = true;
  return enter(contest, CLI_HONE, hone_version(), (cli_runner){.pin = pin});
}

hone_status cli_contest_add_peer(cli_contest *contest, const cli_peer_kind *kind) {
  cli_peer *peer = NULL;
  HN_TRY(cli_peer_open(kind, &contest->bench, &peer));
  const hone_status status = enter(contest, kind->name, peer->details, (cli_runner){.peer = peer});
  if (status != HONE_SUCCESS)
    cli_peer_close(peer);
  return status;
}

static bool covers_any(const cli_peer_kind *kind, const workload *problems) {
  for (int i = 0; i < problems->count; i++)
    if (cli_peer_covers(kind, problems->specs[i].routine))
      return true;
  return false;
}

void cli_contest_add_installed_peers(cli_contest *contest, const workload *problems) {
  for (int i = 0; i < CLI_PEER_KINDS; i++) {
    const cli_peer_kind *kind = cli_peer_kinds[i];
    if (!kind->runs_on(cli_device_of(contest->bench.handle)) ||
        (problems && !covers_any(kind, problems)))
      continue;
    const hone_status status = cli_contest_add_peer(contest, kind);
    if (status != HONE_SUCCESS && status != HONE_UNSUPPORTED)
      cli_warn("leaving out %s: %s", kind->name, hone_error_message());
  }
}

void cli_contest_close(cli_contest *contest) {
  for (int i = 0; i < CLI_MAX_ENTRANTS; i++)
    if (contest->runners[i].peer)
      cli_peer_close(contest->runners[i].peer);
  cli_sample_destroy(&contest->of_hone);
  cli_sample_destroy(&contest->of_other);
  cli_workbench_destroy(&contest->bench);
  hone_destroy(contest->bench.handle);
}

static const char *name_of(const cli_runner *runner) {
  return runner->peer ? runner->peer->kind->name : runner->pin ? runner->pin->text : CLI_HONE;
}

// Hone's entrants share a handle, so each sets its own pin before it runs.
static hone_status take_turn(const cli_contest *contest, const cli_runner *runner) {
  const hn_shape *shape = &contest->reached;
  if (runner->peer || !contest->has_pins || !contest->is_tunable)
    return HONE_SUCCESS;
  return hn_pin_precision(contest->bench.handle, shape->family, shape->precision,
                          runner->pin ? runner->pin->parameters : NULL);
}

static hone_status run_once(const cli_subject *subject, double *seconds) {
  HN_TRY(subject->reset(subject->self));
  const double start = hn_now();
  HN_TRY(subject->launch(subject->self));
  HN_TRY(subject->finish(subject->self));
  *seconds = hn_now() - start;
  return HONE_SUCCESS;
}

// A pinned solver that declines a problem hands it to another, whose time must not pass for its.
static bool honours(const char *pin, hn_family family, const char *chosen) {
  hn_config wanted;
  hn_config running;
  return hn_config_parse(hn_all_spaces(), family, pin, &wanted) == HONE_SUCCESS &&
         hn_config_parse(hn_all_spaces(), family, chosen, &running) == HONE_SUCCESS &&
         (strchr(pin, '=') ? hn_config_equal(&wanted, &running) : wanted.space == running.space);
}

static hone_status try_hone(cli_contest *contest, cli_runner *runner, cli_timing *timing) {
  cli_workbench *bench = &contest->bench;
  if (runner->pin && !(contest->is_tunable && runner->pin->families >> contest->reached.family & 1))
    return HONE_SUCCESS;
  hone_choice choice;
  HN_TRY(take_turn(contest, runner));
  runner->subject = cli_workbench_subject(bench);
  HN_TRY(run_once(&runner->subject, &timing->first_seconds));
  HN_TRY(hn_explain_choice(bench->handle, &bench->call.spec, &choice));
  if (runner->pin && !honours(runner->pin->parameters, contest->reached.family, choice.parameters))
    return hn_fail(HONE_UNSUPPORTED, NULL, "this configuration declines the problem");
  HN_TRY(cli_timing_set_parameters(timing, choice.parameters));

  cli_sample *sample = runner->pin ? &contest->of_other : &contest->of_hone;
  sample->sums_in_half = false;
  HN_TRY(cli_sample_take(sample, &bench->operands[CLI_C], cli_workbench_read, bench));
  bool right = false;
  spot_checker checker = {0};
  const hone_status status = spot_check(&checker, bench, &right);
  spot_checker_destroy(&checker);
  timing->outcome = right ? CLI_RIGHT : CLI_WRONG;
  return status;
}

static bool is_lapack(const cli_contest *contest) {
  return hn_is_lapack(contest->bench.call.spec.routine);
}

// A sweep has the same reason at every size.
static void tell_gap(const cli_contest *contest, cli_runner *runner) {
  const uint64_t reason = hn_hash_string(HN_HASH_START, hone_error_message());
  if (!contest->tells_gaps || !is_lapack(contest) || reason == runner->last_gap)
    return;
  runner->last_gap = reason;
  char problem[HN_SPEC_TEXT_BYTES];
  hn_spec_format(&contest->bench.call.spec, problem);
  cli_say(CLI_PLAIN, "%s: leaving out %s: %s", problem, name_of(runner), hone_error_message());
}

// Libraries may leave different values in what a factorisation does not define, so each answers to
// its own residual.
static hone_status check_peers_residual(cli_peer *peer, cli_timing *timing) {
  bool right = false;
  HN_TRY(cli_peer_check_residual(peer, &right));
  timing->outcome = right ? CLI_RIGHT : CLI_DIFFERS;
  return HONE_SUCCESS;
}

static hone_status try_peer(cli_contest *contest, cli_runner *runner, cli_timing *timing) {
  cli_peer *peer = runner->peer;
  hone_status status = cli_peer_prepare(peer, &runner->subject);
  if (status == HONE_SUCCESS)
    status = run_once(&runner->subject, &(double){0});
  if (status == HONE_UNSUPPORTED)
    tell_gap(contest, runner);
  if (status != HONE_SUCCESS)
    return status == HONE_UNSUPPORTED ? HONE_SUCCESS : status;
  timing->outcome = CLI_RIGHT;
  contest->busy_until = fmax(contest->busy_until, hn_now() + peer->kind->spins_for);
  if (is_lapack(contest))
    return check_peers_residual(peer, timing);
  contest->of_other.sums_in_half = peer->kind->sums_in_half;
  return cli_sample_take(&contest->of_other, &contest->bench.operands[CLI_C], peer->kind->read,
                         peer);
}

// The first call pays for compiling, and gives the result to check.
static void try_entrant(cli_contest *contest, cli_row *row, int index, const char *problem) {
  cli_runner *runner = &contest->runners[index];
  cli_timing *timing = &row->timings[index];
  cli_progress("%s: %s", problem, name_of(runner));
  if ((runner->peer ? try_peer(contest, runner, timing) : try_hone(contest, runner, timing)) !=
      HONE_SUCCESS)
    timing->outcome = CLI_ERROR;
  if (timing->outcome != CLI_RIGHT && timing->outcome != CLI_ABSENT)
    cli_warn("%s: %s: %s", problem, name_of(runner), hone_error_message());
  if (index == 0 || timing->outcome != CLI_RIGHT || row->timings[0].outcome != CLI_RIGHT ||
      is_lapack(contest))
    return;
  const double excess = cli_disagreement(&contest->bench, &contest->of_hone, &contest->of_other);
  if (excess <= 1)
    return;
  timing->outcome = CLI_DIFFERS;
  if (cli_gives_index(&contest->bench.call))
    cli_warn("%s: the index differs from %s's", problem, name_of(runner));
  else
    cli_warn("%s: the result differs from %s's by %.3g times what rounding explains", problem,
             name_of(runner), excess);
}

static hone_status time_turn(cli_contest *contest, const cli_runner *runner, int round, int rounds,
                             double *seconds) {
  const double turn = contest->seconds / rounds;
  const double spins_for = runner->peer ? runner->peer->kind->spins_for : 0;
  // The untimed calls let the clocks rise, and outlast the threads that another left spinning.
  const double others_spin = spins_for > 0 ? 0 : contest->busy_until - hn_now();
  const double warm = fmax(round == 0 ? contest->seconds / USUAL_ROUNDS : turn / 5,
                           fmin(others_spin, contest->seconds));
  HN_TRY(take_turn(contest, runner));
  HN_TRY(cli_time(&runner->subject, (cli_schedule){warm, turn * 4 / 5}, seconds));
  contest->busy_until = fmax(contest->busy_until, hn_now() + spins_for);
  return HONE_SUCCESS;
}

static bool has_run(const cli_timing *timing) {
  return timing->outcome != CLI_ABSENT && timing->outcome != CLI_ERROR;
}

// Where a peer's threads spin, each change of turn costs a wait for them.
static int count_rounds(const cli_contest *contest, const cli_row *row) {
  for (int i = 0; i < contest->results->entrant_count; i++) {
    const cli_peer *peer = contest->runners[i].peer;
    if (has_run(&row->timings[i]) && peer && peer->kind->spins_for > 0)
      return USUAL_ROUNDS;
  }
  return (int)fmax(USUAL_ROUNDS, fmin(contest->seconds / shortest_turn, MOST_ROUNDS));
}

// Speed drifts with heat and the host's load, and swings with a power limit. So the entrants take
// many short turns, in an order that no swing can keep step with.
static void time_rounds(cli_contest *contest, cli_row *row, const char *problem) {
  const int count = contest->results->entrant_count;
  const int rounds = count_rounds(contest, row);
  const double overdue = hn_now() + 4 * contest->seconds * count;
  double seconds[CLI_MAX_ENTRANTS][MOST_ROUNDS];
  int round = 0;
  for (; round < rounds && (round < FEWEST_ROUNDS || hn_now() < overdue); round++) {
    if (cli_interrupted())
      return;
    cli_progress("%s: round %d of %d", problem, round + 1, rounds);
    int order[CLI_MAX_ENTRANTS];
    cli_shuffle(&contest->random, order, count);
    for (int turn = 0; turn < count; turn++) {
      const int i = order[turn];
      const cli_runner *runner = &contest->runners[i];
      if (has_run(&row->timings[i]) &&
          time_turn(contest, runner, round, rounds, &seconds[i][round]) != HONE_SUCCESS) {
        row->timings[i].outcome = CLI_ERROR;
        cli_warn("%s: %s: %s", problem, name_of(runner), hone_error_message());
      }
    }
  }
  for (int i = 0; i < count; i++)
    if (has_run(&row->timings[i]))
      row->timings[i].seconds = cli_middle_mean(seconds[i], round);
}

void cli_contest_run(cli_contest *contest, cli_row *row) {
  const cli_problem_text text = cli_problem_of(row);
  const char *problem = text.text;
  if (cli_workbench_load(&contest->bench, &row->spec) != HONE_SUCCESS) {
    row->timings[0].outcome = CLI_ERROR;
    cli_warn("%s: %s", problem, hone_error_message());
    return;
  }
  contest->is_tunable = cli_main_shape(contest->bench.handle, &contest->bench.call.spec,
                                       &contest->reached) == HONE_SUCCESS;
  for (int i = 0; i < contest->results->entrant_count; i++)
    // A peer may end the process over an argument that Hone has refused.
    if (!contest->runners[i].peer || has_run(&row->timings[0]))
      try_entrant(contest, row, i, problem);
  time_rounds(contest, row, problem);
  // A solve's updates are products, which must not run under the pin of an earlier problem.
  take_turn(contest, &contest->runners[0]);
}
