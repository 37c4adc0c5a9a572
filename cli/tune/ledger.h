// The trials of one case, and what they say.
#ifndef HONE_CLI_TUNE_LEDGER_H
#define HONE_CLI_TUNE_LEDGER_H

#include "tuning/case.h"

enum { LEDGER_NONE = -1 };

// A trial keeps its index for good.
typedef struct ledger {
  hn_trial *trials; // the owner frees them
  int count;
  int problem_count;
} ledger;

int ledger_find(const ledger *book, const hn_config *config);

// Puts a trial in place of any earlier one of its configuration.
hone_status ledger_enter(ledger *book, const hn_trial *trial, int *index);

// The geometric mean of a trial's times. INFINITY if it failed, or was dropped before the last
// problem, and for LEDGER_NONE.
double ledger_cost(const ledger *book, int index);

// The same, with a guess for one that was dropped.
double ledger_rough_cost(const ledger *book, int index);

// The fastest trial from index `first` on whose cost lies above `floor`, or LEDGER_NONE.
int ledger_fastest(const ledger *book, int first, double floor);

#endif
