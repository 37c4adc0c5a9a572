// For every routine, what hone_explain_steps says is what the public call launches.
#include <stdlib.h>
#include <string.h>

#include "api/spec_call.h"
#include "base/hash.h"
#include "base/text.h"
#include "hone_blas.h"
#include "support/mock_setup.h"

enum { MOST_STEPS = 512, MOST_ROUTINES = 128, BUFFER_BYTES = 128 << 20 };

typedef struct comparison {
  const char *problem;
  hone_handle handle;
  cl_mem buffers[HN_SPEC_OPERANDS];
  hone_step steps[MOST_STEPS];
  size_t count, launched;
  int64_t compiled;
  uint64_t digest;
  bool covered[MOST_ROUTINES];
  int split_steps, mma_steps;
} comparison;

static comparison seen;

static long value_of(const char *assignment) {
  return strtol(strchr(assignment, '=') + 1, NULL, 10);
}

// Each of the step's parameters that the kernel is compiled with has the same value there. In
// gemm_few a small problem narrows it, and a convolution may take fewer stages.
static bool has_parameters(const char *options, const hone_step *step) {
  if (strstr(step->kernel, "combine")) // it has its own
    return true;
  const char *rest = step->choice.parameters + strcspn(step->choice.parameters, " ");
  char word[64];
  bool agrees = true;
  while (hn_next_word(&rest, word, sizeof word)) {
    char define[sizeof word + 2] = "";
    hn_append(define, sizeof define, "-D%.*s=", (int)strcspn(word, "="), word);
    const char *found = hn_find_nocase(options, define);
    char given[sizeof word];
    const bool may_shrink = strcmp(step->choice.family, "gemm_few") == 0 ||
                            (strstr(seen.problem, "convgemm") && strstr(word, "stages="));
    if (found && hn_next_word(&(const char *){found + 2}, given, sizeof given))
      agrees &= hn_equal_nocase(given, word) || (may_shrink && value_of(given) < value_of(word));
  }
  return agrees;
}

static void compare_launch(const mock_launch *launch, void *unused) {
  (void)unused;
  const hone_step *step = &seen.steps[seen.launched % MOST_STEPS];
  if (seen.launched++ >= seen.count || strcmp(launch->kernel, step->kernel) != 0 ||
      launch->groups != step->work_groups || launch->group_size != step->group_size ||
      !has_parameters(launch->options, step) ||
      (launch->scratch && step->split > 1 && step->scratch_bytes == 0))
    fail_msg(
        "%s: launch %zu is %s on %lld x %lld, with %s; explain says %s on %lld x %lld, with %s",
        seen.problem, seen.launched, launch->kernel, (long long)launch->groups,
        (long long)launch->group_size, launch->options, step->kernel, (long long)step->work_groups,
        (long long)step->group_size, step->choice.parameters);
  // Partial sums are added by a later step, or by this one's last work-group.
  if (strcmp(step->kernel, "combine") == 0)
    assert_true(step[-1].split > 1 && step[-1].scratch_bytes > 0);
  seen.split_steps += step->split > 1;
  seen.mma_steps += strcmp(step->kernel, "gemm_mma") == 0;
  seen.digest = hn_hash_word(seen.digest, launch->digest);
}

static void watch(void) {
  seen.launched = 0;
  seen.digest = HN_HASH_START;
  mock_watch(compare_launch, NULL);
}

static void explain(const char *problem) {
  seen.problem = problem;
  assert_success(hone_explain_steps(seen.handle, problem, MOST_STEPS, seen.steps, &seen.count));
  assert_in_range(seen.count, 1, MOST_STEPS);
  seen.compiled = mock_count().compiled + mock_count().loaded;
  watch();
}

// The call needed no other kernel, and the problem's own call has the same arguments too.
static void compare(hone_status status) {
  assert_success(status);
  assert_int_equal(seen.launched, seen.count);
  assert_int_equal(mock_count().compiled + mock_count().loaded, seen.compiled);

  hn_spec spec;
  char written[HN_SPEC_TEXT_BYTES];
  assert_success(hn_spec_parse(seen.problem, &spec));
  hn_spec_format(&spec, written);
  assert_string_equal(written, seen.problem);
  seen.covered[spec.routine - hn_routine_forms] = true;

  hn_spec_call call;
  assert_success(hn_spec_call_init(&call, &spec));
  for (int i = 0; i < HN_SPEC_OPERANDS; i++)
    call.views[i].buffer = call.views[i].type ? seen.buffers[i] : NULL;
  const uint64_t digest = seen.digest;
  watch();
  assert_success(hn_spec_call_run(seen.handle, &call));
  mock_watch(NULL, NULL);
  if (seen.digest != digest)
    fail_msg("%s runs with other arguments than the public call", seen.problem);
}

#define CASE(problem, call) (explain(problem), compare(call))
#define COL HONE_COL_MAJOR
#define UP HONE_UPPER
#define LOW HONE_LOWER
#define N HONE_NO_TRANS
#define T HONE_TRANS
#define H HONE_CONJ_TRANS
#define A(step) a, 0, step
#define B(step) b, 0, step
#define C(step) c, 0, step
#define MATRIX(buffer, type, m, n) hone_matrix(buffer, HONE_##type, COL, m, n)
#define VECTOR_OF(buffer, type, n) hone_broadcast(MATRIX(buffer, type, n, 1), n, 1)
#define VECTOR(buffer, n) VECTOR_OF(buffer, F32, n)

static void call_with_options(hone_handle h, cl_mem a, cl_mem b, cl_mem c, cl_mem d) {
  const cl_float2 one = {{1, 0}};
  const hone_view by_rows = hone_matrix(c, HONE_F32, HONE_ROW_MAJOR, 300, 200);
  hone_epilogue epilogue = {.bias = hone_transposed(MATRIX(d, F16, 200, 1))};
  epilogue.bias.offset = 3;
  CASE("sgemm 300 200 100 tn alpha=-1 beta=1 gap=8",
       hone_sgemm(h, COL, T, N, 300, 200, 100, -1, A(108), B(108), 1, C(308), NO_EVENTS));
  CASE("hgemm 64 64 64 nn batch=9 lda=70 stridea=0 offsetb=2 stridec=5000",
       hone_hgemm_strided_batched(h, COL, N, N, 64, 64, 64, 1, A(70), 0, b, 2, 64, 4096, 0, C(64),
                                  5000, 9, NO_EVENTS));
  CASE("hgemm_fused 300 200 100 nn bias=row typec=s formc=rows typebias=h offsetbias=3",
       hone_gemm_fused(h, HN_ONE, MATRIX(a, F16, 300, 100), MATRIX(b, F16, 100, 200), HN_ZERO,
                       by_rows, &epilogue, NO_EVENTS));
  CASE("cgemm 40 30 40 nn forma=triangular+upper+conj",
       hone_gemm(h, HN_ONE,
                 hone_conjugated(hone_structured(MATRIX(a, C32, 40, 40), HONE_TRIANGULAR, UP)),
                 MATRIX(b, C32, 40, 30), HN_ZERO, MATRIX(c, C32, 40, 30), NO_EVENTS));
  CASE("sgbmv 900 700 3 2 beta=1 inc=2 gap=1",
       hone_sgbmv(h, COL, N, 900, 700, 3, 2, 1, A(7), B(2), 1, C(2), NO_EVENTS));
  CASE("caxpy 5000 inca=-3 offsetc=1", hone_caxpy(h, 5000, one, A(-3), c, 1, 1, NO_EVENTS));
}

static void call_every_routine(hone_handle h, cl_mem a, cl_mem b, cl_mem c, cl_mem d, cl_mem e) {
  const cl_float2 one = {{1, 0}};
  const cl_float2 zero = {{0, 0}};
  const float ones[] = {1, 1};
  const float zeros[] = {0, 0};
  const uint64_t offsets[] = {0, 64};
  const hone_window window = {3, 32, 30, 3, 5, 1, 1, 2, 2, 1, 1, .flip = 0};
  const hone_epilogue epilogue = {.bias = MATRIX(d, F16, 304, 1),
                                  .activation = HONE_ACTIVATION_GELU};
  CASE("sgemm 300 200 100 tn",
       hone_sgemm(h, COL, T, N, 300, 200, 100, 1, A(100), B(100), 0, C(300), NO_EVENTS));
  CASE("sgemm 4096 1 4096 nn",
       hone_sgemm(h, COL, N, N, 4096, 1, 4096, 1, A(4096), B(4096), 0, C(4096), NO_EVENTS));
  CASE("dgemm 40 30 90000 nt",
       hone_dgemm(h, COL, N, T, 40, 30, 90000, 1, A(40), B(30), 0, C(40), NO_EVENTS));
  CASE("cgemm 33 17 65 ct",
       hone_cgemm(h, COL, H, T, 33, 17, 65, one, A(65), B(17), zero, C(33), NO_EVENTS));
  CASE("sgemm_strided_batched 8 8 8 nn batch=999",
       hone_sgemm_strided_batched(h, COL, N, N, 8, 8, 8, 1, A(8), 64, B(8), 64, 0, C(8), 64, 999,
                                  NO_EVENTS));
  CASE("sgemm_batched 8 8 8 nn batch=2",
       hone_sgemm_batched(h, COL, N, N, 8, 8, 8, ones, a, offsets, 8, b, offsets, 8, zeros, c,
                          offsets, 8, 2, NO_EVENTS));
  CASE("hxsgemm 300 200 100 nn",
       hone_gemm(h, HN_ONE, MATRIX(a, F16, 300, 100), MATRIX(b, F32, 100, 200), HN_ZERO,
                 MATRIX(c, F32, 300, 200), NO_EVENTS));
  CASE("i8gemm 300 200 100 nn",
       hone_gemm(h, HN_ONE, MATRIX(a, I8, 300, 100), MATRIX(b, I8, 100, 200), HN_ZERO,
                 MATRIX(c, I32, 300, 200), NO_EVENTS));
  CASE("hgemm_fused 304 200 128 nn bias=column activation=gelu",
       hone_gemm_fused(h, HN_ONE, MATRIX(a, F16, 304, 128), MATRIX(b, F16, 128, 200), HN_ZERO,
                       MATRIX(c, F16, 304, 200), &epilogue, NO_EVENTS));
  CASE("sgemmt 300 100 utn",
       hone_sgemmt(h, COL, UP, T, N, 300, 100, 1, A(100), B(100), 0, C(300), NO_EVENTS));
  CASE("ssymm 900 800 ru",
       hone_ssymm(h, COL, HONE_RIGHT, UP, 900, 800, 1, A(800), B(900), 0, C(900), NO_EVENTS));
  CASE("ssymm 40 30",
       hone_ssymm(h, COL, HONE_LEFT, LOW, 40, 30, 1, A(40), B(40), 0, C(40), NO_EVENTS));
  CASE("chemm 900 800",
       hone_chemm(h, COL, HONE_LEFT, LOW, 900, 800, one, A(900), B(900), zero, C(900), NO_EVENTS));
  CASE("ssyrk 300 100 ut", hone_ssyrk(h, COL, UP, T, 300, 100, 1, A(100), 0, C(300), NO_EVENTS));
  CASE("cherk 300 100", hone_cherk(h, COL, LOW, N, 300, 100, 1, A(300), 0, C(300), NO_EVENTS));
  CASE("ssyr2k 300 100 lt",
       hone_ssyr2k(h, COL, LOW, T, 300, 100, 1, A(100), B(100), 0, C(300), NO_EVENTS));
  CASE("cher2k 300 100 uc",
       hone_cher2k(h, COL, UP, H, 300, 100, one, A(100), B(100), 0, C(300), NO_EVENTS));
  CASE("strmm 900 800 rutn", hone_strmm(h, COL, HONE_RIGHT, UP, T, HONE_NON_UNIT, 900, 800, 1,
                                        A(800), C(900), NO_EVENTS));
  CASE("strsm 3000 2000", hone_strsm(h, COL, HONE_LEFT, LOW, N, HONE_UNIT, 3000, 2000, 1, A(3000),
                                     C(3000), NO_EVENTS));
  CASE("ctrsm 200 700 rlcn", hone_ctrsm(h, COL, HONE_RIGHT, LOW, H, HONE_NON_UNIT, 200, 700, one,
                                        A(700), C(200), NO_EVENTS));
  CASE("strsm_strided_batched 16 4 batch=99",
       hone_strsm_strided_batched(h, COL, HONE_LEFT, LOW, N, HONE_UNIT, 16, 4, 1, A(16), 256, C(16),
                                  64, 99, NO_EVENTS));
  CASE("sgemv 90000 20 t", hone_sgemv(h, COL, T, 90000, 20, 1, A(90000), B(1), 0, C(1), NO_EVENTS));
  CASE("sgemv_strided_batched 8 9 batch=999",
       hone_sgemv_strided_batched(h, COL, N, 8, 9, 1, A(8), 72, B(1), 9, 0, C(1), 8, 999,
                                  NO_EVENTS));
  CASE("sgbmv 9000 7000 3 0 t",
       hone_sgbmv(h, COL, T, 9000, 7000, 3, 0, 1, A(4), B(1), 0, C(1), NO_EVENTS));
  CASE("sgbmv 900 700 300 200",
       hone_sgbmv(h, COL, N, 900, 700, 300, 200, 1, A(501), B(1), 0, C(1), NO_EVENTS));
  CASE("csymv 900 u", hone_csymv(h, COL, UP, 900, one, A(900), B(1), zero, C(1), NO_EVENTS));
  CASE("chemv 900", hone_chemv(h, COL, LOW, 900, one, A(900), B(1), zero, C(1), NO_EVENTS));
  CASE("ssbmv 900 300 u", hone_ssbmv(h, COL, UP, 900, 300, 1, A(301), B(1), 0, C(1), NO_EVENTS));
  CASE("chbmv 900 5", hone_chbmv(h, COL, LOW, 900, 5, one, A(6), B(1), zero, C(1), NO_EVENTS));
  CASE("sspmv 900", hone_sspmv(h, COL, LOW, 900, 1, a, 0, B(1), 0, C(1), NO_EVENTS));
  CASE("chpmv 900 u", hone_chpmv(h, COL, UP, 900, one, a, 0, B(1), zero, C(1), NO_EVENTS));
  CASE("strmv 900 utn", hone_strmv(h, COL, UP, T, HONE_NON_UNIT, 900, A(900), C(1), NO_EVENTS));
  CASE("stbmv 900 7", hone_stbmv(h, COL, LOW, N, HONE_UNIT, 900, 7, A(8), C(1), NO_EVENTS));
  CASE("stpmv 900 unu", hone_stpmv(h, COL, UP, N, HONE_UNIT, 900, a, 0, C(1), NO_EVENTS));
  CASE("strsv 3000 ltn", hone_strsv(h, COL, LOW, T, HONE_NON_UNIT, 3000, A(3000), C(1), NO_EVENTS));
  CASE("stbsv 3000 700 unn",
       hone_stbsv(h, COL, UP, N, HONE_NON_UNIT, 3000, 700, A(701), C(1), NO_EVENTS));
  CASE("stpsv 3000", hone_stpsv(h, COL, LOW, N, HONE_UNIT, 3000, a, 0, C(1), NO_EVENTS));
  CASE("sger 900 70", hone_sger(h, COL, 900, 70, 1, A(1), B(1), C(900), NO_EVENTS));
  CASE("cgeru 900 70", hone_cgeru(h, COL, 900, 70, one, A(1), B(1), C(900), NO_EVENTS));
  CASE("cgerc 900 70", hone_cgerc(h, COL, 900, 70, one, A(1), B(1), C(900), NO_EVENTS));
  CASE("ssyr 900 u", hone_ssyr(h, COL, UP, 900, 1, A(1), C(900), NO_EVENTS));
  CASE("cher 900", hone_cher(h, COL, LOW, 900, 1, A(1), C(900), NO_EVENTS));
  CASE("sspr 900", hone_sspr(h, COL, LOW, 900, 1, A(1), c, 0, NO_EVENTS));
  CASE("chpr 900 u", hone_chpr(h, COL, UP, 900, 1, A(1), c, 0, NO_EVENTS));
  CASE("ssyr2 900", hone_ssyr2(h, COL, LOW, 900, 1, A(1), B(1), C(900), NO_EVENTS));
  CASE("cher2 900 u", hone_cher2(h, COL, UP, 900, one, A(1), B(1), C(900), NO_EVENTS));
  CASE("sspr2 900 u", hone_sspr2(h, COL, UP, 900, 1, A(1), B(1), c, 0, NO_EVENTS));
  CASE("chpr2 900", hone_chpr2(h, COL, LOW, 900, one, A(1), B(1), c, 0, NO_EVENTS));
  CASE("saxpy 90000", hone_saxpy(h, 90000, 1, A(1), C(1), NO_EVENTS));
  CASE("saxpby 90000", hone_saxpby(h, 90000, 1, A(1), 1, C(1), NO_EVENTS));
  CASE("scopy 90000", hone_scopy(h, 90000, A(1), C(1), NO_EVENTS));
  CASE("saxpy_batched 64 batch=2",
       hone_saxpy_batched(h, 64, ones, a, offsets, 1, c, offsets, 1, 2, NO_EVENTS));
  CASE("cscal 90000", hone_cscal(h, 90000, one, C(1), NO_EVENTS));
  CASE("sswap 90000", hone_sswap(h, 90000, A(1), C(1), NO_EVENTS));
  CASE("shad 90000", hone_shad(h, 90000, 1, A(1), B(1), 0, C(1), NO_EVENTS));
  CASE("sdiv 900",
       hone_div(h, HN_ONE, VECTOR(a, 900), VECTOR(b, 900), HN_ZERO, VECTOR(c, 900), NO_EVENTS));
  CASE("sdiv_no_nan 900", hone_div_no_nan(h, HN_ONE, VECTOR(a, 900), VECTOR(b, 900), HN_ZERO,
                                          VECTOR(c, 900), NO_EVENTS));
  CASE("drot 90000", hone_drot(h, 90000, A(1), C(1), 0.6, 0.8, NO_EVENTS));
  CASE("srotm 90000", hone_srotm(h, 90000, A(1), C(1), b, 0, NO_EVENTS));
  CASE("crotg", hone_crotg(h, a, 0, b, 0, c, 0, d, 0, NO_EVENTS));
  CASE("srotmg", hone_srotmg(h, a, 0, b, 0, c, 0, d, 0, e, 0, NO_EVENTS));
  CASE("sdot 9000000", hone_sdot(h, 9000000, A(1), B(1), c, 0, NO_EVENTS));
  CASE("cdotu 900", hone_cdotu(h, 900, A(1), B(1), c, 0, NO_EVENTS));
  CASE("cdotc 900", hone_cdotc(h, 900, A(1), B(1), c, 0, NO_EVENTS));
  CASE("dsdot 900", hone_dsdot(h, 900, A(1), B(1), c, 0, NO_EVENTS));
  CASE("sdsdot 900", hone_sdsdot(h, 900, 0, A(1), B(1), c, 0, NO_EVENTS));
  CASE("scnrm2 90000", hone_scnrm2(h, 90000, A(1), c, 0, NO_EVENTS));
  CASE("dasum 90000", hone_dasum(h, 90000, A(1), c, 0, NO_EVENTS));
  CASE("dzsum 90000", hone_dzsum(h, 90000, A(1), c, 0, NO_EVENTS));
  CASE("isamax 90000", hone_isamax(h, 90000, A(1), c, 0, NO_EVENTS));
  CASE("icamin 90000", hone_icamin(h, 90000, A(1), c, 0, NO_EVENTS));
  CASE("idmax 90000", hone_idmax(h, 90000, A(1), c, 0, NO_EVENTS));
  CASE("ihmin 90000", hone_ihmin(h, 90000, A(1), c, 0, NO_EVENTS));
  const hone_view index = {
      .buffer = c, .type = HONE_U64, .rows = 1, .cols = 1, .batch = 1, .row_stride = 1};
  CASE("isargmax 90000", hone_reduce(h, HONE_ARGMAX, VECTOR(a, 90000), index, NO_EVENTS));
  CASE("somatcopy 900 700 t", hone_somatcopy(h, COL, T, 900, 700, 1, A(900), C(700), NO_EVENTS));
  CASE("sxhconvert 900 700",
       hone_convert(h, COL, N, 900, 700, HONE_F32, A(900), HONE_F16, C(900), NO_EVENTS));
  CASE("spadcopy 90 70 80 100 t",
       hone_spadcopy(h, COL, T, 90, 70, 80, 100, 1, A(90), C(80), NO_EVENTS));
  CASE("sim2col 3 32 30 3 5 pad=1 stride=2", hone_sim2col(h, &window, a, 0, c, 0, NO_EVENTS));
  CASE("scol2im 3 32 30 3 5 pad=1 stride=2", hone_scol2im(h, &window, a, 0, 0, c, 0, NO_EVENTS));
  CASE("sconvgemm 3 32 30 3 5 16 pad=1 stride=2 batch=4",
       hone_sconvgemm(h, &window, 16, 4, a, 0, b, 0, c, 0, NO_EVENTS));
  assert_success(hone_set_math(h, HONE_MATH_TF32));
  CASE("tf32gemm 300 200 100 nn",
       hone_sgemm(h, COL, N, N, 300, 200, 100, 1, A(300), B(100), 0, C(300), NO_EVENTS));
}

// With the strides that a problem gives it.
static hone_view one_element(cl_mem buffer, hone_type type) {
  hone_view view = hone_matrix(buffer, type, COL, 1, 1);
  view.col_stride = 0;
  return view;
}

static void call_factorisations(hone_handle h, cl_mem a, cl_mem b, cl_mem c, cl_mem d) {
  const hone_view info = one_element(d, HONE_I32);
  const hone_view pivots = VECTOR_OF(b, I32, 70);
  const hone_view tau = VECTOR_OF(b, C32, 40);
  const hone_view square = MATRIX(a, F32, 70, 70);
  const hone_view in_place = MATRIX(c, F32, 70, 70);
  const hone_view sides = MATRIX(c, F32, 70, 5);
  const hone_view high = MATRIX(a, C32, 70, 40);
  CASE("spotrf 70 u",
       hone_potrf(h, hone_structured(in_place, HONE_SYMMETRIC, UP), info, NO_EVENTS));
  CASE("spotrs 70 5",
       hone_potrs(h, hone_structured(square, HONE_SYMMETRIC, LOW), sides, NO_EVENTS));
  CASE("spotri 70", hone_potri(h, hone_structured(in_place, HONE_SYMMETRIC, LOW), info, NO_EVENTS));
  CASE("sgetrf 70 90 batch=3 typeb=u32 formc=rows",
       hone_getrf(h, hone_batched(hone_matrix(c, HONE_F32, HONE_ROW_MAJOR, 70, 90), 3, 6300),
                  hone_batched(VECTOR_OF(b, U32, 70), 3, 70), hone_batched(info, 3, 1), NO_EVENTS));
  CASE("sgetrs 70 5 t", hone_getrs(h, T, square, pivots, sides, NO_EVENTS));
  CASE("sgetri 70", hone_getri(h, in_place, pivots, info, NO_EVENTS));
  CASE("cdet 70 l", hone_det(h, HONE_LOG_ABS, MATRIX(a, C32, 70, 70), pivots,
                             one_element(c, HONE_F32), NO_EVENTS));
  CASE("slaswp 90 5 70 t", hone_laswp(h, T, pivots, MATRIX(c, F32, 90, 5), NO_EVENTS));
  CASE("strtri 70 un",
       hone_trtri(h, hone_structured(in_place, HONE_TRIANGULAR, UP), info, NO_EVENTS));
  CASE("cgeqrf 70 40", hone_geqrf(h, MATRIX(c, C32, 70, 40), tau, NO_EVENTS));
  CASE("cunmqr 70 5 40 lc", hone_unmqr(h, H, high, tau, MATRIX(c, C32, 70, 5), NO_EVENTS));
  CASE("sormqr 5 70 70 rn", hone_unmqr(h, T, square, VECTOR_OF(b, F32, 70),
                                       hone_transposed(MATRIX(c, F32, 5, 70)), NO_EVENTS));
  CASE("cungqr 70 50 40", hone_ungqr(h, MATRIX(c, C32, 70, 50), tau, NO_EVENTS));
  CASE("cgels 70 40 5 c", hone_gels(h, H, high, MATRIX(c, C32, 70, 5), info, NO_EVENTS));
  CASE("sgelsy 9 12 5",
       hone_gelsy(h, HN_SPEC_RCOND, MATRIX(a, F32, 9, 12), MATRIX(c, F32, 12, 5), info, NO_EVENTS));
}

static void call_spectra(hone_handle h, cl_mem a, cl_mem b, cl_mem c, cl_mem d) {
  const hone_view info = one_element(d, HONE_I32);
  const hone_view values = VECTOR(c, 40);
  const hone_view square = MATRIX(a, C32, 40, 40), v = MATRIX(b, C32, 40, 40);
  const hone_view high = MATRIX(a, F32, 70, 40);
  const hone_view thin = MATRIX(b, F32, 70, 40), whole = MATRIX(b, F32, 70, 70);
  const hone_view vh = MATRIX(seen.buffers[HN_ROLE_VH], F32, 40, 40);
  CASE("cheev 40 v",
       hone_heev(h, hone_structured(square, HONE_HERMITIAN, LOW), values, &v, info, NO_EVENTS));
  CASE("cheev 40 nu",
       hone_heev(h, hone_structured(square, HONE_HERMITIAN, UP), values, NULL, info, NO_EVENTS));
  CASE("sgesvd 70 40", hone_gesvd(h, high, values, NULL, NULL, info, NO_EVENTS));
  CASE("sgesvd 70 40 s", hone_gesvd(h, high, values, &thin, &vh, info, NO_EVENTS));
  CASE("sgesvd 70 40 an", hone_gesvd(h, high, values, &whole, NULL, info, NO_EVENTS));
  const hone_view turned = hone_transposed(vh);
  CASE("sgesvd 70 40 ns formvh=rows", hone_gesvd(h, high, values, NULL, &turned, info, NO_EVENTS));
}

// A layer's weights, with a row of blocks for each output.
static hone_view weights_in(cl_mem buffer, hone_type type, int64_t rows, int64_t cols) {
  hone_view view = hone_matrix(buffer, type, HONE_ROW_MAJOR, rows, cols);
  view.row_stride = hn_bytes_of(type, cols);
  return view;
}

static void call_layers(hone_handle h, const cl_mem *of) {
  const hone_view weights = weights_in(of[0], HONE_Q4_0, 512, 256);
  const hone_view tokens = MATRIX(of[1], F16, 256, 4);
  const hone_view out = MATRIX(of[2], F16, 512, 4);
  const hone_view scale = VECTOR_OF(of[HN_ROLE_ROW_SCALE], F32, 512);
  const hone_view gate = MATRIX(of[HN_ROLE_GATE], F16, 512, 4);
  const hone_epilogue gated = {
      .activation = HONE_ACTIVATION_SILU, .row_scale = &scale, .gate = &gate};
  CASE("q4_0xhgemm_few 512 4 256 tn",
       hone_gemm(h, HN_ONE, weights, tokens, HN_ZERO, out, NO_EVENTS));
  CASE("q4_0xhgemm_fused 512 4 256 tn activation=silu with=rowscale+gate typerowscale=s",
       hone_gemm_fused(h, HN_ONE, weights, tokens, HN_ZERO, out, &gated, NO_EVENTS));
  CASE("q4_0xhgemv 256 512 t", hone_gemv(h, HN_ONE, weights, VECTOR_OF(of[1], F16, 256), HN_ZERO,
                                         VECTOR_OF(of[2], F16, 512), NO_EVENTS));
  CASE("q4_0omatcopy 256 512",
       hone_copy(h, HN_ONE, hone_transposed(weights), MATRIX(of[2], F32, 256, 512), NO_EVENTS));
  CASE("hgemm 64 4 256 nn batch=3 outer=5 stridea=0 ldc=72",
       hone_gemm(
           h, HN_ONE, hone_outer_batched(MATRIX(of[0], F16, 64, 256), 5, 16384),
           hone_outer_batched(hone_batched(tokens, 3, 1024), 5, 3072), HN_ZERO,
           hone_outer_batched(
               hone_batched(hone_block(MATRIX(of[2], F16, 72, 4), 0, 0, 64, 4), 3, 288), 5, 864),
           NO_EVENTS));

  const hone_view sizes = hone_vector(of[HN_SPEC_SIZES], HONE_I32, 6);
  const hone_view indices = hone_vector(of[HN_SPEC_INDICES], HONE_I32, 6);
  const hone_view experts = hone_transposed(weights_in(of[1], HONE_Q4_K, 512, 256));
  CASE("hxq4_kgemm_grouped 40 512 256 8 tn by=sizes+indices groups=6 formc=rows",
       hone_gemm_grouped(h, &(hone_groups){.sizes = &sizes, .indices = &indices}, HN_ONE,
                         hone_transposed(MATRIX(of[0], F16, 256, 40)),
                         hone_batched(experts, 8, 73728), HN_ZERO,
                         hone_transposed(MATRIX(of[2], F16, 512, 40)), NULL, NO_EVENTS));

  const hone_window window = {16, 9, 9, 3, 3, 1, 1, 1, 1, 1, 1, .channels_last = 1, .groups = 2};
  const hone_epilogue biased = {.bias = hone_transposed(VECTOR_OF(of[3], F16, 32))};
  CASE("hconvgemm 16 9 9 3 3 32 pad=1 layout=nhwc groups=2 bias=row formc=rows",
       hone_convgemm_fused(h, &window, HN_ONE, VECTOR_OF(of[0], F16, 1296),
                           MATRIX(of[1], F16, 72, 32), HN_ZERO,
                           hone_transposed(MATRIX(of[2], F16, 32, 81)), &biased, NO_EVENTS));

  assert_success(hone_set_math(h, HONE_MATH_NARROW));
  CASE("hxsgemm 300 200 100 nn math=narrow",
       hone_gemm(h, HN_ONE, MATRIX(of[0], F16, 300, 100), MATRIX(of[1], F32, 100, 200), HN_ZERO,
                 MATRIX(of[2], F32, 300, 200), NO_EVENTS));
  assert_success(hone_set_math(h, HONE_MATH_DEFAULT));
}

static void compare_on(hone_handle handle) {
  seen = (comparison){.handle = handle};
  cl_mem *buffers = seen.buffers;
  for (int i = 0; i < HN_SPEC_OPERANDS; i++)
    buffers[i] =
        clCreateBuffer(hone_context(handle), CL_MEM_ALLOC_HOST_PTR, BUFFER_BYTES + i, NULL, NULL);
  call_with_options(handle, buffers[0], buffers[1], buffers[2], buffers[3]);
  call_factorisations(handle, buffers[0], buffers[1], buffers[2], buffers[3]);
  call_spectra(handle, buffers[0], buffers[1], buffers[2], buffers[3]);
  call_layers(handle, buffers);
  call_every_routine(handle, buffers[0], buffers[1], buffers[2], buffers[3], buffers[4]);
  for (int i = 0; i < HN_SPEC_OPERANDS; i++)
    clReleaseMemObject(buffers[i]);
  hone_destroy(handle);
  assert_true(seen.split_steps > 0);
  for (int i = 0; i < hn_routine_form_count; i++)
    if (!seen.covered[i])
      fail_msg("no case calls %s", hn_routine_forms[i].name);
}

static void on_a_gpu(void **state) {
  (void)state;
  compare_on(open_mock(mock_roomy_gpu()));
}

static void on_a_cpu(void **state) {
  (void)state;
  compare_on(open_mock(mock_cpu()));
}

// The mock fails the self-tests, so there the tensor cores run only if they are pinned.
static void on_the_h100(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assume_cooperation(handle);
  assert_success(hone_pin(handle, "gemm", HONE_F32, "mma tile_m=64"));
  assert_success(hone_pin(handle, "gemm", HONE_F16, "wgmma tile_m=128"));
  compare_on(handle);
  assert_true(seen.mma_steps > 0);
}

static void the_main_choice_is_that_of_the_calls_family(void **state) {
  (void)state;
  static const char *const cases[][3] = {
      {"sgemm 4096 1 4096", "gemv_n", "sgemv 4096 4096"},
      {"ssymm 900 800", "gemm", "sgemm 900 800 900 nn"},
      {"hxq4_kgemm 1 512 256 tn", "gemm_few", "q4_kxhgemm_few 512 1 256 tn"},
      {"htrsm 1 1", "solve", "htrsm 1 1"},
      {"sgels 900 80 1", "geqrf", "sgeqrf 900 80"},
      {"srotg", "", ""}};
  hone_handle handle = open_mock(mock_roomy_gpu());
  int launches = 0;
  mock_watch(count_launch, &launches);
  for (int i = 0; i < HN_COUNT(cases); i++) {
    hone_choice choice;
    assert_success(hone_explain(handle, cases[i][0], &choice));
    assert_string_equal(choice.family, cases[i][1]);
    assert_string_equal(choice.problem, cases[i][2]);
  }
  mock_watch(NULL, NULL);
  assert_int_equal(launches, 0);
  hone_destroy(handle);
}

static void what_a_call_refuses_is_refused(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  size_t count = 0;
  assert_success(hone_explain_steps(handle, "ssymm 3000 3000", 0, NULL, &count));
  assert_true(count >= 2);
  assert_refused(hone_explain_steps(handle, "saxpy 8", 1, NULL, &count), HONE_INVALID_ARGUMENT,
                 "steps is null");
  assert_refused(hone_explain_steps(handle, "i8gemv 8 8", 0, NULL, &count), HONE_INVALID_ARGUMENT,
                 "take integers");
  assert_refused(hone_explain_steps(handle, "spadcopy 8 8 4 4", 0, NULL, &count), HONE_INVALID_SIZE,
                 "must be 8 x 8");
  assert_refused(hone_explain_steps(handle, "hpotrf 8", 0, NULL, &count), HONE_INVALID_ARGUMENT,
                 "only the precisions s, d, c and z");
  assert_refused(hone_explain_steps(handle, "sormqr 8 4 5 rn", 0, NULL, &count), HONE_INVALID_SIZE,
                 "K must be N at most");
  static const char *const wrong_sizes[][2] = {
      {"q4_0xhgemm 64 1 100 tn", "A is q4_0, and a stored column of 100 elements is no whole"},
      {"hxq6_kgemm 1 64 128", "B is q6_k, and a stored column of 128 elements is no whole"},
      {"q8_0xsgemv 64 64 inca=2", "its inc must be 1"},
      {"sgemm_grouped 8 8 8 4 groups=3", "one for each matrix"},
      {"sconvgemm 6 9 9 3 3 8 groups=4", "must divide the 6 channels"}};
  for (int i = 0; i < HN_COUNT(wrong_sizes); i++)
    assert_refused(hone_explain_steps(handle, wrong_sizes[i][0], 0, NULL, &count),
                   HONE_INVALID_SIZE, wrong_sizes[i][1]);
  assert_refused(hone_explain_steps(handle, "tf32gemm 8 8 8 math=narrow", 0, NULL, &count),
                 HONE_INVALID_ARGUMENT, "a mode already");
  assert_refused(hone_explain_steps(handle, "stbsv 4000000000 4000", 0, NULL, &count),
                 HONE_INVALID_SIZE, "too many to explain");
  hone_destroy(handle);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(on_a_gpu), mock_test(on_a_cpu),
                                     mock_test(on_the_h100),
                                     mock_test(the_main_choice_is_that_of_the_calls_family),
                                     mock_test(what_a_call_refuses_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
