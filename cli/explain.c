// hone explain
#include <stdlib.h>
#include <string.h>

#include "api/explain.h"
#include "base/hash.h"
#include "commands.h"
#include "device.h"
#include "json.h"
#include "problem_words.h"
#include "report.h"

// A call with more steps than this has its repeats folded. If too many are left even then, as
// in a factorisation, the text has one entry for each kernel.
enum { MOST_UNFOLDED = 8, MOST_ENTRIES = 24, NUMBERS_SHOWN = 3 };

typedef struct answer {
  char problem[HN_SPEC_TEXT_BYTES];
  const hn_device *device;
  hn_explanation explanation;
  hone_choice choice;
  int *next_alike; // for each step, the next that repeats it, or 0
  bool *is_repeat;
  int entries;       // the steps that are no repeats
  bool is_by_kernel; // any step of the same kernel counts as a repeat
} answer;

// The same kernel on the same problem. Its work-groups and scratch may differ.
static bool are_alike(const hn_explanation *all, const hn_noted_step *a, const hn_noted_step *b) {
  if (a->source != b->source || a->group_size != b->group_size || a->split != b->split)
    return false;
  if (a->choice < 0 || b->choice < 0)
    return a->choice == b->choice;
  const hn_noted_choice *x = &all->choices[a->choice];
  const hn_noted_choice *y = &all->choices[b->choice];
  return hn_shape_equal(&x->shape, &y->shape) &&
         hn_config_equal(&x->candidate.config, &y->candidate.config);
}

static bool repeats(const answer *found, const hn_noted_step *a, const hn_noted_step *b) {
  return found->is_by_kernel ? a->source == b->source : are_alike(&found->explanation, a, b);
}

static uint64_t hash_of(const answer *found, const hn_noted_step *step) {
  const uint64_t hash = hn_hash_string(HN_HASH_START, step->source->name);
  return found->is_by_kernel || step->choice < 0
             ? hash
             : hn_hash_word(hash, hn_shape_hash(&found->explanation.choices[step->choice].shape));
}

// `latest` is a hash table of the last step of each kind, counted from 1.
static void link_repeats(answer *found, int *latest, size_t slots) {
  const hn_explanation *all = &found->explanation;
  memset(latest, 0, slots * sizeof *latest);
  found->entries = 0;
  for (int i = 0; i < all->step_count; i++) {
    size_t slot = hn_hash_slot(hash_of(found, &all->steps[i]), slots);
    while (latest[slot] && !repeats(found, &all->steps[latest[slot] - 1], &all->steps[i]))
      slot = (slot + 1) % slots;
    found->next_alike[i] = 0;
    found->is_repeat[i] = latest[slot] != 0;
    if (latest[slot])
      found->next_alike[latest[slot] - 1] = i;
    found->entries += !latest[slot];
    latest[slot] = i + 1;
  }
}

static hone_status fold_repeats(answer *found, bool may_summarise) {
  const size_t count = (size_t)found->explanation.step_count;
  const size_t slots = (size_t)hn_power_of_two_from(2 * (int64_t)count);
  found->next_alike = calloc(count + 1, sizeof *found->next_alike);
  found->is_repeat = calloc(count + 1, sizeof *found->is_repeat);
  int *latest = calloc(slots, sizeof *latest);
  const bool has_room = found->next_alike && found->is_repeat && latest;
  if (has_room && count > MOST_UNFOLDED)
    link_repeats(found, latest, slots);
  found->is_by_kernel = may_summarise && found->entries > MOST_ENTRIES;
  if (has_room && found->is_by_kernel)
    link_repeats(found, latest, slots);
  free(latest);
  return has_room ? HONE_SUCCESS : hn_fail_memory();
}

static int solver_length(const hone_choice *choice) {
  return (int)strcspn(choice->parameters, " ");
}

static const char *or_none(const char *text) {
  return *text ? text : "none";
}

typedef struct range {
  int64_t least, most;
} range;

static void widen(range *known, int64_t value) {
  *known = (range){known->most ? hn_min(known->least, value) : value, hn_max(known->most, value)};
}

static void print_range(const char *before, range values) {
  printf("%s%lld", before, (long long)values.least);
  if (values.most > values.least)
    printf(" to %lld", (long long)values.most);
}

// A step and its repeats.
typedef struct entry {
  int count;
  int largest; // the first of those with the largest problem
  range groups, group_size, split, scratch_bytes;
  bool has_other_problems, has_other_parameters;
} entry;

static entry gather(const answer *found, int first) {
  const hn_explanation *all = &found->explanation;
  entry sum = {.largest = first};
  for (int i = first; sum.count == 0 || i; i = found->next_alike[i], sum.count++) {
    const hn_noted_step *step = &all->steps[i];
    widen(&sum.groups, step->groups);
    widen(&sum.group_size, step->group_size);
    widen(&sum.split, step->split);
    widen(&sum.scratch_bytes, step->scratch_bytes);
    if (step->choice < 0 || all->steps[sum.largest].choice < 0)
      continue;
    const hn_noted_choice *choice = &all->choices[step->choice];
    const hn_noted_choice *largest = &all->choices[all->steps[sum.largest].choice];
    sum.has_other_problems |= !hn_shape_equal(&choice->shape, &largest->shape);
    sum.has_other_parameters |=
        !hn_config_equal(&choice->candidate.config, &largest->candidate.config);
    if (hn_multiplications(&choice->shape) > hn_multiplications(&largest->shape))
      sum.largest = i;
  }
  return sum;
}

static void print_step(const answer *found, int first) {
  const entry sum = gather(found, first);
  hone_step step;
  hn_describe_step(&found->explanation, found->device, sum.largest, &step);
  printf("\nstep %d", first + 1);
  for (int i = first, shown = 1; shown < NUMBERS_SHOWN && (i = found->next_alike[i]); shown++)
    printf(", %d", i + 1);
  if (sum.count > NUMBERS_SHOWN)
    printf(" and %d more", sum.count - NUMBERS_SHOWN);
  printf(": %s", step.kernel);
  print_range(", ", sum.groups);
  print_range(sum.groups.most == 1 ? " work-group of " : " work-groups of ", sum.group_size);
  if (sum.split.most > 1)
    print_range(", sums split in ", sum.split);
  if (sum.scratch_bytes.most > 0)
    printf(", %lld KiB of scratch", (long long)hn_ceil_div(sum.scratch_bytes.most, 1024));
  putchar('\n');
  const hone_choice *choice = &step.choice;
  if (choice->family[0])
    printf("  for       %s (%s, %s)%s\n  with      %s%s\n  from      %s\n", choice->problem,
           choice->family, choice->shape_class,
           sum.has_other_problems ? ", and smaller problems" : "", choice->parameters,
           sum.has_other_parameters ? ", and other parameters" : "", choice->origin);
}

static void print_text(answer *found) {
  hone_choice *choice = &found->choice;
  const char *values = choice->parameters + solver_length(choice);
  printf("problem     %s\n", found->problem);
  printf("device      %s\n", found->device->name);
  printf("family      %s\n", or_none(choice->family));
  printf("class       %s\n", or_none(choice->shape_class));
  printf("solver      %.*s\n", (int)strcspn(or_none(choice->parameters), " "),
         or_none(choice->parameters));
  printf("parameters  %s\n", or_none(values + (*values == ' ')));
  printf("origin      %s\n", choice->origin);
  for (char *line = strtok(choice->passed_over, "\n"); line; line = strtok(NULL, "\n"))
    printf("passed over %s\n", line);
  if (found->is_by_kernel)
    printf("steps       %d, summed up by kernel; --json has them all\n",
           found->explanation.step_count);
  for (int i = 0; i < found->explanation.step_count; i++)
    if (!found->is_repeat[i])
      print_step(found, i);
}

static json_t *text_or_null(const char *text, int length) {
  return *text ? json_stringn(text, length < 0 ? strlen(text) : (size_t)length) : json_null();
}

// Adds the choice's keys to the object.
static json_t *with_choice(json_t *object, const hone_choice *choice) {
  json_object_set_new(object, "family", text_or_null(choice->family, -1));
  json_object_set_new(object, "class", text_or_null(choice->shape_class, -1));
  json_object_set_new(object, "solver", text_or_null(choice->parameters, solver_length(choice)));
  json_object_set_new(object, "parameters", text_or_null(choice->parameters, -1));
  json_object_set_new(object, "origin", cli_json_text(choice->origin));
  return object;
}

static json_t *pack_step(const answer *found, int first) {
  hone_step step;
  hn_describe_step(&found->explanation, found->device, first, &step);
  json_t *launches = json_array();
  int i = first;
  do {
    const hn_noted_step *launch = &found->explanation.steps[i];
    json_array_append_new(launches, json_pack("{si sI sI}", "step", i + 1, "work_groups",
                                              (json_int_t)launch->groups, "scratch_bytes",
                                              (json_int_t)launch->scratch_bytes));
  } while ((i = found->next_alike[i]));
  return with_choice(json_pack("{ss sI sI so so}", "kernel", step.kernel, "group_size",
                               (json_int_t)step.group_size, "split", (json_int_t)step.split,
                               "launches", launches, "problem",
                               text_or_null(step.choice.problem, -1)),
                     &step.choice);
}

static void print_json(answer *found) {
  json_t *passed_over = json_array();
  for (char *line = strtok(found->choice.passed_over, "\n"); line; line = strtok(NULL, "\n")) {
    const int length = (int)strcspn(line, ":");
    const char *reason = line + length + strspn(line + length, ": ");
    json_array_append_new(passed_over, json_pack("{so so}", "solver", text_or_null(line, length),
                                                 "reason", cli_json_text(reason)));
  }
  json_t *steps = json_array();
  for (int i = 0; i < found->explanation.step_count; i++)
    if (!found->is_repeat[i])
      json_array_append_new(steps, pack_step(found, i));
  json_t *body = with_choice(
      json_pack("{so ss}", "device", cli_json_device(found->device), "problem", found->problem),
      &found->choice);
  json_object_set_new(body, "passed_over", passed_over);
  json_object_set_new(body, "steps", steps);
  cli_json_print("hone-explain", body);
}

static hone_status read_problem(const cli_arguments *arguments, hn_spec *spec) {
  int next = 0;
  char text[CLI_PROBLEM_BYTES];
  if (arguments->operand_count == 0)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "name a problem, such as sgemm 4096 4096 4096");
  HN_TRY(cli_join_problem(arguments->operand_count, arguments->operands, &next, text));
  HN_TRY(cli_parse_problem(text, spec));
  if (next < arguments->operand_count)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                   "explain takes one problem, and \"%.64s\" starts a second",
                   arguments->operands[next]);
  return HONE_SUCCESS;
}

static hone_status explain(hone_handle handle, const hn_spec *spec, answer *found) {
  hn_spec_format(spec, found->problem);
  found->device = cli_device_of(handle);
  HN_TRY(hn_explain(handle, spec, &found->explanation));
  hn_describe_choice(&found->explanation, found->device, &found->choice);
  return HONE_SUCCESS;
}

static int run(const cli_arguments *arguments) {
  hn_spec spec;
  if (read_problem(arguments, &spec) != HONE_SUCCESS)
    return cli_bad_usage("%s", hone_error_message());
  hone_handle handle = NULL;
  answer found = {0};
  hone_status status = cli_open_handle(arguments->selector, &handle);
  if (status == HONE_SUCCESS)
    status = explain(handle, &spec, &found);
  if (status == HONE_SUCCESS)
    status = fold_repeats(&found, !arguments->json);
  if (status == HONE_SUCCESS)
    (arguments->json ? print_json : print_text)(&found);
  const int code = status == HONE_INVALID_ARGUMENT || status == HONE_INVALID_SIZE
                       ? cli_usage_code(status)
                       : cli_exit_code(status);
  free(found.next_alike);
  free(found.is_repeat);
  hn_explanation_destroy(&found.explanation);
  hone_destroy(handle);
  return code;
}

const cli_command cli_explain = {
    .name = "hone explain",
    .summary = "tell which kernels would run a problem, and why",
    .description = "Plans a problem as its call would be planned. Tells which solver and "
                   "parameters would run it, where they came from, and why any preferred solver is "
                   "passed over, and then lists each step of the call. A long call is summed up by "
                   "kernel.\n\n" CLI_PROBLEM_HELP,
    .examples = "hone explain sgemm 4096 4096 4096\n"
                "hone explain dsyrk 4096 512 ut\n"
                "hone explain dgetrf 8192 8192\n"
                "hone explain --device 1 hgemm 64 64 64 tn batch=1000",
    .options = (const cli_option[]){CLI_DEVICE_OPTION, CLI_JSON_OPTION, CLI_HELP_OPTION, {0}},
    .operands = "PROBLEM",
    .most_operands = CLI_ANY_NUMBER,
    .operand_words = cli_list_problems,
    .run = run};
