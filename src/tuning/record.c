#include "tuning/record.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "tuning/runs.h"

enum { SLOTS = 2 * HN_WORKLOAD_PROBLEMS, TAIL_BYTES = 256 };

// Runs are merged once the file has grown by a quarter, and by this many lines. So the cost of all
// merging is in proportion to the lines that are added.
enum { FEWEST_NEW_LINES = 16 };

static atomic_bool off;
static hn_mutex lock = HN_MUTEX_INITIALIZER;

// What this process knows of the file.
static struct {
  uint64_t *seen; // the hashes of its lines, and of those in its runs; 0 is a free slot
  int seen_count;
  size_t bytes, tail_bytes; // that have been read, and the last of them
  uint64_t tail_hash;       // which tells whether the file has been rewritten since
  int64_t lines, merged_lines;
} known;

// The line's slot, or the free one where it would go.
static uint64_t *slot_of(const char *line, size_t length, uint64_t *hash) {
  *hash = hn_hash_bytes(HN_HASH_START, line, length) | 1;
  size_t slot = hn_hash_slot(*hash, SLOTS);
  while (known.seen[slot] && known.seen[slot] != *hash)
    slot = (slot + 1) % SLOTS;
  return &known.seen[slot];
}

static bool is_listed(const char *line) {
  uint64_t hash = 0;
  return *slot_of(line, strlen(line), &hash) != 0;
}

static hone_status remember(const char *line, size_t length) {
  uint64_t hash = 0;
  uint64_t *slot = slot_of(line, length, &hash);
  if (!*slot && known.seen_count++ == HN_WORKLOAD_PROBLEMS)
    return hn_fail(HONE_FILE_ERROR, NULL, "the limit is %d different lines", HN_WORKLOAD_PROBLEMS);
  *slot = hash;
  return HONE_SUCCESS;
}

// Runs grow at their ends, so one that has been read before is read back only to a known line. If
// that misses one, it is added twice, and merged again.
static hone_status remember_run(hn_line line, hn_size_run run, bool in_full) {
  for (int64_t size = run.last; size >= run.first; size -= run.step) {
    char text[HN_WORKLOAD_LINE_BYTES];
    hn_line_of_run(line, size, text);
    if (!in_full && is_listed(text))
      break;
    HN_TRY(remember(text, strlen(text)));
  }
  return HONE_SUCCESS;
}

// By its first word, so that a slip in the variable spoils no other kind of file.
static bool is_workload(const char *text) {
  for (hn_line line; hn_next_line(&text, &line);) {
    char start[HN_SPEC_TEXT_BYTES];
    char word[HN_SPEC_TEXT_BYTES];
    hn_copy_workload_line(line, start, sizeof start);
    if (hn_next_word(&(const char *){start}, word, sizeof word))
      return hn_equal_nocase(word, HN_WORKLOAD_MARK) || hn_find_routine(word, &(hn_precision){0});
  }
  return true;
}

// `text` is the end of the file, and starts with the tail that has been read before.
static hone_status take_in(const char *path, const char *text, size_t size, const char **opening) {
  HN_TRY(hn_check_text(text, size, path));
  const bool is_whole = known.bytes == 0;
  const bool is_first = known.seen_count == 0;
  if (is_whole && !is_workload(text))
    return hn_fail(HONE_FILE_ERROR, NULL, "%s is not a workload, and is left as it is", path);
  const char *cursor = text + known.tail_bytes;
  known.bytes += size - known.tail_bytes;
  known.tail_bytes = (size_t)hn_min((int64_t)size, TAIL_BYTES);
  known.tail_hash = hn_hash_bytes(HN_HASH_START, text + size - known.tail_bytes, known.tail_bytes);
  for (hn_line line; hn_next_line(&cursor, &line); known.lines++) {
    hn_size_run run;
    if (hn_find_run(line, &run))
      HN_TRY(remember_run(line, run, is_first));
    else if (line.length)
      HN_TRY(remember(line.start, line.length));
    *opening = line.has_end ? "" : "\n";
  }
  if (is_whole && !is_first)
    known.merged_lines = known.lines;
  return HONE_SUCCESS;
}

// Reads from the known tail on, or all of a file that no longer has it.
static hone_status read_news(const char *path, char **text, size_t *size) {
  size_t offset = known.bytes - known.tail_bytes;
  HN_TRY(hn_read_file_end(path, HN_WORKLOAD_BYTES, &offset, text, size));
  if (known.bytes == 0 ||
      (offset == known.bytes - known.tail_bytes && *size >= known.tail_bytes &&
       hn_hash_bytes(HN_HASH_START, *text, known.tail_bytes) == known.tail_hash))
    return HONE_SUCCESS;
  free(*text);
  known.bytes = known.tail_bytes = 0;
  known.lines = 0;
  return hn_read_file(path, HN_WORKLOAD_BYTES, text, size);
}

// Reads what earlier runs and other processes have added since the last time. *opening is what must
// come before a new line. A file that cannot be read may still be written.
static hone_status catch_up(const char *path, const char **opening) {
  char *text = NULL;
  size_t size = 0;
  hn_file_facts facts;
  hone_status status = read_news(path, &text, &size);
  if (status != HONE_SUCCESS)
    return hn_describe_file(path, &facts) && facts.bytes > HN_WORKLOAD_BYTES ? status
                                                                             : HONE_SUCCESS;
  status = take_in(path, text, size, opening);
  free(text);
  return status;
}

static hone_status append(const char *path, const char *opening, const char *line) {
  if (is_listed(line) && !*opening)
    return HONE_SUCCESS;
  char text[2 * HN_SPEC_TEXT_BYTES] = "";
  if (known.seen_count == 0)
    hn_append(text, sizeof text, "%s %d\n", HN_WORKLOAD_MARK, HN_WORKLOAD_VERSION);
  hn_append(text, sizeof text, "%s", opening);
  if (!is_listed(line))
    hn_append(text, sizeof text, "%s\n", line);
  if (known.bytes + strlen(text) > HN_WORKLOAD_BYTES)
    return hn_fail(HONE_FILE_ERROR, NULL, "the limit is %d MiB", HN_WORKLOAD_BYTES >> 20);
  HN_TRY(remember(line, strlen(line)));
  return hn_append_file(path, text, strlen(text));
}

static hone_status merge_runs(const char *path) {
  char *text = NULL;
  char *merged = NULL;
  size_t size = 0;
  HN_TRY(hn_read_file(path, HN_WORKLOAD_BYTES, &text, &size));
  hone_status status = hn_check_text(text, size, path);
  if (status == HONE_SUCCESS)
    status = hn_merge_runs(text, &merged);
  if (merged)
    status = hn_replace_file(path, merged, strlen(merged), false);
  free(merged);
  free(text);
  return status;
}

// A failure leaves the file whole, and only longer than it need be.
static void merge_if_due(const char *path) {
  if (known.lines < known.merged_lines + hn_max(FEWEST_NEW_LINES, known.merged_lines / 4))
    return;
  known.merged_lines = known.lines;
  if (merge_runs(path) != HONE_SUCCESS)
    hn_log(HN_LOG_INFO, "the file of HONE_RECORD is not shortened: %s", hone_error_message());
}

// Without the lock, as in a folder that cannot be written, lines are only added. Two processes may
// then both add one, which the reader allows for.
static hone_status add_to_file(const char *path, const char *line) {
  hn_passing_lock turn;
  const bool is_locked = hn_lock_beside(path, &turn);
  const char *opening = "";
  hone_status status = catch_up(path, &opening);
  if (status == HONE_SUCCESS)
    status = append(path, opening, line);
  if (status == HONE_SUCCESS && is_locked)
    merge_if_due(path);
  if (is_locked)
    hn_unlock_beside(&turn);
  return status;
}

static hone_status record(const char *path, const char *line) {
  if (!known.seen && !(known.seen = calloc(SLOTS, sizeof *known.seen)))
    return hn_fail_memory();
  if (is_listed(line))
    return HONE_SUCCESS;
  return hn_is_stream(path) ? append(path, "", line) : add_to_file(path, line);
}

bool hn_is_recording(void) {
  return !atomic_load_explicit(&off, memory_order_relaxed);
}

void hn_record(const hn_spec *spec) {
  char line[HN_SPEC_TEXT_BYTES];
  hn_spec_format(spec, line);
  hn_lock(&lock);
  const char *path = hn_variable("HONE_RECORD");
  if (!path) {
    atomic_store(&off, true);
  } else if (!atomic_load(&off) && record(path, line) != HONE_SUCCESS) {
    hn_log(HN_LOG_WARNING, "HONE_RECORD stops: %s", hone_error_message());
    atomic_store(&off, true);
  }
  hn_unlock(&lock);
}
