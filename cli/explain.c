// hone explain
#include <string.h>

#include "commands.h"
#include "device.h"
#include "json.h"
#include "problem_words.h"
#include "report.h"
#include "tuning/shape_text.h"

// Splits "solver the rest" in place, and returns the rest.
static char *split_off(char *text, const char *separator) {
  char *end = strstr(text, separator);
  if (!end)
    return text + strlen(text);
  *end = '\0';
  return end + strlen(separator);
}

static void print_text(const char *problem, const hn_device *device, hone_choice *choice) {
  const char *parameters = split_off(choice->parameters, " ");
  printf("problem     %s\n", problem);
  printf("device      %s\n", device->name);
  printf("family      %s\n", choice->family);
  printf("class       %s\n", choice->shape_class);
  printf("solver      %s\n", choice->parameters);
  printf("parameters  %s\n", *parameters ? parameters : "none");
  printf("origin      %s\n", choice->origin);
  for (char *line = strtok(choice->passed_over, "\n"); line; line = strtok(NULL, "\n"))
    printf("passed over %s\n", line);
}

static void print_json(const char *problem, const hn_device *device, hone_choice *choice) {
  json_t *passed_over = json_array();
  for (char *line = strtok(choice->passed_over, "\n"); line; line = strtok(NULL, "\n")) {
    json_t *reason = cli_json_text(split_off(line, ": "));
    json_array_append_new(passed_over,
                          json_pack("{so so}", "solver", cli_json_text(line), "reason", reason));
  }
  json_t *parameters = json_string(choice->parameters);
  split_off(choice->parameters, " ");
  cli_json_print("hone-explain",
                 json_pack("{so ss ss ss ss so so so}", "device", cli_json_device(device),
                           "problem", problem, "family", choice->family, "class",
                           choice->shape_class, "solver", choice->parameters, "parameters",
                           parameters, "origin", cli_json_text(choice->origin), "passed_over",
                           passed_over));
}

static hone_status read_problem(const cli_arguments *arguments, hn_shape *shape) {
  int next = 0;
  char text[CLI_PROBLEM_BYTES];
  if (arguments->operand_count == 0)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "name a problem, such as sgemm 4096 4096 4096");
  HN_TRY(cli_join_problem(arguments->operand_count, arguments->operands, &next, text));
  HN_TRY(cli_parse_problem(text, shape));
  if (next < arguments->operand_count)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                   "explain takes one problem, and \"%.64s\" starts a second",
                   arguments->operands[next]);
  return HONE_SUCCESS;
}

static int run(const cli_arguments *arguments) {
  hn_shape shape;
  if (read_problem(arguments, &shape) != HONE_SUCCESS)
    return cli_bad_usage("%s", hone_error_message());
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(&shape, problem);

  hone_handle handle = NULL;
  hone_choice choice;
  hone_status status = cli_open_handle(arguments->selector, &handle);
  if (status == HONE_SUCCESS)
    status = hone_explain(handle, problem, &choice);
  if (status == HONE_SUCCESS)
    (arguments->json ? print_json : print_text)(problem, cli_device_of(handle), &choice);
  const int code = cli_exit_code(status);
  hone_destroy(handle);
  return code;
}

const cli_command cli_explain = {
    .name = "hone explain",
    .summary = "tell which kernel would run a problem, and why",
    .description = "Tells which solver and parameters would run a problem, where they came from, "
                   "and why any preferred solver is passed over.\n\n" CLI_PROBLEM_HELP,
    .examples = "hone explain sgemm 4096 4096 4096\n"
                "hone explain --device 1 hgemm 64 64 64 tn batch=1000",
    .options = (const cli_option[]){CLI_DEVICE_OPTION, CLI_JSON_OPTION, CLI_HELP_OPTION, {0}},
    .operands = "PROBLEM",
    .most_operands = CLI_ANY_NUMBER,
    .operand_words = cli_list_problems,
    .run = run};
