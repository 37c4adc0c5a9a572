#include "bench/contest.h"

#include <string.h>

#include "bench/table.h"
#include "plan/solver.h"
#include "report.h"
#include "tuning/shape_text.h"

hone_status cli_contest_add_peer(cli_contest *contest, const cli_peer_kind *kind) {
  HN_TRY(cli_peer_open(kind, &contest->bench, &contest->peers[contest->peer_count]));
  contest->peer_count++;
  return HONE_SUCCESS;
}

void cli_contest_destroy(cli_contest *contest) {
  for (int i = 0; i < contest->peer_count; i++) {
    cli_peer_close(contest->peers[i]);
    cli_measurement_destroy(&contest->of_peers[i]);
  }
  cli_measurement_destroy(&contest->of_hone);
  cli_measurement_destroy(&contest->of_pin);
  cli_workbench_destroy(&contest->bench);
}

// Names the problem and whoever failed at it.
static bool succeeded(hone_status status, const char *problem, const char *who) {
  if (status != HONE_SUCCESS)
    cli_warn("%s: %s: %s", problem, who, hone_error_message());
  return status == HONE_SUCCESS;
}

// A peer that fails leaves its column empty, and the run goes on.
static void measure_peers(cli_contest *contest, const char *problem) {
  for (int i = 0; i < contest->peer_count; i++) {
    const char *name = contest->peers[i]->kind->name;
    cli_progress("%s: %s", problem, name);
    const hone_status status = cli_measure_peer(contest->peers[i], &contest->of_peers[i]);
    if (status != HONE_UNSUPPORTED)
      succeeded(status, problem, name);
  }
}

static bool differ(const hn_shape *shape, const char *problem, const cli_measurement *ours,
                   const cli_measurement *other, const char *other_name) {
  const double excess = other->seconds > 0 ? cli_disagreement(shape, ours, other) : 0;
  if (excess > 1)
    cli_warn("%s: the result differs from %s's by %.3g times what rounding explains", problem,
             other_name, excess);
  return excess > 1;
}

static bool run_hone(cli_contest *contest, const char *problem, const char *pin) {
  const hn_shape *shape = &contest->bench.shape;
  const char *who = pin ? pin : "Hone";
  cli_measurement *ours = pin ? &contest->of_pin : &contest->of_hone;
  cli_progress("%s: %s", problem, who);
  if (!succeeded(cli_measure_hone(&contest->bench, ours), problem, who))
    return false;

  cli_bench_row row = {
      .shape = shape, .pin = pin, .seconds = ours->seconds, .peer_count = contest->peer_count};
  bool agrees = !pin || !differ(shape, problem, ours, &contest->of_hone, "the unpinned kernel");
  for (int i = 0; i < contest->peer_count; i++) {
    const cli_measurement *theirs = &contest->of_peers[i];
    row.peer_seconds[i] = theirs->seconds;
    row.differs[i] = differ(shape, problem, ours, theirs, contest->peers[i]->kind->name);
    agrees = agrees && !row.differs[i];
  }
  cli_bench_print_row(&row);
  return agrees;
}

// A pinned solver that declines a problem hands it to another, whose time must not pass for its.
static hone_status pin_strictly(hone_handle handle, const hn_shape *shape, const char *problem,
                                const hn_config *config) {
  char parameters[HN_CONFIG_TEXT_BYTES];
  hone_choice choice;
  hn_config_format(config, parameters);
  HN_TRY(hone_pin(handle, hn_family_name(shape->family), shape->type, parameters));
  HN_TRY(hone_explain(handle, problem, &choice));
  if (strcmp(choice.parameters, parameters) != 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "this configuration declines the problem");
  return HONE_SUCCESS;
}

static bool run_pinned(cli_contest *contest, const char *problem, const char *pin) {
  const hn_shape *shape = &contest->bench.shape;
  hone_handle handle = contest->bench.handle;
  hn_config config;
  if (hn_config_parse(hn_solver_spaces, shape->family, pin, &config) != HONE_SUCCESS)
    return true;
  cli_progress("%s: %s", problem, pin);
  const bool right = succeeded(pin_strictly(handle, shape, problem, &config), problem, pin) &&
                     run_hone(contest, problem, pin);
  hone_pin(handle, hn_family_name(shape->family), shape->type, NULL);
  return right;
}

bool cli_contest_run(cli_contest *contest, const hn_shape *shape) {
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(shape, problem);
  if (cli_workbench_prepare(&contest->bench, shape) != HONE_SUCCESS) {
    cli_warn("%s: %s", problem, hone_error_message());
    return false;
  }
  measure_peers(contest, problem);
  bool right = run_hone(contest, problem, NULL);
  for (int i = 0; i < contest->pin_count; i++)
    right = run_pinned(contest, problem, contest->pins[i]) && right;
  return right;
}
