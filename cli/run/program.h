// Starts the user's program. This is for Linux alone; the code is in system/program_linux.c.
#ifndef HONE_CLI_RUN_PROGRAM_H
#define HONE_CLI_RUN_PROGRAM_H

#include "../../compat/blas/common/tally.h"
#include "hone.h"

// Has this process's children load the library that lies in the installed tree around `hone`.
hone_status cli_preload_library(void);

// Makes a tally that those children count in.
hone_status cli_make_tally(const blas_tally **tally);

// The program takes this process's place. If it cannot, this says why and gives the exit code.
int cli_become(char *const *words);

// Runs the program as a child, and passes signals on to it. Gives CLI_DONE with the child's wait
// status; or, if it could not start, says why and gives the exit code.
int cli_run_as_child(char *const *words, int *wait_status);

// Ends this process in the way that such a child has ended.
_Noreturn void cli_end_likewise(int wait_status);

// Why the loader preloads nothing into this program, as in "is linked statically"; or NULL.
const char *cli_why_out_of_reach(const char *program);

#endif
