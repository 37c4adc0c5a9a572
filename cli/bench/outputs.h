// Where the results go, and the checks that come before any work.
#ifndef HONE_CLI_BENCH_OUTPUTS_H
#define HONE_CLI_BENCH_OUTPUTS_H

#include "location.h"

typedef enum cli_output { CLI_JSON, CLI_CSV, CLI_PAGE, CLI_PLOTS, CLI_OUTPUTS } cli_output;

typedef struct cli_outputs {
  const char *paths[CLI_OUTPUTS]; // NULL if it is not wanted, and "-" for standard output
} cli_outputs;

// Whether the path is written through, and not replaced: "-", a device or a pipe.
bool cli_is_stream(const char *path);

// These fail with HONE_INVALID_ARGUMENT if an output would overwrite: the file at `path`, unless it
// is the output `own`; another output, or a file that Hone keeps; an input, which may be "-".
hone_status cli_check_unclaimed(const cli_outputs *outputs, const char *path, cli_output own);
hone_status cli_check_outputs_differ(const cli_outputs *outputs);
hone_status cli_check_input_spared(const cli_outputs *outputs, const char *input);

// Makes the folder of plots, and fails if an output could not be written.
hone_status cli_prepare_outputs(const cli_outputs *outputs);

#endif
