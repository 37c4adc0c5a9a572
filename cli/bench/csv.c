// Results as CSV.
#include <string.h>

#include "bench/formats.h"
#include "timing.h"
#include "tuning/shape_text.h"

// Writes a text and the comma after it. A spreadsheet would run one that starts like a formula.
static void write_field(cli_document *out, const char *text) {
  const char *quote = strpbrk(text, ",\"") ? "\"" : "";
  cli_write(out, "%s%s", quote, text[0] && strchr("=+-@", text[0]) ? "'" : "");
  for (const char *inner; (inner = strchr(text, '"')); text = inner + 1)
    cli_write(out, "%.*s\"\"", (int)(inner - text), text);
  cli_write(out, "%s%s,", text, quote);
}

static void write_line(cli_document *out, const cli_results *results, const cli_row *row,
                       int entrant) {
  const hn_shape *shape = &row->shape;
  const cli_timing *timing = &row->timings[entrant];
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(shape, problem);
  cli_write(out, "%s,%.*s,%lld,%lld,%lld,%lld,", problem, (int)strcspn(problem, " "), problem,
            (long long)shape->m, (long long)shape->n, (long long)shape->k, (long long)shape->batch);
  write_field(out, results->device.text);
  write_field(out, results->entrants[entrant].library.text);
  write_field(out, results->entrants[entrant].pin.text);
  write_field(out, timing->parameters ? timing->parameters : "");
  cli_write(out, "%s,", cli_outcome_name(timing->outcome));
  if (timing->seconds > 0)
    cli_write(out, "%g,%g,%g\n", timing->seconds, cli_flops(shape) / timing->seconds * 1e-9,
              cli_bytes(shape) / timing->seconds * 1e-9);
  else
    cli_write(out, ",,\n");
}

void cli_write_csv(cli_document *out, const cli_results *results) {
  cli_write(out, "problem,routine,m,n,k,batch,device,library,pin,parameters,outcome,seconds,"
                 "gflop_per_second,gb_per_second\n");
  for (int i = 0; i < results->row_count; i++)
    for (int entrant = 0; entrant < results->entrant_count; entrant++)
      if (results->rows[i].timings[entrant].outcome != CLI_ABSENT)
        write_line(out, results, &results->rows[i], entrant);
}
