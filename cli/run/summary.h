// What `hone run --report` prints.
#ifndef HONE_CLI_RUN_SUMMARY_H
#define HONE_CLI_RUN_SUMMARY_H

#include "run/program.h"

// On standard error. `out_of_reach` is from cli_why_out_of_reach.
void cli_summarise_run(const blas_tally *tally, const char *program, const char *out_of_reach);

#endif
