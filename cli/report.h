// How a command ends, and what it says on standard error: failures, warnings and progress.
#ifndef HONE_CLI_REPORT_H
#define HONE_CLI_REPORT_H

#include "colour.h"

// Exit codes.
enum {
  CLI_DONE = 0,
  CLI_FAILED = 1,
  CLI_BAD_USAGE = 2,
  CLI_NO_DEVICE = 3,
  CLI_WRONG_RESULT = 4,
  CLI_NOT_EXECUTABLE = 126, // this and the rest as shells have them
  CLI_NO_PROGRAM = 127,
  CLI_INTERRUPTED = 130
};

// Prints "hone: MESSAGE".
HN_PRINTF(2) void cli_say(cli_colour colour, const char *format, ...);

// From now on the function gets each such message too.
void cli_listen(void (*to_messages)(const char *message));

#define cli_warn(...) cli_say(CLI_YELLOW, __VA_ARGS__)

// These print, and yield the exit code. Macros, so that static analysis sees the value.
#define cli_end_with(code, ...) (cli_say(CLI_RED, __VA_ARGS__), (code))
#define cli_fail(...) cli_end_with(CLI_FAILED, __VA_ARGS__)
#define cli_bad_usage(...) cli_end_with(CLI_BAD_USAGE, __VA_ARGS__)

// The exit code for a status. A failure prints hone_error_message().
static inline int cli_exit_code(hone_status status) {
  if (status == HONE_SUCCESS)
    return CLI_DONE;
  return cli_end_with(status == HONE_NO_DEVICE ? CLI_NO_DEVICE : CLI_FAILED, "%s",
                      hone_error_message());
}

// The same for the status of reading a command line.
static inline int cli_usage_code(hone_status status) {
  return status == HONE_SUCCESS ? CLI_DONE : cli_bad_usage("%s", hone_error_message());
}

// Shows one line that the next replaces, if standard error is a terminal. Clear it before writing
// to standard output; the functions above do so themselves.
HN_PRINTF(1) void cli_progress(const char *format, ...);
void cli_progress_clear(void);

// "[####............]" for a quarter.
typedef struct cli_gauge_text {
  char text[24];
} cli_gauge_text;

cli_gauge_text cli_gauge(double share);

// The time that a command of several stages has used.
typedef struct cli_bar {
  double start, budget;
  const char *stage;
} cli_bar;

// Puts the bar before each line of progress, until it is set to NULL. Meanwhile a standard error
// that is no terminal gets a plain line at once, and then now and then.
void cli_set_bar(const cli_bar *shown);

#endif
