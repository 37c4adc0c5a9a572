#include "tuning/record.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "tuning/shape_text.h"

enum { SLOTS = 2 * HN_WORKLOAD_PROBLEMS };

static atomic_bool off;
static hn_mutex lock = HN_MUTEX_INITIALIZER;
static uint64_t *seen; // the hashes of the file's lines, by open addressing; 0 is a free slot
static int seen_count;
static size_t bytes_read;

// The line's slot, or the free one where it would go.
static uint64_t *slot_of(const char *line, size_t length, uint64_t *hash) {
  *hash = hn_hash_bytes(HN_HASH_START, line, length) | 1;
  size_t slot = hn_hash_slot(*hash, SLOTS);
  while (seen[slot] && seen[slot] != *hash)
    slot = (slot + 1) % SLOTS;
  return &seen[slot];
}

static bool is_listed(const char *line) {
  uint64_t hash = 0;
  return *slot_of(line, strlen(line), &hash) != 0;
}

static hone_status remember(const char *line, size_t length) {
  uint64_t hash = 0;
  uint64_t *slot = slot_of(line, length, &hash);
  if (!*slot && seen_count++ == HN_WORKLOAD_PROBLEMS)
    return hn_fail(HONE_FILE_ERROR, NULL, "the limit is %d different lines", HN_WORKLOAD_PROBLEMS);
  *slot = hash;
  return HONE_SUCCESS;
}

bool hn_copy_workload_line(hn_line line, char *copy, size_t size) {
  size_t length = 0;
  size_t at = 0;
  for (; at < line.length && line.start[at] != '#' && length + 1 < size; at++)
    if (line.start[at] != '"')
      copy[length++] = line.start[at];
  copy[length] = '\0';
  return at == line.length || line.start[at] == '#';
}

// By its first word, so that a slip in the variable spoils no other kind of file.
static bool is_workload(const char *text) {
  for (hn_line line; hn_next_line(&text, &line);) {
    char start[HN_SHAPE_TEXT_BYTES];
    char word[HN_SHAPE_TEXT_BYTES];
    hn_copy_workload_line(line, start, sizeof start);
    if (hn_next_word(&(const char *){start}, word, sizeof word))
      return hn_equal_nocase(word, HN_WORKLOAD_MARK) || hn_find_routine(word, &(hn_precision){0});
  }
  return true;
}

static hone_status take_in(const char *path, const char *text, size_t size, const char **opening) {
  HN_TRY(hn_check_text(text, size, path));
  if (bytes_read == 0 && !is_workload(text))
    return hn_fail(HONE_FILE_ERROR, NULL, "%s is not a workload, and is left as it is", path);
  bytes_read += size;
  for (hn_line line; hn_next_line(&text, &line);) {
    HN_TRY(line.length ? remember(line.start, line.length) : HONE_SUCCESS);
    *opening = line.has_end ? "" : "\n";
  }
  return HONE_SUCCESS;
}

// Reads what earlier runs and other processes have added since the last time. *opening is what must
// come before a new line. A stream, or a file that cannot be read, may still be written.
static hone_status catch_up(const char *path, const char **opening) {
  char *text = NULL;
  size_t size = 0;
  hn_file_facts facts;
  if (hn_is_stream(path))
    return HONE_SUCCESS;
  hone_status status = hn_read_file_end(path, HN_WORKLOAD_BYTES, &bytes_read, &text, &size);
  if (status != HONE_SUCCESS)
    return hn_describe_file(path, &facts) && facts.bytes > HN_WORKLOAD_BYTES ? status
                                                                             : HONE_SUCCESS;
  status = take_in(path, text, size, opening);
  free(text);
  return status;
}

// Two processes that add a line at the same moment both do, which the reader allows for.
static hone_status record(const char *path, const hn_shape *shape) {
  if (!seen && !(seen = calloc(SLOTS, sizeof *seen)))
    return hn_fail_memory();
  char line[HN_SHAPE_TEXT_BYTES];
  const char *opening = "";
  hn_shape_format(shape, line);
  if (!is_listed(line))
    HN_TRY(catch_up(path, &opening));
  if (is_listed(line) && !*opening)
    return HONE_SUCCESS;

  char text[2 * HN_SHAPE_TEXT_BYTES] = "";
  if (seen_count == 0)
    hn_append(text, sizeof text, "%s %d\n", HN_WORKLOAD_MARK, HN_WORKLOAD_VERSION);
  hn_append(text, sizeof text, "%s", opening);
  if (!is_listed(line))
    hn_append(text, sizeof text, "%s\n", line);
  if (bytes_read + strlen(text) > HN_WORKLOAD_BYTES)
    return hn_fail(HONE_FILE_ERROR, NULL, "the limit is %d MiB", HN_WORKLOAD_BYTES >> 20);
  HN_TRY(remember(line, strlen(line)));
  return hn_append_file(path, text, strlen(text));
}

void hn_record(const hn_shape *shape) {
  if (atomic_load_explicit(&off, memory_order_relaxed))
    return;
  hn_lock(&lock);
  const char *path = hn_variable("HONE_RECORD");
  if (!path) {
    atomic_store(&off, true);
  } else if (!atomic_load(&off) && record(path, shape) != HONE_SUCCESS) {
    hn_log(HN_LOG_WARNING, "HONE_RECORD stops: %s", hone_error_message());
    atomic_store(&off, true);
  }
  hn_unlock(&lock);
}
