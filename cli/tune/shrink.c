#include "tune/shrink.h"

#include "base/integer.h"
#include "base/types.h"

enum { ALIGNMENT = 64, SHORTEST_HALVED = 4 * ALIGNMENT };

static bool halve(hn_shape *shape) {
  int64_t *const sizes[] = {&shape->batch, &shape->k, &shape->n, &shape->m};
  int64_t *longest = sizes[0];
  for (int i = 1; i < HN_COUNT(sizes); i++)
    if (*sizes[i] > *longest)
      longest = sizes[i];
  const int64_t half = *longest / 2 / ALIGNMENT * ALIGNMENT + *longest % ALIGNMENT;
  if (*longest < SHORTEST_HALVED ||
      (longest == &shape->k && half % hn_traits_of(shape->precision.a)->block_elements != 0))
    return false;
  *longest = half;
  return true;
}

bool shrink_case(hn_case *tuned) {
  bool shrunk = false;
  for (int i = 0; !tuned->exact && i < tuned->problem_count; i++)
    shrunk |= halve(&tuned->problems[i]);
  return shrunk;
}

static int64_t largest_operand(const hn_case *tuned) {
  int64_t elements = 0;
  for (int i = 0; i < tuned->problem_count; i++)
    elements = hn_max(elements, hn_most_elements(&tuned->problems[i]));
  const hn_precision precision = tuned->precision;
  return hn_bytes_of(tuned->family == HN_FEW ? precision.a : hn_input_type(precision), elements);
}

void shrink_to_fit(hn_case *tuned, const hn_device *device) {
  const int64_t room = hn_min(device->max_buffer_bytes, device->global_bytes / 12);
  while (largest_operand(tuned) > room && shrink_case(tuned)) {
  }
}
