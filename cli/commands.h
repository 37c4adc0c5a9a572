// The commands of the hone program.
#ifndef HONE_CLI_COMMANDS_H
#define HONE_CLI_COMMANDS_H

#include "command.h"

// All the others are under this one.
extern const cli_command cli_program;

extern const cli_command cli_bench, cli_check, cli_contribute, cli_db, cli_devices, cli_explain,
    cli_prepare, cli_run, cli_tune;

// "hone internal ...": for the program itself, its completion and its build. They may change.
extern const cli_command cli_check_worker, cli_tune_worker, cli_profile_worker,
    cli_contribute_worker, cli_prepare_worker, cli_probe_driver, cli_complete, cli_write_manual;

// For a command that has no options of its own.
extern const cli_option cli_help_alone[];

#endif
