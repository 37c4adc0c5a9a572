// The cases that check one solver: a sweep of its family, with its presets pinned in turn.
#ifndef HONE_CLI_CHECK_SOLVERS_H
#define HONE_CLI_CHECK_SOLVERS_H

#include "check/worker.h"

// 0 if the solver cannot run the precision on the device. If `thorough`, a round: enough cases to
// pin each preset and, for GEMM, to run each routine. Otherwise half a round, or only a few where
// the library would not choose the solver, or where it ignores the precision's mode.
int check_solver_cases(const hn_device *device, const hn_space *solver, hn_precision precision,
                       bool thorough);

// Completes a job that has its setting, its index, and a precision in which the solver has cases.
void check_solver_job(const hn_device *device, const hn_space *solver, check_job *job);

#endif
