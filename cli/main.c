#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"
#include "commands.h"
#include "report.h"

typedef struct command {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
} command;

static const command commands[] = {
    {"devices", cli_devices, "list the OpenCL devices"},
    {"check", cli_check, "test every routine's results on a device"},
    {"bench", cli_bench, "time Hone beside cuBLAS, OpenBLAS and CLBlast"},
    {"explain", cli_explain, "tell which kernel would run a problem, and why"},
    {"tune", cli_tune, "find the fastest kernels for a device"},
    {"db", cli_db, "show, merge, export, import and validate tuning results"},
};

static void print_help(FILE *stream) {
  fputs("Usage: hone COMMAND [OPTION]...\n"
        "\n"
        "Hone is an auto-tuned BLAS for OpenCL devices.\n"
        "\n"
        "Commands:\n",
        stream);
  for (int i = 0; i < HN_COUNT(commands); i++)
    fprintf(stream, "  %-9s%s\n", commands[i].name, commands[i].summary);
  fputs("\n"
        "Options:\n"
        "  -h, --help     show this text; \"hone COMMAND --help\" describes a command\n"
        "      --version  show the version\n",
        stream);
}

static int dispatch(int argc, char **argv) {
  if (argc < 1) {
    print_help(stderr);
    return CLI_BAD_USAGE;
  }
  const char *name = argv[0];
  if (!strcmp(name, "--help") || !strcmp(name, "-h")) {
    print_help(stdout);
    return CLI_DONE;
  }
  if (!strcmp(name, "--version")) {
    printf("hone %s\n", hone_version());
    return CLI_DONE;
  }
  for (int i = 0; i < HN_COUNT(commands); i++)
    if (!strcmp(name, commands[i].name))
      return commands[i].run(argc, argv);
  return cli_bad_usage(NULL, "there is no %s \"%s\"", name[0] == '-' ? "option" : "command", name);
}

int main(int argc, char **argv) {
  hn_log_at_least(HN_LOG_WARNING);
  const int code = dispatch(argc - 1, argv + 1);
  errno = 0;
  if (fflush(stdout) != 0 || ferror(stdout))
    return cli_fail("cannot write the output%s%s", errno ? ": " : "", errno ? strerror(errno) : "");
  return code;
}
