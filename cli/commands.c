#include "commands.h"

#include <stddef.h>

const cli_option cli_help_alone[] = {CLI_HELP_OPTION, {0}};

static const cli_command internal = {
    .name = "hone internal",
    .description = "These commands are for Hone's own use, and may change in any version.",
    .options = cli_help_alone,
    .subcommands = (const cli_command *const[]){
        &cli_check_worker, &cli_tune_worker, &cli_profile_worker, &cli_contribute_worker,
        &cli_prepare_worker, &cli_probe_driver, &cli_complete, &cli_write_manual, NULL}};

const cli_command cli_program = {
    .name = "hone",
    .description = "Hone is an auto-tuned BLAS for OpenCL devices. \"hone COMMAND --help\" "
                   "describes a command.",
    .examples = "hone devices\n"
                "hone check gemm\n"
                "hone tune --budget 10m\n"
                "hone bench sgemm 4096 4096 4096",
    .options = (const cli_option[]){{CLI_VERSION_KEY, "version", NULL, "show the version", NULL},
                                    CLI_HELP_OPTION,
                                    {0}},
    .subcommands = (const cli_command *const[]){&cli_devices, &cli_run, &cli_check, &cli_bench,
                                                &cli_explain, &cli_tune, &cli_prepare,
                                                &cli_contribute, &cli_db, &internal, NULL}};
