#include "tuning/shape.h"

#include "base/hash.h"
#include "base/integer.h"
#include "base/text.h"

static const char *const family_names[HN_FAMILY_COUNT] = {
    "gemm", "gemv_n", "gemv_t", "symv", "rank", "solve", "map", "reduce", "copy", "transpose"};

static const char *const class_names[HN_CLASS_COUNT] = {
    "large", "medium", "small", "skinny", "flat", "deep", "shallow", "batched", "ragged", "tiny"};

const char *hn_family_name(hn_family family) {
  return family_names[family];
}

const char *hn_class_name(hn_class shape_class) {
  return class_names[shape_class];
}

static int find_name(const char *name, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (hn_equal_nocase(name, names[i]))
      return i;
  return -1;
}

bool hn_family_from_name(const char *name, hn_family *family) {
  const int index = find_name(name, family_names, HN_FAMILY_COUNT);
  if (index >= 0)
    *family = (hn_family)index;
  return index >= 0;
}

bool hn_class_from_name(const char *name, hn_class *shape_class) {
  const int index = find_name(name, class_names, HN_CLASS_COUNT);
  if (index >= 0)
    *shape_class = (hn_class)index;
  return index >= 0;
}

hone_type hn_family_precision(hn_family family, hone_type type) {
  if (family == HN_GEMM || hn_is_classic(type))
    return type;
  return hn_size(type) <= 2 ? HONE_F16 : HONE_F32;
}

int64_t hn_multiplications(const hn_shape *shape) {
  return hn_product(hn_product(shape->m, shape->n), hn_product(shape->k, shape->batch));
}

bool hn_shape_equal(const hn_shape *a, const hn_shape *b) {
  return a->family == b->family && a->type == b->type && a->m == b->m && a->n == b->n &&
         a->k == b->k && a->batch == b->batch && a->a_transposed == b->a_transposed &&
         a->b_transposed == b->b_transposed;
}

uint64_t hn_shape_hash(const hn_shape *shape) {
  const int64_t words[] = {shape->family, shape->type, shape->m, shape->n, shape->k, shape->batch};
  uint64_t hash = HN_HASH_START;
  for (int i = 0; i < HN_COUNT(words); i++)
    hash = hn_hash_word(hash, (uint64_t)words[i]);
  return hash;
}

// Storing the result takes longer than reading the operands, and than the arithmetic. Matrix units
// win from shorter sums on, if the inputs are narrow and the result's columns are aligned.
static bool is_shallow(const hn_shape *shape, int64_t results) {
  const bool is_narrow = hn_size(shape->type) < 4 || shape->type == HN_TF32;
  const int limit = is_narrow && shape->m % 8 == 0 ? 16 : 32;
  return shape->k < limit && shape->k <= 2 * hn_min(shape->m, shape->n) && results > 1 << 17;
}

// A GPU's thin tiles are long. A few of them, with sums too short to split, would leave it idle.
static bool is_thin(const hn_shape *shape, bool on_gpu) {
  const int64_t longer = hn_max(shape->m, shape->n);
  const bool is_little = hn_product(longer, shape->batch) <= 2048 && shape->k < 512;
  return hn_min(shape->m, shape->n) <= 32 && longer >= 128 && !(on_gpu && is_little);
}

static hn_class classify_gemm(const hn_shape *shape, hn_device_kind kind, bool is_batch) {
  const int64_t longer = hn_max(shape->m, shape->n);
  const int64_t shorter = hn_min(shape->m, shape->n);
  const int64_t results = hn_product(hn_product(shape->m, shape->n), shape->batch);
  const bool on_gpu = kind != HN_CPU;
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

// On a GPU, a solve is short of columns to share out until it has some hundreds.
static hn_class classify_solve(const hn_shape *shape, hn_device_kind kind, bool may_be_flat) {
  if (shape->n <= 2)
    return HN_SKINNY;
  if (kind == HN_CPU)
    return HN_LARGE;
  if (may_be_flat && shape->m <= 128 && shape->n >= 32)
    return HN_FLAT;
  return shape->n <= 8 || hn_product(shape->n, shape->batch) <= 512 ? HN_MEDIUM : HN_LARGE;
}

hn_class hn_classify(const hn_shape *shape, hn_device_kind kind) {
  const int64_t elements = hn_product(hn_product(shape->m, shape->n), shape->batch);
  const bool small = elements <= (kind == HN_CPU ? 1 << 17 : 1 << 21);
  switch (shape->family) {
  case HN_GEMM:
    return classify_gemm(shape, kind, shape->batch >= 16);
  case HN_GEMV_N:
  case HN_GEMV_T:
    if (shape->m <= 256 && shape->n >= 2 * shape->m)
      return HN_FLAT;
    if (small)
      return HN_SMALL;
    return shape->n <= 256 ? HN_SKINNY : HN_LARGE;
  case HN_SYMV:
    return kind != HN_CPU && hn_product(hn_product(shape->m, shape->m), shape->batch) <= 1 << 23
               ? HN_SMALL
               : HN_LARGE;
  case HN_RANK:
    return shape->m <= 128 ? HN_FLAT : HN_LARGE;
  case HN_SOLVE:
    return classify_solve(shape, kind, true);
  case HN_MAP:
  case HN_REDUCE:
    return small ? HN_SMALL : HN_LARGE;
  default:
    return HN_LARGE;
  }
}

// With too few tiles to fill it, a GPU waits for each step: of K, as in one small product, or down
// a triangle, as in a solve with few columns.
hn_class hn_classify_on(const hn_device *device, const hn_shape *shape) {
  const int64_t units = device->profile.cores;
  if (shape->family == HN_SOLVE)
    return classify_solve(shape, device->kind, hn_product(shape->n, shape->batch) > 100 * units);
  const int64_t tiles = hn_product(hn_ceil_div(shape->m, 32), hn_ceil_div(shape->n, 32));
  const bool is_sparse = shape->family == HN_GEMM && device->kind != HN_CPU && shape->k > 32 &&
                         hn_product(tiles, shape->batch) <= 16 * units;
  return is_sparse ? classify_gemm(shape, device->kind, false) : hn_classify(shape, device->kind);
}
