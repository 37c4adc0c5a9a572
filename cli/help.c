#include "help.h"

#include <string.h>

#include "base/integer.h"
#include "colour.h"

enum { COLUMNS = 79, LABEL_BYTES = 64 };

// Prints the text's first line, from column `indent` on, over as many as it needs.
static void wrap(FILE *stream, const char *text, int indent) {
  for (int column = indent; *text && *text != '\n';) {
    const int length = (int)strcspn(text, " \n");
    if (column > indent && column + 1 + length > COLUMNS)
      column = fprintf(stream, "\n%*s", indent, "") - 1;
    column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
    text += length + strspn(text + length, " ");
  }
  fputc('\n', stream);
}

static void print_lines(FILE *stream, const char *text, bool as_they_are) {
  while (*text) {
    const int length = (int)strcspn(text, "\n");
    if (as_they_are || *text == ' ')
      fprintf(stream, "%s%.*s\n", as_they_are ? "  " : "", length, text);
    else
      wrap(stream, text, 0);
    text += length + (text[length] == '\n');
  }
}

static void print_heading(FILE *stream, const char *before, const char *title, const char *after) {
  fputs(before, stream);
  cli_paint(stream, CLI_BOLD, "%s:", title);
  fputs(after, stream);
}

static void print_entry(FILE *stream, const char *label, int width, const char *text) {
  wrap(stream, text, fprintf(stream, "  %-*s  ", width, label));
}

static void print_subcommands(FILE *stream, const cli_command *command) {
  int width = 0;
  for (const cli_command *const *sub = command->subcommands; *sub; sub++)
    if ((*sub)->summary)
      width = (int)hn_max(width, (int64_t)strlen(cli_short_name(*sub)));
  print_heading(stream, "\n", "Commands", "\n");
  for (const cli_command *const *sub = command->subcommands; *sub; sub++)
    if ((*sub)->summary)
      print_entry(stream, cli_short_name(*sub), width, (*sub)->summary);
}

// Returns its length.
static int label_option(const cli_option *option, char label[LABEL_BYTES]) {
  const char letter[] = {'-', (char)option->key, ',', '\0'};
  return snprintf(label, LABEL_BYTES, "%3s --%s%s%s", cli_has_letter(option) ? letter : "",
                  option->name, option->value ? " " : "", option->value ? option->value : "");
}

static void print_options(FILE *stream, const cli_command *command) {
  char label[LABEL_BYTES];
  int width = 0;
  for (const cli_option *option = command->options; option->name; option++)
    width = (int)hn_max(width, label_option(option, label));
  print_heading(stream, "\n", "Options", "\n");
  for (const cli_option *option = command->options; option->name; option++) {
    label_option(option, label);
    print_entry(stream, label, width, option->help);
  }
}

void cli_print_help(const cli_command *command, FILE *stream) {
  print_heading(stream, "", "Usage", " ");
  fprintf(stream, "%s %s[OPTION]...%s%s\n\n", command->name, command->subcommands ? "COMMAND " : "",
          command->operands ? " " : "", command->operands ? command->operands : "");
  print_lines(stream, command->description, false);
  if (command->subcommands)
    print_subcommands(stream, command);
  print_options(stream, command);
  if (command->examples) {
    print_heading(stream, "\n", "Examples", "\n");
    print_lines(stream, command->examples, true);
  }
}
