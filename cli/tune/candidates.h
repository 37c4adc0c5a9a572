// What a contest tries next: the common set, then borrowed and searched configurations in turn.
#ifndef HONE_CLI_TUNE_CANDIDATES_H
#define HONE_CLI_TUNE_CANDIDATES_H

#include "tune/contest.h"

// False if nothing is left. One that is *common must be timed on every problem, however slow.
bool candidates_next(contest *match, hn_config *config, bool *common);

#endif
