// A Gaussian process over one space, which guesses how fast an untried configuration would be.
#ifndef HONE_CLI_TUNE_SURROGATE_H
#define HONE_CLI_TUNE_SURROGATE_H

#include <stdint.h>

#include "tuning/space.h"

enum { SURROGATE_POINTS = 96 };

// A configuration, as the index of each value among its parameter's values.
typedef struct surrogate_place {
  int8_t at[HN_MAX_PARAMETERS];
} surrogate_place;

// Start from {0}. To fit it, set `dimensions`, `count`, `places` and `speeds`.
typedef struct surrogate {
  int dimensions, count;
  surrogate_place places[SURROGATE_POINTS];
  double speeds[SURROGATE_POINTS];

  int relevance[HN_MAX_PARAMETERS]; // learnt over many fits; 0 is that of a usual parameter
  double decay[HN_MAX_PARAMETERS][HN_MAX_VALUES];
  double mean, deviation;
  double factor[SURROGATE_POINTS][SURROGATE_POINTS]; // Cholesky's, of the correlations
  double residuals[SURROGATE_POINTS];                // whitened by that factor
} surrogate;

// Fits at least one point, and reconsiders how much the speed depends on one dimension.
void surrogate_fit(surrogate *model, int dimension);

// Notes that a place is being measured, so that little more is to be learnt near it.
void surrogate_assume(surrogate *model, surrogate_place place);

// By how much the speed at `place` is expected to exceed `record`.
double surrogate_promise(const surrogate *model, surrogate_place place, double record);

#endif
