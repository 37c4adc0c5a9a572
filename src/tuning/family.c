// Each family's classes of shapes, the problems that stand for them, and its record. Where a class
// has several probes, they differ in what changes the kernel: transposition, whether the columns
// are aligned, and how short the sums are.
#include "tuning/family.h"

#include "base/integer.h"
#include "base/text.h"
#include "tuning/shape.h"

// Storing the result takes longer than reading the operands, and than the arithmetic. Matrix units
// win from shorter sums on, if the inputs are narrow and the result's columns are aligned.
static bool is_shallow(const hn_shape *shape, int64_t results) {
  const bool is_narrow =
      hn_is_narrow(hn_input_type(shape->precision)) || shape->precision.math == HONE_MATH_TF32;
  const int limit = is_narrow && shape->m % 8 == 0 ? 16 : 32;
  return shape->k < limit && shape->k <= 2 * hn_min(shape->m, shape->n) && results > 1 << 17;
}

// A GPU's thin tiles are long. A few of them, with sums too short to split, would leave it idle.
static bool is_thin(const hn_shape *shape, bool on_gpu) {
  const int64_t longer = hn_max(shape->m, shape->n);
  const bool is_little = hn_product(longer, shape->batch) <= 2048 && shape->k < 512;
  return hn_min(shape->m, shape->n) <= 32 && longer >= 128 && !(on_gpu && is_little);
}

// With too few tiles to fill it, a GPU waits for each step of K, as in one small product.
static bool counts_as_batch(const hn_shape *shape, bool on_gpu, int64_t cores) {
  const int64_t tiles = hn_product(hn_ceil_div(shape->m, 32), hn_ceil_div(shape->n, 32));
  return shape->batch >= 16 &&
         !(on_gpu && shape->k > 32 && hn_product(tiles, shape->batch) <= 16 * cores);
}

static hn_class classify_gemm(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  const int64_t longer = hn_max(shape->m, shape->n);
  const int64_t shorter = hn_min(shape->m, shape->n);
  const int64_t results = hn_product(hn_product(shape->m, shape->n), shape->batch);
  const bool on_gpu = kind != HN_CPU;
  const bool is_batch = counts_as_batch(shape, on_gpu, cores);
  const bool is_gpu_batch = is_batch && longer <= 256 && on_gpu;
  if ((is_batch && longer <= 16) || (is_gpu_batch && shorter <= 8 && shape->k < 96))
    return HN_TINY;
  if (is_gpu_batch &&
      10 * shape->m * shape->n < 7 * hn_round_up(shape->m, 64) * hn_round_up(shape->n, 64))
    return HN_RAGGED;
  if (on_gpu && is_shallow(shape, results))
    return HN_SHALLOW;
  if (is_thin(shape, on_gpu))
    return shorter == shape->n ? HN_SKINNY : HN_FLAT;
  if (is_batch && shorter <= 96)
    return HN_BATCHED;

  const int64_t small = kind == HN_CPU ? 192 : 640;
  const int64_t medium = kind == HN_CPU ? 768 : 2560;
  const int64_t deep = kind == HN_CPU ? 192 : 256;
  if (results <= deep * deep && shape->k >= 2048 && shape->k / 4 >= longer)
    return HN_DEEP;
  // With enough work a GPU does better with large tiles, and K split among them.
  if (results <= small * small && (!on_gpu || hn_product(results, shape->k) <= 100000000))
    return HN_SMALL;
  return results <= medium * medium ? HN_MEDIUM : HN_LARGE;
}

static const hn_probe gemm_probes[] = {
    {HN_LARGE, "nn", {4096, 4096, 2048, 1}, {1024, 1024, 512, 1}},
    {HN_LARGE, "tn", {3967, 4225, 2047, 1}, {1001, 1003, 509, 1}},
    {HN_LARGE, "nt", {6144, 6144, 192, 1}, {0}},
    {HN_MEDIUM, "nn", {1024, 1024, 1024, 1}, {256, 256, 256, 1}},
    {HN_MEDIUM, "nt", {1901, 1499, 701, 1}, {501, 403, 301, 1}},
    {HN_MEDIUM, "nn", {3001, 211, 4001, 1}, {0}},
    {HN_SMALL, "nn", {256, 256, 256, 1}, {96, 96, 96, 1}},
    {HN_SMALL, "tn", {499, 387, 451, 1}, {157, 131, 143, 1}},
    {HN_SKINNY, "tn", {8192, 16, 4096, 1}, {2048, 16, 1024, 1}},
    {HN_SKINNY, "nn", {6001, 9, 3001, 1}, {1501, 9, 1001, 1}},
    {HN_FLAT, "nn", {16, 8192, 4096, 1}, {16, 2048, 1024, 1}},
    {HN_FLAT, "nt", {9, 6001, 3001, 1}, {9, 1501, 1001, 1}},
    {HN_FLAT, "tn", {25, 1501, 2001, 1}, {0}},
    {HN_DEEP, "tn", {128, 128, 65536, 1}, {64, 64, 16384, 1}},
    {HN_DEEP, "nt", {187, 59, 40001, 1}, {93, 29, 10001, 1}},
    {HN_SHALLOW, "nt", {4096, 4096, 8, 1}, {0}},
    {HN_SHALLOW, "tn", {3001, 4003, 13, 1}, {0}},
    {HN_SHALLOW, "nn", {283, 21, 5, 1023}, {0}},
    {HN_BATCHED, "nn", {64, 64, 64, 2048}, {48, 48, 48, 256}},
    {HN_RAGGED, "nn", {23, 27, 61, 8191}, {0}},
    {HN_RAGGED, "nn", {81, 147, 19, 1023}, {0}},
    {HN_RAGGED, "nn", {101, 7, 131, 2047}, {0}},
    {HN_TINY, "nn", {8, 8, 8, 32768}, {8, 8, 8, 4096}},
    {HN_TINY, "nn", {16, 16, 16, 16384}, {16, 16, 16, 2048}},
    {HN_TINY, "nn", {43, 5, 11, 16383}, {0}},
};

// A weight takes as many multiply-adds as there are columns.
static hn_class classify_few(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)kind, (void)cores;
  return shape->n <= 2 ? HN_SKINNY : shape->n <= 8 ? HN_MEDIUM : HN_LARGE;
}

static const hn_probe few_probes[] = {
    {HN_SKINNY, "tn", {14336, 2, 8192, 1}, {4096, 2, 4096, 1}},
    {HN_SKINNY, "tn", {4099, 2, 4096, 1}, {0}},
    {HN_MEDIUM, "tn", {14336, 7, 4096, 1}, {4096, 4, 4096, 1}},
    {HN_LARGE, "tn", {14336, 16, 4096, 1}, {4096, 16, 2048, 1}},
};

static bool is_small(const hn_shape *shape, hn_device_kind kind) {
  return hn_multiplications(shape) <= (kind == HN_CPU ? 1 << 17 : 1 << 21);
}

static hn_class classify_gemv(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)cores;
  if (shape->m <= 256 && shape->n >= 2 * shape->m)
    return HN_FLAT;
  if (is_small(shape, kind))
    return HN_SMALL;
  return shape->n <= 256 ? HN_SKINNY : HN_LARGE;
}

static const hn_probe gemv_probes[] = {
    {HN_LARGE, "nn", {8192, 8192, 1, 1}, {4096, 2048, 1, 1}},
    {HN_LARGE, "nn", {4001, 3503, 1, 1}, {3001, 2503, 1, 1}},
    {HN_LARGE, "nn", {3400, 2904, 1, 1}, {0}},
    {HN_SMALL, "nn", {1024, 1024, 1, 1}, {256, 256, 1, 1}},
    {HN_SKINNY, "nn", {1 << 19, 96, 1, 1}, {1 << 16, 96, 1, 1}},
    {HN_FLAT, "nn", {96, 1 << 19, 1, 1}, {96, 1 << 16, 1, 1}},
};

static hn_class classify_symv(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)cores;
  return kind != HN_CPU && hn_most_elements(shape) <= 1 << 23 ? HN_SMALL : HN_LARGE;
}

static const hn_probe symv_probes[] = {
    {HN_LARGE, "nn", {8191, 1, 1, 1}, {3001, 1, 1, 1}},
    {HN_SMALL, "nn", {2047, 1, 1, 1}, {0}},
};

static hn_class classify_rank(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)kind, (void)cores;
  return shape->m <= 128 ? HN_FLAT : HN_LARGE;
}

static const hn_probe rank_probes[] = {
    {HN_LARGE, "nn", {8192, 8192, 1, 1}, {4096, 2048, 1, 1}},
    {HN_LARGE, "nn", {6007, 7001, 1, 1}, {0}},
    {HN_FLAT, "nn", {48, 1 << 19, 1, 1}, {48, 1 << 16, 1, 1}},
    {HN_FLAT, "nn", {77, 50001, 1, 1}, {0}},
};

// On a GPU, a solve is short of columns to share out until it has some hundreds.
static hn_class classify_solve(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  const int64_t columns = hn_product(shape->n, shape->batch);
  if (shape->n <= 2)
    return HN_SKINNY;
  if (kind == HN_CPU)
    return HN_LARGE;
  if (shape->m <= 128 && shape->n >= 32 && columns > 100 * cores)
    return HN_FLAT;
  return shape->n <= 8 || columns <= 512 ? HN_MEDIUM : HN_LARGE;
}

static const hn_probe solve_probes[] = {
    {HN_LARGE, "nn", {2048, 4096, 1, 1}, {512, 1024, 1, 1}},
    {HN_MEDIUM, "nn", {2047, 127, 1, 1}, {0}},
    {HN_FLAT, "nn", {47, 1 << 17, 1, 1}, {0}},
    {HN_SKINNY, "nn", {4096, 1, 1, 1}, {2048, 1, 1, 1}},
};

static hn_class classify_vector(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)cores;
  return is_small(shape, kind) ? HN_SMALL : HN_LARGE;
}

static const hn_probe vector_probes[] = {
    {HN_LARGE, "nn", {1 << 26, 1, 1, 1}, {1 << 23, 1, 1, 1}},
    {HN_SMALL, "nn", {1 << 18, 1, 1, 1}, {1 << 15, 1, 1, 1}},
};

static hn_class classify_copy(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)shape, (void)kind, (void)cores;
  return HN_LARGE;
}

static const hn_probe copy_probes[] = {
    {HN_LARGE, "nn", {8192, 8192, 1, 1}, {2048, 2048, 1, 1}},
    {HN_LARGE, "nn", {6007, 7001, 1, 1}, {2003, 1801, 1, 1}},
};

static hn_class classify_factorisation(const hn_shape *shape, hn_device_kind kind, int64_t cores) {
  (void)kind, (void)cores;
  return shape->batch >= 16 && shape->m <= 256 ? HN_BATCHED : HN_LARGE;
}

static const hn_probe potrf_probes[] = {
    {HN_LARGE, "nn", {3001, 1, 1, 1}, {701, 1, 1, 1}},
    {HN_BATCHED, "nn", {24, 1, 1, 8192}, {24, 1, 1, 512}},
    {HN_BATCHED, "nn", {100, 1, 1, 512}, {0}},
};

static const hn_probe panel_probes[] = {
    {HN_LARGE, "nn", {3001, 2001, 1, 1}, {701, 501, 1, 1}},
    {HN_BATCHED, "nn", {24, 24, 1, 8192}, {24, 24, 1, 512}},
    {HN_BATCHED, "nn", {100, 100, 1, 512}, {0}},
};

// How much programs lose if a class runs slowly, and how much a search tends to find.
static const double gemm_weights[HN_CLASS_COUNT] = {
    [HN_LARGE] = 24, [HN_MEDIUM] = 12, [HN_SMALL] = 4,   [HN_SKINNY] = 4, [HN_FLAT] = 3,
    [HN_DEEP] = 4,   [HN_SHALLOW] = 2, [HN_BATCHED] = 4, [HN_RAGGED] = 3, [HN_TINY] = 3};
static const double usual_weights[HN_CLASS_COUNT] = {
    [HN_LARGE] = 2, [HN_MEDIUM] = 1.5, [HN_SMALL] = 1, [HN_SKINNY] = 1.5, [HN_FLAT] = 1.5};

static const double factorisation_weights[HN_CLASS_COUNT] = {[HN_LARGE] = 1.5, [HN_BATCHED] = 1};

enum { PRODUCTS = 1U << HN_GEMM | 1U << HN_GEMV_N | 1U << HN_GEMV_T };

#define PROBES(list) .probes = (list), .probe_count = HN_COUNT(list)

// clang-format off
const hn_family_traits hn_families[HN_FAMILY_COUNT] = {
  [HN_GEMM] = {
    .name = "gemm", .routine = "gemm", .sizes = "mnk",
    .a.sizes = "mk", .b.sizes = "kn", .c.sizes = "mn", .sum = 'k', .density = 1,
    .is_level_3 = true, .is_general_product = true,
    .classify = classify_gemm, PROBES(gemm_probes), .weights = gemm_weights,
    .checked_by = "gemm gemm gemm gemm gemm_strided_batched symm syrk trmm gemm_batched convgemm "
                  "hemm her2k gemmt gemm gemm gemm gemm gemm_fused gemm_fused gemm_fused "
                  "gemm_fused gemm_fused gemm_fused syrk trmm syr2k gemm_accuracy gemm_accuracy "
                  "gemm_weights gemm_epilogue gemm_weights convgemm_fused gemm_two_axes "
                  "gemm_weights gemm_grouped gemm_weights convgemm_fused gemm_epilogue "
                  "gemm_grouped"},
  [HN_FEW] = {
    .name = "gemm_few", .routine = "gemm_few", .sizes = "mnk",
    .a.sizes = "mk", .b.sizes = "kn", .c.sizes = "mn", .sum = 'k', .density = 1,
    .is_general_product = true,
    .classify = classify_few, PROBES(few_probes), .weights = usual_weights,
    .checked_by = "gemm_few"},
  [HN_GEMV_N] = {
    .name = "gemv_n", .routine = "gemv", .sizes = "mn",
    .a.sizes = "mn", .b.sizes = "n1", .c.sizes = "m1", .sum = 'n', .density = 1,
    .classify = classify_gemv, PROBES(gemv_probes), .weights = usual_weights,
    .checked_by = "gemv gemv gbmv tbmv tpmv gemv_strided_batched trmv"},
  [HN_GEMV_T] = {
    .name = "gemv_t", .routine = "gemv", .sizes = "mn", .transposed = true,
    .a.sizes = "mn", .b.sizes = "m1", .c.sizes = "n1", .sum = 'm', .density = 1,
    .classify = classify_gemv, PROBES(gemv_probes), .weights = usual_weights,
    .checked_by = "gemv gemv gbmv trmv tpmv gemv_strided_batched tbmv"},
  [HN_SYMV] = {
    .name = "symv", .routine = "symv", .sizes = "m",
    .a.sizes = "mm", .b.sizes = "m1", .c.sizes = "m1", .sum = 'm', .density = 1,
    .a.structure = HONE_HERMITIAN,
    .classify = classify_symv, PROBES(symv_probes), .weights = usual_weights,
    .checked_by = "symv hemv symv hemv sbmv hbmv spmv hpmv"},
  [HN_RANK] = {
    .name = "rank", .routine = "ger", .sizes = "mn",
    .a.sizes = "m1", .b.sizes = "n1", .c.sizes = "mn", .sum = '1', .density = 1,
    .operation = HN_OP_RANK_1, .updates = true,
    .classify = classify_rank, PROBES(rank_probes), .weights = usual_weights,
    .checked_by = "ger geru ger gerc syr2 spr her hpr2"},
  [HN_SOLVE] = {
    .name = "solve", .routine = "trsm", .sizes = "mn",
    .a.sizes = "mm", .c.sizes = "mn", .sum = 'm', .density = 0.5,
    .a.structure = HONE_UNIT_TRIANGULAR, .updates = true, .is_level_3 = true,
    .calls = PRODUCTS,
    .classify = classify_solve, PROBES(solve_probes), .weights = usual_weights,
    .checked_by = "trsm trsm trsv trsv tbsv tpsv trsm_strided_batched"},
  [HN_MAP] = {
    .name = "map", .routine = "axpy", .sizes = "m",
    .a.sizes = "m1", .c.sizes = "m1", .sum = '1', .density = 1,
    .operation = HN_OP_AXPBY, .updates = true,
    .classify = classify_vector, PROBES(vector_probes), .weights = usual_weights,
    .checked_by = "axpy axpy swap had scal rot rotm axpy_batched copy"},
  [HN_REDUCE] = {
    .name = "reduce", .routine = "dot", .sizes = "m",
    .a.sizes = "m1", .b.sizes = "m1", .c.sizes = "11", .sum = 'm', .density = 1,
    .operation = HN_OP_DOT,
    .classify = classify_vector, PROBES(vector_probes), .weights = usual_weights,
    .checked_by = "dot dotu dot dotc iamax nrm2 asum imin sum"},
  [HN_COPY] = {
    .name = "copy", .routine = "omatcopy", .sizes = "mn",
    .a.sizes = "mn", .c.sizes = "mn", .sum = '1',
    .classify = classify_copy, PROBES(copy_probes), .weights = usual_weights,
    .checked_by = "omatcopy omatcopy padcopy padcopy convert im2col"},
  [HN_TRANSPOSE] = {
    .name = "transpose", .routine = "omatcopy", .sizes = "nm", .transposed = true,
    .a.sizes = "mn", .c.sizes = "mn", .sum = '1',
    .a.by_rows = true,
    .classify = classify_copy, PROBES(copy_probes), .weights = usual_weights,
    .checked_by = "omatcopy omatcopy padcopy padcopy convert"},
  [HN_POTRF] = {
    .name = "potrf", .routine = "potrf", .sizes = "m",
    .c.sizes = "mm", .sum = 'm', .density = 1.0 / 6,
    .c.structure = HONE_HERMITIAN, .updates = true, .is_level_3 = true, .is_factorisation = true,
    .calls = PRODUCTS | 1U << HN_SOLVE,
    .classify = classify_factorisation, PROBES(potrf_probes), .weights = factorisation_weights,
    .checked_by = "potrf"},
  [HN_GETRF] = {
    .name = "getrf", .routine = "getrf", .sizes = "mn",
    .c.sizes = "mn", .sum = 'n', .density = 1.0 / 3,
    .updates = true, .is_level_3 = true, .is_factorisation = true,
    .calls = PRODUCTS | 1U << HN_SOLVE,
    .classify = classify_factorisation, PROBES(panel_probes), .weights = factorisation_weights,
    .checked_by = "getrf"},
  [HN_GEQRF] = {
    .name = "geqrf", .routine = "geqrf", .sizes = "mn",
    .c.sizes = "mn", .sum = 'n', .density = 2.0 / 3,
    .updates = true, .is_level_3 = true, .is_factorisation = true,
    .calls = PRODUCTS | 1U << HN_SOLVE,
    .classify = classify_factorisation, PROBES(panel_probes), .weights = factorisation_weights,
    .checked_by = "geqrf"},
};
// clang-format on

static const char *const class_names[HN_CLASS_COUNT] = {
    "large", "medium", "small", "skinny", "flat", "deep", "shallow", "batched", "ragged", "tiny"};

const char *hn_class_name(hn_class shape_class) {
  return class_names[shape_class];
}

bool hn_family_from_name(const char *name, hn_family *family) {
  for (hn_family known = 0; known < HN_FAMILY_COUNT; known++)
    if (hn_equal_nocase(name, hn_family_name(known))) {
      *family = known;
      return true;
    }
  return false;
}

bool hn_class_from_name(const char *name, hn_class *shape_class) {
  for (hn_class known = 0; known < HN_CLASS_COUNT; known++)
    if (hn_equal_nocase(name, class_names[known])) {
      *shape_class = known;
      return true;
    }
  return false;
}

hn_family_list hn_list_families(void) {
  hn_family_list list = {""};
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    hn_append(list.text, sizeof list.text, " %s", hn_family_name(family));
  return list;
}
