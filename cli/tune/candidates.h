// What a contest tries next: the best on its shortlist and the search's choice, by turns.
#ifndef HONE_CLI_TUNE_CANDIDATES_H
#define HONE_CLI_TUNE_CANDIDATES_H

#include "tune/contest.h"

// False if nothing is left. *is_standing tells if it is a preset or a starting point.
bool candidates_next(contest *match, hn_config *config, bool *is_standing);

#endif
