#include "tuning/workload.h"

#include "base/text.h"

enum { MOST_LISTED = 1 << 20, WORD_BYTES = 32 };

typedef struct tally {
  const hn_spec_reader *reader;
  int listed; // with repeats
} tally;

bool hn_copy_workload_line(hn_line line, char *copy, size_t size) {
  size_t length = 0;
  size_t at = 0;
  for (; at < line.length && line.start[at] != '#' && length + 1 < size; at++)
    if (line.start[at] != '"')
      copy[length++] = line.start[at];
  copy[length] = '\0';
  return at == line.length || line.start[at] == '#';
}

static hone_status check_version(const char *text) {
  char word[WORD_BYTES];
  int64_t version = 0;
  if (!hn_next_word(&text, word, sizeof word) || !hn_parse_count(word, &version) || version < 1 ||
      hn_next_word(&text, word, sizeof word))
    return hn_fail(HONE_FILE_ERROR, NULL, "write the version as \"%s %d\"", HN_WORKLOAD_MARK,
                   HN_WORKLOAD_VERSION);
  if (version > HN_WORKLOAD_VERSION)
    return hn_fail(HONE_FILE_ERROR, NULL, "the format is version %lld, which needs a newer Hone",
                   (long long)version);
  return HONE_SUCCESS;
}

// A short line with a range may stand for thousands.
static hone_status count_and_visit(void *context, const hn_spec *spec) {
  tally *count = context;
  if (++count->listed > MOST_LISTED)
    return hn_fail(HONE_FILE_ERROR, NULL, "over %d problems are listed, with repeats", MOST_LISTED);
  return count->reader->visit(count->reader->context, spec);
}

// Files are joined by concatenation, so any line may start one.
static hone_status take_line(hn_line raw, tally *count) {
  char line[HN_WORKLOAD_LINE_BYTES];
  if (!hn_copy_workload_line(raw, line, sizeof line))
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "the line is too long to be a problem: the limit is %d bytes",
                   HN_WORKLOAD_LINE_BYTES - 1);
  const char *rest = line;
  char word[WORD_BYTES];
  if (!hn_next_word(&rest, word, sizeof word))
    return HONE_SUCCESS;
  if (hn_equal_nocase(word, HN_WORKLOAD_MARK))
    return check_version(rest);
  return hn_each_size(line, &(hn_spec_reader){count->reader->parse, count_and_visit, count});
}

hone_status hn_each_problem(const char *text, const char *name, const hn_spec_reader *reader) {
  tally count = {reader, 0};
  hn_line line;
  for (long long number = 1; hn_next_line(&text, &line); number++) {
    const hone_status status = take_line(line, &count);
    if (status != HONE_SUCCESS)
      return hn_fail(status, NULL, "%s:%lld: %s", name, number, hone_error_message());
  }
  if (count.listed == 0)
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "%s lists no problem; write one a line, such as \"sgemm 512 512 512\"", name);
  return HONE_SUCCESS;
}
