#include "bench/call.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"

static const char *const names_by_signature[] = {[CLI_COPY] = "copy swap",
                                                 [CLI_SCAL] = "scal",
                                                 [CLI_AXPY] = "axpy",
                                                 [CLI_AXPBY] = "axpby",
                                                 [CLI_HAD] = "had",
                                                 [CLI_ROT] = "rot",
                                                 [CLI_ROTM] = "rotm",
                                                 [CLI_ROTG] = "rotg",
                                                 [CLI_ROTMG] = "rotmg",
                                                 [CLI_REDUCE] =
                                                     "nrm2 asum sum iamax iamin imax imin",
                                                 [CLI_DOT] = "dot dotu dotc dot_wide",
                                                 [CLI_GEMV] = "gemv",
                                                 [CLI_GBMV] = "gbmv",
                                                 [CLI_SYMV] = "symv hemv",
                                                 [CLI_SBMV] = "sbmv hbmv",
                                                 [CLI_SPMV] = "spmv hpmv",
                                                 [CLI_TRMV] = "trmv trsv",
                                                 [CLI_TBMV] = "tbmv tbsv",
                                                 [CLI_TPMV] = "tpmv tpsv",
                                                 [CLI_GER] = "ger geru gerc",
                                                 [CLI_SYR] = "syr",
                                                 [CLI_SPR] = "spr",
                                                 [CLI_HER] = "her",
                                                 [CLI_HPR] = "hpr",
                                                 [CLI_SYR2] = "syr2 her2",
                                                 [CLI_SPR2] = "spr2 hpr2",
                                                 [CLI_GEMM] = "gemm",
                                                 [CLI_GEMMT] = "gemmt",
                                                 [CLI_SYMM] = "symm hemm",
                                                 [CLI_SYRK] = "syrk",
                                                 [CLI_HERK] = "herk",
                                                 [CLI_SYR2K] = "syr2k",
                                                 [CLI_HER2K] = "her2k",
                                                 [CLI_TRSM] = "trsm",
                                                 [CLI_TRMM] = "trmm",
                                                 [CLI_OMATCOPY] = "omatcopy",
                                                 [CLI_POTRF] = "potrf potri",
                                                 [CLI_POTRS] = "potrs",
                                                 [CLI_GETRF] = "getrf",
                                                 [CLI_GETRS] = "getrs",
                                                 [CLI_GETRI] = "getri",
                                                 [CLI_LASWP] = "laswp",
                                                 [CLI_TRTRI] = "trtri",
                                                 [CLI_GEQRF] = "geqrf",
                                                 [CLI_UNMQR] = "unmqr",
                                                 [CLI_UNGQR] = "ungqr",
                                                 [CLI_GELS] = "gels",
                                                 [CLI_GELSY] = "gelsy",
                                                 [CLI_HEEV] = "heev",
                                                 [CLI_GESVD] = "gesvd",

                                                 [CLI_IM2COL] = "im2col",
                                                 [CLI_COL2IM] = "col2im",
                                                 [CLI_CONVGEMM] = "convgemm"};

// Hone's name, and BLAS's for real and for complex operands.
// clang-format off
static const char *const synonyms[][3] = {
  {"gemm_strided_batched", "gemm", "gemm"}, {"gemm_batched", "gemm", "gemm"},
  {"gemv_strided_batched", "gemv", "gemv"}, {"gemm_fused", "gemm", "gemm"},
  {"trsm_strided_batched", "trsm", "trsm"}, {"convert", "omatcopy", "omatcopy"},
  {"gemm_few", "gemm", "gemm"},
  {"dot", "dot", "dotu"},     {"dotu", "dot", "dotu"},  {"dotc", "dot", "dotc"},
  {"ger", "ger", "geru"},     {"geru", "ger", "geru"},  {"gerc", "ger", "gerc"},
  {"hemv", "symv", "hemv"},   {"hbmv", "sbmv", "hbmv"}, {"hpmv", "spmv", "hpmv"},
  {"her", "syr", "her"},      {"hpr", "spr", "hpr"},    {"her2", "syr2", "her2"},
  {"hpr2", "spr2", "hpr2"},   {"hemm", "symm", "hemm"}, {"herk", "syrk", "herk"},
  {"her2k", "syr2k", "her2k"}};
// clang-format on

static const char *classic_name(const hn_spec *spec) {
  const hn_routine_form *routine = spec->routine;
  const int64_t beta = spec->options[HN_BETA];
  if (routine->function == HN_FN_AXPBY || routine->function == HN_FN_AXPBY_LIST)
    return beta == 1 ? "axpy" : beta == 0 && spec->options[HN_ALPHA] == 1 ? "copy" : "axpby";
  for (int i = 0; i < HN_COUNT(synonyms); i++)
    if (strcmp(routine->name, synonyms[i][0]) == 0)
      return synonyms[i][1 + hn_is_complex(spec->precision.a)];
  return routine->name;
}

static bool find_signature(const char *name, cli_signature *signature) {
  char word[CLI_NAME_BYTES];
  for (int i = 0; i < HN_COUNT(names_by_signature); i++)
    for (const char *rest = names_by_signature[i]; hn_next_word(&rest, word, sizeof word);)
      if (strcmp(word, name) == 0) {
        *signature = (cli_signature)i;
        return true;
      }
  return false;
}

static bool find_routine(const hn_spec *spec, cli_call *call) {
  const char *name = classic_name(spec);
  if (!find_signature(name, &call->signature))
    return false;
  if (call->signature == CLI_ROT && hn_is_complex(call->type)) // its sine is real
    return hn_append(call->name, sizeof call->name, "%s",
                     hn_is_double(call->type) ? "zdrot" : "csrot");
  if (call->signature == CLI_HEEV)
    return hn_append(call->name, sizeof call->name, "%s%s", hn_traits_of(call->type)->prefix,
                     hn_is_complex(call->type) ? "heevd" : "syevd");
  const hn_routine_form *form = hn_routine_forms;
  while (strcmp(form->name, name) != 0)
    form++;
  hn_append_routine(call->name, sizeof call->name, form, hn_without_mode(spec->precision));
  // Of the mixed precisions, BLAS has only these two.
  return !hn_is_mixed(spec->precision) || strcmp(call->name, "dsdot") == 0 ||
         strcmp(call->name, "sdsdot") == 0;
}

// Some routines have no argument for a scalar.
static bool takes_scalars(cli_signature signature, int64_t alpha, int64_t beta) {
  if (signature == CLI_TRMV || signature == CLI_TBMV || signature == CLI_TPMV)
    return alpha == 1;
  if (signature == CLI_CONVGEMM)
    return alpha == 1 && beta == 0;
  return signature != CLI_COL2IM || beta == 1;
}

static bool narrow(int64_t value, int *narrowed) {
  *narrowed = (int)hn_clamp(value, -INT_MAX, INT_MAX);
  return *narrowed == value;
}

// Each size goes by the last letter of its name.
static bool read_sizes(const hn_spec *spec, cli_call *call) {
  static const char letters[] = "MNKLUS";
  int *const fields[] = {&call->m, &call->n, &call->k, &call->kl, &call->ku, &call->nrhs};
  const int64_t *size = spec->sizes;
  bool fits = narrow(spec->options[HN_BATCH], &call->batch);
  char word[CLI_NAME_BYTES];
  for (const char *rest = spec->routine->sizes; hn_next_word(&rest, word, sizeof word); size++) {
    const char *letter = strchr(letters, word[strlen(word) - 1]);
    fits &= !letter || narrow(*size, fields[letter - letters]);
  }
  return fits;
}

static bool is_by_rows(const hn_spec *spec, cli_role role) {
  return role <= CLI_C && spec->operands[role][HN_OPERAND_FORM] == HN_IS_BY_ROWS;
}

// Whether the operand has the type and the form that the routine's name gives it. GEMM can say
// more, by its transpositions and cuBLAS's types.
static bool is_plain(const hn_spec *spec, const cli_call *call, cli_role role) {
  const int64_t *options = spec->operands[role];
  const bool is_gemm = call->signature == CLI_GEMM;
  return (!options[HN_OPERAND_TYPE] || (is_gemm && role == CLI_C)) &&
         (!options[HN_OPERAND_FORM] || (is_gemm && is_by_rows(spec, role))) &&
         options[HN_OPERAND_KL] == HN_UNSET && options[HN_OPERAND_KU] == HN_UNSET;
}

static hone_view as_stored(const hn_spec_call *made, const cli_call *call, cli_role role) {
  const bool follows_a = role == CLI_A || (role == CLI_B && cli_function_of(made) == HN_FN_RANK_2K);
  const bool is_flagged = (follows_a ? call->transa : role == CLI_B ? call->transb : 'n') != 'n';
  const hone_view view = made->views[role];
  return is_flagged != is_by_rows(&made->spec, role) ? hone_transposed(view) : view;
}

// With one vector, BLAS takes a negative increment for no work. Some vectors have no increment.
static bool takes_increment(const cli_call *call, cli_role role, int64_t increment) {
  if (call->signature >= CLI_IM2COL || cli_is_lapack_call(call) ||
      (call->signature == CLI_ROTM && role == CLI_B))
    return increment == 1;
  const bool has_one_vector = call->signature == CLI_SCAL || call->signature == CLI_REDUCE;
  return has_one_vector ? increment > 0 : increment != 0;
}

// BLAS's symmetric updates take no conjugate transpose, and its Hermitian ones no plain one.
// Nor do LAPACK's routines with a complex Q.
static bool takes_transposition(const cli_call *call) {
  if (call->signature == CLI_UNMQR || call->signature == CLI_GELS)
    return call->op != 't' || !hn_is_complex(call->type);
  if (call->signature == CLI_SYRK || call->signature == CLI_SYR2K)
    return call->transa != 'c';
  return (call->signature != CLI_HERK && call->signature != CLI_HER2K) || call->transa != 't';
}

static bool read_array(const hn_spec_call *made, cli_role role, cli_call *call) {
  const hone_view view = as_stored(made, call, role);
  cli_array *array = &call->arrays[role];
  *array = (cli_array){.role = role, .stride = view.batch > 1 ? view.batch_stride : 0, .ld = 1};
  // A library may want a leading dimension that fits even for vectors that it does not find.
  if (!view.type && call->signature == CLI_GESVD)
    array->ld = role == CLI_B ? call->m : call->n;
  if (!view.type || (role > CLI_C && !cli_is_lapack_call(call)))
    return true;
  array->offset = made->spec.operands[role][HN_OPERAND_OFFSET];
  if (!is_plain(&made->spec, call, role) || array->stride < 0)
    return false;
  if (view.storage == HONE_PACKED)
    return true;
  if (made->spec.routine->operands[3 * role + 1] == '1')
    return takes_increment(call, role, view.row_stride) && narrow(view.row_stride, &array->ld);
  const bool is_band = view.storage == HONE_BAND;
  const int64_t least = is_band ? view.lower_bands + view.upper_bands + 1 : view.rows;
  const int64_t ld = view.col_stride + is_band;
  return view.row_stride == 1 && (call->signature >= CLI_IM2COL ? ld == least : ld >= least) &&
         narrow(ld, &array->ld);
}

// A matrix that is stored by rows is its transpose stored by columns. BLAS cannot conjugate alone.
static bool turn_to_columns(const hn_spec *spec, cli_call *call) {
  const bool turns_c = is_by_rows(spec, CLI_C);
  char *const flags[] = {&call->transa, &call->transb};
  for (cli_role role = CLI_A; role <= CLI_B; role++) {
    if (is_by_rows(spec, role) == turns_c)
      continue;
    if (*flags[role] == 'c')
      return false;
    *flags[role] = *flags[role] == 'n' ? 't' : 'n';
  }
  if (turns_c) {
    const cli_call given = *call;
    call->m = given.n;
    call->n = given.m;
    call->transa = given.transb;
    call->transb = given.transa;
    call->arrays[CLI_A] = given.arrays[CLI_B];
    call->arrays[CLI_B] = given.arrays[CLI_A];
  }
  return true;
}

static void set_scalars(const hn_spec *spec, cli_call *call) {
  const bool is_rotation = call->signature == CLI_ROT;
  const double alpha = is_rotation                    ? HN_SPEC_COSINE
                       : call->signature == CLI_GELSY ? HN_SPEC_RCOND
                                                      : (double)spec->options[HN_ALPHA];
  const double beta = is_rotation ? HN_SPEC_SINE : (double)spec->options[HN_BETA];
  hn_store_scalar(hn_compute_type(call->type), &call->alpha, 0, hone_real(alpha));
  hn_store_scalar(hn_compute_type(call->type), &call->beta, 0, hone_real(beta));
}

// Files and the tuner write TRSV as a TRSM with one column, at which a peer's TRSM is far slower.
static void prefer_trsv(const hn_spec *spec, cli_call *call) {
  if (call->signature != CLI_TRSM || call->n != 1 || call->side != 'l' || call->batch != 1 ||
      spec->options[HN_ALPHA] != 1)
    return;
  call->signature = CLI_TRMV;
  call->name[strlen(call->name) - 1] = 'v';
  call->n = call->m;
  call->arrays[CLI_C].ld = 1;
}

// What the call needs that no peer has, or NULL.
static const char *extension_of(const hn_spec_call *made) {
  const int64_t *options = made->spec.options;
  const hone_type result = made->views[CLI_C].type;
  if (options[HN_BIAS] || options[HN_ACTIVATION] || options[HN_WITH])
    return "epilogue";
  if (options[HN_OUTER] > 1)
    return "second axis of a batch";
  if (options[HN_CHANNELS_LAST] || options[HN_GROUP_TOTAL] > 1)
    return "groups, and no channels last";
  return hn_is_coded(made->spec.precision.a) && !hn_is_integer(result) ? "decoder of this type"
                                                                       : NULL;
}

hone_status cli_call_from_spec(const hn_spec *spec, cli_call *call) {
  hn_spec_call made;
  HN_TRY(hn_spec_call_init(&made, spec));
  const hn_function function = spec->routine->function;
  *call = (cli_call){.type = spec->precision.a,
                     .result = made.views[CLI_C].type,
                     .by_list = function == HN_FN_GEMM_LIST || function == HN_FN_AXPBY_LIST,
                     .side = hn_spec_flag(spec, 's'),
                     .uplo = hn_spec_flag(spec, 'u'),
                     .transa = hn_spec_flag(spec, 'a'),
                     .transb = hn_spec_flag(spec, 'b'),
                     .diag = hn_spec_flag(spec, 'd'),
                     .op = hn_spec_flag(spec, 'o'),
                     .job = hn_spec_job(spec, CLI_B),
                     .job_vh = hn_spec_job(spec, CLI_VH)};
  if (extension_of(&made))
    return hn_fail(HONE_UNSUPPORTED, NULL, "it has no %s", extension_of(&made));
  if (!find_routine(spec, call))
    return hn_fail(HONE_UNSUPPORTED, NULL, "it has no %s", spec->routine->name);
  bool exists = read_sizes(spec, call) && takes_transposition(call) &&
                takes_scalars(call->signature, spec->options[HN_ALPHA], spec->options[HN_BETA]);
  for (cli_role role = CLI_A; exists && role < CLI_ROLES; role++)
    exists = read_array(&made, role, call);
  if (!exists || !turn_to_columns(spec, call))
    return hn_fail(HONE_UNSUPPORTED, NULL, "its %s cannot take these flags and operands",
                   call->name);
  set_scalars(spec, call);
  prefer_trsv(spec, call);
  return HONE_SUCCESS;
}
