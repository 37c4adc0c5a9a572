// Problems and configurations, for tests that deal with the solvers themselves.
#ifndef HONE_TESTS_PLANNING_H
#define HONE_TESTS_PLANNING_H

#include "plan/solver.h"
#include "random.h"
#include "support/support.h"

// A problem such as "sgemm 64 64 64 tn", without buffers.
hn_problem problem_of(const char *text);

// Any point of the space, which a device may object to.
hn_config random_config(const hn_space *space, cli_random *random);

#endif
