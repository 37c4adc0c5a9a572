// hone internal complete: what may stand in place of the last word of a command line.
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "base/text.h"
#include "commands.h"
#include "report.h"

// Offers the words that complete `word` from `start` on, or from the last comma of a list.
static void offer_words(const char *word, const char *start, const cli_words *words) {
  const char *comma = strrchr(start, ',');
  const char *begun = comma ? comma + 1 : start;
  char known[CLI_WORD_BYTES];
  puts("words");
  for (const char *rest = words->text; hn_next_word(&rest, known, sizeof known);)
    if (strncmp(known, begun, strlen(begun)) == 0)
      printf("%.*s%s\n", (int)(begun - word), word, known);
}

// `placeholder` is what the help has in this place.
static void offer(const char *word, const char *start, const char *placeholder,
                  cli_vocabulary *vocabulary) {
  cli_words words = {""};
  if (vocabulary)
    vocabulary(&words);
  if (placeholder && strstr(placeholder, "FILE"))
    puts("files");
  else if (placeholder && strstr(placeholder, "FOLDER"))
    puts("folders");
  else if (placeholder && strstr(placeholder, "PROGRAM"))
    puts("programs");
  else
    offer_words(word, start, &words);
}

static int run(const cli_arguments *arguments) {
  char *const *typed = arguments->operands;
  const int last = arguments->operand_count - 1;
  const char *word = typed[last];
  int next = last > 0 && strcmp(typed[0], "help") == 0;
  const cli_command *command = cli_find_command(&cli_program, last, typed, &next);

  const cli_option *before = next < last ? cli_find_option(command, typed[last - 1]) : NULL;
  const cli_option *joined = strchr(word, '=') ? cli_find_option(command, word) : NULL;
  cli_words words = {""};
  if (command->operands_are_a_program &&
      cli_count_own_words(command, last - next + 1, typed + next - 1) <= last - next) {
    puts("files");
  } else if (before && before->value && !strchr(typed[last - 1], '=')) {
    offer(word, word, before->value, before->words);
  } else if (joined) {
    offer(word, strchr(word, '=') + 1, joined->value, joined->words);
  } else if (word[0] == '-' || (command->subcommands && next == last)) {
    (word[0] == '-' ? cli_list_options : cli_list_subcommands)(command, &words);
    offer_words(word, word, &words);
  } else {
    offer(word, word, command->operands, command->operand_words);
  }
  return CLI_DONE;
}

const cli_command cli_complete = {
    .name = "hone internal complete",
    .description = "Completes the last of the words that follow \"hone\". It prints \"files\", "
                   "\"folders\", \"programs\", or \"words\" and then those, one a line.",
    .options = cli_help_alone,
    .operands = "-- WORD...",
    .fewest_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .run = run};
