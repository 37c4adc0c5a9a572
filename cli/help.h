// The text of --help.
#ifndef HONE_CLI_HELP_H
#define HONE_CLI_HELP_H

#include <stdio.h>

#include "command.h"

void cli_print_help(const cli_command *command, FILE *stream);

#endif
