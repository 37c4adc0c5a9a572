#include "tuning/shape.h"

#include "base/hash.h"
#include "base/integer.h"

// fp8 moves as int8 does, and bfloat16 as half. As columns, only halves have kernels of their own.
static hn_precision few_precision(hn_precision precision) {
  const hone_type a = hn_is_quantised(precision.a) ? precision.a
                      : hn_is_coded(precision.a)   ? HONE_I8
                      : hn_is_narrow(precision.a)  ? HONE_F16
                                                   : HONE_F32;
  const hone_type b = precision.b == HONE_F16 && a != HONE_F32 ? HONE_F16 : HONE_F32;
  return (hn_precision){a, b, HONE_F32, HONE_MATH_DEFAULT};
}

hn_precision hn_family_precision(hn_family family, hn_precision precision) {
  if (family == HN_FEW)
    return few_precision(precision);
  if (hn_families[family].is_general_product)
    return precision;
  const bool widens =
      precision.sum != hn_compute_type(precision.a) || hn_families[family].is_factorisation;
  return hn_precision_of(hn_traits_of(widens ? precision.sum : precision.a)->classic);
}

int64_t hn_multiplications(const hn_shape *shape) {
  return hn_product(hn_product(shape->m, shape->n), hn_product(shape->k, shape->batch));
}

bool hn_shape_equal(const hn_shape *a, const hn_shape *b) {
  return a->family == b->family && hn_same_precision(a->precision, b->precision) && a->m == b->m &&
         a->n == b->n && a->k == b->k && a->batch == b->batch &&
         a->a_transposed == b->a_transposed && a->b_transposed == b->b_transposed;
}

uint64_t hn_shape_hash(const hn_shape *shape) {
  const int64_t words[] = {
      shape->family,         shape->precision.a, shape->precision.b, shape->precision.sum,
      shape->precision.math, shape->m,           shape->n,           shape->k,
      shape->batch};
  uint64_t hash = HN_HASH_START;
  for (int i = 0; i < HN_COUNT(words); i++)
    hash = hn_hash_word(hash, (uint64_t)words[i]);
  return hash;
}

int64_t hn_most_elements(const hn_shape *shape) {
  const hn_family_traits *family = &hn_families[shape->family];
  const char *const operands[] = {family->a.sizes, family->b.sizes, family->c.sizes};
  int64_t most = 0;
  for (int i = 0; i < HN_COUNT(operands); i++)
    most = hn_max(most, hn_product(hn_shape_size(shape, operands[i][0]),
                                   hn_shape_size(shape, operands[i][1])));
  return hn_product(most, shape->batch);
}

int hn_class_probes(hn_family family, hn_precision precision, hn_class shape_class,
                    hn_device_kind kind, hn_shape probes[HN_MAX_PROBES]) {
  int count = 0;
  for (int i = 0; i < hn_families[family].probe_count; i++) {
    const hn_probe *row = &hn_families[family].probes[i];
    const hn_probe_sizes size = kind == HN_CPU ? row->cpu : row->gpu;
    if (row->shape_class != shape_class || size.m == 0)
      continue;
    probes[count++] = (hn_shape){.family = family,
                                 .precision = precision,
                                 .m = size.m,
                                 .n = size.n,
                                 .k = size.k,
                                 .batch = size.batch,
                                 .a_transposed = row->transposes[0] == 't',
                                 .b_transposed = row->transposes[1] == 't'};
  }
  return count;
}
