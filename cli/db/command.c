// hone db
#include <stddef.h>

#include "commands.h"
#include "db/db.h"

const cli_command cli_db = {
    .name = "hone db",
    .summary = "show, merge, export, import and validate tuning results",
    .description = "Works on the database of tuning results: yours, and those that come with Hone.",
    .examples = "hone db show\n"
                "hone db export --help",
    .options = cli_help_alone,
    .subcommands =
        (const cli_command *const[]){&db_show, &db_add, &db_export, &db_import, &db_check, NULL}};
