// The CPU's solvers on odd shapes in every precision, on any device that takes them. Strips are
// short here, so that small problems have several.
#include <math.h>
#include <string.h>

#include "api/handle.h"
#include "base/integer.h"
#include "device.h"
#include "hone_blas.h"
#include "runtime/seats.h"
#include "support/cases.h"

// Of two routines, a precision takes the first that it has.
typedef struct sample {
  const char *routines[2];
  int64_t sizes[4];
} sample;

typedef struct suite {
  const char *family, *parameters;
  hn_family direction; // that the cases take through a matrix, if they have a choice
  const sample *samples;
  int count;
} suite;

#define SAMPLES(list) list, HN_COUNT(list)

// Simulating a problem large enough to be shared among work-groups takes long. Double complex gets
// there with the fewest elements, so it alone runs those.
enum { SIMULATED_WORK = 20000 };

// Returns false if it is left out.
static bool run_sample(hone_handle handle, const suite *s, const sample *given, hone_type type) {
  check_setting setting = setting_for(handle);
  setting.max_work = HN_HUGE;
  setting.sizes = given->sizes;
  setting.focus = &(check_sweep){.family = s->direction};
  const check_routine *routine = check_find_routine(given->routines[0]);
  if (!can_run(&setting, routine, hn_precision_of(type)) && given->routines[1])
    routine = check_find_routine(given->routines[1]);
  const int64_t *size = given->sizes;
  const bool slow = is_simulated(handle) && size[0] * size[1] * size[2] > SIMULATED_WORK;
  if (!can_run(&setting, routine, hn_precision_of(type)) || (slow && type != HONE_C64))
    return false;
  for (int index = 0; index < (slow ? 1 : is_simulated(handle) ? 2 : 8); index++) {
    check_trial trial;
    check_draw(&trial, &setting, routine, hn_precision_of(type), index, index + (int)type % 2);
    assert_right(handle, &trial);
  }
  return true;
}

static void pin(hone_handle handle, const char *family, hone_type type, const char *parameters) {
  const hn_device *device = cli_device_of(handle);
  if (strstr(parameters, "strips") && device->kind != HN_CPU && !is_simulated(handle))
    skip();
  assert_success(hone_pin(handle, family, type, parameters));
}

static void run_in(hone_handle handle, const suite *s, hone_type first, hone_type last) {
  for (hone_type type = first; type <= last; type++) {
    pin(handle, s->family, type, s->parameters);
    bool ran = false;
    for (int i = 0; i < s->count; i++)
      ran |= run_sample(handle, s, &s->samples[i], type);
    if (ran)
      assert_pin_ran(handle, s->family);
    assert_success(hone_pin(handle, s->family, type, NULL));
  }
}

static void run(hone_handle handle, const suite *s) {
  run_in(handle, s, HONE_F16, HONE_C64);
}

static void maps(void **state) {
  static const sample samples[] = {
      {{"axpby"}, {3, 1, 1, 1}}, {{"axpby"}, {77, 1, 1, 1}}, {{"axpby"}, {70001, 1, 1, 1}}};
  run(*state, &(suite){"map", "stream", HN_MAP, SAMPLES(samples)});
}

static void reductions(void **state) {
  static const sample samples[] = {{{"dot", "dotc"}, {1301, 1, 1, 1}},
                                   {{"dot", "dotc"}, {140001, 1, 1, 1}},
                                   {{"iamax"}, {4507, 1, 1, 1}},
                                   {{"nrm2"}, {1301, 1, 1, 1}}};
  run(*state, &(suite){"reduce", "stream", HN_REDUCE, SAMPLES(samples)});
}

// The long ones share out their results in one direction, and their terms in the other.
static const sample products[] = {{{"gemv"}, {3, 5, 1, 1}},     {{"gemv"}, {269, 11, 1, 1}},
                                  {{"gemv"}, {19, 263, 1, 1}},  {{"gemv"}, {13, 5303, 1, 1}},
                                  {{"gemv"}, {5303, 13, 1, 1}}, {{"gbmv"}, {83, 71, 1, 1}}};

static void products_by_adding_columns(void **state) {
  run(*state, &(suite){"gemv_n", "strips strip=1 columns=4 width=2", HN_GEMV_N, SAMPLES(products)});
}

static void products_by_dots(void **state) {
  run(*state, &(suite){"gemv_t", "strips strip=1 columns=6", HN_GEMV_T, SAMPLES(products)});
}

// A triangle is shared out by pieces from both of its ends.
static void triangular_products(void **state) {
  static const sample samples[] = {
      {{"trmv"}, {531, 531, 1, 1}}, {{"tpmv"}, {75, 1, 1, 1}}, {{"tbmv"}, {75, 1, 1, 1}}};
  run_in(*state,
         &(suite){"gemv_n", "strips strip=1 columns=4 width=2", HN_GEMV_N, SAMPLES(samples)},
         HONE_F32, HONE_F32);
  run_in(*state, &(suite){"gemv_t", "strips strip=1 columns=6", HN_GEMV_T, SAMPLES(samples)},
         HONE_C32, HONE_C32);
}

static void symmetric_products(void **state) {
  static const sample samples[] = {{{"hemv", "symv"}, {3, 3, 1, 1}},
                                   {{"hemv", "symv"}, {391, 391, 1, 1}},
                                   {{"hpmv", "spmv"}, {71, 71, 1, 1}},
                                   {{"hbmv", "sbmv"}, {79, 79, 1, 1}}};
  run(*state, &(suite){"symv", "strips strip=1", HN_SYMV, SAMPLES(samples)});
}

static void rank_updates(void **state) {
  static const sample samples[] = {{{"her2", "syr2"}, {267, 267, 1, 1}},
                                   {{"hpr2", "spr2"}, {67, 67, 1, 1}}};
  static const sample rectangles[] = {{{"ger"}, {269, 5, 1, 1}}, {{"ger"}, {23003, 3, 1, 1}}};
  run(*state, &(suite){"rank", "strips strip=1", HN_RANK, SAMPLES(samples)});
  run_in(*state, &(suite){"rank", "strips strip=1", HN_RANK, SAMPLES(rectangles)}, HONE_F32,
         HONE_F32);
}

static void copies(void **state) {
  static const sample samples[] = {{{"padcopy"}, {37, 5, 1, 1}}, {{"padcopy"}, {263, 269, 1, 1}}};
  run(*state, &(suite){"copy", "stream", HN_COPY, SAMPLES(samples)});
}

static void solves_by_strips(void **state) {
  static const sample samples[] = {
      {{"trsv"}, {269, 269, 1, 1}}, {{"tpsv"}, {71, 71, 1, 1}}, {{"tbsv"}, {139, 139, 1, 1}}};
  run(*state, &(suite){"solve", "strips strip=1", HN_SOLVE, SAMPLES(samples)});
}

static void solves_by_panels(void **state) {
  static const sample samples[] = {{{"trsm"}, {23, 37, 1, 1}},
                                   {{"trsm"}, {2, 5, 1, 1}},
                                   {{"trsm_strided_batched"}, {9, 19, 1, 5}}};
  run(*state, &(suite){"solve", "panels tile_rows=3", HN_SOLVE, SAMPLES(samples)});
}

static void direct_products(void **state) {
  static const sample samples[] = {{{"gemm"}, {35, 7, 5, 1}},
                                   {{"gemm"}, {24, 53, 3, 1}},
                                   {{"gemm"}, {37, 3, 11, 1}},
                                   {{"gemm"}, {61, 67, 131, 1}},
                                   {{"gemm_strided_batched"}, {3, 4, 5, 7}},
                                   {{"herk", "syrk"}, {21, 21, 5, 1}}};
  static const sample listed[] = {{{"gemm_batched"}, {17, 5, 3, 6}}};
  run(*state, &(suite){"gemm", "direct tile_n=3", HN_GEMM, SAMPLES(samples)});
  run_in(*state, &(suite){"gemm", "direct tile_n=3", HN_GEMM, SAMPLES(listed)}, HONE_F32, HONE_F32);
}

// Several shares, tasks and blocks of K each, so that a product in place has an order to keep.
static void packed_products_with_structure(void **state) {
  static const char parameters[] =
      "packed vector=4 tile_vectors=2 tile_n=3 block_m=48 block_k=64 task=192 fill=2";
  static const sample in_place[] = {{{"trmm"}, {19, 22, 1, 1}}};
  static const sample hermitian[] = {{{"hemm"}, {21, 18, 1, 1}}, {{"her2k"}, {21, 21, 35, 1}}};
  static const sample large[] = {{{"trmm"}, {409, 397, 1, 1}},
                                 {{"trmm"}, {211, 7, 1, 1}},
                                 {{"symm"}, {203, 199, 1, 1}},
                                 {{"syr2k"}, {401, 401, 67, 1}}};
  run_in(*state, &(suite){"gemm", parameters, HN_GEMM, SAMPLES(in_place)}, HONE_F32, HONE_F32);
  run_in(*state, &(suite){"gemm", parameters, HN_GEMM, SAMPLES(hermitian)}, HONE_C32, HONE_C32);
  if (!is_simulated(*state))
    run_in(*state, &(suite){"gemm", parameters, HN_GEMM, SAMPLES(large)}, HONE_F32, HONE_F32);
}

// The gaps hold NaN, and the buffer ends with the last element. On two cores or more the long
// vector has several shares, which PoCL merges in the same launch.
static void reductions_ignore_the_gaps_that_they_read(void **state) {
  enum { LONG = 1 << 17, SHORT = 1 << 9, MOST_STRIDE = 4 };
  static double values[LONG * MOST_STRIDE];
  hone_handle handle = *state;
  const int64_t n = is_simulated(handle) ? SHORT : LONG;
  pin(handle, "reduce", HONE_F32, "stream");
  for (int64_t stride = 1; stride <= MOST_STRIDE; stride++) {
    const int64_t count = (n - 1) * stride + 1;
    double wanted = 0;
    for (int64_t i = 0; i < count; i++) {
      values[i] = i % stride ? NAN : (double)(i % 7);
      wanted += i % stride ? 0 : values[i] * values[i];
    }
    cl_mem x = buffer_of(handle, HONE_F32, count, values);
    cl_mem result = buffer_filled(handle, HONE_F32, 1, -1);
    assert_success(hone_sdot(handle, n, x, 0, stride, x, 0, stride, result, 0, NO_EVENTS));
    assert_buffer(handle, result, HONE_F32, 1, &wanted);
  }
  assert_success(hone_pin(handle, "reduce", HONE_F32, NULL));
}

// Seats that no thread has, and seats that have no group. Each call adds 1 to every element.
static void each_group_is_done_once_whoever_sits_where(void **state) {
  enum { N = 300000, MOST_SEATS = 7 };
  hone_handle handle = *state;
  if (!handle->seats)
    skip();
  const hone_view x = hone_vector(buffer_filled(handle, HONE_F32, N, 1), HONE_F32, N);
  const hone_view y = hone_vector(buffer_filled(handle, HONE_F32, N, 0), HONE_F32, N);
  static double expected[N];
  hn_device device = *cli_device_of(handle);
  cl_mem own_seats = handle->seats;
  int calls = 0;
  for (device.profile.cores = 2; device.profile.cores <= MOST_SEATS; device.profile.cores++) {
    assert_success(hn_create_seats(hone_context(handle), &device, &handle->seats));
    pin(handle, "map", HONE_F32, device.profile.cores % 2 ? "stream fill=1" : "stream fill=4");
    for (int i = 0; i < 20; i++, calls++)
      assert_success(hone_axpby(handle, hone_real(1), x, hone_real(1), y, NO_EVENTS));
    assert_int_equal(clFinish(hone_queue(handle)), CL_SUCCESS);
    clReleaseMemObject(handle->seats);
  }
  handle->seats = own_seats;
  assert_success(hone_pin(handle, "map", HONE_F32, NULL));
  for (int i = 0; i < N; i++)
    expected[i] = calls;
  assert_buffer(handle, y.buffer, HONE_F32, N, expected);
}

// The lanes that a vector has beyond a column's stored part must not multiply an infinity by zero.
static void an_infinity_stays_within_the_band(void **state) {
  enum { N = 41, BANDS = 3, LD = 2 * BANDS + 1, PLACE = 20 };
  hone_handle handle = *state;
  double x[N], expected[N];
  for (int i = 0; i < N; i++) {
    x[i] = i == PLACE ? INFINITY : 0;
    expected[i] = hn_abs(i - PLACE) <= BANDS ? INFINITY : 0;
  }
  const hone_view a = hone_band_matrix(buffer_filled(handle, HONE_F32, (int64_t)LD * N, 1),
                                       HONE_F32, HONE_COL_MAJOR, N, N, BANDS, BANDS, LD);
  const hone_view from = hone_vector(buffer_of(handle, HONE_F32, N, x), HONE_F32, N);
  const hone_view to = hone_vector(buffer_filled(handle, HONE_F32, N, NAN), HONE_F32, N);
  pin(handle, "gemv_n", HONE_F32, "strips strip=1 columns=4 width=2");
  pin(handle, "gemv_t", HONE_F32, "strips strip=1 columns=6");
  for (int transposed = 0; transposed < 2; transposed++) {
    assert_success(hone_gemv(handle, hone_real(1), transposed ? hone_transposed(a) : a, from,
                             hone_real(0), to, NO_EVENTS));
    assert_buffer(handle, to.buffer, HONE_F32, N, expected);
  }
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(maps),
                                     cmocka_unit_test(reductions),
                                     cmocka_unit_test(products_by_adding_columns),
                                     cmocka_unit_test(products_by_dots),
                                     cmocka_unit_test(triangular_products),
                                     cmocka_unit_test(symmetric_products),
                                     cmocka_unit_test(rank_updates),
                                     cmocka_unit_test(copies),
                                     cmocka_unit_test(solves_by_strips),
                                     cmocka_unit_test(solves_by_panels),
                                     cmocka_unit_test(direct_products),
                                     cmocka_unit_test(packed_products_with_structure),
                                     cmocka_unit_test(reductions_ignore_the_gaps_that_they_read),
                                     cmocka_unit_test(each_group_is_done_once_whoever_sits_where),
                                     cmocka_unit_test(an_infinity_stays_within_the_band)};
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  if (argc > 2)
    cmocka_set_skip_filter(argv[2]);
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
