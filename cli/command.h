// A command is declared once. Its parser, its help, its part of the man page and the shell's
// completion all read that declaration.
#ifndef HONE_CLI_COMMAND_H
#define HONE_CLI_COMMAND_H

#include <limits.h>

#include "words.h"

// The keys of options that have no letter. A command numbers its own from CLI_OWN_KEYS.
enum { CLI_JSON_KEY = UCHAR_MAX + 1, CLI_VERSION_KEY, CLI_OWN_KEYS };

typedef struct cli_option {
  int key; // its letter, if it has one
  const char *name;
  const char *value; // NULL for a switch. A FILE or a FOLDER is completed as such.
  const char *help;
  cli_vocabulary *words; // that its value is made of, or NULL
} cli_option;

static inline bool cli_has_letter(const cli_option *option) {
  return option->key <= UCHAR_MAX;
}

// clang-format off
#define CLI_DEVICE_OPTION                                                                          \
  {'d', "device", "DEVICE", "an index from \"hone devices\", or a part of a name", NULL}
#define CLI_JSON_OPTION {CLI_JSON_KEY, "json", NULL, "print the result as one JSON object", NULL}
#define CLI_HELP_OPTION {'h', "help", NULL, "show the command's help", NULL}
// clang-format on

typedef struct cli_setting {
  const cli_option *option;
  const char *value;
} cli_setting;

// A command line, less the command's name.
typedef struct cli_arguments {
  bool help, version, json;
  const char *selector;  // the value of --device, or NULL
  cli_setting *settings; // the command's own options, in the order given
  int setting_count;
  char **operands;
  int operand_count;
} cli_arguments;

enum { CLI_ANY_NUMBER = INT_MAX };

typedef struct cli_command {
  const char *name;    // all of it: "hone db show"
  const char *summary; // NULL keeps it out of the help
  // Each line is a paragraph, which is wrapped unless it starts with a space.
  const char *description;
  const char *examples;      // one a line
  const cli_option *options; // ends with {0}

  // It either has subcommands, which NULL ends, or the rest.
  const struct cli_command *const *subcommands;
  const char *operands; // "[FILE]..."; NULL for none
  int fewest_operands, most_operands;
  cli_vocabulary *operand_words;              // or NULL
  bool operands_are_a_program;                // with its own options, so the first ends ours
  int (*run)(const cli_arguments *arguments); // returns the exit code
} cli_command;

// The last word of its name.
const char *cli_short_name(const cli_command *command);

// Follows the words down through subcommands, and moves *next past those that name one.
const cli_command *cli_find_command(const cli_command *from, int count, char *const *words,
                                    int *next);

// The option that "--name", "--name=value" or "-n" spells out in full, or NULL.
const cli_option *cli_find_option(const cli_command *command, const char *word);

// Add "--name" for each option, and the name of each subcommand that the help shows.
void cli_list_options(const cli_command *command, cli_words *words);
void cli_list_subcommands(const cli_command *command, cli_words *words);

#endif
