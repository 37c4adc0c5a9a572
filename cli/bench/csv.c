// Results as CSV.
#include <string.h>

#include "base/text.h"
#include "bench/formats.h"

enum { SIZE_COLUMNS = 3 };

// Writes a text and the comma after it. A spreadsheet would run one that starts like a formula.
static void write_field(cli_document *out, const char *text) {
  const char *quote = strpbrk(text, ",\"") ? "\"" : "";
  cli_write(out, "%s%s", quote, text[0] && strchr("=+-@", text[0]) ? "'" : "");
  for (const char *inner; (inner = strchr(text, '"')); text = inner + 1)
    cli_write(out, "%.*s\"\"", (int)(inner - text), text);
  cli_write(out, "%s%s,", text, quote);
}

static int count_sizes(const hn_spec *spec) {
  int count = 0;
  char name[8];
  for (const char *rest = spec->routine->sizes; hn_next_word(&rest, name, sizeof name);)
    count++;
  return count;
}

static void write_line(cli_document *out, const cli_results *results, const cli_row *row,
                       int entrant) {
  const cli_timing *timing = &row->timings[entrant];
  const cli_problem_text problem = cli_problem_of(row);
  cli_write(out, "%s,%.*s,", problem.text, (int)strcspn(problem.text, " "), problem.text);
  for (int i = 0; i < SIZE_COLUMNS; i++)
    cli_write(out, "%lld,", (long long)(i < count_sizes(&row->spec) ? row->spec.sizes[i] : 1));
  cli_write(out, "%lld,",
            (long long)hn_product(row->spec.options[HN_BATCH], row->spec.options[HN_OUTER]));
  write_field(out, results->device.text);
  write_field(out, results->entrants[entrant].library.text);
  write_field(out, results->entrants[entrant].pin.text);
  write_field(out, timing->parameters ? timing->parameters : "");
  cli_write(out, "%s,", cli_outcome_name(timing->outcome));
  if (timing->seconds > 0)
    cli_write(out, "%g,%g,%g,", timing->seconds, row->work.flops / timing->seconds * 1e-9,
              row->work.bytes / timing->seconds * 1e-9);
  else
    cli_write(out, ",,,");
  if (timing->first_seconds > 0)
    cli_write(out, "%g", timing->first_seconds);
  cli_write(out, "\n");
}

void cli_write_csv(cli_document *out, const cli_results *results) {
  cli_write(out, "problem,routine,m,n,k,batch,device,library,pin,parameters,outcome,seconds,"
                 "gflop_per_second,gb_per_second,first_seconds\n");
  for (int i = 0; i < results->row_count; i++)
    for (int entrant = 0; entrant < results->entrant_count; entrant++)
      if (results->rows[i].timings[entrant].outcome != CLI_ABSENT)
        write_line(out, results, &results->rows[i], entrant);
}
