// Problems on the command line, where the shell has split them into words, or has not.
#ifndef HONE_CLI_PROBLEM_WORDS_H
#define HONE_CLI_PROBLEM_WORDS_H

#include "tuning/spec.h"
#include "words.h"

#define CLI_PROBLEM_HELP                                                                           \
  "A PROBLEM is a routine with its precision (h, s, d, c or z), its sizes, and batch=COUNT if it " \
  "is a batch. Matrices are stored by columns, and t transposes one.\n"                            \
  "  sgemm M N K [nn|nt|tn|tt]   sgemv M N [n|t]   ssymv N   sger M N\n"                           \
  "  somatcopy M N [n|t]         strsm M N         strsv N   saxpy N   sdot N\n"                   \
  "GEMM also comes as bf16gemm, i8gemm, hxsgemm for half by single, and tf32gemm, splitgemm "      \
  "and f16accgemm for the modes. A layer with quantised weights is q4_0xhgemm 4096 1 4096 tn. "    \
  "Every other routine is written with BLAS's "                                                    \
  "sizes and flags: ssyrk N K un, dgbmv M N KL KU t, strmm M N rutn. The factorisations have "     \
  "LAPACK's, and no half precision: dpotrf N u, dgetrf M N, dgetrs N NRHS t, dgels M N NRHS."

enum { CLI_PROBLEM_BYTES = HN_SPEC_TEXT_BYTES };

// The names that a problem starts with: "sgemm".
void cli_list_problems(cli_words *words);

// Without any, the words name routines and not problems.
bool cli_has_sizes(int count, char *const *words);

// Joins the words of the problem that starts at words[*next], and moves *next past it. It ends
// before the next word that names a routine, or nearly does.
hone_status cli_join_problem(int count, char *const *words, int *next,
                             char text[CLI_PROBLEM_BYTES]);

// As hn_read_call, but a mistyped name gets a suggestion.
hone_status cli_parse_problem(const char *text, hn_spec *spec);

typedef hone_status cli_spec_visitor(void *context, const hn_spec *spec);

// hn_each_size, with that parser.
hone_status cli_each_size(const char *problem, cli_spec_visitor *visit, void *context);

#endif
