#include "command.h"

#include <string.h>

const char *cli_short_name(const cli_command *command) {
  const char *space = strrchr(command->name, ' ');
  return space ? space + 1 : command->name;
}

const cli_command *cli_find_command(const cli_command *from, int count, char *const *words,
                                    int *next) {
  for (const cli_command *const *sub = from->subcommands; *next < count && sub && *sub; sub++) {
    if (strcmp(words[*next], cli_short_name(*sub)) == 0) {
      ++*next;
      return cli_find_command(*sub, count, words, next);
    }
  }
  return from;
}

static bool spells(const char *word, const cli_option *option) {
  if (strncmp(word, "--", 2) != 0)
    return word[0] == '-' && word[1] == option->key && !word[2];
  const size_t length = strcspn(word + 2, "=");
  return length == strlen(option->name) && strncmp(word + 2, option->name, length) == 0;
}

const cli_option *cli_find_option(const cli_command *command, const char *word) {
  for (const cli_option *option = command->options; option->name; option++)
    if (spells(word, option))
      return option;
  return NULL;
}

void cli_list_options(const cli_command *command, cli_words *words) {
  for (const cli_option *option = command->options; option->name; option++)
    cli_add_word(words, "--%s", option->name);
}

void cli_list_subcommands(const cli_command *command, cli_words *words) {
  for (const cli_command *const *sub = command->subcommands; sub && *sub; sub++)
    if ((*sub)->summary)
      cli_add_word(words, "%s", cli_short_name(*sub));
}
