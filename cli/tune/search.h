// Chooses which configuration to measure next. It knows no device and no clock, so with the same
// seed and the same answers it asks the same questions.
#ifndef HONE_CLI_TUNE_SEARCH_H
#define HONE_CLI_TUNE_SEARCH_H

#include <stdint.h>

#include "tuning/space.h"

enum { SEARCH_MAX_SPACES = 8 };

typedef struct search_domain {
  const hn_space *spaces[SEARCH_MAX_SPACES];
  int space_count;
  bool (*admits)(const hn_config *config, const void *context);
  const void *context;
} search_domain;

typedef struct search search;

// NULL if the host is out of memory.
search *search_create(const search_domain *domain, uint64_t seed);
void search_destroy(search *state);

bool search_admits(const search *state, const hn_config *config);

// Moves one parameter by one of its values, up or down. False at the end of its range.
bool search_step(hn_config *config, int index, int direction);

// Takes a configuration found elsewhere as the next to be measured. False if it has been before.
bool search_claim(search *state, const hn_config *config);

// Gives the next to be measured; several may be out at once. False if no untried one is found.
bool search_ask(search *state, hn_config *config);

// Gives a configuration's time, in any unit, in place of an earlier one; INFINITY if it failed.
void search_tell(search *state, const hn_config *config, double cost);

// Moves a configuration to the nearest that the domain admits. False if none is near.
bool search_repair(const search *state, hn_config *config);

#endif
