#include "selection.h"

#include "base/text.h"
#include "plan/routines.h"
#include "problem_words.h"

void cli_list_tunable(cli_words *words) {
  for (int i = 0; i < hn_routine_form_count; i++)
    if (hn_routine_forms[i].families)
      cli_add_word(words, "%s", hn_routine_forms[i].name);
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    cli_add_word(words, "%s", hn_family_name(family));
  cli_list_problems(words);
}

// Whether GEMM runs in another precision, that of the types which it decodes these to.
static bool is_decoded(hn_precision precision) {
  return hn_is_quantised(precision.a) ||
         (hn_is_mixed(precision) && (hn_is_coded(precision.a) || hn_is_coded(precision.b)));
}

static hn_problem plainest_problem(const hn_shape *shape) {
  return hn_problem_from_shape(shape, (const cl_mem[3]){NULL});
}

// What a product of these types is in gemm or in gemm_few, where the weights are a.
static hn_precision precision_in(hn_family family, hn_precision precision) {
  hn_problem problem = plainest_problem(&(hn_shape){family, precision, 1, 1, 1, 1, false, false});
  const bool has_weights_in_b =
      hn_traits_of(precision.b)->bits < hn_traits_of(precision.a)->bits && family == HN_FEW;
  problem = has_weights_in_b ? hn_transposed_product(&problem) : problem;
  return hn_problem_shape(&problem).precision;
}

static void add_prefixed(cli_selection *chosen, hn_precision precision, unsigned families) {
  chosen->prefixed_families[hn_add_precision(&chosen->prefixes, precision)] |= families;
}

// Coded weights reach gemm_few through GEMM and GEMV.
static void add_families(cli_selection *chosen, hn_precision precision, unsigned families) {
  const unsigned gemm = 1U << HN_GEMM;
  const unsigned few = 1U << HN_FEW;
  if (!precision.a) {
    chosen->families |= families;
  } else if (families == few || (is_decoded(precision) && families & (gemm | 1U << HN_GEMV_T))) {
    add_prefixed(chosen, precision_in(HN_FEW, precision), few);
    if (families & gemm)
      add_prefixed(chosen, precision_in(HN_GEMM, precision), gemm);
  } else {
    add_prefixed(chosen, families & gemm ? precision : hn_unmixed(precision), families);
  }
}

// "copy" is both a family and a routine of another, and selects both.
static hone_status add_name(cli_selection *chosen, const char *name) {
  hn_precision named;
  const hn_routine_form *routine = hn_find_routine(name, &named);
  if (routine)
    HN_TRY(hn_require_precision(routine, named, name));
  const bool is_routine = routine && routine->families;
  if (is_routine)
    add_families(chosen, named, routine->families);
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
  // As for a pin, gemm_few goes by the type of its columns.
  const hn_precision plain =
      family == HN_FEW ? hn_precision_of(precision.b) : hn_unmixed(precision);
  const bool in_precision = chosen->precisions.count == 0 ||
                            hn_find_precision(&chosen->precisions, precision) >= 0 ||
                            hn_find_precision(&chosen->precisions, plain) >= 0;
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

// The other quantised types take q4_0's results.
static const hone_type usual_for_few[][2] = {
    {HONE_Q4_0, HONE_F16}, {HONE_Q4_0, HONE_F32}, {HONE_F16, HONE_F32}};

static hn_precisions with_usual_for_few(hn_precisions precisions) {
  for (int i = 0; i < HN_COUNT(usual_for_few); i++)
    hn_add_precision(&precisions, hn_precision_by(usual_for_few[i][0], usual_for_few[i][1]));
  return precisions;
}

bool cli_is_usual_for_few(hn_precision precision) {
  const hn_precisions usual = with_usual_for_few((hn_precisions){0});
  return hn_find_precision(&usual, precision) >= 0;
}

bool cli_is_reached(const hn_device *device, const hn_case *tuned) {
  const hn_problem problem = plainest_problem(tuned->problems);
  return tuned->family != HN_FEW || tuned->exact || hn_has_few_columns(device, &problem);
}

static int list_classes(hn_family family, hn_precision precision, hn_device_kind kind,
                        hn_case *cases) {
  if (!hn_family_has(family, precision) || (family == HN_GEMM && is_decoded(precision)))
    return 0;
  int count = 0;
  for (hn_class shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++) {
    cases[count] = hn_class_case(family, precision, shape_class, kind);
    count += cases[count].problem_count > 0;
  }
  return count;
}

int cli_list_class_cases(hn_device_kind kind, const hn_precisions *precisions,
                         hn_case cases[CLI_MAX_CLASS_CASES]) {
  const hn_precisions of_few = with_usual_for_few(*precisions);
  int count = 0;
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++) {
    const hn_precisions *listed = family == HN_FEW ? &of_few : precisions;
    for (int i = 0; i < listed->count; i++)
      count += list_classes(family, listed->items[i], kind, cases + count);
  }
  return count;
}
