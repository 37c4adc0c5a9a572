// hone db
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "commands.h"
#include "db/db.h"
#include "options.h"
#include "report.h"

#define DEVICE_OPTION                                                                              \
  "  -d, --device DEVICE   an index from \"hone devices\", a part of a name, or the name of\n"     \
  "                        a device that is not present\n"

typedef struct subcommand {
  const char *name;
  hone_status (*run)(const db_request *request);
  const char *operands;
  int fewest, most;
  const char *options; // their letters
  const char *summary, *details, *examples;
} subcommand;

static const subcommand subcommands[] = {
    {"show", db_show, "[DEVICE]", 0, 1, "drp",
     "list the database, and what it chooses for a device",
     "Lists the files of the database, then the parameters that the device gets for each\n"
     "family, precision and class of shape, and where they came from.\n\n"
     "Options:\n" DEVICE_OPTION "  -r, --routine NAME    only this routine's or kernel family's\n"
     "  -p, --precision LIST  only these of h, s, d, c and z\n",
     "  hone db show --routine gemm --precision s\n"
     "  hone db show \"Radeon RX 6800 XT\"\n"},
    {"add", db_add, "FILE", 1, 1, "f", "merge a device's results into the database",
     "Merges a device's results into your own, and prints which rows and defaults changed.\n\n"
     "Options:\n"
     "  -f, --folder FOLDER   merge into this folder instead, such as the project's db\n",
     "  hone db add laptop.tuning\n"
     "  hone db add --folder db laptop.tuning\n"},
    {"export", db_export, "[FILE]", 0, 1, "d", "write your results as one file to contribute",
     "Writes your results for a device to a new FILE, or to standard output. It keeps each\n"
     "winner, the best few, and the set that all devices measure. It leaves out the shapes\n"
     "of your workloads.\n\n"
     "Options:\n" DEVICE_OPTION,
     "  hone db export laptop.tuning\n"
     "  hone db export --device H100 > h100.tuning\n"},
    {"import", db_import, "FILE...", 1, INT_MAX, "d",
     "take starting candidates from CLBlast's tuners",
     "Turns the best configurations in the JSON of CLBlast's tuners into candidates for the\n"
     "next \"hone tune\" on the device that the JSON names, or on DEVICE. Nothing runs with\n"
     "them until they are measured.\n\n"
     "Options:\n" DEVICE_OPTION,
     "  hone db import clblast_*.json\n"},
    {"check", db_check, "[FILE | FOLDER]...", 0, INT_MAX, "", "validate tuning files",
     "Validates the named files and folders, or else your results and the shipped ones.\n"
     "Exits with 1 if any has a fault.\n\n"
     "Options:\n",
     "  hone db check\n"
     "  hone db check db\n"},
};

static void print_help(FILE *stream) {
  fputs("Usage: hone db SUBCOMMAND [OPTION]... [OPERAND]...\n\n"
        "Works on the database of tuning results.\n\n"
        "Subcommands:\n",
        stream);
  for (int i = 0; i < HN_COUNT(subcommands); i++)
    fprintf(stream, "  %-8s%s\n", subcommands[i].name, subcommands[i].summary);
  fputs("\nExamples:\n"
        "  hone db show\n"
        "  hone db export --help\n",
        stream);
}

static hone_status take_option(int option, const char *value, db_request *request) {
  if (option == 'r')
    return cli_selection_add(&request->chosen, value);
  if (option == 'p')
    return cli_parse_precisions(value, request->chosen.precisions);
  if (!*value)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "the option -%c needs a value", option);
  *(option == 'd' ? &request->device : &request->folder) = value;
  return HONE_SUCCESS;
}

static int run(const subcommand *sub, int argc, char **argv) {
  static const struct option options[] = {
      {"device", required_argument, NULL, 'd'},  {"folder", required_argument, NULL, 'f'},
      {"routine", required_argument, NULL, 'r'}, {"precision", required_argument, NULL, 'p'},
      {"help", no_argument, NULL, 'h'},          {0}};
  char command[HN_WORD_BYTES] = "db ";
  hn_append(command, sizeof command, "%s", sub->name);
  db_request request = {0};
  for (int option; (option = getopt_long(argc, argv, ":d:f:r:p:h", options, NULL)) != -1;) {
    if (option == 'h') {
      printf("Usage: hone %s [OPTION]... %s\n\n%s  -h, --help            show this text\n\n"
             "Examples:\n%s",
             command, sub->operands, sub->details, sub->examples);
      return CLI_DONE;
    }
    if (option == '?' || option == ':')
      return cli_bad_option(command, option, argv);
    for (const struct option *known = options; known->name; known++)
      if (known->val == option && !strchr(sub->options, option))
        return cli_bad_usage(command, "%s has no option --%s", command, known->name);
    if (take_option(option, optarg, &request) != HONE_SUCCESS)
      return cli_bad_usage(command, "%s", hone_error_message());
  }
  request.operand_count = argc - optind;
  request.operands = argv + optind;
  if (request.operand_count < sub->fewest || request.operand_count > sub->most)
    return cli_bad_usage(command, "%s takes %s, and was given %d operands", command, sub->operands,
                         request.operand_count);
  return cli_exit_code(sub->run(&request));
}

int cli_db(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return CLI_BAD_USAGE;
  }
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
    print_help(stdout);
    return CLI_DONE;
  }
  for (int i = 0; i < HN_COUNT(subcommands); i++)
    if (strcmp(argv[1], subcommands[i].name) == 0)
      return run(&subcommands[i], argc - 1, argv + 1);
  return cli_bad_usage("db", "db has no subcommand \"%s\"", argv[1]);
}
