// Every routine of libclblast.so.1 does what its counterpart in hone_blas.h does. No two sizes,
// offsets or steps are equal, so that an argument in the wrong place shows.
//
// Compiling every kernel in every precision takes minutes, and the precisions share their rows of
// the table. So each row computes in one precision, and in the others both sides are given buffers
// that are too short, and must refuse them in the same words.
#include <stdio.h>
#include <string.h>

#include "clblast/clblast_c.h"
#include "hone_blas.h"
#include "support/support.h"

enum { ELEMENTS = 256, PARTS = 2 * ELEMENTS, BUFFERS = 5, TOO_FEW = 1 };

static hone_handle handle;
static cl_command_queue queue;
static hone_type type;
static cl_mem buffers[BUFFERS];
static double initial[BUFFERS][PARTS], outcome[BUFFERS][PARTS];
static bool computes;
static char their_refusal[256];
static int disagreements;

static void start(void **state, hone_type precision) {
  handle = *state;
  queue = hone_queue(handle);
  type = precision;
  computes = precision == HONE_F32;
  disagreements = 0;
  cl_device_fp_config doubles = 0;
  clGetDeviceInfo(hone_device(handle), CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
  if (!doubles && (type == HONE_F64 || type == HONE_C64))
    skip();
}

// Small whole numbers other than 0, which every precision holds.
static void refill(void) {
  release_buffers();
  for (int i = 0; i < BUFFERS; i++) {
    for (int j = 0; j < PARTS; j++) {
      const int value = (j * j + 5 * j + 3 * i) % 11 - 5;
      initial[i][j] = value ? value : 6;
    }
    buffers[i] = buffer_of(handle, type, computes ? ELEMENTS : TOO_FEW, initial[i]);
  }
}

static int parts(void) {
  return type == HONE_C32 || type == HONE_C64 ? PARTS : ELEMENTS;
}

static bool differ(double values[BUFFERS][PARTS], double others[BUFFERS][PARTS]) {
  for (int i = 0; i < BUFFERS; i++)
    for (int j = 0; j < parts(); j++)
      if (values[i][j] != others[i][j])
        return true;
  return false;
}

static void read_all(double values[BUFFERS][PARTS]) {
  for (int i = 0; i < BUFFERS; i++)
    read_buffer(handle, buffers[i], type, ELEMENTS, values[i]);
}

static void complain_unless(bool fine, const char *routine, const char *complaint, int value) {
  if (!fine)
    print_error("%s %s (%d)\n", routine, complaint, value);
  disagreements += !fine;
}

static void after_theirs(const char *routine, CLBlastStatusCode code) {
  if (!computes) {
    complain_unless(code != CLBlastSuccess, routine, "was not refused", code);
    snprintf(their_refusal, sizeof their_refusal, "%s", hone_error_message());
    return;
  }
  complain_unless(code == CLBlastSuccess, routine, "failed", code);
  read_all(outcome);
  complain_unless(differ(outcome, initial), routine, "wrote nothing", code);
  refill();
}

static void after_ours(const char *routine, hone_status status) {
  static double wanted[BUFFERS][PARTS];
  if (!computes) {
    assert_int_equal(status, HONE_BUFFER_TOO_SMALL);
    complain_unless(!strcmp(their_refusal, hone_error_message()), routine,
                    "was refused in other words", 0);
    return;
  }
  assert_success(status);
  read_all(wanted);
  complain_unless(!differ(outcome, wanted), routine, "differs from Hone's routine", 0);
}

// The same index, as an unsigned int there and a cl_ulong here.
static void compare_indices(const char *routine, CLBlastStatusCode (*theirs)(HONE_CLBLAST_REDUCE),
                            hone_status (*ours)(hone_handle, int64_t, cl_mem, uint64_t, int64_t,
                                                cl_mem, uint64_t, HONE_EVENTS)) {
  refill();
  cl_mem narrow = buffer_filled(handle, HONE_U32, 3, 99),
         wide = buffer_filled(handle, HONE_U64, 3, 99);
  const CLBlastStatusCode code = theirs(20, narrow, 1, buffers[0], 4, 3, &queue, NULL);
  if (!computes) {
    after_theirs(routine, code);
    after_ours(routine, ours(handle, 20, buffers[0], 4, 3, wide, 1, 0, NULL, NULL));
    return;
  }
  assert_success(ours(handle, 20, buffers[0], 4, 3, wide, 1, 0, NULL, NULL));
  double got[3], wanted[3];
  read_buffer(handle, narrow, HONE_U32, 3, got);
  read_buffer(handle, wide, HONE_U64, 3, wanted);
  complain_unless(code == CLBlastSuccess && got[0] == 99 && got[1] == wanted[1] && got[2] == 99,
                  routine, "gave another index", (int)got[1]);
}

// Each side has the same scalars in its own types.
#define SCALARS(side, T, Real, two, three)                                                         \
  static const struct {                                                                            \
    T alpha, beta, alphas[2], betas[2];                                                            \
    Real real_alpha, real_beta;                                                                    \
  } side##_scalars = {two, three, {three, two}, {two, three}, 2, 3}
#define PAIR(real, imag)                                                                           \
  {                                                                                                \
    { real, imag }                                                                                 \
  }
#define HALF_TWO 0x4000
#define HALF_THREE 0x4200

static const size_t their_offsets[][2] = {{70, 1}, {2, 90}, {80, 3}};
static const uint64_t our_offsets[][2] = {{70, 1}, {2, 90}, {80, 3}};

#define UNPACK(...) __VA_ARGS__
#define ON_SIDE(side, after, name, call)                                                           \
  {                                                                                                \
    const __typeof__(side##_scalars) *const scalars = &side##_scalars;                             \
    const __typeof__(side##_offsets[0]) *const offsets = side##_offsets;                           \
    (void)scalars, (void)offsets;                                                                  \
    after(name, call);                                                                             \
  }
#define COMPARE(theirs, their_arguments, ours, our_arguments)                                      \
  refill();                                                                                        \
  ON_SIDE(their, after_theirs, #theirs, theirs(UNPACK their_arguments, &queue, NULL))              \
  ON_SIDE(our, after_ours, #theirs, ours(handle, UNPACK our_arguments, 0, NULL, NULL))
#define RENAMED(theirs, ours, ...) COMPARE(theirs, (__VA_ARGS__), ours, (__VA_ARGS__))
#define SAME(P, p, routine, ...) RENAMED(CLBlast##P##routine, hone_##p##routine, __VA_ARGS__)

// Flags as plain numbers, which suit the enums of both.
#define ROWS 101
#define COLUMNS 102
#define PLAIN 111
#define TRANSPOSED 112
#define ADJOINT 113
#define UPPER 121
#define LOWER 122
#define UNIT 132
#define RIGHT 142

#define ALPHA scalars->alpha
#define BETA scalars->beta
#define M 5
#define N 6
#define K 4
#define AP buffers[0], 1
#define A AP, 8
#define B buffers[1], 2, 9
#define OUT buffers[2], 3, 10
#define X buffers[3], 11, 2
#define Y buffers[4], 12, 3
#define SQUARE ROWS, LOWER, N
#define PRODUCT ROWS, ADJOINT, PLAIN, M, N, K

#define GEOMETRY 2, 6, 7, 3, 2, 1, 0, 2, 3, 1, 4
#define FLIPPED CLBlastKernelModeConvolution, GEOMETRY
#define STRAIGHT CLBlastKernelModeCrossCorrelation, GEOMETRY
static const hone_window flipped = {GEOMETRY, .flip = 1}, straight = {GEOMETRY, .flip = 0};

#define DOT(P, p, name) COMPARE(CLBlast##P##name, (N, AP, X, Y), hone_##p##name, (N, X, Y, AP))

// `parts` real elements make one of CLBlast's results.
#define REDUCTIONS(P, p, Prefix, prefix, parts)                                                    \
  COMPARE(CLBlast##Prefix##nrm2, (N, buffers[0], 7, X), hone_##prefix##nrm2,                       \
          (N, X, buffers[0], 7 * (parts)))                                                         \
  COMPARE(CLBlast##Prefix##asum, (N, buffers[0], 7, X), hone_##prefix##asum,                       \
          (N, X, buffers[0], 7 * (parts)))                                                         \
  compare_indices("i" #p "amax", CLBlasti##P##amax, hone_i##p##amax);                              \
  compare_indices("i" #p "amin", CLBlasti##P##amin, hone_i##p##amin);                              \
  compare_indices("i" #p "max", CLBlasti##P##max, hone_i##p##max);                                 \
  compare_indices("i" #p "min", CLBlasti##P##min, hone_i##p##min);

#define TRIANGULAR(P, p, vector, matrix)                                                           \
  SAME(P, p, tr##vector, ROWS, UPPER, ADJOINT, UNIT, N, A, X)                                      \
  SAME(P, p, tb##vector, COLUMNS, LOWER, PLAIN, UNIT, N, 2, A, X)                                  \
  SAME(P, p, tp##vector, ROWS, LOWER, TRANSPOSED, UNIT, N, AP, X)                                  \
  SAME(P, p, tr##matrix, COLUMNS, RIGHT, UPPER, TRANSPOSED, UNIT, M, K, ALPHA, A, B)

#define MIRRORED_LEVEL2(P, p, dense, letter, factor)                                               \
  SAME(P, p, dense##mv, SQUARE, ALPHA, A, X, BETA, Y)                                              \
  SAME(P, p, letter##bmv, SQUARE, 2, ALPHA, A, X, BETA, Y)                                         \
  SAME(P, p, letter##pmv, SQUARE, ALPHA, AP, X, BETA, Y)                                           \
  SAME(P, p, dense##r, SQUARE, factor, X, A)                                                       \
  SAME(P, p, letter##pr, SQUARE, factor, X, AP)                                                    \
  SAME(P, p, dense##r2, SQUARE, ALPHA, X, Y, A)                                                    \
  SAME(P, p, letter##pr2, SQUARE, ALPHA, X, Y, AP)

// CLBlast is given the kind of transposition that Hone would refuse.
#define MIRRORED_LEVEL3(P, p, kind, mirror, other, first, second)                                  \
  SAME(P, p, kind##mm, ROWS, RIGHT, LOWER, M, N, ALPHA, A, B, BETA, OUT)                           \
  SAME(P, p, kind##rk, COLUMNS, UPPER, PLAIN, N, K, first, A, second, OUT)                         \
  COMPARE(CLBlast##P##kind##r2k, (ROWS, LOWER, other, N, K, ALPHA, A, B, second, OUT),             \
          hone_##p##kind##r2k, (ROWS, LOWER, mirror, N, K, ALPHA, A, B, second, OUT))

#define EVERY_PRECISION(P, p, one)                                                                 \
  SAME(P, p, swap, N, X, Y)                                                                        \
  SAME(P, p, copy, N, X, Y)                                                                        \
  SAME(P, p, scal, N, ALPHA, X)                                                                    \
  SAME(P, p, axpy, N, ALPHA, X, Y)                                                                 \
  SAME(P, p, gemv, ROWS, ADJOINT, M, N, ALPHA, A, X, BETA, Y)                                      \
  SAME(P, p, gbmv, ROWS, PLAIN, M, N, 1, 2, ALPHA, A, X, BETA, Y)                                  \
  SAME(P, p, gemm, PRODUCT, ALPHA, A, B, BETA, OUT)                                                \
  SAME(P, p, omatcopy, ROWS, ADJOINT, M, N, ALPHA, A, B)                                           \
  TRIANGULAR(P, p, mv, mm)                                                                         \
  MIRRORED_LEVEL3(P, p, sy, TRANSPOSED, ADJOINT, ALPHA, BETA)                                      \
  COMPARE(CLBlast##P##im2col, (FLIPPED, AP, buffers[1], 2), hone_##p##im2col,                      \
          (&flipped, AP, buffers[1], 2))                                                           \
  COMPARE(CLBlast##P##col2im, (STRAIGHT, AP, buffers[1], 2), hone_##p##col2im,                     \
          (&straight, AP, one, buffers[1], 2))                                                     \
  RENAMED(CLBlast##P##gemmBatched, hone_##p##gemm_batched, PRODUCT, scalars->alphas, buffers[0],   \
          offsets[0], 8, buffers[1], offsets[1], 9, scalars->betas, buffers[2], offsets[2], 10, 2) \
  RENAMED(CLBlast##P##gemmStridedBatched, hone_##p##gemm_strided_batched, PRODUCT, ALPHA, A, 40,   \
          B, 50, BETA, OUT, 60, 3)                                                                 \
  refill();                                                                                        \
  size_t bytes = 1;                                                                                \
  assert_int_equal(CLBlast##P##GemmTempBufferSize(PRODUCT, 1, 8, 2, 9, 3, 10, &queue, &bytes),     \
                   CLBlastSuccess);                                                                \
  assert_int_equal(bytes, 0);                                                                      \
  ON_SIDE(their, after_theirs, #P "gemmWithTempBuffer",                                            \
          CLBlast##P##gemmWithTempBuffer(PRODUCT, ALPHA, A, B, BETA, OUT, &queue, NULL, NULL))     \
  ON_SIDE(our, after_ours, #P "gemmWithTempBuffer",                                                \
          hone_##p##gemm(handle, PRODUCT, ALPHA, A, B, BETA, OUT, 0, NULL, NULL))

#define REAL_PRECISION(P, p)                                                                       \
  EVERY_PRECISION(P, p, 1)                                                                         \
  REDUCTIONS(P, p, P, p, 1)                                                                        \
  COMPARE(CLBlast##P##sum, (N, AP, X), hone_##p##sum, (N, X, AP))                                  \
  DOT(P, p, dot)                                                                                   \
  SAME(P, p, ger, ROWS, M, N, ALPHA, X, Y, A)                                                      \
  MIRRORED_LEVEL2(P, p, sy, s, ALPHA)                                                              \
  COMPARE(CLBlast##P##convgemm, (FLIPPED, 4, 2, AP, buffers[1], 2, buffers[2], 3),                 \
          hone_##p##convgemm, (&flipped, 4, 2, AP, buffers[1], 2, buffers[2], 3))

// param[0] is ROTM's flag; element 2 of the second buffer is 1, which is a valid one.
#define ROTATIONS(P, p)                                                                            \
  SAME(P, p, rot, N, X, Y, ALPHA, BETA)                                                            \
  SAME(P, p, rotm, N, X, Y, buffers[1], 2)                                                         \
  SAME(P, p, rotg, AP, buffers[1], 2, buffers[2], 3, buffers[3], 4)                                \
  SAME(P, p, rotmg, AP, buffers[1], 2, buffers[2], 3, buffers[3], 4, buffers[4], 5)

#define COMPLEX_PRECISION(P, p, Prefix, prefix, T)                                                 \
  EVERY_PRECISION(P, p, ((T)PAIR(1, 0)))                                                           \
  TRIANGULAR(P, p, sv, sm)                                                                         \
  computes = type == HONE_C32;                                                                     \
  REDUCTIONS(P, p, Prefix, prefix, 2)                                                              \
  DOT(P, p, dotu)                                                                                  \
  DOT(P, p, dotc)                                                                                  \
  SAME(P, p, geru, ROWS, M, N, ALPHA, X, Y, A)                                                     \
  SAME(P, p, gerc, ROWS, M, N, ALPHA, X, Y, A)                                                     \
  MIRRORED_LEVEL2(P, p, he, h, scalars->real_alpha)                                                \
  MIRRORED_LEVEL3(P, p, he, ADJOINT, TRANSPOSED, scalars->real_alpha, scalars->real_beta)

// A refusal says nothing of the scalars, single or in lists, so these compute in every precision.
#define SCALARS_ARRIVE(P, p)                                                                       \
  computes = true;                                                                                 \
  SAME(P, p, had, N, ALPHA, X, Y, BETA, OUT)                                                       \
  RENAMED(CLBlast##P##axpyBatched, hone_##p##axpy_batched, N, scalars->alphas, buffers[0],         \
          offsets[0], 3, buffers[1], offsets[1], 4, 2)

static void test_half(void **state) {
  SCALARS(their, cl_half, float, HALF_TWO, HALF_THREE);
  SCALARS(our, float, float, 2, 3);
  start(state, HONE_F16);
  REAL_PRECISION(H, h);
  SCALARS_ARRIVE(H, h);
  assert_int_equal(disagreements, 0);
}

static void test_single(void **state) {
  SCALARS(their, float, float, 2, 3);
  SCALARS(our, float, float, 2, 3);
  start(state, HONE_F32);
  REAL_PRECISION(S, s);
  ROTATIONS(S, s);
  TRIANGULAR(S, s, sv, sm);
  SCALARS_ARRIVE(S, s);
  assert_int_equal(disagreements, 0);
}

static void test_double(void **state) {
  SCALARS(their, double, double, 2, 3);
  SCALARS(our, double, double, 2, 3);
  start(state, HONE_F64);
  REAL_PRECISION(D, d);
  ROTATIONS(D, d);
  TRIANGULAR(D, d, sv, sm);
  SCALARS_ARRIVE(D, d);
  assert_int_equal(disagreements, 0);
}

static void test_complex(void **state) {
  SCALARS(their, cl_float2, float, PAIR(2, 1), PAIR(3, -1));
  SCALARS(our, cl_float2, float, PAIR(2, 1), PAIR(3, -1));
  start(state, HONE_C32);
  COMPLEX_PRECISION(C, c, Sc, sc, cl_float2);
  SCALARS_ARRIVE(C, c);
  assert_int_equal(disagreements, 0);
}

static void test_double_complex(void **state) {
  SCALARS(their, cl_double2, double, PAIR(2, 1), PAIR(3, -1));
  SCALARS(our, cl_double2, double, PAIR(2, 1), PAIR(3, -1));
  start(state, HONE_C64);
  COMPLEX_PRECISION(Z, z, Dz, dz, cl_double2);
  SCALARS_ARRIVE(Z, z);
  assert_int_equal(disagreements, 0);
}

// The one routine with no counterpart: hone_scsum adds the two parts.
static void test_a_complex_sum_is_complex(void **state) {
  static const double values[] = {1, 2, 9, 9, 3, -7}, sum[] = {9, 9, 4, -5};
  start(state, HONE_C32);
  cl_mem x = buffer_of(handle, type, 3, values), result = buffer_filled(handle, type, 2, 9);
  assert_int_equal(CLBlastScsum(2, result, 1, x, 0, 2, &queue, NULL), CLBlastSuccess);
  assert_buffer(handle, result, type, 2, sum);

  start(state, HONE_C64);
  x = buffer_of(handle, type, 3, values), result = buffer_filled(handle, type, 2, 9);
  assert_int_equal(CLBlastDzsum(2, result, 1, x, 0, 2, &queue, NULL), CLBlastSuccess);
  assert_buffer(handle, result, type, 2, sum);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_half),           cmocka_unit_test(test_single),
      cmocka_unit_test(test_double),         cmocka_unit_test(test_complex),
      cmocka_unit_test(test_double_complex), cmocka_unit_test(test_a_complex_sum_is_complex),
  };
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
