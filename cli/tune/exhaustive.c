// hone tune --exhaustive
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "pin.h"
#include "plan/solver.h"
#include "report.h"
#include "tune/cases.h"
#include "tune/session.h"

// A box within a space, and a cursor that goes through it.
typedef struct grid {
  const hn_space *space;
  unsigned chosen[HN_MAX_PARAMETERS]; // a bit for each of the parameter's values
  int at[HN_MAX_PARAMETERS];
  bool ended;
} grid;

// `value` is a number, or * for all.
static hone_status choose(grid *box, const char *name, const char *value) {
  int index = 0;
  while (index < box->space->parameter_count &&
         !hn_equal_nocase(name, box->space->parameters[index].name))
    index++;
  if (index < box->space->parameter_count && strcmp(value, "*") == 0) {
    box->chosen[index] = (1U << box->space->parameters[index].value_count) - 1;
    return HONE_SUCCESS;
  }
  char assignment[2 * HN_NAME_BYTES] = "";
  hn_append(assignment, sizeof assignment, "%s=%s", name, value);
  hn_config config;
  HN_TRY(hn_config_parse_values(box->space, assignment, &config));
  box->chosen[index] |= 1U << hn_value_index(&box->space->parameters[index], config.values[index]);
  return HONE_SUCCESS;
}

// Moves to the first chosen value at or after the cursor; false if there is none.
static bool seek(grid *box, int index) {
  while (box->at[index] < HN_MAX_VALUES && !(box->chosen[index] >> box->at[index] & 1))
    box->at[index]++;
  return box->at[index] < HN_MAX_VALUES;
}

static hone_status parse_grid(hn_family family, const char *text, grid *box) {
  char word[HN_NAME_BYTES];
  char name[HN_NAME_BYTES] = "";
  hn_config defaults;
  hn_next_word(&text, word, sizeof word);
  cli_pin solver;
  HN_TRY(cli_parse_pin(word, &solver));
  HN_TRY(hn_config_parse(hn_all_spaces(), family,
                         solver.families >> family & 1 ? solver.parameters : word, &defaults));
  *box = (grid){.space = defaults.space};
  while (hn_next_word(&text, word, sizeof word)) {
    const char *equals = strchr(word, '=');
    if (equals || !name[0])
      snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    HN_TRY(choose(box, name, equals ? equals + 1 : word));
  }
  for (int i = 0; i < box->space->parameter_count; i++) {
    if (!box->chosen[i])
      box->chosen[i] = 1U << hn_value_index(&box->space->parameters[i], defaults.values[i]);
    seek(box, i);
  }
  return HONE_SUCCESS;
}

static void move_on(grid *box) {
  for (int i = 0; i < box->space->parameter_count; i++) {
    box->at[i]++;
    if (seek(box, i))
      return;
    box->at[i] = 0;
    seek(box, i);
  }
  box->ended = true;
}

// Gives the next point that the device can run.
static bool next_point(grid *box, const hn_device *device, hn_precision precision,
                       hn_config *config) {
  while (!box->ended) {
    *config = (hn_config){.space = box->space};
    for (int i = 0; i < box->space->parameter_count; i++)
      config->values[i] = box->space->parameters[i].values[box->at[i]];
    move_on(box);
    if (!hn_why_unsupported(config, device, precision))
      return true;
  }
  return false;
}

// Adds it to `list`, or prints it if that is NULL.
static void report_trial(const hn_trial *trial, json_t *list) {
  char parameters[HN_CONFIG_TEXT_BYTES];
  hn_config_format(&trial->config, parameters);
  cli_progress_clear();
  const bool timed = trial->outcome == HN_TIMED;
  if (list)
    json_array_append_new(list, json_pack("{ss ss so*}", "parameters", parameters, "outcome",
                                          hn_outcome_name(trial->outcome), "seconds",
                                          timed ? json_real(trial->seconds[0]) : NULL));
  else if (timed)
    printf("%.2f %s\n", trial->seconds[0] * 1e6, parameters);
  else
    printf("%s %s\n", hn_outcome_name(trial->outcome), parameters);
  fflush(stdout);
}

static hone_status time_points(pool *workers, progress *clock, grid box, int points,
                               const hn_device *device, const hn_case *tuned, json_t *list) {
  char state[64];
  snprintf(state, sizeof state, "of %d in all", points);
  while (clock->candidates < points) {
    if (progress_left(clock) <= 0 || cli_interrupted())
      return hn_fail(HONE_UNSUPPORTED, NULL, "stopped after %d of %d points, %s", clock->candidates,
                     points, cli_interrupted() ? "as asked" : "at the end of the budget");
    hn_config config;
    while (queue_has_room(&workers->waiting) &&
           next_point(&box, device, tuned->precision, &config)) {
      task *work = task_create(TASK_MEASURE, tuned, NULL);
      if (!work)
        return hn_fail_memory();
      task_add(work, &config);
      queue_add(&workers->waiting, work);
    }
    task *done = NULL;
    HN_TRY(pool_run(workers, 0.1, &done));
    if (done && done->trials[0].outcome == HN_UNMEASURED) {
      hn_set_error(NULL, "%s", done->message);
      free(done);
      return HONE_OUT_OF_MEMORY;
    }
    if (done) {
      progress_note(clock, done);
      report_trial(&done->trials[0], list);
      free(done);
    }
    if (progress_is_due(clock))
      progress_show(clock, state);
  }
  return HONE_SUCCESS;
}

int session_time_all(const session_settings *settings, const hn_case *tuned, const char *part) {
  const hn_device *device = settings->device;
  grid box;
  if (parse_grid(tuned->family, part, &box) != HONE_SUCCESS)
    return cli_bad_usage("--exhaustive: %s", hone_error_message());
  int points = 0;
  hn_config config = {.space = box.space};
  for (grid counted = box; next_point(&counted, device, tuned->precision, &config);)
    points++;
  if (points == 0)
    return cli_fail("%s can run none of these: %s", device->name,
                    hn_why_unsupported(&config, device, tuned->precision));

  pool workers;
  progress clock = settings->clock;
  if (pool_open(&workers, device, settings->selector, settings->jobs) != HONE_SUCCESS)
    return cli_fail("%s", hone_error_message());
  json_t *list = settings->prints_json ? json_array() : NULL;
  if (!list)
    printf("# Microseconds for %s on %s, driver %s\n# %d points of: %s\n", case_name(tuned).text,
           device->name, device->driver, points, part);
  const int code = cli_exit_code(time_points(&workers, &clock, box, points, device, tuned, list));
  pool_close(&workers);
  cli_progress_clear();
  if (list)
    progress_print_json(&clock, device, "hone-tune-exhaustive",
                        json_pack("{ss si so}", "problem", case_name(tuned).text, "points", points,
                                  "results", list));
  else
    progress_print_statistics(&clock, &workers, stderr);
  return code != CLI_DONE && cli_interrupted() ? CLI_INTERRUPTED : code;
}
