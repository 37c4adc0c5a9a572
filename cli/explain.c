// hone explain
#include <stdlib.h>
#include <string.h>

#include "api/spec_call.h"
#include "commands.h"
#include "device.h"
#include "json.h"
#include "problem_words.h"
#include "report.h"

// A call with more steps than this has its repeats folded.
enum { MOST_UNFOLDED = 8, NUMBERS_SHOWN = 3 };

typedef struct answer {
  char problem[HN_SPEC_TEXT_BYTES];
  const hn_device *device;
  hn_explanation explanation;
  hone_choice choice;
  int *next_alike; // for each step, the next that repeats it, or 0
  bool *is_repeat;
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

static hone_status fold_repeats(answer *found) {
  const hn_explanation *all = &found->explanation;
  found->next_alike = calloc((size_t)all->step_count + 1, sizeof *found->next_alike);
  found->is_repeat = calloc((size_t)all->step_count + 1, sizeof *found->is_repeat);
  if (!found->next_alike || !found->is_repeat)
    return hn_fail_memory();
  for (int first = 0; all->step_count > MOST_UNFOLDED && first < all->step_count; first++)
    for (int last = first, i = first + 1; !found->is_repeat[first] && i < all->step_count; i++)
      if (!found->is_repeat[i] && are_alike(all, &all->steps[first], &all->steps[i])) {
        found->is_repeat[i] = true;
        last = found->next_alike[last] = i;
      }
  return HONE_SUCCESS;
}

static int solver_length(const hone_choice *choice) {
  return (int)strcspn(choice->parameters, " ");
}

static const char *or_none(const char *text) {
  return *text ? text : "none";
}

static void print_step(const answer *found, int first) {
  hone_step step;
  hn_describe_step(&found->explanation, found->device, first, &step);
  int count = 1;
  int64_t fewest = step.work_groups;
  printf("\nstep %d", first + 1);
  for (int i = first; (i = found->next_alike[i]); count++) {
    const hn_noted_step *repeat = &found->explanation.steps[i];
    if (count < NUMBERS_SHOWN)
      printf(", %d", i + 1);
    fewest = hn_min(fewest, repeat->groups);
    step.work_groups = hn_max(step.work_groups, repeat->groups);
    step.scratch_bytes = hn_max(step.scratch_bytes, repeat->scratch_bytes);
  }
  if (count > NUMBERS_SHOWN)
    printf(" and %d more", count - NUMBERS_SHOWN);
  printf(": %s, ", step.kernel);
  if (fewest < step.work_groups)
    printf("%lld to ", (long long)fewest);
  printf("%lld work-group%s of %d", (long long)step.work_groups, step.work_groups == 1 ? "" : "s",
         (int)step.group_size);
  if (step.split > 1)
    printf(", sums split in %lld", (long long)step.split);
  if (step.scratch_bytes > 0)
    printf(", %lld KiB of scratch", (long long)hn_ceil_div(step.scratch_bytes, 1024));
  putchar('\n');
  const hone_choice *choice = &step.choice;
  if (choice->family[0])
    printf("  for       %s (%s, %s)\n  with      %s\n  from      %s\n", choice->problem,
           choice->family, choice->shape_class, choice->parameters, choice->origin);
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
  return fold_repeats(found);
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
                   "passed over, and then lists each step of the call.\n\n" CLI_PROBLEM_HELP,
    .examples = "hone explain sgemm 4096 4096 4096\n"
                "hone explain dsyrk 4096 512 ut\n"
                "hone explain --device 1 hgemm 64 64 64 tn batch=1000",
    .options = (const cli_option[]){CLI_DEVICE_OPTION, CLI_JSON_OPTION, CLI_HELP_OPTION, {0}},
    .operands = "PROBLEM",
    .most_operands = CLI_ANY_NUMBER,
    .operand_words = cli_list_problems,
    .run = run};
