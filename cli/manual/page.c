// hone internal write-manual: the commands' part of the man page.
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "report.h"

// Prints the text up to the end of its first line, and returns what follows that.
static const char *print_escaped(const char *text) {
  for (; *text && *text != '\n'; text++) {
    const char *escape = *text == '-'    ? "\\-"
                         : *text == '\\' ? "\\e"
                         : *text == '\'' ? "\\(aq"
                         : *text == '"'  ? "\\(dq"
                                         : NULL;
    if (escape)
      fputs(escape, stdout);
    else
      putchar(*text);
  }
  return text + (*text == '\n');
}

// A dot that began a line would make it a request.
static const char *print_line(const char *text) {
  fputs(*text == '.' ? "\\&" : "", stdout);
  const char *rest = print_escaped(text);
  putchar('\n');
  return rest;
}

// Prints the lines, less their indent, while they have one or if `all`. Returns what follows them.
static const char *print_display(const char *text, bool all) {
  puts(".PP\n.RS 4\n.nf");
  while (*text && (all || *text == ' '))
    text = print_line(text + strspn(text, " "));
  puts(".fi\n.RE");
  return text;
}

static void print_description(const char *text) {
  while (*(text += strspn(text, "\n"))) {
    if (*text == ' ') {
      text = print_display(text, false);
    } else {
      puts(".PP");
      text = print_line(text);
    }
  }
}

static void print_option(const cli_option *option) {
  puts(".TP");
  if (cli_has_letter(option))
    printf("\\fB\\-%c\\fR, ", option->key);
  printf("\\fB\\-\\-%s\\fR", option->name);
  if (option->value)
    printf(" \\fI%s\\fR", option->value);
  putchar('\n');
  print_line(option->help);
}

static void print_command(const cli_command *command) {
  for (const cli_command *const *sub = command->subcommands; sub && *sub; sub++)
    if ((*sub)->summary)
      print_command(*sub);
  if (command->subcommands)
    return;
  printf(".SS %s\n\\fB%s\\fR [\\fIOPTION\\fR]...%s", command->name, command->name,
         command->operands ? " " : "");
  print_line(command->operands ? command->operands : "");
  print_description(command->description);
  for (const cli_option *option = command->options; option->name; option++)
    if (option->key != 'h' && option->key != CLI_JSON_KEY)
      print_option(option);
  puts(".PP\nExamples:");
  print_display(command->examples, true);
}

static int run(const cli_arguments *arguments) {
  (void)arguments;
  puts(".\\\" Written by \"hone internal write-manual\", from the commands' declarations.");
  print_command(&cli_program);
  return CLI_DONE;
}

const cli_command cli_write_manual = {.name = "hone internal write-manual",
                                      .description = "Prints cli/manual/commands.man.",
                                      .options = cli_help_alone,
                                      .run = run};
