// libblas.so.3 on the device beside another BLAS, where Netlib's testers do not go: many tiles,
// infinities, aliases and increments of 0. Whole arrays are compared, so a stray write shows.
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "random.h"
#include "support/support.h"

enum { MOST_ARGUMENTS = 16, ARRAYS = 3, SKIPPED = 77 };

// A signature has a letter for each argument: the flags Side, Uplo, Trans, Diag, and Q for the
// trans of an update; n for a size, w for a band's width, i for an increment, l for a leading
// dimension; s for a scalar, r for a real one; A for a triangle, and X for any other array.
typedef struct routine {
  const char *letters, *name, *signature;
} routine;

typedef struct trial {
  int largest;          // of the sizes
  bool special;         // zeros, infinities and NaN among the elements
  bool zero_increments; // too
  bool rare;            // or just one kind of trouble, in a few places
  bool aliased;         // the last array is the first, or starts within it
} trial;

typedef struct arguments {
  char flags[MOST_ARGUMENTS];
  int numbers[MOST_ARGUMENTS];
  double scalars[MOST_ARGUMENTS][2];
  void *arrays[ARRAYS];
  int array_count;
  void *alias; // in place of the last array, or NULL
  char text[256];
} arguments;

static void *ours, *reference;
static bool has_host; // which is then the reference
static cli_random dice = {1};

static int draw(int count) {
  return (int)cli_between(&dice, 0, count - 1);
}

static bool is_wide(char letter) {
  return letter == 'd' || letter == 'z';
}

static int parts(char letter) {
  return letter == 'c' || letter == 'z' ? 2 : 1;
}

static void put(char letter, void *array, int index, double value) {
  if (is_wide(letter))
    ((double *)array)[index] = value;
  else
    ((float *)array)[index] = (float)value;
}

static double get(char letter, const void *array, int index) {
  return is_wide(letter) ? ((const double *)array)[index] : ((const float *)array)[index];
}

static int leading_dimension(trial kind) {
  return kind.largest + 3;
}

static int array_parts(char letter, trial kind) {
  return leading_dimension(kind) * leading_dimension(kind) * parts(letter);
}

static void *new_array(char letter, trial kind, bool triangle, bool compact) {
  static const double specials[] = {0, 0, 0, 0, 0, 1, -1, 2, 2, INFINITY, NAN};
  void *array = calloc((size_t)array_parts(letter, kind) + 4, sizeof(double));
  assert_non_null(array);
  double special = 0;
  for (int i = 0; i < array_parts(letter, kind); i++) {
    const bool diagonal = i / parts(letter) % (leading_dimension(kind) + 1) == 0;
    const double plain = cli_uniform(&dice);
    if (i % parts(letter) == 0)
      special = specials[draw(sizeof specials / sizeof *specials)];
    // A heavy diagonal keeps a solve well conditioned, and in a compact array so do like elements.
    put(letter, array, i,
        kind.special ? special
        : !triangle  ? plain
        : compact    ? 1 + plain / 8
        : diagonal   ? 2 + plain
                     : plain / kind.largest);
  }
  return array;
}

// Spoils an element or a pivot, and clears rows and columns for it to meet.
static void spoil(char letter, trial kind, const arguments *drawn, int order) {
  const double huge = is_wide(letter) ? 0x1p1023 : 0x1p127,
               tiny = is_wide(letter) ? 0x1p-1030 : 0x1p-130;
  const double troubles[] = {0, INFINITY, NAN, huge, tiny, 4 / sqrt(huge)};
  const int ld = leading_dimension(kind), where = draw(order), size = parts(letter);
  for (int a = 0; a < drawn->array_count; a++)
    for (int i = 0, clears = draw(2); clears && i < ld * size; i++) {
      put(letter, drawn->arrays[a], where * ld * size + i, 0);
      put(letter, drawn->arrays[a], (i / size * ld + where) * size + i % size, 0);
    }
  const double trouble = troubles[draw(sizeof troubles / sizeof *troubles)];
  void *array = drawn->arrays[draw(2) ? 0 : draw(drawn->array_count)];
  for (int turn = 0; turn < 3; turn++) {
    const int row = turn == 0 ? where : draw(order), col = draw(3) ? row : draw(order);
    put(letter, array, (col * ld + row) * size + size - 1, 0);
    put(letter, array, (col * ld + row) * size, trouble);
  }
}

static void draw_arguments(char letter, const routine *of, trial kind, arguments *drawn) {
  static const double scalars[] = {0, 1, 1, -0.5, 2};
  const char *mirror = parts(letter) == 1 ? "NTC" : of->name[0] == 'h' ? "NC" : "NT";
  *drawn = (arguments){0};
  int order = kind.largest;
  const bool compact = of->name[1] == 'b' || of->name[1] == 'p';
  int length = snprintf(drawn->text, sizeof drawn->text, "%c%s", letter, of->name);
  for (int i = 0; of->signature[i]; i++) {
    const char code = of->signature[i];
    const char *choices = code == 'S'   ? "LR"
                          : code == 'U' ? "ul"
                          : code == 'T' ? "NtC"
                          : code == 'D' ? "NU"
                          : code == 'Q' ? mirror
                                        : "-";
    drawn->flags[i] = choices[draw((int)strlen(choices))];
    const int increment = kind.zero_increments ? draw(3) - 1 : (1 + draw(2)) * (2 * draw(2) - 1);
    drawn->numbers[i] = code == 'n'   ? 1 + draw(kind.largest)
                        : code == 'w' ? draw(3)
                        : code == 'i' ? increment
                                      : leading_dimension(kind);
    order = code == 'n' && drawn->numbers[i] < order ? drawn->numbers[i] : order;
    const double scalar = scalars[draw(sizeof scalars / sizeof *scalars)];
    put(letter, drawn->scalars[i], 0, scalar);
    put(letter, drawn->scalars[i], 1, scalar == 0 || scalar == 1 ? 0 : 0.25);
    if (code == 'A' || code == 'X')
      drawn->arrays[drawn->array_count++] = new_array(letter, kind, code == 'A', compact);
    else if (strchr("SUTDQ", code))
      length += snprintf(drawn->text + length, 16, " %c", drawn->flags[i]);
    else
      length += snprintf(drawn->text + length, 16, " %g",
                         strchr("sr", code) ? scalar : drawn->numbers[i]);
  }
  if (kind.rare)
    spoil(letter, kind, drawn, order);
  if (kind.aliased)
    drawn->alias = (char *)drawn->arrays[0] + draw(2) * parts(letter) * (is_wide(letter) ? 8 : 4);
}

static void *array_argument(const arguments *with, int index) {
  return with->alias && index == with->array_count - 1 ? with->alias : with->arrays[index];
}

static void call(void *library, char letter, const routine *of, arguments *with) {
  typedef void *p;
  void (*function)(p, p, p, p, p, p, p, p, p, p, p, p, p, p, p, p) = NULL;
  char symbol[16];
  snprintf(symbol, sizeof symbol, "%c%s_", letter, of->name);
  assert_non_null(*(void **)&function = dlsym(library, symbol));
  void *a[MOST_ARGUMENTS] = {0}; // the lengths of flags, which follow, are never used
  for (int i = 0, array = 0; of->signature[i]; i++)
    a[i] = strchr("AX", of->signature[i])      ? array_argument(with, array++)
           : strchr("SUTDQ", of->signature[i]) ? (void *)&with->flags[i]
           : strchr("sr", of->signature[i])    ? (void *)with->scalars[i]
                                               : (void *)&with->numbers[i];
  function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
           a[14], a[15]);
}

// An older BLAS lacks GEMMT, which is a GEMM that leaves the other triangle as it was.
static void call_gemm_on_triangle(char letter, trial kind, arguments with) {
  const int n = with.numbers[3], ld = leading_dimension(kind), size = parts(letter);
  const bool upper = with.flags[0] == 'u';
  const size_t bytes = (size_t)array_parts(letter, kind) * sizeof(double);
  void *before = memcpy(test_malloc(bytes), with.arrays[2], bytes);
  memmove(with.flags, with.flags + 1, 2);
  with.numbers[2] = n;
  call(reference, letter, &(routine){"", "gemm", "TTnnnsXlXlsXl"}, &with);
  for (int i = 0; i < ld * n * size; i++)
    if (upper ? i / size % ld > i / size / ld : i / size % ld < i / size / ld)
      put(letter, with.arrays[2], i, get(letter, before, i));
  test_free(before);
}

// Which of infinity and NaN a sum gives, and in which part, depends on the order of its terms. But
// where a host BLAS gives either, Hone must give the same.
static void compare(char letter, trial kind, const void *got, const void *wanted,
                    const char *text) {
  const double tolerance = (is_wide(letter) ? 0x1p-52 : 0x1p-23) * 16 * kind.largest;
  for (int i = 0; i < array_parts(letter, kind); i++) {
    const int other = i ^ (parts(letter) - 1);
    const double mine = get(letter, got, i), theirs = get(letter, wanted, i);
    const bool agree =
        isfinite(theirs + get(letter, wanted, other))
            ? (kind.rare ? isfinite(mine) : fabs(mine - theirs) <= tolerance * (1 + fabs(theirs)))
        : has_host ? isnan(mine) == isnan(theirs) && isinf(mine) == isinf(theirs)
                   : !isfinite(mine + get(letter, got, other));
    if (!agree)
      fail_msg("%s: number %d is %g, not %g", text, i, mine, theirs);
  }
}

static void try_routines(const routine *routines, trial kind, int rounds) {
  for (const routine *of = routines; of->name; of++)
    for (const char *letter = of->letters; *letter; letter++)
      for (int round = 0; round < rounds; round++) {
        arguments mine, theirs;
        const cli_random start = dice;
        draw_arguments(*letter, of, kind, &mine);
        dice = start;
        draw_arguments(*letter, of, kind, &theirs);
        call(ours, *letter, of, &mine);
        if (strncmp(of->name, "gemmt", 5) == 0)
          call_gemm_on_triangle(*letter, kind, theirs);
        else
          call(reference, *letter, of, &theirs);
        for (int i = 0; i < mine.array_count; i++) {
          compare(*letter, kind, mine.arrays[i], theirs.arrays[i], mine.text);
          free(mine.arrays[i]);
          free(theirs.arrays[i]);
        }
      }
}

static const routine level_1[] = {{"sz", "copy", "nXiXi"},  {"sz", "swap", "nXiXi"},
                                  {"sz", "axpy", "nsXiXi"}, {"sz", "scal", "nsXi"},
                                  {"s", "rot", "nXiXirr"},  {"z", "drot", "nXiXirr"},
                                  {"z", "dscal", "nrXi"},   {0}};

static const routine level_2[] = {
    {"sz", "gemv", "TnnsXlXisXi"}, {"s", "ger", "nnsXiXiXl"},      {"z", "geru", "nnsXiXiXl"},
    {"z", "gerc", "nnsXiXiXl"},    {"s", "syr", "UnrXiXl"},        {"s", "spr", "UnrXiX"},
    {"z", "her", "UnrXiXl"},       {"z", "hpr", "UnrXiX"},         {"s", "syr2", "UnsXiXiXl"},
    {"s", "spr2", "UnsXiXiX"},     {"z", "her2", "UnsXiXiXl"},     {"z", "hpr2", "UnsXiXiX"},
    {"sz", "trmv", "UTDnAlXi"},    {"sz", "tbmv", "UTDnwAlXi"},    {"sz", "tpmv", "UTDnAXi"},
    {"sz", "trsv", "UTDnAlXi"},    {"sz", "tbsv", "UTDnwAlXi"},    {"sz", "tpsv", "UTDnAXi"},
    {"s", "symv", "UnsXlXisXi"},   {"s", "gbmv", "TnnwwsXlXisXi"}, {"z", "hemv", "UnsXlXisXi"},
    {"z", "hbmv", "UnwsXlXisXi"},  {"z", "hpmv", "UnsXXisXi"},     {0}};

static const routine gemmt[] = {
    {"sz", "gemmtr", "UTTnnsXlXlsXl"}, {"s", "gemmt", "UTTnnsXlXlsXl"}, {0}};

static const routine level_3[] = {{"sz", "gemm", "TTnnnsXlXlsXl"}, {"sz", "symm", "SUnnsXlXlsXl"},
                                  {"z", "hemm", "SUnnsXlXlsXl"},   {"sz", "syrk", "UQnnsXlsXl"},
                                  {"z", "herk", "UQnnrXlrXl"},     {"sz", "syr2k", "UQnnsXlXlsXl"},
                                  {"z", "her2k", "UQnnsXlXlrXl"},  {"sz", "trmm", "SUTDnnsAlXl"},
                                  {"sz", "trsm", "SUTDnnsAlXl"},   {0}};

// Tiles are 64 on a side in single precision, and 32 in double complex.
static void test_level_3_in_tiles(void **state) {
  (void)state;
  try_routines(level_3, (trial){.largest = 150}, 60);
}

static void test_zeros_are_skipped_where_the_reference_skips_them(void **state) {
  (void)state;
  const trial kind = {.largest = 4, .special = true};
  try_routines(level_2, kind, 300);
  try_routines(level_3, kind, 300);
}

static void test_level_1_with_increments_of_zero(void **state) {
  (void)state;
  try_routines(level_1, (trial){.largest = 6, .zero_increments = true}, 60);
}

static void test_gemmt_in_tiles(void **state) {
  (void)state;
  try_routines(gemmt, (trial){.largest = 150}, 30);
}

// That takes the host BLAS, or without one the plain loops.
static void test_every_routine_when_rounding_towards_zero(void **state) {
  (void)state;
  const routine *const lists[] = {level_1, level_2, level_3, gemmt};
  fesetround(FE_TOWARDZERO);
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    try_routines(lists[i], (trial){.largest = 9}, 60);
  fesetround(FE_TONEAREST);
}

// Of a solve of several tiles, whose first results are ordinary and whose last overflow.
static void test_a_late_overflow_meets_the_zeros_that_the_host_skips(void **state) {
  (void)state;
  const trial kind = {.largest = 200};
  const routine trsm = {"s", "trsm", "SUTDnnsAlXl"};
  const int n = kind.largest, ld = leading_dimension(kind);
  arguments sides[2];
  for (int side = 0; side < 2; side++) {
    float *a = test_calloc((size_t)ld * ld, sizeof *a),
          *b = test_calloc((size_t)ld * ld, sizeof *b);
    sides[side] =
        (arguments){"RUNN", {[4] = 2, n, [8] = ld, [10] = ld}, .arrays = {a, b}, .array_count = 2};
    put('s', sides[side].scalars[6], 0, 1);
    for (int i = 0; i < n; i++) {
      a[i * ld + i] = b[i * ld] = 1;
      a[i * ld + (i > 0 ? i - 1 : 1)] = i > 70 && i < 80 ? 0x1p30F : 0;
    }
    call(side ? reference : ours, 's', &trsm, &sides[side]);
  }
  assert_false(isfinite(get('s', sides[1].arrays[1], 79 * ld)));
  compare('s', kind, sides[0].arrays[1], sides[1].arrays[1], "strsm");
  for (int i = 0; i < 4; i++)
    test_free(sides[i / 2].arrays[i % 2]);
}

static void test_infinities_and_nan_are_the_hosts(void **state) {
  (void)state;
  try_routines(level_1, (trial){.largest = 6, .special = true}, 30);
  try_routines(level_2, (trial){.largest = 6, .rare = true}, 40);
  try_routines(level_3, (trial){.largest = 6, .rare = true}, 40);
  try_routines(level_3, (trial){.largest = 150, .rare = true}, 20);
}

static void test_aliases_give_what_the_host_gives(void **state) {
  (void)state;
  static const routine products[] = {{"sz", "gemm", "TTnnnsXlXlsXl"},
                                     {"s", "symm", "SUnnsXlXlsXl"},
                                     {"s", "syrk", "UQnnsXlsXl"},
                                     {"s", "gemv", "TnnsXlXisXi"},
                                     {"s", "ger", "nnsXiXiXl"},
                                     {"s", "trmm", "SUTDnnsAlXl"},
                                     {0}};
  // Not COPY, which in the reference is a memcpy that sanitizers refuse.
  try_routines(level_1 + 1, (trial){.largest = 20, .aliased = true}, 30);
  try_routines(products, (trial){.largest = 8, .aliased = true}, 30);
  try_routines(products, (trial){.largest = 100, .aliased = true}, 6);
}

// With no host BLAS, C = A C is as if C had been read first.
static void test_an_aliased_product_in_tiles(void **state) {
  (void)state;
  const trial kind = {.largest = 150};
  const routine gemm = {"s", "gemm", "TTnnnsXlXlsXl"};
  const int n = kind.largest, ld = leading_dimension(kind);
  arguments with = {"NN", {[2] = n, n, n, [7] = ld, [9] = ld, [12] = ld}, .array_count = 3};
  put('s', with.scalars[5], 0, 1);
  for (int i = 0; i < 2; i++)
    with.arrays[i] = new_array('s', kind, false, false);
  const size_t bytes = (size_t)array_parts('s', kind) * sizeof(float);
  with.arrays[2] = memcpy(test_malloc(bytes), with.arrays[1], bytes);
  call(reference, 's', &gemm, &with);
  with.alias = with.arrays[1];
  call(ours, 's', &gemm, &with);
  compare('s', kind, with.alias, with.arrays[2], "sgemm");
  free(with.arrays[0]);
  free(with.arrays[1]);
  test_free(with.arrays[2]);
}

// Both libraries make a rotation, from arguments of up to five numbers each.
static void compare_rotations(const char *symbol, const double inputs[4]) {
  double results[2][5][5] = {0};
  for (int side = 0; side < 2; side++) {
    void (*make)(double *, double *, double *, double *, double *) = NULL;
    *(void **)&make = dlsym(side ? reference : ours, symbol);
    for (int i = 0; i < 4; i++)
      results[side][i][0] = inputs[i];
    make(results[side][0], results[side][1], results[side][2], results[side][3], results[side][4]);
  }
  for (int i = 0; i < 25; i++) {
    const double mine = results[0][i / 5][i % 5], theirs = results[1][i / 5][i % 5];
    if (mine != theirs && !(fabs(mine - theirs) < 1e-14 * fabs(theirs)) &&
        !(isnan(mine) && isnan(theirs)))
      fail_msg("%s of %g %g %g %g: number %d is %g, not %g", symbol, inputs[0], inputs[1],
               inputs[2], inputs[3], i, mine, theirs);
  }
}

static void test_rotations_at_the_extremes(void **state) {
  (void)state;
  static const double values[] = {0, 3, -4, 1e-200, 1e200, INFINITY, -INFINITY, NAN};
  static const double weights[] = {0, 0.7, -2, 3, 1e-5};
  for (int i = 0; i < 8 * 8; i++) {
    const double pair[4] = {values[i / 8], values[i % 8]};
    compare_rotations("drotg_", pair);
    compare_rotations("zrotg_", pair);
  }
  for (int i = 0; i < 5 * 5 * 3 * 3; i++)
    compare_rotations("drotmg_", (const double[]){weights[i % 5], weights[i / 5 % 5],
                                                  values[i / 25 % 3], values[i / 75]});
}

// H takes (x, y) to the new (x, 0), however often it was rescaled.
static void test_rotmg_rescales_more_than_once(void **state) {
  (void)state;
  static const double cases[][4] = {
      {1e-20, 1, 1e12, 1e-3}, {1, 1e-20, 1e-3, 1e12}, {1e25, 3e-18, 3, -4}, {1e-9, 1e-9, 3, -4}};
  void (*rotmg)(double *, double *, double *, const double *, double *) = NULL;
  *(void **)&rotmg = dlsym(ours, "drotmg_");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const double x = cases[i][2], y = cases[i][3];
    double d1 = cases[i][0], d2 = cases[i][1], new_x = x, h[5] = {0};
    rotmg(&d1, &d2, &new_x, &y, h);
    assert_true(h[0] == -1);
    assert_true(fabs(h[1] * x + h[3] * y - new_x) <= 1e-14 * fabs(new_x));
    assert_true(fabs(h[2] * x + h[4] * y) <= 1e-14 * fabs(h[4] * y));
  }
}

// The library reads its variables once, so each host gets a process. "none" leaves every result to
// the library, and the reference BLAS to compare with.
static int run_with_host(const char *host) {
  has_host = strcmp(host, "none") != 0;
  setenv("HONE_HOST_BLAS", host, 1);
  reference = dlopen(has_host ? host : REFERENCE, RTLD_NOW);
  if (!reference)
    return SKIPPED;
  ours = dlopen(DROP_IN, RTLD_NOW);
  if (!ours) {
    puts(dlerror());
    return 1;
  }
  const struct CMUnitTest alone[] = {
      cmocka_unit_test(test_level_3_in_tiles),
      cmocka_unit_test(test_gemmt_in_tiles),
      cmocka_unit_test(test_zeros_are_skipped_where_the_reference_skips_them),
      cmocka_unit_test(test_a_late_overflow_meets_the_zeros_that_the_host_skips),
      cmocka_unit_test(test_level_1_with_increments_of_zero),
      cmocka_unit_test(test_an_aliased_product_in_tiles),
      cmocka_unit_test(test_rotations_at_the_extremes),
      cmocka_unit_test(test_rotmg_rescales_more_than_once),
      cmocka_unit_test(test_every_routine_when_rounding_towards_zero)};
  const struct CMUnitTest beside[] = {
      cmocka_unit_test(test_infinities_and_nan_are_the_hosts),
      cmocka_unit_test(test_a_late_overflow_meets_the_zeros_that_the_host_skips),
      cmocka_unit_test(test_aliases_give_what_the_host_gives),
      cmocka_unit_test(test_every_routine_when_rounding_towards_zero)};
  return has_host ? cmocka_run_group_tests_name(host, beside, NULL, NULL)
                  : cmocka_run_group_tests_name(host, alone, NULL, NULL);
}

int main(int argc, char **argv) {
  if (argc > 1)
    return run_with_host(argv[1]);
  setenv("HONE_OFFLOAD", "always", 1);
  setenv("HONE_DEVICE_MEMORY", "256K", 1);
  setenv("OPENBLAS_NUM_THREADS", "1", 1); // threads would race over aliases
  char *const hosts[] = {"none", REFERENCE, "libopenblas.so.0"};
  for (size_t i = 0; i < sizeof hosts / sizeof *hosts; i++) {
    const pid_t child = fork();
    if (child == 0)
      _exit(execv(argv[0], (char *[]){argv[0], hosts[i], NULL}));
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0)
      return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  }
  return 0;
}
