// Which families and precisions the command line asks for.
#ifndef HONE_CLI_SELECTION_H
#define HONE_CLI_SELECTION_H

#include "tuning/case.h"
#include "words.h"

// Start from {0}, which selects everything.
typedef struct cli_selection {
  hn_precisions precisions; // for routines named without one
  unsigned families;        // a bit for each that was named without a precision
  hn_precisions prefixes;   // that routines were named with
  unsigned prefixed_families[HN_MAX_PRECISIONS]; // for each of those
} cli_selection;

// Adds families or BLAS routines, with or without their precision: "gemm", "dsyrk,isamax".
hone_status cli_selection_add(cli_selection *chosen, const char *names);
void cli_list_tunable(cli_words *words);

bool cli_selection_has(const cli_selection *chosen, hn_family family, hn_precision precision);

// Whether a precision was asked for by name, and not only as one of all.
bool cli_selection_names(const cli_selection *chosen, hn_precision precision);

// The families that were named with this precision.
unsigned cli_families_named_with(const cli_selection *chosen, hn_precision precision);

// The unmixed precisions, and the mixed ones that were named.
hn_precisions cli_selection_precisions(const cli_selection *chosen);

enum { CLI_MAX_CLASS_CASES = HN_CLASS_COUNT * (HN_MAX_PRECISIONS + 5 * HN_FAMILY_COUNT) };

// Whether gemm_few is tuned in this precision without being asked to.
bool cli_is_usual_for_few(hn_precision precision);

// Whether the device's calls reach a class at all. Some leave gemm_few's to GEMM and GEMV.
bool cli_is_reached(const hn_device *device, const hn_case *tuned);

// Lists every class of every family in those of the precisions that it has, and gemm_few's in its
// usual ones too. Returns how many.
int cli_list_class_cases(hn_device_kind kind, const hn_precisions *precisions,
                         hn_case cases[CLI_MAX_CLASS_CASES]);

#endif
