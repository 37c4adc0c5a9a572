#include "tune/selection.h"

#include "base/integer.h"
#include "base/text.h"

static const struct {
  unsigned families;
  const char *routines;
} groups[] = {
    {1U << HN_GEMM, "gemmt symm hemm syrk herk syr2k her2k trmm convgemm"},
    {1U << HN_GEMV_N | 1U << HN_GEMV_T, "gemv gbmv symv sbmv spmv hemv hbmv hpmv trmv tbmv tpmv"},
    {1U << HN_RANK, "ger geru gerc syr spr syr2 spr2 her hpr her2 hpr2"},
    {1U << HN_SOLVE, "trsm trsv tbsv tpsv"},
    {1U << HN_MAP, "axpy axpby copy scal swap had rot rotm"},
    {1U << HN_REDUCE, "dot dotu dotc nrm2 asum sum amax amin max min iamax iamin imax imin"},
    {1U << HN_COPY | 1U << HN_TRANSPOSE, "omatcopy"},
    {1U << HN_COPY, "im2col"},
};

// Names with two precisions, and the routine whose kernel each runs on.
static const char *const mixed_names[][2] = {
    {"scnrm2", "cnrm2"}, {"dznrm2", "znrm2"}, {"scasum", "casum"}, {"dzasum", "zasum"},
    {"scsum", "csum"},   {"dzsum", "zsum"},   {"csscal", "cscal"}, {"zdscal", "zscal"},
    {"csrot", "crot"},   {"zdrot", "zrot"},   {"dsdot", "ddot"},   {"sdsdot", "ddot"}};

// "copy" is both a family and a routine of another, and selects both.
static unsigned families_named(const char *name) {
  hn_family family = HN_GEMM;
  unsigned families = hn_family_from_name(name, &family) ? 1U << family : 0;
  char word[16];
  for (int i = 0; i < HN_COUNT(groups); i++)
    for (const char *rest = groups[i].routines; hn_next_word(&rest, word, sizeof word);)
      families |= hn_equal_nocase(word, name) ? groups[i].families : 0;
  return families;
}

hone_status selection_add(selection *chosen, const char *routine) {
  const char *name = routine;
  for (int i = 0; i < HN_COUNT(mixed_names); i++)
    if (hn_equal_nocase(routine, mixed_names[i][0]))
      name = mixed_names[i][1];
  unsigned families = families_named(name);
  hone_type type = 0;
  if (!families) {
    name += hn_lower(name[0]) == 'i';
    type = hn_type_from_letter(name[0]);
    families = type ? families_named(name + 1) : 0;
  }
  chosen->families[type] |= families;
  if (families)
    return HONE_SUCCESS;

  if (hn_is_digit(routine[0]))
    return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                   "\"%.64s\" is no routine; to tune for sizes, list them in a --workload file",
                   routine);
  char known[128] = "";
  for (int i = 0; i < HN_FAMILY_COUNT; i++)
    hn_append(known, sizeof known, " %s", hn_family_name((hn_family)i));
  return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                 "\"%.64s\" is neither a BLAS routine with a kernel to tune, such as sgemm or "
                 "trsv, nor one of the families%s",
                 routine, known);
}

bool selection_has(const selection *chosen, hn_family family, hone_type type) {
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

bool selection_names(const selection *chosen, hone_type type) {
  bool all = true;
  for (int i = HONE_F16; i < HN_PRECISION_END; i++)
    all &= chosen->precisions[i];
  return chosen->families[type] || (chosen->precisions[type] && !all);
}
