#include "check/routines.h"

#include "base/integer.h"
#include "base/text.h"
#include "check/calls.h"
#include "check/form.h"
#include "plan/solver.h"

#define ROUTINE(name, precisions, form) #name, precisions, call_##name, &check_form_##form
#define LAPACK(name)                                                                               \
#name, "sdcz", check_call_views, &check_form_##name,                                             \
      .traits = CHECK_LAPACK | CHECK_INEXACT | CHECK_STRIDED

#define BF16 "bf16"
#define I8 "i8"
#define MODES "tf32splitf16acc"

enum { ALPHA_BETA = CHECK_ALPHA | CHECK_BETA };

const check_routine check_routines[] = {
    {ROUTINE(swap, "hsdcz", swap), .traits = 0},
    {ROUTINE(scal, "hsdcz", scal), .traits = CHECK_ALPHA | CHECK_FORWARD},
    {ROUTINE(scal_real, "cz", scal), .traits = CHECK_REAL_ALPHA | CHECK_FORWARD,
     .spelling = "?#scal"},
    {ROUTINE(copy, "hsdcz", map), .traits = CHECK_ZERO_INCREMENT},
    {ROUTINE(axpy, "hsdcz", map), .traits = CHECK_ALPHA | CHECK_ZERO_INCREMENT},
    {ROUTINE(axpby, "hsdcz" BF16, map), .traits = ALPHA_BETA | CHECK_ZERO_INCREMENT},
    {ROUTINE(had, "hsdcz", map), .traits = ALPHA_BETA | CHECK_TWO_TERMS | CHECK_ZERO_INCREMENT},
    {ROUTINE(rot, "hsdcz", rot), .traits = CHECK_ALPHA | CHECK_REAL_BETA},
    {ROUTINE(rot_real, "cz", rot), .traits = CHECK_REAL_ALPHA | CHECK_REAL_BETA,
     .spelling = "?#rot"},
    {ROUTINE(rotg, "hsdcz", rotg), .traits = CHECK_INEXACT},
    {ROUTINE(rotm, "hsd", rotm), .traits = 0},
    {ROUTINE(rotmg, "hsd", rotmg), .traits = CHECK_INEXACT},
    {ROUTINE(dot, "hsd" BF16, dot), .traits = CHECK_ZERO_INCREMENT},
    {ROUTINE(dotu, "cz", dot), .traits = CHECK_ZERO_INCREMENT},
    {ROUTINE(dotc, "cz", dot), .traits = CHECK_CONJUGATES | CHECK_ZERO_INCREMENT},
    {ROUTINE(sdsdot, "s", dot), .traits = CHECK_WIDE | CHECK_BETA, .spelling = "sdsdot"},
    {ROUTINE(dsdot, "s", dot), .traits = CHECK_WIDE, .spelling = "dsdot"},
    {ROUTINE(nrm2, "hsdcz" BF16, sum), .traits = CHECK_ZERO_INCREMENT, .reduction = HONE_NRM2,
     .spelling = "#?nrm2"},
    {ROUTINE(asum, "hsdcz", sum), .traits = CHECK_FORWARD, .reduction = HONE_ASUM,
     .spelling = "#?asum"},
    {ROUTINE(sum, "hsdcz", sum), .traits = CHECK_FORWARD, .reduction = HONE_SUM,
     .spelling = "#?sum"},
    {ROUTINE(iamax, "hsdcz" BF16, index), .traits = CHECK_FORWARD, .reduction = HONE_IAMAX,
     .spelling = "i?amax"},
    {ROUTINE(iamin, "hsdcz", index), .traits = CHECK_FORWARD, .reduction = HONE_IAMIN,
     .spelling = "i?amin"},
    {ROUTINE(imax, "hsdcz", index), .traits = CHECK_FORWARD, .reduction = HONE_IMAX,
     .spelling = "i?max"},
    {ROUTINE(imin, "hsdcz", index), .traits = CHECK_FORWARD, .reduction = HONE_IMIN,
     .spelling = "i?min"},

    {ROUTINE(gemv, "hsdcz" BF16, gemv), .traits = ALPHA_BETA},
    {ROUTINE(gbmv, "hsdcz", gemv), .traits = ALPHA_BETA, .storage = HONE_BAND},
    {ROUTINE(symv, "hsdcz" BF16, symv), .traits = ALPHA_BETA, .structure = HONE_SYMMETRIC},
    {ROUTINE(sbmv, "hsdcz", symv), .traits = ALPHA_BETA, .structure = HONE_SYMMETRIC,
     .storage = HONE_BAND},
    {ROUTINE(spmv, "hsdcz", symv), .traits = ALPHA_BETA, .structure = HONE_SYMMETRIC,
     .storage = HONE_PACKED},
    {ROUTINE(hemv, "cz", symv), .traits = ALPHA_BETA, .structure = HONE_HERMITIAN},
    {ROUTINE(hbmv, "cz", symv), .traits = ALPHA_BETA, .structure = HONE_HERMITIAN,
     .storage = HONE_BAND},
    {ROUTINE(hpmv, "cz", symv), .traits = ALPHA_BETA, .structure = HONE_HERMITIAN,
     .storage = HONE_PACKED},
    {ROUTINE(trmv, "hsdcz", trmv), .structure = HONE_TRIANGULAR},
    {ROUTINE(tbmv, "hsdcz", trmv), .structure = HONE_TRIANGULAR, .storage = HONE_BAND},
    {ROUTINE(tpmv, "hsdcz", trmv), .structure = HONE_TRIANGULAR, .storage = HONE_PACKED},
    {ROUTINE(trsv, "hsdcz", trsv), .traits = CHECK_INEXACT, .structure = HONE_TRIANGULAR},
    {ROUTINE(tbsv, "hsdcz", trsv), .traits = CHECK_INEXACT, .structure = HONE_TRIANGULAR,
     .storage = HONE_BAND},
    {ROUTINE(tpsv, "hsdcz", trsv), .traits = CHECK_INEXACT, .structure = HONE_TRIANGULAR,
     .storage = HONE_PACKED},
    {ROUTINE(ger, "hsd" BF16, ger), .traits = CHECK_ALPHA},
    {ROUTINE(geru, "cz", ger), .traits = CHECK_ALPHA},
    {ROUTINE(gerc, "cz", ger), .traits = CHECK_ALPHA | CHECK_CONJUGATES},
    {ROUTINE(syr, "hsdcz", syr), .traits = CHECK_ALPHA, .structure = HONE_SYMMETRIC},
    {ROUTINE(spr, "hsdcz", syr), .traits = CHECK_ALPHA, .structure = HONE_SYMMETRIC,
     .storage = HONE_PACKED},
    {ROUTINE(her, "cz", syr), .traits = CHECK_REAL_ALPHA, .structure = HONE_HERMITIAN},
    {ROUTINE(hpr, "cz", syr), .traits = CHECK_REAL_ALPHA, .structure = HONE_HERMITIAN,
     .storage = HONE_PACKED},
    {ROUTINE(syr2, "hsdcz", syr), .traits = CHECK_ALPHA | CHECK_TWO_TERMS,
     .structure = HONE_SYMMETRIC},
    {ROUTINE(spr2, "hsdcz", syr), .traits = CHECK_ALPHA | CHECK_TWO_TERMS,
     .structure = HONE_SYMMETRIC, .storage = HONE_PACKED},
    {ROUTINE(her2, "cz", syr), .traits = CHECK_ALPHA | CHECK_TWO_TERMS,
     .structure = HONE_HERMITIAN},
    {ROUTINE(hpr2, "cz", syr), .traits = CHECK_ALPHA | CHECK_TWO_TERMS, .structure = HONE_HERMITIAN,
     .storage = HONE_PACKED},

    {ROUTINE(gemm, "hsdcz" BF16 I8 MODES, gemm), .traits = ALPHA_BETA},
    {ROUTINE(gemmt, "hsdcz" BF16 I8 MODES, gemmt), .traits = ALPHA_BETA,
     .structure = HONE_TRIANGULAR},
    {ROUTINE(symm, "hsdcz" BF16 I8 MODES, symm), .traits = ALPHA_BETA, .structure = HONE_SYMMETRIC},
    {ROUTINE(hemm, "cz", symm), .traits = ALPHA_BETA, .structure = HONE_HERMITIAN},
    {ROUTINE(syrk, "hsdcz" BF16 I8 MODES, syrk), .traits = ALPHA_BETA, .structure = HONE_SYMMETRIC},
    {ROUTINE(herk, "cz", syrk), .traits = CHECK_REAL_ALPHA | CHECK_REAL_BETA,
     .structure = HONE_HERMITIAN},
    {ROUTINE(syr2k, "hsdcz" BF16 MODES, syrk), .traits = ALPHA_BETA | CHECK_TWO_TERMS,
     .structure = HONE_SYMMETRIC},
    {ROUTINE(her2k, "cz", syrk), .traits = CHECK_ALPHA | CHECK_REAL_BETA | CHECK_TWO_TERMS,
     .structure = HONE_HERMITIAN},
    {ROUTINE(trmm, "hsdcz" BF16 MODES, symm), .traits = CHECK_ALPHA, .structure = HONE_TRIANGULAR},
    {ROUTINE(trsm, "hsdcz" BF16, trsm), .traits = CHECK_ALPHA | CHECK_INEXACT,
     .structure = HONE_TRIANGULAR},

    {ROUTINE(omatcopy, "hsdcz" BF16, omatcopy), .traits = CHECK_ALPHA},
    {ROUTINE(padcopy, "hsdcz", padcopy), .traits = CHECK_ALPHA},
    {ROUTINE(convert, "hsdcz" BF16, convert), .spelling = "convert"},
    {ROUTINE(im2col, "hsdcz", im2col), .traits = 0},
    {ROUTINE(col2im, "hsdcz", col2im), .traits = CHECK_BETA},
    {ROUTINE(convgemm, "hsdcz" BF16 MODES, convgemm), .traits = 0},

    {ROUTINE(axpy_batched, "hsdcz", map_batch), .traits = CHECK_ALPHA | CHECK_LIST},
    {ROUTINE(gemm_batched, "hsdcz" BF16 I8 MODES, gemm_batch), .traits = ALPHA_BETA | CHECK_LIST},
    {ROUTINE(gemv_strided_batched, "hsdcz", gemv_batch), .traits = ALPHA_BETA | CHECK_STRIDED},
    {ROUTINE(gemm_strided_batched, "hsdcz" BF16 I8 MODES, gemm_batch),
     .traits = ALPHA_BETA | CHECK_STRIDED},
    {ROUTINE(trsm_strided_batched, "hsdcz", trsm_batch),
     .traits = CHECK_ALPHA | CHECK_INEXACT | CHECK_STRIDED, .structure = HONE_TRIANGULAR},

    {"iargmax", "hsdcz", check_call_views, &check_form_argmax, .traits = CHECK_FORWARD,
     .reduction = HONE_ARGMAX, .spelling = "i?argmax"},
    {"div", "hsdcz", check_call_views, &check_form_div,
     .traits = ALPHA_BETA | CHECK_TWO_TERMS | CHECK_INEXACT | CHECK_ZERO_INCREMENT},
    {"div_no_nan", "hsdcz", check_call_views, &check_form_div,
     .traits = ALPHA_BETA | CHECK_TWO_TERMS | CHECK_INEXACT | CHECK_ZERO_INCREMENT | CHECK_NO_NAN},
    {"gemm_fused", "hsd" BF16 I8 MODES, check_call_views, &check_form_fused,
     .traits = ALPHA_BETA | CHECK_STRIDED},
    {"gemm_accuracy", "split", check_call_accuracy, &check_form_accuracy, .traits = 0},

    {"gemm_epilogue", "hsd" BF16 I8 MODES, check_call_views, &check_form_epilogue,
     .traits = ALPHA_BETA | CHECK_TWO_AXES | CHECK_RECIPES},
    {"gemm_two_axes", "hsdcz" BF16 I8 MODES, check_call_views, &check_form_two_axes,
     .traits = ALPHA_BETA | CHECK_TWO_AXES},
    {"gemm_few", "hs" BF16, check_call_views, &check_form_few,
     .traits = ALPHA_BETA | CHECK_TWO_AXES | CHECK_RECIPES},
    {"gemm_weights", "hsd" BF16, check_call_views, &check_form_weights,
     .traits = ALPHA_BETA | CHECK_TWO_AXES | CHECK_RECIPES, .needs = HN_CODED_FACTORS},
    {"gemm_grouped", "hsd" BF16 I8, check_call_views, &check_form_grouped,
     .traits = ALPHA_BETA | CHECK_RECIPES, .needs = HN_GROUPS},
    {"dequantise", "hsd" BF16, check_call_views, &check_form_dequantise,
     .traits = CHECK_ALPHA | CHECK_INEXACT | CHECK_TWO_AXES | CHECK_RECIPES},
    {"to_fp8", "hsd" BF16, check_call_views, &check_form_to_fp8,
     .traits = CHECK_ALPHA | CHECK_INEXACT | CHECK_TWO_AXES},
    {"convgemm_fused", "hsdcz" BF16 MODES, check_call_views, &check_form_convgemm_fused,
     .traits = ALPHA_BETA | CHECK_RECIPES},

    {LAPACK(potrf)},
    {LAPACK(potrs)},
    {LAPACK(potri)},
    {LAPACK(trtri)},
    {LAPACK(getrf)},
    {LAPACK(getrs)},
    {LAPACK(getri)},
    {LAPACK(det)},
    {LAPACK(laswp)},
    {LAPACK(geqrf)},
    {LAPACK(unmqr)},
    {LAPACK(ungqr)},
    {LAPACK(gels)},
    {LAPACK(gelsy)},
    {LAPACK(heev)},
    {LAPACK(gesvd)},
};

const int check_routine_count = HN_COUNT(check_routines);

void check_routine_name(const check_routine *routine, hn_precision precision,
                        char name[CHECK_NAME_BYTES]) {
  name[0] = '\0';
  for (const char *c = routine->spelling ? routine->spelling : "?"; *c; c++)
    if (*c == '?' || (*c == '#' && hn_is_complex(precision.a)))
      hn_append(
          name, CHECK_NAME_BYTES, "%s",
          hn_precision_prefix(*c == '?' ? precision : hn_precision_of(hn_real_type(precision.a)))
              .text);
    else if (*c != '#')
      hn_append(name, CHECK_NAME_BYTES, "%c", *c);
  if (!routine->spelling)
    hn_append(name, CHECK_NAME_BYTES, "%s", routine->name);
}

const check_routine *check_find_routine(const char *name) {
  for (int i = 0; i < check_routine_count; i++)
    if (hn_equal_nocase(name, check_routines[i].name))
      return &check_routines[i];
  return NULL;
}

bool check_offers(const check_routine *routine, hn_precision precision) {
  for (const char *rest = routine->precisions; *rest;)
    if (hn_same_precision(hn_read_precision(&rest), precision))
      return true;
  return false;
}

bool check_is_called(const check_routine *routine, hn_precision precision, const char *name) {
  char typed[CHECK_NAME_BYTES];
  check_routine_name(routine, precision, typed);
  return check_offers(routine, precision) &&
         (hn_equal_nocase(name, routine->name) || hn_equal_nocase(name, typed));
}

void check_list_routines(cli_words *words) {
  const hn_precisions all = hn_unmixed_precisions();
  for (int i = 0; i < check_routine_count; i++) {
    cli_add_word(words, "%s", check_routines[i].name);
    for (const hn_precision *each = all.items; each < all.items + all.count; each++) {
      char typed[CHECK_NAME_BYTES];
      if (!check_offers(&check_routines[i], *each))
        continue;
      check_routine_name(&check_routines[i], *each, typed);
      cli_add_word(words, "%s", typed);
    }
  }
}
