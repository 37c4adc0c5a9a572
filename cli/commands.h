// The commands of the hone program. Each takes its own name as argv[0], and returns an exit code.
#ifndef HONE_CLI_COMMANDS_H
#define HONE_CLI_COMMANDS_H

int cli_bench(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_db(int argc, char **argv);
int cli_devices(int argc, char **argv);
int cli_explain(int argc, char **argv);
int cli_tune(int argc, char **argv);

#endif
