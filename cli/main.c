#include <errno.h>
#include <string.h>

#include "arguments.h"
#include "base/log.h"
#include "commands.h"
#include "help.h"
#include "json.h"
#include "report.h"
#include "system.h"

static int run(const cli_command *command, const cli_arguments *arguments) {
  if (arguments->help)
    cli_print_help(command, stdout);
  else if (arguments->version)
    printf("hone %s\n", hone_version());
  else
    return command->run(arguments);
  return CLI_DONE;
}

static int dispatch(int argc, char **argv) {
  // "hone help bench" is "hone bench --help".
  const bool only_help = argc > 1 && strcmp(argv[1], "help") == 0;
  int next = 1 + only_help;
  const cli_command *command = cli_find_command(&cli_program, argc, argv, &next);
  if (only_help && (next == argc || command->run)) {
    cli_print_help(command, stdout);
    return CLI_DONE;
  }

  cli_arguments arguments;
  int code =
      cli_usage_code(cli_read_arguments(command, argc - next + 1, argv + next - 1, &arguments));
  const bool lacks_command =
      code == CLI_DONE && !command->run && !arguments.help && !arguments.version;
  if (code == CLI_DONE)
    code = lacks_command ? CLI_BAD_USAGE : run(command, &arguments);
  cli_free_arguments(&arguments);

  if (lacks_command)
    cli_print_help(command, stderr);
  else if (code == CLI_BAD_USAGE)
    fprintf(stderr, "Try \"%s --help\".\n", command->name);
  else if (code == CLI_NO_DEVICE && command != &cli_devices)
    fprintf(stderr, "Try \"%s\".\n", cli_devices.name);
  return code;
}

int main(int argc, char **argv) {
  cli_prepare_streams();
  hn_log_at_least(HN_LOG_WARNING);
  cli_json_start();
  const int code = dispatch(argc, argv);
  errno = 0;
  if (fflush(stdout) != 0 || ferror(stdout))
    return cli_fail("cannot write the output%s%s", errno ? ": " : "", errno ? strerror(errno) : "");
  return code;
}
