#include "db/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/text.h"
#include "document.h"

enum { RESULT_BYTES = 24 * HN_MAX_TIMES, COLUMN_PER_TIME = 10, LONGEST_OUTCOME = 13 };

static void write_comment(cli_document *to, const char *comment) {
  for (hn_line line; comment && hn_next_line(&comment, &line);)
    cli_write(to, "%.*s\n", (int)line.length, line.start);
}

// Integers alone, so that no locale has a say in the decimal point.
static void format_times(const hn_row *row, int count, char result[RESULT_BYTES]) {
  for (int i = 0; i < count; i++) {
    const long long time = row->nanoseconds[i];
    hn_append(result, RESULT_BYTES, "%s", i ? "," : "");
    if (time > 0)
      hn_append(result, RESULT_BYTES, "%lld.%03lld", time / 1000, time % 1000);
    else
      hn_append(result, RESULT_BYTES, "-");
  }
}

void db_row_format(const hn_row *row, int problem_count, char text[HN_ROW_TEXT_BYTES]) {
  char result[RESULT_BYTES] = "";
  if (row->outcome == HN_TIMED)
    format_times(row, problem_count, result);
  else
    hn_append(result, sizeof result, "%s", hn_outcome_name(row->outcome));
  const int width = problem_count > 1 ? COLUMN_PER_TIME * problem_count : LONGEST_OUTCOME;
  const int solver = (int)strcspn(row->config, " ");
  snprintf(text, HN_ROW_TEXT_BYTES, "%c %-*s %.*s@%d%s", row->winner ? '*' : ' ', width, result,
           solver, row->config, row->version, row->config + solver);
}

static void write_section(cli_document *to, const hn_section *section) {
  const hn_heading *heading = &section->heading;
  cli_write(to, "\n");
  write_comment(to, section->comment);
  cli_write(to, "[%s]\n", heading->title);
  if (heading->driver[0])
    cli_write(to, "driver %s\n", heading->driver);
  for (int i = 0; i < heading->problem_count; i++)
    cli_write(to, "problem %s\n", heading->problems[i]);
  for (int i = 0; i < section->row_count; i++) {
    char text[HN_ROW_TEXT_BYTES];
    db_row_format(&section->rows[i], heading->problem_count, text);
    write_comment(to, section->rows[i].comment);
    cli_write(to, "%s\n", text);
  }
}

hone_status db_file_format(const hn_device_file *file, char **text, size_t *size) {
  const hn_identity *identity = &file->identity;
  cli_document to = {0};
  cli_write(&to, "hone-tuning %d\n", HN_FORMAT_VERSION);
  write_comment(&to, file->comment);
  cli_write(&to, "vendor %s\nkind %s\narchitecture %s\ndevice %s\n", identity->vendor,
            hn_device_kind_name(identity->kind), identity->architecture, identity->name);
  if (file->note[0])
    cli_write(&to, "note %s\n", file->note);
  for (int i = 0; i < file->section_count; i++)
    write_section(&to, file->sections[i]);
  write_comment(&to, file->last_comment);
  if (to.incomplete) {
    free(to.text);
    to.text = NULL;
  }
  *text = to.text;
  *size = to.size;
  return to.text ? HONE_SUCCESS : hn_fail_memory();
}
