#include "selection.h"

#include "base/text.h"
#include "problem_words.h"

void cli_list_tunable(cli_words *words) {
  for (int i = 0; i < hn_routine_form_count; i++)
    if (hn_routine_forms[i].families)
      cli_add_word(words, "%s", hn_routine_forms[i].name);
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    cli_add_word(words, "%s", hn_family_name(family));
  cli_list_problems(words);
}

static void add_families(cli_selection *chosen, hn_precision precision, unsigned families) {
  if (precision.a)
    chosen->prefixed_families[hn_add_precision(&chosen->prefixes, precision)] |= families;
  else
    chosen->families |= families;
}

// "copy" is both a family and a routine of another, and selects both.
static hone_status add_name(cli_selection *chosen, const char *name) {
  hn_precision named;
  const hn_routine_form *routine = hn_find_routine(name, &named);
  if (routine)
    HN_TRY(hn_require_precision(routine, named, name));
  const bool is_routine = routine && routine->families;
  if (is_routine)
    add_families(chosen, routine->families >> HN_GEMM & 1 ? named : hn_unmixed(named),
                 routine->families);
  hn_family family = HN_GEMM;
  hn_precision precision = {0};
  const char *rest = name;
  const bool is_family =
      hn_family_from_name(name, &family) ||
      ((precision = hn_read_precision(&rest)).a && hn_family_from_name(rest, &family));
  if (is_family)
    add_families(chosen, precision, 1U << family);
  if (is_routine || is_family)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                 "\"%.64s\" is neither a routine with a kernel to tune, such as sgemm or "
                 "trsv, nor one of the families%s%s",
                 name, hn_list_families().text, cli_suggest(name, cli_list_tunable).text);
}

hone_status cli_selection_add(cli_selection *chosen, const char *names) {
  char name[CLI_WORD_BYTES];
  hn_next_word(&names, name, sizeof name);
  do
    HN_TRY(add_name(chosen, name));
  while (hn_next_word(&names, name, sizeof name));
  return HONE_SUCCESS;
}

unsigned cli_families_named_with(const cli_selection *chosen, hn_precision precision) {
  const int place = hn_find_precision(&chosen->prefixes, precision);
  return place < 0 ? 0 : chosen->prefixed_families[place];
}

bool cli_selection_has(const cli_selection *chosen, hn_family family, hn_precision precision) {
  const bool any_routine = chosen->families || chosen->prefixes.count > 0;
  const bool in_family = !any_routine || chosen->families >> family & 1;
  const bool in_precision = chosen->precisions.count == 0 ||
                            hn_find_precision(&chosen->precisions, precision) >= 0 ||
                            hn_find_precision(&chosen->precisions, hn_unmixed(precision)) >= 0;
  return cli_families_named_with(chosen, precision) >> family & 1 || (in_family && in_precision);
}

bool cli_selection_names(const cli_selection *chosen, hn_precision precision) {
  const hn_precisions all = hn_unmixed_precisions();
  bool is_one_of_all = !hn_is_mixed(precision);
  for (int i = 0; i < all.count; i++)
    is_one_of_all &= hn_find_precision(&chosen->precisions, all.items[i]) >= 0;
  return cli_families_named_with(chosen, precision) ||
         (hn_find_precision(&chosen->precisions, precision) >= 0 && !is_one_of_all);
}

hn_precisions cli_selection_precisions(const cli_selection *chosen) {
  hn_precisions all = hn_unmixed_precisions();
  for (int i = 0; i < chosen->precisions.count; i++)
    hn_add_precision(&all, chosen->precisions.items[i]);
  for (int i = 0; i < chosen->prefixes.count; i++)
    hn_add_precision(&all, chosen->prefixes.items[i]);
  return all;
}

int cli_list_class_cases(hn_device_kind kind, const hn_precisions *precisions,
                         hn_case cases[CLI_MAX_CLASS_CASES]) {
  int count = 0;
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    for (int i = 0; i < precisions->count; i++)
      for (hn_class shape_class = 0;
           hn_family_has(family, precisions->items[i]) && shape_class < HN_CLASS_COUNT;
           shape_class++) {
        cases[count] = hn_class_case(family, precisions->items[i], shape_class, kind);
        count += cases[count].problem_count > 0;
      }
  return count;
}
