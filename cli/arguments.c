#include "arguments.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report.h"

enum { MAX_OPTIONS = 32, OPERAND = 1 };

// A command's options as getopt_long takes them.
typedef struct syntax {
  char letters[2 * MAX_OPTIONS + 3];
  struct option names[MAX_OPTIONS + 1];
} syntax;

static syntax syntax_of(const cli_command *command) {
  // Operands come back in their places, and getopt_long prints nothing.
  syntax made = {.letters = "-:"};
  for (int i = 0; i < MAX_OPTIONS && command->options[i].name; i++) {
    const cli_option *option = &command->options[i];
    made.names[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                    NULL, option->key};
    if (cli_has_letter(option))
      hn_append(made.letters, sizeof made.letters, "%c%s", option->key, option->value ? ":" : "");
  }
  return made;
}

// getopt_long also takes the start of a name, which an option of a later version could make
// ambiguous, and would read "-device" as "-d evice". Neither spells an option here.
static const cli_option *option_in(const cli_command *command, const char *word) {
  if (word[1] == '-')
    return cli_find_option(command, word);
  char with_two_dashes[CLI_WORD_BYTES] = "-";
  hn_append(with_two_dashes, sizeof with_two_dashes, "%s", word);
  if (cli_find_option(command, with_two_dashes))
    return NULL;
  const cli_option *option = cli_find_option(command, (char[]){'-', word[1], '\0'});
  return option && (option->value || !word[2]) ? option : NULL;
}

static const cli_command *find_owner(const cli_command *group, char *word) {
  for (const cli_command *const *sub = group->subcommands; sub && *sub; sub++)
    if ((*sub)->summary &&
        (cli_find_option(*sub, word) || cli_find_command(*sub, 1, &word, &(int){0}) != *sub))
      return *sub;
  return NULL;
}

static hone_status refuse_word(const cli_command *command, char *word) {
  const bool is_option = word[0] == '-';
  const cli_command *owner = find_owner(command, word);
  if (owner && is_option)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "%.*s goes after the command, as in \"%s %.64s\"",
                   (int)strcspn(word, "="), word, owner->name, word);
  if (owner)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                   "there is no command \"%s\"\nDid you mean \"%s %s\"?", word, owner->name, word);
  cli_words known = {""};
  cli_list_subcommands(command, &known);
  cli_list_options(command, &known);
  return hn_fail(HONE_INVALID_ARGUMENT, NULL, "there is no %s \"%.64s\"%s",
                 is_option ? "option" : "command", word, cli_suggest_among(word, &known).text);
}

static hone_status add_option(const cli_command *command, char *word, const char *value,
                              cli_arguments *arguments) {
  const cli_option *option = option_in(command, word);
  if (!option)
    return refuse_word(command, word);
  if (!option->value && strchr(word, '='))
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "--%s takes no value", option->name);
  if (option->value && (!value || !*value || cli_find_option(command, value)))
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "--%s needs a value: write --%s %s", option->name,
                   option->name, option->value);
  if (option->key == 'h')
    arguments->help = true;
  else if (option->key == CLI_VERSION_KEY)
    arguments->version = true;
  else if (option->key == CLI_JSON_KEY)
    arguments->json = true;
  else if (option->key == 'd')
    arguments->selector = value;
  else
    arguments->settings[arguments->setting_count++] = (cli_setting){option, value};
  return HONE_SUCCESS;
}

static hone_status check_operands(const cli_command *command, const cli_arguments *arguments) {
  if (arguments->operand_count < command->fewest_operands)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "an operand is missing: write \"%s %s\"",
                   command->name, command->operands);
  if (arguments->operand_count <= command->most_operands)
    return HONE_SUCCESS;
  const char *extra = arguments->operands[command->most_operands];
  return hn_fail(HONE_INVALID_ARGUMENT, NULL, "\"%.64s\" is one operand too many: %s takes %s",
                 extra, command->name, command->operands ? command->operands : "none");
}

// "hone bench --from --help" asks for help too, and "hone bnech --help" does not.
static bool asks_for_help(const cli_command *command, int argc, char *const *argv) {
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
    if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
      return true;
    if (command->subcommands)
      break;
  }
  return false;
}

int cli_count_own_words(const cli_command *command, int argc, char *const *argv) {
  if (!command->operands_are_a_program)
    return argc;
  int count = 1;
  while (count < argc && argv[count][0] == '-' && argv[count][1]) {
    const char *word = argv[count++];
    const cli_option *option = cli_find_option(command, word);
    if (strcmp(word, "--") == 0)
      break;
    count += count < argc && option && option->value && !strchr(word, '=');
  }
  return count;
}

hone_status cli_read_arguments(const cli_command *command, int argc, char **argv,
                               cli_arguments *arguments) {
  const int own = cli_count_own_words(command, argc, argv);
  *arguments = (cli_arguments){.help = asks_for_help(command, own, argv),
                               .settings = calloc((size_t)argc, sizeof(cli_setting)),
                               .operands = calloc((size_t)argc, sizeof(char *))};
  if (!arguments->settings || !arguments->operands)
    return hn_fail_memory();
  if (arguments->help)
    return HONE_SUCCESS;
  if (command->subcommands && argc > 1 && !cli_find_option(command, argv[1]))
    return refuse_word(command, argv[1]);
  const syntax known = syntax_of(command);
  for (int at = 1, key; (key = getopt_long(own, argv, known.letters, known.names, NULL)) != -1;
       at = optind) {
    if (key == OPERAND)
      arguments->operands[arguments->operand_count++] = argv[at];
    else
      HN_TRY(add_option(command, argv[at], key == ':' ? NULL : optarg, arguments));
  }
  while (optind < argc) // after "--", or from a program's name on
    arguments->operands[arguments->operand_count++] = argv[optind++];
  return check_operands(command, arguments);
}

void cli_free_arguments(cli_arguments *arguments) {
  free(arguments->settings);
  free(arguments->operands);
}

int cli_take_options(const cli_arguments *arguments, cli_option_taker *take, void *request) {
  for (int i = 0; i < arguments->setting_count; i++) {
    const cli_setting *setting = &arguments->settings[i];
    const hone_status status = take(request, setting->option->key, setting->value);
    if (status == HONE_INVALID_ARGUMENT)
      return cli_bad_usage("--%s: %s", setting->option->name, hone_error_message());
    if (status != HONE_SUCCESS)
      return cli_exit_code(status);
  }
  return CLI_DONE;
}
