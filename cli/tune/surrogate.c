#include "tune/surrogate.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RELEVANCE = 3 };

// The share of the variance that is put down to timing, and the least spread that is believed.
static const double noise = 0.02;
static const double least_deviation = 0.05;

// The logarithm of the correlation falls by this for each step in a usual parameter.
static const double usual_roughness = 0.13;

static double correlation(const surrogate *model, surrogate_place a, surrogate_place b) {
  double product = 1;
  for (int i = 0; i < model->dimensions; i++)
    product *= model->decay[i][abs(a.at[i] - b.at[i])];
  return product;
}

// Whitens the place's correlations with the first `known` points into `row`. Gives what they
// predict of its offset from the mean, and returns the share of its variance that they leave.
static double predict(const surrogate *model, surrogate_place place, int known, double *row,
                      double *offset) {
  double variance = 1;
  *offset = 0;
  for (int i = 0; i < known; i++) {
    double value = correlation(model, place, model->places[i]);
    for (int j = 0; j < i; j++)
      value -= model->factor[i][j] * row[j];
    row[i] = value / model->factor[i][i];
    variance -= row[i] * row[i];
    *offset += row[i] * model->residuals[i];
  }
  return fmax(variance, 1e-9);
}

// Adds point `index` to the factor, and returns what was predicted of its offset from the mean.
static double extend(surrogate *model, int index) {
  double offset = 0;
  double *row = model->factor[index];
  row[index] = sqrt(predict(model, model->places[index], index, row, &offset) + noise);
  return offset;
}

// Returns the logarithm of the posterior probability of the relevances, up to a constant.
static double factorise(surrogate *model) {
  double evidence = 0;
  for (int i = 0; i < model->dimensions; i++) {
    for (int steps = 0; steps < HN_MAX_VALUES; steps++)
      model->decay[i][steps] = exp(-steps * ldexp(usual_roughness, model->relevance[i]));
    evidence -= 0.25 * model->relevance[i] * model->relevance[i];
  }
  double squares = 0;
  for (int i = 0; i < model->count; i++) {
    const double offset = extend(model, i);
    model->residuals[i] = (model->speeds[i] - model->mean - offset) / model->factor[i][i];
    squares += model->residuals[i] * model->residuals[i];
    evidence -= log(model->factor[i][i]);
  }
  model->deviation = fmax(sqrt(squares / model->count), least_deviation);
  return evidence - model->count * log(model->deviation);
}

void surrogate_fit(surrogate *model, int dimension) {
  model->mean = 0;
  for (int i = 0; i < model->count; i++)
    model->mean += model->speeds[i] / model->count;

  const int before = model->relevance[dimension];
  int likeliest = before;
  double most_evidence = -INFINITY;
  for (int relevance = before - 1; relevance <= before + 1; relevance++) {
    model->relevance[dimension] = relevance;
    const double evidence = abs(relevance) <= MAX_RELEVANCE ? factorise(model) : -INFINITY;
    if (evidence > most_evidence) {
      most_evidence = evidence;
      likeliest = relevance;
    }
  }
  model->relevance[dimension] = likeliest;
  factorise(model);
}

void surrogate_assume(surrogate *model, surrogate_place place) {
  if (model->count == SURROGATE_POINTS)
    return;
  model->places[model->count] = place;
  extend(model, model->count);
  model->residuals[model->count++] = 0;
}

double surrogate_promise(const surrogate *model, surrogate_place place, double record) {
  double row[SURROGATE_POINTS];
  double offset = 0;
  const double spread = model->deviation * sqrt(predict(model, place, model->count, row, &offset));
  const double lead = (model->mean + offset - record) / spread;
  const double density = exp(-0.5 * lead * lead) / sqrt(2 * M_PI);
  return spread * (lead * 0.5 * erfc(-lead / M_SQRT2) + density);
}
