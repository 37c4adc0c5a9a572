#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/lines.h"
#include "base/system.h"
#include "base/text.h"
#include "tuning/device_file.h"

typedef struct reader {
  const char *next;    // the text that is still to read
  const char *comment; // where the comments that nothing holds yet start, or NULL
  hn_line raw;         // the last line, as it stands
  int line_number;
  char line[HN_MAX_LINE_BYTES]; // with single spaces between its words, and none around them
  hn_device_file *file;
  hn_section *section; // NULL in the header
  bool has_winner;     // in this section
  bool has_kind;
} reader;

// hn_device_file_parse puts the file's name and the line's number before the message.
#define damaged(...) hn_fail(HONE_FILE_ERROR, NULL, __VA_ARGS__)

static hone_status read_line(reader *from) {
  const hn_line *raw = &from->raw;
  hn_next_line(&from->next, &from->raw);
  from->line_number++;
  if (raw->length >= HN_MAX_LINE_BYTES)
    return damaged("the line is longer than %d bytes", HN_MAX_LINE_BYTES - 1);
  size_t length = 0;
  for (const char *c = raw->start; c < raw->start + raw->length;) {
    const int space = hn_space_length(c);
    if (!space && ((unsigned char)*c < ' ' || *c == 0x7f))
      return damaged("the line holds a control character");
    if (!space)
      from->line[length++] = *c;
    else if (length > 0 && from->line[length - 1] != ' ')
      from->line[length++] = ' ';
    c += space ? space : 1;
  }
  length -= length > 0 && from->line[length - 1] == ' ';
  from->line[length] = '\0';
  // Without this, a row that was cut short would pass for one with fewer parameters.
  if (!raw->has_end && length > 0 && from->line[0] != '#')
    return damaged("the line has no end, so the file may be cut short; if the line is whole, add a "
                   "line break after it");
  return HONE_SUCCESS;
}

// Reads on to a line that is neither blank nor a comment. At the end of the text it is empty.
static hone_status read_statement(reader *from) {
  while (*from->next) {
    const char *start = from->next;
    HN_TRY(read_line(from));
    if (from->line[0] == '#')
      from->comment = from->comment ? from->comment : start;
    else if (from->line[0])
      return HONE_SUCCESS;
  }
  from->line[0] = '\0';
  return HONE_SUCCESS;
}

// Adds the comments before this statement to *kept, so that a save writes them again.
static hone_status keep_comment(reader *from, char **kept) {
  if (!from->comment)
    return HONE_SUCCESS;
  size_t size = *kept ? strlen(*kept) : 0;
  char *text = realloc(*kept, size + (size_t)(from->next - from->comment) + sizeof "\n");
  if (!text)
    return hn_fail_memory();
  for (hn_line line; from->comment < from->next && hn_next_line(&from->comment, &line);) {
    const char *first = line.start;
    while (hn_space_length(first))
      first += hn_space_length(first);
    if (*first == '#') {
      memcpy(text + size, line.start, line.length);
      size += line.length;
      text[size++] = '\n';
    }
  }
  text[size] = '\0';
  *kept = text;
  from->comment = NULL;
  return HONE_SUCCESS;
}

// Ends the text at its first `separator`, and returns what follows: "" if there is none.
static char *split(char *text, char separator) {
  char *found = strchr(text, separator);
  if (!found)
    return text + strlen(text);
  *found = '\0';
  return found + 1;
}

// The length of the lower-case word that the text starts with; 0 if it is too long.
static size_t word_length(const char *text) {
  size_t length = 0;
  for (char c = *text; (c >= 'a' && c <= 'z') || hn_is_digit(c) || c == '_' || c == '-';)
    c = text[++length];
  return length < HN_WORD_BYTES ? length : 0;
}

static bool is_word(const char *text) {
  return *text && !text[word_length(text)];
}

static hone_status keep_text(const char *key, const char *value, char *field, size_t size) {
  if (field[0])
    return damaged("\"%s\" is given twice", key);
  if (!*value || !hn_append(field, size, "%s", value))
    return damaged("\"%s\" needs a value of 1 to %zu bytes", key, size - 1);
  return HONE_SUCCESS;
}

static hone_status keep_word(const char *key, const char *value, char field[HN_WORD_BYTES]) {
  if (!is_word(value))
    return damaged("\"%s\" needs one word of a-z, 0-9, _ and -", key);
  return keep_text(key, value, field, HN_WORD_BYTES);
}

static hone_status read_version(reader *from) {
  HN_TRY(read_statement(from));
  int64_t version = 0;
  from->line_number += from->line_number == 0; // of an empty file
  if (!hn_parse_count(split(from->line, ' '), &version) || version == 0 ||
      strcmp(from->line, "hone-tuning") != 0)
    return damaged("a tuning file starts with \"hone-tuning %d\"", HN_FORMAT_VERSION);
  if (version > HN_FORMAT_VERSION)
    return damaged("format %lld is newer than this Hone, which reads format %d", (long long)version,
                   HN_FORMAT_VERSION);
  return keep_comment(from, &from->file->comment);
}

static hone_status read_kind(reader *from, const char *value) {
  for (hn_device_kind kind = HN_GPU; kind <= HN_ACCELERATOR && !from->has_kind; kind++)
    if (strcmp(value, hn_device_kind_name(kind)) == 0) {
      from->file->identity.kind = kind;
      from->has_kind = true;
      return HONE_SUCCESS;
    }
  return damaged("\"kind\" is given once, as gpu, cpu or accelerator");
}

static hone_status read_header_field(reader *from, const char *key, const char *value) {
  hn_identity *identity = &from->file->identity;
  HN_TRY(keep_comment(from, &from->file->comment));
  if (strcmp(key, "vendor") == 0)
    return keep_word(key, value, identity->vendor);
  if (strcmp(key, "kind") == 0)
    return read_kind(from, value);
  if (strcmp(key, "architecture") == 0)
    return keep_word(key, value, identity->architecture);
  if (strcmp(key, "device") == 0)
    return keep_text(key, value, identity->name, sizeof identity->name);
  if (strcmp(key, "note") == 0)
    return keep_text(key, value, from->file->note, sizeof from->file->note);
  return damaged("\"%.40s\" is none of vendor, kind, architecture, device and note", key);
}

// Checks the header or the section that has just ended.
static hone_status end_part(reader *from) {
  const hn_identity *identity = &from->file->identity;
  hn_section *section = from->section;
  if (!identity->vendor[0] || !from->has_kind || !identity->architecture[0] || !identity->name[0])
    return damaged("the header needs vendor, kind, architecture and device");
  if (section)
    HN_TRY(hn_index_last_section(from->file));
  int sorted = 1;
  while (section && sorted < section->row_count &&
         hn_row_order(&section->rows[sorted - 1], &section->rows[sorted]) < 0)
    sorted++;
  if (!section || sorted >= section->row_count)
    return HONE_SUCCESS;
  qsort(section->rows, (size_t)section->row_count, sizeof(hn_row), hn_row_order);
  for (const hn_row *row = section->rows + 1; row < section->rows + section->row_count; row++)
    if (hn_row_order(row - 1, row) == 0) {
      from->line_number = (int)hn_max(row[-1].line, row->line);
      return damaged("the row repeats line %d", (int)hn_min(row[-1].line, row->line));
    }
  return HONE_SUCCESS;
}

// A title has one spelling, so that it can be found without reading the lines before it.
static hone_status read_title(reader *from) {
  const char *line = from->raw.start;
  const char *end = line + 1;
  bool well_formed = *line == '[';
  for (int i = 0; well_formed && i < 3; i++) {
    const size_t length = word_length(end);
    well_formed = length > 0 && end[length] == (i < 2 ? ' ' : ']');
    end += length + 1;
  }
  if (!well_formed || strlen(from->line) != (size_t)(end - line))
    return damaged("a section starts like \"[gemm s large]\", at the start of a line");
  if (from->file->section_count == HN_MAX_SECTIONS)
    return damaged("a file holds at most %d sections", HN_MAX_SECTIONS);
  from->section = hn_append_section(from->file);
  if (!from->section)
    return hn_fail_memory();
  memcpy(from->section->heading.title, line + 1, (size_t)(end - line - 2));
  from->section->line = from->line_number;
  from->has_winner = false;
  return keep_comment(from, &from->section->comment);
}

// Reads microseconds, "2701.35". Decimals after the third are dropped.
static bool read_time(char *text, int64_t *nanoseconds) {
  const char *decimals = split(text, '.');
  if (!hn_parse_count(text, nanoseconds) || *nanoseconds > HN_HUGE / 1000 ||
      decimals[strspn(decimals, "0123456789")])
    return false;
  for (int i = 0; i < 3; i++)
    *nanoseconds = *nanoseconds * 10 + (*decimals ? *decimals++ - '0' : 0);
  return *nanoseconds > 0;
}

static hone_status read_result(char *text, int problem_count, hn_row *row) {
  for (row->outcome = HN_TIMED + 1; row->outcome < HN_OUTCOME_COUNT; row->outcome++)
    if (strcmp(text, hn_outcome_name(row->outcome)) == 0)
      return HONE_SUCCESS;
  row->outcome = HN_TIMED;
  if (!hn_is_digit(*text) && *text != '-')
    return damaged("\"%.40s\" is neither a time nor a result such as crash or unmeasured", text);
  int count = 0;
  for (; *text && count < problem_count; count++) {
    char *rest = split(text, ',');
    if (strcmp(text, "-") != 0 && !read_time(text, &row->nanoseconds[count]))
      return damaged("time %d is neither microseconds above 0 nor \"-\"", count + 1);
    text = rest;
  }
  if (*text || count < problem_count)
    return damaged("the row needs a time or \"-\" for each of the section's %d problems",
                   problem_count);
  return HONE_SUCCESS;
}

static hone_status check_parameters(const char *text) {
  while (*text) {
    const size_t name = word_length(text);
    const size_t value = name && text[name] == '=' ? word_length(text + name + 1) : 0;
    const char *end = text + name + 1 + value;
    if (!value || (*end && *end != ' '))
      return damaged("\"%.*s\" is not a parameter like tile_m=64",
                     (int)hn_min((int64_t)strcspn(text, " "), 40), text);
    text = end + (*end == ' ');
  }
  return HONE_SUCCESS;
}

static hone_status read_row(reader *from, char *result, char *solver) {
  hn_row row = {.winner = strcmp(result, "*") == 0, .line = from->line_number};
  if (row.winner) {
    result = solver;
    solver = split(result, ' ');
  }
  HN_TRY(read_result(result, from->section->heading.problem_count, &row));
  if (row.winner && (from->has_winner || (row.outcome != HN_TIMED && row.outcome != HN_UNMEASURED)))
    return damaged("\"*\" marks one row of a section, which is timed or unmeasured");
  from->has_winner |= row.winner;

  const char *parameters = split(solver, ' ');
  int64_t version = 0;
  if (!hn_parse_count(split(solver, '@'), &version) || version > INT32_MAX || !is_word(solver))
    return damaged("the result must be followed by a solver and its version, like tiled@1");
  HN_TRY(check_parameters(parameters));
  char *solver_end = solver + strlen(solver);
  *solver_end = *parameters ? ' ' : '\0';
  memmove(solver_end + 1, parameters, strlen(parameters) + 1);
  row.config = solver;
  row.version = (int)version;
  hn_row *added = hn_append_row(from->section, &row);
  return added ? keep_comment(from, &added->comment) : hn_fail_memory();
}

static hone_status read_section_line(reader *from, char *key, char *value) {
  hn_heading *heading = &from->section->heading;
  const bool is_driver = strcmp(key, "driver") == 0;
  if (!is_driver && strcmp(key, "problem") != 0)
    return read_row(from, key, value);
  if (from->section->row_count > 0)
    return damaged("\"%s\" must come before the section's rows", key);
  HN_TRY(keep_comment(from, &from->section->comment));
  if (is_driver)
    return keep_text(key, value, heading->driver, sizeof heading->driver);
  if (heading->problem_count == HN_MAX_TIMES)
    return damaged("a section has at most %d problems", HN_MAX_TIMES);
  return keep_text(key, value, heading->problems[heading->problem_count++], HN_SHAPE_TEXT_BYTES);
}

// Reads up to and with the next title, or to the end.
static hone_status read_part(reader *from) {
  for (;;) {
    HN_TRY(read_statement(from));
    if (!from->line[0] || from->line[0] == '[')
      return end_part(from);
    char *value = split(from->line, ' ');
    HN_TRY(from->section ? read_section_line(from, from->line, value)
                         : read_header_field(from, from->line, value));
  }
}

// Moves from a title to the first that is wanted, or to the end. Lines go uncounted.
static hone_status skip_to(reader *from, const char *title) {
  char wanted[HN_TITLE_BYTES + 2] = "";
  hn_append(wanted, sizeof wanted, "[%s]", title);
  const char *found = *title ? strstr(from->raw.start, wanted) : NULL;
  while (found && found > from->raw.start && found[-1] != '\n' && found[-1] != '\r')
    found = strstr(found + 1, wanted);
  from->next = found ? found : "";
  from->comment = NULL;
  return read_statement(from);
}

static hone_status read_file(reader *from, const char *only_title) {
  HN_TRY(read_version(from));
  for (;;) {
    HN_TRY(read_part(from));
    if (only_title && from->line[0])
      HN_TRY(skip_to(from, only_title));
    if (!from->line[0])
      return keep_comment(from, &from->file->last_comment);
    HN_TRY(read_title(from));
  }
}

hone_status hn_device_file_parse(const char *text, const char *name, const char *only_title,
                                 hn_device_file *file) {
  *file = (hn_device_file){0};
  reader from = {.next = text, .file = file};
  const hone_status status = read_file(&from, only_title);
  if (status == HONE_SUCCESS)
    return status;
  hn_device_file_free(file);
  // A second reading, of every line, finds the number.
  if (only_title && status == HONE_FILE_ERROR)
    return hn_device_file_parse(text, name, NULL, file);
  return hn_fail(status, NULL, "%s:%d: %s", name, from.line_number, hone_error_message());
}

hone_status hn_device_file_read(const char *path, hn_device_file *file) {
  char *text = NULL;
  size_t size = 0;
  *file = (hn_device_file){0};
  HN_TRY(hn_read_file(path, HN_MAX_FILE_BYTES, &text, &size));
  hone_status status = hn_check_text(text, size, path);
  if (status == HONE_SUCCESS)
    status = hn_device_file_parse(text, path, NULL, file);
  free(text);
  return status;
}
