// What parameters are chosen by: a kernel family, a precision, and the class of a problem's shape.
#ifndef HONE_TUNING_SHAPE_H
#define HONE_TUNING_SHAPE_H

#include "base/precision.h"
#include "tuning/family.h"

// A problem without its data. Its family's record says what m, n and k are; those that it lacks
// are 1.
typedef struct hn_shape {
  hn_family family;
  hn_precision precision;
  int64_t m, n, k, batch;
  bool a_transposed, b_transposed; // gemm only
} hn_shape;

// The precision under which a family is tuned for operands in `precision`. Only gemm and
// gemm_few have more than the five classic ones. The others go by A, or by the sums if those are
// wider than A needs.
hn_precision hn_family_precision(hn_family family, hn_precision precision);

static inline bool hn_family_has(hn_family family, hn_precision precision) {
  return precision.a && hn_same_precision(hn_family_precision(family, precision), precision);
}

// The size that a letter of the family's record stands for.
static inline int64_t hn_shape_size(const hn_shape *shape, char letter) {
  return letter == 'm' ? shape->m : letter == 'n' ? shape->n : letter == 'k' ? shape->k : 1;
}

static inline void hn_set_shape_size(hn_shape *shape, char letter, int64_t size) {
  if (letter == 'm' || letter == 'n' || letter == 'k')
    *(letter == 'm' ? &shape->m : letter == 'n' ? &shape->n : &shape->k) = size;
}

// How many terms the sum of one result has, at most.
static inline int64_t hn_sum_length(const hn_shape *shape) {
  return hn_shape_size(shape, hn_families[shape->family].sum);
}

// Of the largest operand, with its whole batch.
int64_t hn_most_elements(const hn_shape *shape);

// m n k batch, which stops at the limit of hn_product.
int64_t hn_multiplications(const hn_shape *shape);

bool hn_shape_equal(const hn_shape *a, const hn_shape *b);
uint64_t hn_shape_hash(const hn_shape *shape);

// A CPU is full sooner than a GPU, so the same shape may count as larger there.
static inline hn_class hn_classify(const hn_shape *shape, hn_device_kind kind) {
  return hn_families[shape->family].classify(shape, kind, 0);
}

// The class whose parameters a call takes: the same, but for a problem too small to fill this
// device.
static inline hn_class hn_classify_on(const hn_device *device, const hn_shape *shape) {
  return hn_families[shape->family].classify(shape, device->kind, device->profile.cores);
}

enum { HN_MAX_PROBES = 3 };

// The problems that stand for a class in tuning. Returns how many: 0 if the family lacks the class.
int hn_class_probes(hn_family family, hn_precision precision, hn_class shape_class,
                    hn_device_kind kind, hn_shape probes[HN_MAX_PROBES]);

#endif
