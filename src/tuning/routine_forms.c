#include "tuning/routine_forms.h"

#include <string.h>

#include "base/text.h"

enum {
  GEMM = 1U << HN_GEMM,
  GEMV = 1U << HN_GEMV_N | 1U << HN_GEMV_T,
  SYMV = 1U << HN_SYMV,
  RANK = 1U << HN_RANK,
  SOLVE = 1U << HN_SOLVE,
  MAP = 1U << HN_MAP,
  REDUCE = 1U << HN_REDUCE,
  COPY = 1U << HN_COPY | 1U << HN_TRANSPOSE,
  POTRF = 1U << HN_POTRF,
  GETRF = 1U << HN_GETRF,
  GEQRF = 1U << HN_GEQRF
};

// clang-format off
const hn_routine_form hn_routine_forms[] = {
  {"gemm", HN_FN_GEMM, GEMM, "M N K", "ab", "MK KN MN", .timed_as = "gemm"},
  {"gemm_strided_batched", HN_FN_GEMM, GEMM, "M N K", "ab", "MK KN MN", .timed_as = "gemm"},
  {"gemm_batched", HN_FN_GEMM_LIST, GEMM, "M N K", "ab", "MK KN MN", .adds = false},
  {"gemm_fused", HN_FN_GEMM_FUSED, GEMM, "M N K", "ab", "MK KN MN", .adds = false},
  {"gemm_few", HN_FN_GEMM, 1U << HN_FEW, "M N K", "ab", "MK KN MN", .timed_as = "gemm_few"},
  {"gemm_grouped", HN_FN_GEMM_GROUPED, GEMM, "M N K G", "ab", "MK KN MN", .adds = false},
  {"gemmt", HN_FN_GEMM, GEMM, "N K", "uab", "NK KN NN*", .structure = HONE_SYMMETRIC},
  {"symm", HN_FN_GEMM, GEMM, "M N", "su", "xx*MN MN", .structure = HONE_SYMMETRIC},
  {"syrk", HN_FN_GEMM, GEMM, "N K", "ua", "NK == NN*", .structure = HONE_SYMMETRIC},
  {"syr2k", HN_FN_RANK_2K, GEMM, "N K", "ua", "NK NK NN*", .structure = HONE_SYMMETRIC},
  {"hemm", HN_FN_GEMM, GEMM, "M N", "su", "xx*MN MN", .structure = HONE_HERMITIAN},
  {"herk", HN_FN_GEMM, GEMM, "N K", "ua", "NK == NN*", .structure = HONE_HERMITIAN},
  {"her2k", HN_FN_RANK_2K, GEMM, "N K", "ua", "NK NK NN*", .structure = HONE_HERMITIAN},
  {"trmm", HN_FN_TRMM, GEMM, "M N", "suad", "xx*-- MN", .structure = HONE_TRIANGULAR},
  {"trsm", HN_FN_TRSM, SOLVE, "M N", "suad", "xx*-- MN",
   .structure = HONE_TRIANGULAR, .timed_as = "trsm"},
  {"trsm_strided_batched", HN_FN_TRSM, SOLVE, "M N", "suad", "xx*-- MN",
   .structure = HONE_TRIANGULAR, .timed_as = "trsm"},

  {"gemv", HN_FN_GEMV, GEMV, "M N", "a", "MN N1 M1", .timed_as = "gemv", .sizes_stored = true},
  {"gemv_strided_batched", HN_FN_GEMV, GEMV, "M N", "a", "MN N1 M1",
   .timed_as = "gemv", .sizes_stored = true},
  {"gbmv", HN_FN_GEMV, GEMV, "M N KL KU", "a", "MN*N1 M1",
   .storage = HONE_BAND, .sizes_stored = true},
  {"symv", HN_FN_GEMV, SYMV, "N", "u", "NN*N1 N1", .structure = HONE_SYMMETRIC, .timed_as = "symv"},
  {"sbmv", HN_FN_GEMV, SYMV, "N K", "u", "NN*N1 N1",
   .structure = HONE_SYMMETRIC, .storage = HONE_BAND},
  {"spmv", HN_FN_GEMV, SYMV, "N", "u", "NN*N1 N1",
   .structure = HONE_SYMMETRIC, .storage = HONE_PACKED},
  {"hemv", HN_FN_GEMV, SYMV, "N", "u", "NN*N1 N1", .structure = HONE_HERMITIAN, .timed_as = "symv"},
  {"hbmv", HN_FN_GEMV, SYMV, "N K", "u", "NN*N1 N1",
   .structure = HONE_HERMITIAN, .storage = HONE_BAND},
  {"hpmv", HN_FN_GEMV, SYMV, "N", "u", "NN*N1 N1",
   .structure = HONE_HERMITIAN, .storage = HONE_PACKED},
  {"trmv", HN_FN_TRMM, GEMV, "N", "uad", "NN*-- N1", .structure = HONE_TRIANGULAR},
  {"tbmv", HN_FN_TRMM, GEMV, "N K", "uad", "NN*-- N1",
   .structure = HONE_TRIANGULAR, .storage = HONE_BAND},
  {"tpmv", HN_FN_TRMM, GEMV, "N", "uad", "NN*-- N1",
   .structure = HONE_TRIANGULAR, .storage = HONE_PACKED},
  {"trsv", HN_FN_TRSM, SOLVE, "N", "uad", "NN*-- N1",
   .structure = HONE_TRIANGULAR, .timed_as = "trsm"},
  {"tbsv", HN_FN_TRSM, SOLVE, "N K", "uad", "NN*-- N1",
   .structure = HONE_TRIANGULAR, .storage = HONE_BAND},
  {"tpsv", HN_FN_TRSM, SOLVE, "N", "uad", "NN*-- N1",
   .structure = HONE_TRIANGULAR, .storage = HONE_PACKED},
  {"ger", HN_FN_RANK_1, RANK, "M N", "", "M1 N1 MN", .timed_as = "ger"},
  {"geru", HN_FN_RANK_1, RANK, "M N", "", "M1 N1 MN", .timed_as = "ger"},
  {"gerc", HN_FN_RANK_1, RANK, "M N", "", "M1 N1 MN", .timed_as = "ger", .conjugates = true},
  {"syr", HN_FN_RANK_1, RANK, "N", "u", "N1 == NN*", .structure = HONE_SYMMETRIC},
  {"spr", HN_FN_RANK_1, RANK, "N", "u", "N1 == NN*",
   .structure = HONE_SYMMETRIC, .storage = HONE_PACKED},
  {"syr2", HN_FN_RANK_2, RANK, "N", "u", "N1 N1 NN*", .structure = HONE_SYMMETRIC},
  {"spr2", HN_FN_RANK_2, RANK, "N", "u", "N1 N1 NN*",
   .structure = HONE_SYMMETRIC, .storage = HONE_PACKED},
  {"her", HN_FN_RANK_1, RANK, "N", "u", "N1 == NN*",
   .structure = HONE_HERMITIAN, .conjugates = true},
  {"hpr", HN_FN_RANK_1, RANK, "N", "u", "N1 == NN*",
   .structure = HONE_HERMITIAN, .storage = HONE_PACKED, .conjugates = true},
  {"her2", HN_FN_RANK_2, RANK, "N", "u", "N1 N1 NN*", .structure = HONE_HERMITIAN},
  {"hpr2", HN_FN_RANK_2, RANK, "N", "u", "N1 N1 NN*",
   .structure = HONE_HERMITIAN, .storage = HONE_PACKED},

  {"axpy", HN_FN_AXPBY, MAP, "N", "", "N1 -- N1", .timed_as = "axpy", .adds = true},
  {"axpby", HN_FN_AXPBY, MAP, "N", "", "N1 -- N1", .timed_as = "axpy", .adds = true},
  {"copy", HN_FN_AXPBY, MAP, "N", "", "N1 -- N1", .timed_as = "axpy"},
  {"axpy_batched", HN_FN_AXPBY_LIST, MAP, "N", "", "N1 -- N1", .adds = true},
  {"scal", HN_FN_SCAL, MAP, "N", "", "-- -- N1", .timed_as = "axpy"},
  {"swap", HN_FN_SWAP, MAP, "N", "", "N1 -- N1", .timed_as = "axpy"},
  {"had", HN_FN_HAD, MAP, "N", "", "N1 N1 N1", .timed_as = "axpy"},
  {"div", HN_FN_DIV, MAP, "N", "", "N1 N1 N1", .timed_as = "axpy"},
  {"div_no_nan", HN_FN_DIV_NO_NAN, MAP, "N", "", "N1 N1 N1", .timed_as = "axpy"},
  {"rot", HN_FN_ROT, MAP, "N", "", "N1 -- N1", .timed_as = "axpy"},
  {"rotm", HN_FN_ROTM, MAP, "N", "", "N1 51 N1", .timed_as = "axpy"},
  {"rotg", HN_FN_ROTG, 0, "", "", "11 11 11 11", .adds = false},
  {"rotmg", HN_FN_ROTMG, 0, "", "", "11 11 11 11 51", .adds = false},
  {"dot", HN_FN_DOT, REDUCE, "N", "", "N1 N1 11", .timed_as = "dot"},
  {"dotu", HN_FN_DOT, REDUCE, "N", "", "N1 N1 11", .timed_as = "dot"},
  {"dotc", HN_FN_DOT, REDUCE, "N", "", "N1 N1 11", .timed_as = "dot", .conjugates = true},
  {"dot_wide", HN_FN_DOT_WIDE, REDUCE, "N", "", "N1 N1 11", .timed_as = "dot"},
  {"nrm2", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_NRM2},
  {"asum", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_ASUM},
  {"sum", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_SUM},
  {"iamax", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_IAMAX},
  {"iamin", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_IAMIN},
  {"imax", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_IMAX},
  {"imin", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11", .timed_as = "dot", .reduction = HONE_IMIN},
  {"iargmax", HN_FN_REDUCE, REDUCE, "N", "", "N1 -- 11",
   .timed_as = "dot", .reduction = HONE_ARGMAX},

  {"omatcopy", HN_FN_COPY, COPY, "M N", "a", "MN -- MN",
   .timed_as = "omatcopy", .sizes_stored = true},
  {"convert", HN_FN_COPY, COPY, "M N", "a", "MN -- MN", .sizes_stored = true},
  {"padcopy", HN_FN_COPY, COPY, "M N P Q", "a", "MN -- PQ", .sizes_stored = true},
  {"im2col", HN_FN_IM2COL, 1U << HN_COPY, "C H W R S", "", "i1 -- pt", .adds = false},
  {"col2im", HN_FN_COL2IM, 0, "C H W R S", "", "pt -- i1", .adds = false},
  {"convgemm", HN_FN_CONVGEMM, GEMM, "C H W R S K", "", "i1 tK pK", .adds = false},

  {"potrf", HN_FN_POTRF, POTRF, "N", "u", "-- -- NN*11",
   .structure = HONE_HERMITIAN, .timed_as = "potrf"},
  {"potrs", HN_FN_POTRS, SOLVE, "N NRHS", "u", "NN*-- NS", .structure = HONE_HERMITIAN},
  {"potri", HN_FN_POTRI, GEMM | SOLVE, "N", "u", "-- -- NN*11", .structure = HONE_HERMITIAN},
  {"getrf", HN_FN_GETRF, GETRF, "M N", "", "-- k1 MN 11", .timed_as = "getrf"},
  {"getrs", HN_FN_GETRS, SOLVE, "N NRHS", "o", "NN N1 NS", .adds = false},
  {"getri", HN_FN_GETRI, GEMM | SOLVE, "N", "", "-- N1 NN 11", .adds = false},
  {"det", HN_FN_DET, 0, "N", "f", "NN N1 11", .adds = false},
  {"laswp", HN_FN_LASWP, 0, "M N K", "o", "-- K1 MN", .adds = false},
  {"trtri", HN_FN_TRTRI, GEMM | SOLVE, "N", "ud", "-- -- NN*11", .structure = HONE_TRIANGULAR},
  {"geqrf", HN_FN_GEQRF, GEQRF, "M N", "", "-- k1 MN", .timed_as = "geqrf"},
  {"unmqr", HN_FN_UNMQR, GEMM, "M N K", "so", "xK K1 MN", .adds = false},
  {"ungqr", HN_FN_UNGQR, GEMM, "M N K", "", "-- K1 MN", .adds = false},
  {"gels", HN_FN_GELS, GEQRF, "M N NRHS", "o", "MN -- lS 11", .adds = false},
  {"gelsy", HN_FN_GELSY, GEQRF, "M N NRHS", "", "MN -- lS 11", .adds = false},
  {"heev", HN_FN_HEEV, GEMM | GEMV | SYMV, "N", "ju", "NN*NN N1 11", .structure = HONE_HERMITIAN},
  {"gesvd", HN_FN_GESVD, GEMM | GEMV | GEQRF, "M N", "lr", "MN Mu k1 11 vN", .adds = false},
};
// clang-format on

const int hn_routine_form_count = HN_COUNT(hn_routine_forms);

// BLAS's names with two precisions, LAPACK's for a real Q, and what they are here. The last four
// are only read. They have a real scalar, and make the same launches as with a complex one.
static const char *const spellings[][2] = {
    {"scnrm2", "cnrm2"},  {"dznrm2", "znrm2"},  {"scasum", "casum"},   {"dzasum", "zasum"},
    {"scsum", "csum"},    {"dzsum", "zsum"},    {"dsdot", "sxs_ddot"}, {"sdsdot", "sxs_ddot_wide"},
    {"sormqr", "sunmqr"}, {"dormqr", "dunmqr"}, {"sorgqr", "sungqr"},  {"dorgqr", "dungqr"},
    {"csscal", "cscal"},  {"zdscal", "zscal"},  {"csrot", "crot"},     {"zdrot", "zrot"}};

enum { NAME_BYTES = 64, WRITTEN_SPELLINGS = HN_COUNT(spellings) - 4 };

// LAPACK's other names for a routine, which follow the precision if there is one.
static const char *own_name(const char *name, hn_precision precision) {
  static const struct {
    const char *other, *own;
    bool is_real;
  } synonyms[] = {{"ormqr", "unmqr", true}, {"orgqr", "ungqr", true}, {"syev", "heev", true},
                  {"syevd", "heev", true},  {"heevd", "heev", false}, {"gesdd", "gesvd", false}};
  for (int i = 0; i < HN_COUNT(synonyms); i++)
    if (hn_equal_nocase(name, synonyms[i].other) &&
        !(synonyms[i].is_real && hn_is_complex(precision.a)))
      return synonyms[i].own;
  return name;
}

// A routine that gives an index has its precision after the "i", which may be left out.
static bool gives_index(const hn_routine_form *routine) {
  return routine->reduction >= HONE_IAMAX;
}

static const hn_routine_form *find_bare(const char *name, bool only_index) {
  for (const hn_routine_form *row = hn_routine_forms;
       row < hn_routine_forms + hn_routine_form_count; row++)
    if ((!only_index && hn_equal_nocase(name, row->name)) ||
        (gives_index(row) && hn_equal_nocase(name, row->name + 1)))
      return row;
  return NULL;
}

const hn_routine_form *hn_find_routine(const char *name, hn_precision *precision) {
  for (int i = 0; i < HN_COUNT(spellings); i++)
    if (hn_equal_nocase(name, spellings[i][0]))
      name = spellings[i][1];
  const bool has_i = hn_lower(name[0]) == 'i' && !hn_is_digit(name[1]);
  const char *rest = name + has_i;
  *precision = hn_read_precision(&rest);
  const hn_routine_form *found = precision->a ? find_bare(own_name(rest, *precision), has_i) : NULL;
  if (found)
    return found;
  *precision = (hn_precision){0};
  return find_bare(own_name(name, *precision), false);
}

hone_status hn_require_precision(const hn_routine_form *routine, hn_precision precision,
                                 const char *word) {
  if (!precision.a || hn_routine_has(routine, precision))
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                 "\"%.64s\" names no routine: %s has only the precisions s, d, c and z", word,
                 routine->name);
}

void hn_append_routine(char *text, size_t size, const hn_routine_form *routine,
                       hn_precision precision) {
  char name[NAME_BYTES] = "";
  const int lead = gives_index(routine);
  hn_append(name, sizeof name, "%.*s%s%s", lead, routine->name, hn_precision_prefix(precision).text,
            routine->name + lead);
  const char *written = name;
  for (int i = 0; i < WRITTEN_SPELLINGS; i++)
    if (strcmp(name, spellings[i][1]) == 0)
      written = spellings[i][0];
  hn_append(text, size, "%s", written);
}
