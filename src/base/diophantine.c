#include "base/diophantine.h"

int64_t hn_gcd(int64_t a, int64_t b) {
  return b == 0 ? a : hn_gcd(b, a % b);
}

// By doubling, since the plain product may need 120 bits.
static int64_t multiply_modulo(int64_t value, int64_t factor, int64_t modulus) {
  int64_t product = 0;
  for (; factor > 0; factor /= 2, value = 2 * value % modulus)
    if (factor % 2)
      product = (product + value) % modulus;
  return product;
}

// Euclid's algorithm, in which each remainder is kept as a multiple of the divisor.
int64_t hn_divide_modulo(int64_t value, int64_t divisor, int64_t modulus) {
  int64_t remainders[] = {divisor % modulus, modulus};
  int64_t multiples[] = {1, 0};
  int last = 0;
  for (; remainders[!last] != 0; last = !last) {
    multiples[last] -= remainders[last] / remainders[!last] * multiples[!last];
    remainders[last] %= remainders[!last];
  }
  return multiply_modulo(hn_modulo(value, modulus), hn_modulo(multiples[last], modulus), modulus);
}

void hn_add_term(hn_equation *equation, int64_t stride, int64_t first, int64_t last) {
  equation->target -= stride * (stride < 0 ? last : first);
  if (stride == 0 || first == last)
    return;
  const hn_axis added = {hn_abs(stride), last - first};
  hn_axis *axes = equation->axes;
  int place = 0;
  while (place < equation->count && axes[place].stride > added.stride)
    place++;
  if (place < equation->count && axes[place].stride == added.stride) {
    axes[place].last += added.last;
    return;
  }
  for (int i = equation->count++; i > place; i--)
    axes[i] = axes[i - 1];
  axes[place] = added;
}

// The values that one unknown may take.
typedef struct progression {
  int64_t first, last, step;
} progression;

static int64_t length_of(progression values) {
  return values.first > values.last ? 0 : (values.last - values.first) / values.step + 1;
}

// Those that leave the other axes a target within their reach. `reach` is that of all the axes.
static progression within_reach(hn_axis axis, int64_t target, int64_t reach) {
  const int64_t others = reach - axis.stride * axis.last;
  return (progression){hn_ceil_div(hn_max(target - others, 0), axis.stride),
                       hn_min(target / axis.stride, axis.last), 1};
}

// Of those, the ones that leave them a multiple of their strides' common divisor.
static progression in_step(const hn_equation *equation, int index, progression values) {
  const int64_t stride = equation->axes[index].stride;
  int64_t others = 0;
  for (int i = 0; i < equation->count; i++)
    others = i == index ? others : hn_gcd(equation->axes[i].stride, others);
  const int64_t common = hn_gcd(stride, others);
  if (equation->target % common != 0)
    return (progression){1, 0, 1};
  values.step = hn_max(others / common, 1);
  const int64_t one = hn_divide_modulo(equation->target / common, stride / common, values.step);
  values.first += hn_modulo(one - values.first, values.step);
  return values;
}

// Tries each value of the unknown that has the fewest. With two unknowns left, the first one works.
bool hn_is_solvable(const hn_equation *equation, int64_t *effort) {
  int64_t reach = 0;
  for (int i = 0; i < equation->count; i++)
    reach += equation->axes[i].stride * equation->axes[i].last;
  if (equation->target < 0 || equation->target > reach)
    return false;
  if (equation->count == 0 || --*effort < 0)
    return true;

  progression values = {0, HN_HUGE, 1};
  int chosen = 0;
  for (int i = 0; i < equation->count; i++) {
    progression own = within_reach(equation->axes[i], equation->target, reach);
    if (own.first > own.last) // blocks of one matrix end here, at the first axis
      return false;
    own = in_step(equation, i, own);
    if (length_of(own) < length_of(values)) {
      values = own;
      chosen = i;
    }
  }

  hn_equation rest = {.count = 0};
  for (int i = 0; i < equation->count; i++)
    if (i != chosen)
      rest.axes[rest.count++] = equation->axes[i];
  for (int64_t x = values.first; x <= values.last; x += values.step) {
    rest.target = equation->target - x * equation->axes[chosen].stride;
    if (hn_is_solvable(&rest, effort))
      return true;
  }
  return false;
}
