#include "tuning/record.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "tuning/shape_text.h"

enum { MAX_SHAPES = 1 << 14, SLOTS = 2 * MAX_SHAPES, MAX_FILE_BYTES = 16 << 20 };

static atomic_bool off;
static hn_mutex lock = HN_MUTEX_INITIALIZER;
static uint64_t *seen; // the hashes of the lines written, by open addressing; 0 is a free slot
static int seen_count;

// Returns whether the line is new.
static bool remember(const char *line) {
  const uint64_t hash = hn_hash_string(HN_HASH_START, line) | 1;
  size_t slot = (hash >> 32) % SLOTS;
  for (; seen[slot]; slot = (slot + 1) % SLOTS)
    if (seen[slot] == hash)
      return false;
  seen[slot] = hash;
  seen_count++;
  return true;
}

static bool has_line(const char *text, const char *line) {
  const size_t length = strlen(line);
  for (const char *at = strstr(text, line); at; at = strstr(at + 1, line))
    if ((at == text || at[-1] == '\n') && strchr("\r\n", at[length]))
      return true;
  return false;
}

// Other processes, and earlier runs, may have listed it. Two that add it at the same moment both
// do, which the reader allows for.
static hone_status append(const char *path, const char *line) {
  char *listed = NULL;
  size_t size = 0;
  char text[2 * HN_SHAPE_TEXT_BYTES] = "";
  const bool read = hn_read_file(path, MAX_FILE_BYTES, &listed, &size) == HONE_SUCCESS;
  const bool known = read && has_line(listed, line);
  if (size == 0 && seen_count == 1)
    hn_append(text, sizeof text, "%s %d\n", HN_WORKLOAD_MARK, HN_WORKLOAD_VERSION);
  else if (size > 0 && listed[size - 1] != '\n')
    hn_append(text, sizeof text, "\n");
  free(listed);
  hn_append(text, sizeof text, "%s\n", line);
  return known ? HONE_SUCCESS : hn_append_file(path, text, strlen(text));
}

static hone_status record(const char *path, const hn_shape *shape) {
  if (!seen && !(seen = calloc(SLOTS, sizeof *seen)))
    return hn_fail_memory();
  if (seen_count == MAX_SHAPES)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the limit is %d different problems", MAX_SHAPES);
  char line[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(shape, line);
  return remember(line) ? append(path, line) : HONE_SUCCESS;
}

void hn_record(const hn_shape *shape) {
  if (atomic_load_explicit(&off, memory_order_relaxed))
    return;
  hn_lock(&lock);
  const char *path = getenv("HONE_RECORD");
  if (!path || !*path) {
    atomic_store(&off, true);
  } else if (record(path, shape) != HONE_SUCCESS) {
    hn_log(HN_LOG_WARNING, "HONE_RECORD stops: %s", hone_error_message());
    atomic_store(&off, true);
  }
  hn_unlock(&lock);
}
