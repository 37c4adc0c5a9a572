#include "tune/ledger.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

int ledger_find(const ledger *book, const hn_config *config) {
  for (int i = 0; i < book->count; i++)
    if (hn_config_equal(&book->trials[i].config, config))
      return i;
  return LEDGER_NONE;
}

hone_status ledger_enter(ledger *book, const hn_trial *trial, int *index) {
  *index = ledger_find(book, &trial->config);
  if (*index == LEDGER_NONE) {
    hn_trial *trials = realloc(book->trials, ((size_t)book->count + 1) * sizeof *trials);
    if (!trials)
      return hn_fail_memory();
    book->trials = trials;
    *index = book->count++;
  }
  book->trials[*index] = *trial;
  return HONE_SUCCESS;
}

double ledger_cost(const ledger *book, int index) {
  if (index == LEDGER_NONE || book->trials[index].outcome != HN_TIMED)
    return INFINITY;
  double product = 1;
  for (int i = 0; i < book->problem_count; i++)
    product *= book->trials[index].seconds[i];
  return product > 0 ? pow(product, 1.0 / book->problem_count) : INFINITY;
}

double ledger_rough_cost(const ledger *book, int index) {
  const hn_trial *trial = &book->trials[index];
  const double cost = ledger_cost(book, index);
  if (isfinite(cost) || trial->outcome != HN_TIMED || trial->seconds[0] <= 0)
    return cost;
  const int fastest = ledger_fastest(book, 0, 0);
  if (fastest == LEDGER_NONE)
    return INFINITY;
  return ledger_cost(book, fastest) * fmax(1, trial->seconds[0] / book->trials[fastest].seconds[0]);
}

int ledger_fastest(const ledger *book, int first, double floor) {
  int fastest = LEDGER_NONE;
  double least = INFINITY;
  for (int i = first; i < book->count; i++) {
    const double cost = ledger_cost(book, i);
    if (cost > floor && cost < least) {
      least = cost;
      fastest = i;
    }
  }
  return fastest;
}
