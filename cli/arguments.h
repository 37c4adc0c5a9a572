// Reads a command line by its command's declaration.
#ifndef HONE_CLI_ARGUMENTS_H
#define HONE_CLI_ARGUMENTS_H

#include "command.h"

// argv[0] is the command's name. Nothing else is judged if it asks for help. Free the arguments
// whatever the status.
hone_status cli_read_arguments(const cli_command *command, int argc, char **argv,
                               cli_arguments *arguments);
void cli_free_arguments(cli_arguments *arguments);

typedef hone_status cli_option_taker(void *request, int key, const char *value);

// Hands over the command's own options, until one fails. Reports that, and returns the exit code.
int cli_take_options(const cli_arguments *arguments, cli_option_taker *take, void *request);

// How many of the words, the command's name first, come before those of a program that it runs.
int cli_count_own_words(const cli_command *command, int argc, char *const *argv);

#endif
