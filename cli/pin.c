#include "pin.h"

#include <string.h>

#include "base/text.h"
#include "plan/solver.h"

cli_solver_name cli_name_solver(const hn_space *solver) {
  cli_solver_name name = {""};
  hn_append(name.text, sizeof name.text, "%s:%s", hn_family_name(solver->family), solver->name);
  return name;
}

bool cli_is_solver_called(const hn_space *solver, const char *name) {
  return hn_equal_nocase(name, solver->name) || hn_equal_nocase(name, cli_name_solver(solver).text);
}

void cli_list_solvers(cli_words *words) {
  for (hn_spaces solver = hn_all_spaces(); *solver; solver++) {
    cli_add_word(words, "%s", (*solver)->name);
    cli_add_word(words, "%s", cli_name_solver(*solver).text);
  }
}

hone_status cli_check_solver_name(const char *name) {
  cli_words known = {""};
  for (hn_spaces solver = hn_all_spaces(); *solver; solver++) {
    if (cli_is_solver_called(*solver, name))
      return HONE_SUCCESS;
    cli_add_word(&known, "%s", cli_name_solver(*solver).text);
  }
  const cli_hint hint = cli_suggest(name, cli_list_solvers);
  return hn_fail(HONE_INVALID_ARGUMENT, NULL, "there is no solver \"%.64s\"%s%s", name,
                 hint.text[0] ? hint.text : "; the solvers are", hint.text[0] ? "" : known.text);
}

static bool has_parameter(const hn_space *solver, const char *name, cli_words *known) {
  bool has = false;
  for (int i = 0; i < solver->parameter_count; i++) {
    has |= hn_equal_nocase(name, solver->parameters[i].name);
    cli_add_word(known, "%s", solver->parameters[i].name);
  }
  return has;
}

// For the first of the assignments whose name the solver lacks.
static cli_hint suggest_parameter(const hn_space *solver, const char *assignments) {
  cli_words known = {""};
  char name[CLI_WORD_BYTES];
  while (hn_next_word(&assignments, name, sizeof name)) {
    name[strcspn(name, "=")] = '\0';
    if (!has_parameter(solver, name, &known))
      return cli_suggest_among(name, &known);
  }
  return (cli_hint){""};
}

hone_status cli_parse_pin(const char *text, cli_pin *pin) {
  const char *colon = strchr(text, ':');
  *pin = (cli_pin){.text = text, .parameters = colon ? colon + 1 : text};
  const char *assignments = pin->parameters;
  char bare[CLI_WORD_BYTES];
  char name[2 * CLI_WORD_BYTES] = "";
  hn_next_word(&assignments, bare, sizeof bare);
  hn_append(name, sizeof name, "%.*s%s", (int)(pin->parameters - text), text, bare);
  HN_TRY(cli_check_solver_name(name));

  hn_config config;
  const hn_space *first = NULL;
  for (hn_spaces solver = hn_all_spaces(); *solver; solver++) {
    if (!cli_is_solver_called(*solver, name))
      continue;
    first = first ? first : *solver;
    if (hn_config_parse_values(*solver, assignments, &config) == HONE_SUCCESS)
      pin->families |= 1U << (*solver)->family;
  }
  if (pin->families || !first)
    return HONE_SUCCESS;
  hn_config_parse_values(first, assignments, &config);
  return hn_fail(HONE_INVALID_ARGUMENT, NULL, "in %s, %s%s", hn_family_name(first->family),
                 hone_error_message(), suggest_parameter(first, assignments).text);
}
