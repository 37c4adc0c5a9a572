#include "run/summary.h"

#include <stdio.h>

#include "report.h"

typedef unsigned long long count;

static const char *const reasons[BLAS_OUTCOMES] = {
    [BLAS_TOO_SMALL] = "too small to gain",
    [BLAS_NOT_FASTER] = "not known to be faster on the device, counting its start and transfers",
    [BLAS_WOULD_DIFFER] =
        "the result could differ, as with NaN, a singular matrix or another rounding mode",
    [BLAS_TOO_LARGE] = "too large for the memory allowed",
    [BLAS_NO_DEVICE] = "no device could run them",
    [BLAS_TURNED_OFF] = "HONE_OFFLOAD is never"};

static count calls_in(const struct blas_tally_row *row) {
  count calls = 0;
  for (int outcome = 0; outcome < BLAS_OUTCOMES; outcome++)
    calls += row->calls[outcome];
  return calls;
}

static void print_routines(const blas_tally *tally) {
  fprintf(stderr, "  %-8s %10s %10s\n", "routine", "device", "host");
  for (const struct blas_tally_row *row = tally->rows; row < tally->rows + BLAS_TALLY_ROWS; row++) {
    const count moved = row->calls[BLAS_MOVED], all = calls_in(row);
    if (all > 0)
      fprintf(stderr, "  %-8.*s %10llu %10llu\n", (int)sizeof row->name, row->name, moved,
              all - moved);
  }
}

static void print_reasons(const blas_tally *tally, const count *totals) {
  for (int outcome = BLAS_MOVED + 1; outcome < BLAS_OUTCOMES; outcome++)
    if (totals[outcome] > 0)
      fprintf(stderr, "  %llu on the host: %s\n", totals[outcome], reasons[outcome]);
  if (totals[BLAS_NO_DEVICE] > 0 && tally->has_trouble)
    cli_warn("%.*s", (int)sizeof tally->trouble, tally->trouble);
}

static void explain_silence(const blas_tally *tally, const char *program,
                            const char *out_of_reach) {
  if (out_of_reach)
    cli_warn("nothing ran on the device: %s %s, so Hone cannot be loaded into it", program,
             out_of_reach);
  else if (tally->processes == 0)
    cli_warn("nothing ran on the device: Hone was not loaded into %s", program);
  else
    cli_warn("nothing ran on the device: no call of level-3 BLAS, or of a LAPACK routine that Hone "
             "has, was seen\nA BLAS that is linked statically, or called through dlsym, is out of "
             "reach.");
}

void cli_summarise_run(const blas_tally *tally, const char *program, const char *out_of_reach) {
  count totals[BLAS_OUTCOMES] = {0}, all = 0;
  for (int row = 0; row < BLAS_TALLY_ROWS; row++) {
    all += calls_in(&tally->rows[row]);
    for (int outcome = 0; outcome < BLAS_OUTCOMES; outcome++)
      totals[outcome] += tally->rows[row].calls[outcome];
  }
  if (all == 0) {
    explain_silence(tally, program, out_of_reach);
    return;
  }
  fprintf(stderr, "hone: %llu of %llu %s ran on the device\n", totals[BLAS_MOVED], all,
          all == 1 ? "call" : "calls");
  print_routines(tally);
  print_reasons(tally, totals);
}
