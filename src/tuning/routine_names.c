#include "tuning/routine_names.h"

#include "base/integer.h"
#include "base/text.h"
#include "base/types.h"

enum { NAME_BYTES = 32, GEMV = 1U << HN_GEMV_N | 1U << HN_GEMV_T };

static const struct {
  const char *names;
  unsigned families;
  const char *problem, *operands;
} groups[] = {
    {"gemm", 1U << HN_GEMM, "gemm", NULL},
    {"gemv", GEMV, "gemv", NULL},
    {"symv hemv", 1U << HN_SYMV, "symv", NULL},
    {"ger geru gerc", 1U << HN_RANK, "ger", NULL},
    {"trsm", 1U << HN_SOLVE, "trsm", NULL},
    {"trsv", 1U << HN_SOLVE, "trsv", NULL},
    {"axpy axpby copy scal swap had div div_no_nan rot rotm", 1U << HN_MAP, "axpy", NULL},
    {"dot dotu dotc nrm2 asum sum amax amin max min iamax iamin imax imin", 1U << HN_REDUCE, "dot",
     NULL},
    {"omatcopy", 1U << HN_COPY | 1U << HN_TRANSPOSE, "omatcopy", NULL},

    {"symm hemm trmm", 1U << HN_GEMM, "gemm", "M N M"},
    {"syrk herk syr2k her2k", 1U << HN_GEMM, "gemm", "N N K nt"},
    {"gemmt", 1U << HN_GEMM, "gemm", "N N K"},
    {"convgemm", 1U << HN_GEMM, "gemm", "PATCHES KERNELS PATCH_SIZE batch=IMAGES"},
    {"gemm_fused", 1U << HN_GEMM, "gemm", "M N K"},
    {"gemm_batched gemm_strided_batched", 1U << HN_GEMM, "gemm", "M N K batch=COUNT"},
    {"gbmv", GEMV, "gemv", "M N"},
    {"sbmv spmv hbmv hpmv", 1U << HN_SYMV, "symv", "N"},
    {"trmv tbmv tpmv", GEMV, "gemv", "N N"},
    {"gemv_strided_batched", GEMV, "gemv", "M N batch=COUNT"},
    {"syr spr syr2 spr2 her hpr her2 hpr2", 1U << HN_RANK, "ger", "N N"},
    {"tbsv tpsv", 1U << HN_SOLVE, "trsv", "N"},
    {"trsm_strided_batched", 1U << HN_SOLVE, "trsm", "M N batch=COUNT"},
    {"axpy_batched", 1U << HN_MAP, "axpy", "N batch=COUNT"},
    {"padcopy", 1U << HN_COPY | 1U << HN_TRANSPOSE, "omatcopy", "M N"},
    {"im2col", 1U << HN_COPY, "omatcopy", "PATCHES PATCH_SIZE"},
};

// Names with two precisions, and the routine whose kernel each runs on.
static const char *const mixed_names[][2] = {
    {"scnrm2", "cnrm2"}, {"dznrm2", "znrm2"}, {"scasum", "casum"}, {"dzasum", "zasum"},
    {"scsum", "csum"},   {"dzsum", "zsum"},   {"csscal", "cscal"}, {"zdscal", "zscal"},
    {"csrot", "crot"},   {"zdrot", "zrot"},   {"dsdot", "ddot"},   {"sdsdot", "ddot"}};

static bool find_group(const char *name, hn_precision precision, hn_named_routine *found) {
  char word[NAME_BYTES];
  for (int i = 0; i < HN_COUNT(groups); i++)
    for (const char *rest = groups[i].names; hn_next_word(&rest, word, sizeof word);)
      if (hn_equal_nocase(word, name)) {
        *found = (hn_named_routine){precision, groups[i].families, groups[i].problem,
                                    groups[i].operands};
        return true;
      }
  return false;
}

bool hn_find_routine(const char *name, hn_named_routine *found) {
  for (int i = 0; i < HN_COUNT(mixed_names); i++)
    if (hn_equal_nocase(name, mixed_names[i][0]))
      name = mixed_names[i][1];
  // A routine that gives an index has its precision after the "i".
  const int place = hn_lower(name[0]) == 'i' && !hn_is_digit(name[1]);
  const char *rest = name + place;
  const hn_precision precision = hn_read_precision(&rest);
  char bare[NAME_BYTES] = "";
  hn_append(bare, sizeof bare, "%.*s%s", place, name, rest);
  return (precision.a && find_group(bare, precision, found)) ||
         find_group(name, (hn_precision){0}, found);
}

hn_routine_list hn_list_routines(void) {
  hn_routine_list list = {""};
  for (int i = 0; i < HN_COUNT(groups); i++)
    hn_append(list.text, sizeof list.text, " %s", groups[i].names);
  return list;
}
