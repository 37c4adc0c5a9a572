// Solvers by name, and the value of --pin: "[FAMILY:]SOLVER [NAME=VALUE]...".
#ifndef HONE_CLI_PIN_H
#define HONE_CLI_PIN_H

#include "tuning/space.h"
#include "words.h"

#define CLI_PIN_HELP                                                                               \
  "A PIN is \"[FAMILY:]SOLVER [NAME=VALUE]...\", with the words that \"hone explain\" prints. "    \
  "Without a FAMILY, it holds for each that has this solver and these parameters."

// "gemm:tiled".
typedef struct cli_solver_name {
  char text[CLI_WORD_BYTES];
} cli_solver_name;

cli_solver_name cli_name_solver(const hn_space *solver);

// With its family or without.
bool cli_is_solver_called(const hn_space *solver, const char *name);
void cli_list_solvers(cli_words *words);

// Refuses a name that no solver has.
hone_status cli_check_solver_name(const char *name);

typedef struct cli_pin {
  const char *text;       // as it was typed
  const char *parameters; // the part of it that hone_pin takes
  unsigned families;      // a bit for each that it holds for
} cli_pin;

hone_status cli_parse_pin(const char *text, cli_pin *pin);

#endif
