#include "selection.h"

#include "base/text.h"
#include "problem_words.h"
#include "tuning/routine_names.h"

void cli_list_tunable(cli_words *words) {
  const hn_routine_list routines = hn_list_routines();
  char name[CLI_WORD_BYTES];
  for (const char *rest = routines.text; hn_next_word(&rest, name, sizeof name);)
    cli_add_word(words, "%s", name);
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    cli_add_word(words, "%s", hn_family_name(family));
  cli_list_problems(words);
}

// Keeps the precision that the name starts with, if what follows is near a routine.
static cli_hint suggest_routine(const char *name) {
  cli_words bare = {""};
  cli_list_tunable(&bare);
  cli_words known = bare;
  const char *rest = name;
  const hone_type type = hn_read_precision(&rest);
  char word[CLI_WORD_BYTES];
  for (const char *cursor = bare.text; type && hn_next_word(&cursor, word, sizeof word);) {
    hn_named_routine named;
    if (hn_find_routine(word, &named) && !named.type)
      cli_add_word(&known, "%s%s", hn_precision_prefix(type), word);
  }
  return cli_suggest_among(name, &known);
}

// "copy" is both a family and a routine of another, and selects both.
static hone_status add_name(cli_selection *chosen, const char *name) {
  hn_named_routine named;
  const bool is_routine = hn_find_routine(name, &named);
  if (is_routine)
    chosen->families[named.type] |= named.families;
  hn_family family = HN_GEMM;
  hone_type type = (hone_type)0;
  const char *rest = name;
  const bool is_family = hn_family_from_name(name, &family) ||
                         ((type = hn_read_precision(&rest)) && hn_family_from_name(rest, &family));
  if (is_family)
    chosen->families[type] |= 1U << family;
  if (is_routine || is_family)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                 "\"%.64s\" is neither a BLAS routine with a kernel to tune, such as sgemm or "
                 "trsv, nor one of the families%s%s",
                 name, hn_list_families().text, suggest_routine(name).text);
}

hone_status cli_selection_add(cli_selection *chosen, const char *names) {
  char name[CLI_WORD_BYTES];
  hn_next_word(&names, name, sizeof name);
  do
    HN_TRY(add_name(chosen, name));
  while (hn_next_word(&names, name, sizeof name));
  return HONE_SUCCESS;
}

bool cli_selection_has(const cli_selection *chosen, hn_family family, hone_type type) {
  bool any_routine = false;
  bool any_precision = false;
  for (int i = 0; i < HN_PRECISION_END; i++) {
    any_routine |= chosen->families[i] != 0;
    any_precision |= chosen->precisions[i];
  }
  const bool in_family = !any_routine || chosen->families[0] >> family & 1;
  return chosen->families[type] >> family & 1 ||
         (in_family && (!any_precision || chosen->precisions[type]));
}

bool cli_selection_names(const cli_selection *chosen, hone_type type) {
  bool all = true;
  for (int i = HONE_F16; i < HN_PRECISION_END; i++)
    all &= chosen->precisions[i] || !hn_is_precision((hone_type)i);
  return chosen->families[type] || (chosen->precisions[type] && !all);
}
