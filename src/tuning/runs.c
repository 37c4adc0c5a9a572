#include "tuning/runs.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/text.h"

// A shorter run may be chance, as among layers of 768, 1536 and 2304 outputs, and would keep its
// lines out of longer ones.
enum { SHORTEST_RUN = 8 };

enum { MOST_NUMBERS = 64, MOST_DIGITS = 15, MOST_SUBSETS = 64, RANGE_BYTES = 3 * MOST_DIGITS + 4 };

// A line's numbers above 0, and ranges. A set of them is a mask.
typedef struct numbers {
  hn_line line;
  int count;
  struct {
    int start, end;
    int64_t value;
  } items[MOST_NUMBERS];
  uint64_t ranges;
  hn_size_run range;
} numbers;

// 0 if there is none.
static int64_t read_size(const char **cursor) {
  const size_t length = strspn(*cursor, "0123456789");
  const int64_t size = **cursor != '0' && length <= MOST_DIGITS ? strtoll(*cursor, NULL, 10) : 0;
  *cursor += length;
  return length ? size : 0;
}

static int64_t length_of(hn_size_run run) {
  return (run.last - run.first) / run.step + 1;
}

// Reads the rest of a range, from its "..".
static bool read_range(const char **cursor, hn_size_run *run) {
  *cursor += strlen("..");
  run->last = read_size(cursor);
  if (**cursor != '+')
    return false;
  ++*cursor;
  run->step = read_size(cursor);
  return run->first && run->step && run->last > run->first &&
         (run->last - run->first) % run->step == 0 && length_of(*run) <= HN_LONGEST_RANGE;
}

static bool is_plain_problem(hn_line line) {
  char name[64];
  return line.length < HN_SPEC_TEXT_BYTES && line.start[line.length] == '\n' &&
         strspn(line.start, "abcdefghijklmnopqrstuvwxyz0123456789_=.+- ") == line.length &&
         hn_next_word(&(const char *){line.start}, name, sizeof name) &&
         strncmp(line.start, name, strlen(name)) == 0 && strcmp(name, HN_WORKLOAD_MARK) != 0;
}

// False unless the line is spelt as Hone spells it.
static bool read_numbers(hn_line line, numbers *found) {
  found->line = line;
  found->count = 0;
  found->ranges = 0;
  if (!is_plain_problem(line))
    return false;
  for (const char *cursor = line.start; *(cursor += strcspn(cursor, " =.\n")) != '\n';) {
    if (*cursor == '.' || found->count == MOST_NUMBERS)
      return false;
    const char *start = ++cursor;
    hn_size_run run = {.first = read_size(&cursor)};
    const bool is_range = strncmp(cursor, "..", 2) == 0;
    if (is_range && (!read_range(&cursor, &run) || !strchr(" \n", *cursor) ||
                     (found->ranges && memcmp(&run, &found->range, sizeof run) != 0)))
      return false;
    if (!run.first || !strchr(" \n", *cursor))
      continue;
    if (is_range) {
      found->ranges |= (uint64_t)1 << found->count;
      found->range = run;
    }
    found->items[found->count].start = (int)(start - line.start);
    found->items[found->count].end = (int)(cursor - line.start);
    found->items[found->count++].value = run.first;
  }
  return true;
}

// Writes the line with `word` in the place of some of its numbers. Returns its length, or 0 if that
// is too long.
static size_t substitute(const numbers *found, uint64_t mask, const char *word,
                         char text[HN_WORKLOAD_LINE_BYTES]) {
  const size_t word_length = strlen(word);
  size_t length = 0;
  size_t copied = 0;
  for (int i = 0; i <= found->count; i++) {
    const bool is_end = i == found->count;
    if (!is_end && !(mask >> i & 1))
      continue;
    const size_t kept = (is_end ? found->line.length : (size_t)found->items[i].start) - copied;
    if (length + kept + word_length >= HN_WORKLOAD_LINE_BYTES)
      return 0;
    memcpy(text + length, found->line.start + copied, kept);
    length += kept;
    if (!is_end) {
      memcpy(text + length, word, word_length + 1);
      length += word_length;
      copied = (size_t)found->items[i].end;
    }
  }
  text[length] = '\0';
  return length;
}

bool hn_find_run(hn_line line, hn_size_run *run) {
  numbers found;
  if (!memchr(line.start, '.', line.length) || !read_numbers(line, &found) || !found.ranges)
    return false;
  *run = found.range;
  return true;
}

void hn_line_of_run(hn_line line, int64_t size, char text[HN_WORKLOAD_LINE_BYTES]) {
  numbers found;
  char word[RANGE_BYTES] = "";
  read_numbers(line, &found);
  hn_append(word, sizeof word, "%lld", (long long)size);
  substitute(&found, found.ranges, word, text);
}

// One way to see a line as part of a run: with some of its numbers, all equal, as those that vary.
typedef struct piece {
  uint64_t pattern; // a hash of the rest of the line
  uint64_t mask;
  hn_size_run sizes; // with a step of 0 if the line has no range
  int line;
  int chain; // that it is in, counted from 1; or 0
} piece;

// Pieces that join into one run. They lie from `first` to `last`, perhaps among others.
typedef struct chain {
  hn_size_run sizes;
  int number, first, last;
} chain;

typedef struct entry {
  hn_line line;
  bool is_merged;
  const chain *replacement; // in the first line of a run
  uint64_t mask;
} entry;

typedef struct merger {
  entry *entries;
  piece *pieces;
  chain *chains;
  int entry_count, entry_room, piece_count, piece_room, chain_count, chain_room;
} merger;

static hone_status add_piece(merger *all, const numbers *found, uint64_t mask, hn_size_run sizes) {
  piece *pieces = hn_make_room(all->pieces, all->piece_count, &all->piece_room, sizeof *pieces);
  if (!pieces)
    return hn_fail_memory();
  char rest[HN_WORKLOAD_LINE_BYTES];
  const size_t length = substitute(found, mask, "*", rest);
  pieces[all->piece_count++] = (piece){hn_hash_bytes(HN_HASH_START, rest, length), mask, sizes,
                                       .line = all->entry_count - 1};
  all->pieces = pieces;
  return HONE_SUCCESS;
}

// In "sgemm 64 64 64" any of the sizes may be the ones that vary.
static hone_status add_pieces(merger *all, const numbers *found) {
  if (found->ranges)
    return add_piece(all, found, found->ranges, found->range);
  for (int i = 0; i < found->count; i++) {
    const int64_t value = found->items[i].value;
    uint64_t equal = 0;
    for (int j = 0; j < found->count; j++)
      equal |= (uint64_t)(found->items[j].value == value) << j;
    if (equal & (((uint64_t)1 << i) - 1))
      continue;
    uint64_t mask = equal;
    for (int left = MOST_SUBSETS; mask && left > 0; left--, mask = (mask - 1) & equal)
      HN_TRY(add_piece(all, found, mask, (hn_size_run){value, value, 0}));
  }
  return HONE_SUCCESS;
}

// Takes the lines from *start on, and moves that past those that must stay.
static hone_status read_entries(merger *all, const char **start) {
  const char *cursor = *start;
  const char *line_start = cursor;
  for (hn_line line; hn_next_line(&cursor, &line); line_start = cursor) {
    numbers found;
    if (line.start != line_start || !read_numbers(line, &found)) {
      all->entry_count = all->piece_count = 0;
      *start = cursor;
      continue;
    }
    entry *entries =
        hn_make_room(all->entries, all->entry_count, &all->entry_room, sizeof *entries);
    if (!entries)
      return hn_fail_memory();
    entries[all->entry_count++] = (entry){.line = line};
    all->entries = entries;
    HN_TRY(add_pieces(all, &found));
  }
  return HONE_SUCCESS;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_pattern_and_size(const void *one, const void *other) {
  const piece *a = one;
  const piece *b = other;
  return a->pattern != b->pattern           ? ORDER(a->pattern, b->pattern)
         : a->sizes.first != b->sizes.first ? ORDER(a->sizes.first, b->sizes.first)
                                            : ORDER(b->sizes.last, a->sizes.last);
}

static int longest_first(const void *one, const void *other) {
  const chain *a = one;
  const chain *b = other;
  const int order = ORDER(length_of(b->sizes), length_of(a->sizes));
  return order ? order : ORDER(a->number, b->number);
}

// Adds sizes that start no lower than the run, if it is then still one.
static bool extend(hn_size_run *run, hn_size_run sizes) {
  const int64_t step = run->step ? run->step : sizes.step ? sizes.step : sizes.first - run->first;
  const hn_size_run joined = {run->first, hn_max(run->last, sizes.last), step};
  if (step && ((sizes.step && sizes.step != step) || (sizes.first - run->first) % step != 0 ||
               sizes.first > run->last + step || length_of(joined) > HN_LONGEST_RANGE))
    return false;
  *run = joined;
  return true;
}

static hone_status start_chain(merger *all, int first) {
  piece *pieces = all->pieces;
  chain made = {pieces[first].sizes, all->chain_count + 1, first, first};
  pieces[first].chain = made.number;
  for (int i = first + 1; i < all->piece_count && pieces[i].pattern == pieces[first].pattern; i++) {
    if (!pieces[i].chain && extend(&made.sizes, pieces[i].sizes))
      pieces[made.last = i].chain = made.number;
    else if (pieces[i].sizes.first > made.sizes.last + made.sizes.step)
      break;
  }
  if (made.last == first || !made.sizes.step || length_of(made.sizes) < SHORTEST_RUN) {
    for (int i = first; i <= made.last; i++)
      pieces[i].chain = pieces[i].chain == made.number ? 0 : pieces[i].chain;
    return HONE_SUCCESS;
  }
  chain *chains = hn_make_room(all->chains, all->chain_count, &all->chain_room, sizeof *chains);
  if (!chains)
    return hn_fail_memory();
  chains[all->chain_count++] = made;
  all->chains = chains;
  return HONE_SUCCESS;
}

// A line may lie in several runs. One that would save no line is written only if it has a range
// already, which must not be left with a gap. Returns how many lines it saves.
static int merge_chain(merger *all, const chain *run) {
  const piece *earliest = NULL;
  int lines = 0;
  bool has_range = false;
  for (const piece *p = all->pieces + run->first; p <= all->pieces + run->last; p++)
    if (p->chain == run->number && !all->entries[p->line].is_merged) {
      earliest = !earliest || p->line < earliest->line ? p : earliest;
      has_range |= p->sizes.step > 0;
      lines++;
    }
  if (!earliest || (lines == 1 && !has_range))
    return 0;
  for (const piece *p = all->pieces + run->first; p <= all->pieces + run->last; p++)
    all->entries[p->line].is_merged |= p->chain == run->number;
  all->entries[earliest->line].replacement = run;
  all->entries[earliest->line].mask = earliest->mask;
  return lines - 1;
}

// Returns its length, which is 0 for a line that is dropped or has grown too long.
static size_t write_entry(const entry *written, char text[HN_WORKLOAD_LINE_BYTES]) {
  numbers found;
  char range[RANGE_BYTES] = "";
  const chain *run = written->replacement;
  if (written->is_merged && !run)
    return 0;
  if (run)
    hn_append(range, sizeof range, "%lld..%lld+%lld", (long long)run->sizes.first,
              (long long)run->sizes.last, (long long)run->sizes.step);
  read_numbers(written->line, &found);
  return substitute(&found, written->mask, range, text);
}

static hone_status write_entries(const merger *all, const char *text, size_t length,
                                 char **merged) {
  const size_t room = strlen(text) + (size_t)all->chain_count * HN_WORKLOAD_LINE_BYTES;
  char *result = malloc(room + HN_WORKLOAD_LINE_BYTES);
  if (!result)
    return hn_fail_memory();
  memcpy(result, text, length);
  for (const entry *next = all->entries; next < all->entries + all->entry_count; next++) {
    const size_t added = write_entry(next, result + length);
    if (!added && next->replacement) {
      free(result);
      return HONE_SUCCESS;
    }
    length += added;
    if (added)
      result[length++] = '\n';
  }
  result[length] = '\0';
  *merged = result;
  return HONE_SUCCESS;
}

static hone_status merge(merger *all, const char *text, char **merged) {
  const char *start = text;
  HN_TRY(read_entries(all, &start));
  if (all->piece_count == 0)
    return HONE_SUCCESS;
  qsort(all->pieces, (size_t)all->piece_count, sizeof *all->pieces, by_pattern_and_size);
  for (int i = 0; i < all->piece_count; i++)
    HN_TRY(all->pieces[i].chain ? HONE_SUCCESS : start_chain(all, i));
  if (all->chain_count == 0)
    return HONE_SUCCESS;
  qsort(all->chains, (size_t)all->chain_count, sizeof *all->chains, longest_first);
  int saved = 0;
  for (int i = 0; i < all->chain_count; i++)
    saved += merge_chain(all, &all->chains[i]);
  return saved ? write_entries(all, text, (size_t)(start - text), merged) : HONE_SUCCESS;
}

hone_status hn_merge_runs(const char *text, char **merged) {
  merger all = {0};
  *merged = NULL;
  const hone_status status = merge(&all, text, merged);
  free(all.entries);
  free(all.pieces);
  free(all.chains);
  return status;
}
