#include "tuning/device_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/hash.h"

static void free_row(const hn_row *row) {
  free(row->config);
  free(row->comment);
}

void hn_device_file_free(hn_device_file *file) {
  for (int i = 0; i < file->section_count; i++) {
    hn_section *section = file->sections[i];
    for (int j = 0; j < section->row_count; j++)
      free_row(&section->rows[j]);
    free(section->rows);
    free(section->comment);
    free(section);
  }
  free(file->sections);
  free(file->index);
  free(file->comment);
  free(file->last_comment);
  file->comment = file->last_comment = NULL;
  file->sections = file->index = NULL;
  file->section_count = file->section_room = 0;
  file->index_size = 0;
}

hn_section *hn_append_section(hn_device_file *file) {
  hn_section **sections =
      hn_make_room(file->sections, file->section_count, &file->section_room, sizeof *sections);
  if (!sections)
    return NULL;
  file->sections = sections;
  hn_section *section = calloc(1, sizeof *section);
  if (!section)
    return NULL;
  section->turn = ++file->turns;
  sections[file->section_count++] = section;
  return section;
}

hn_row *hn_append_row(hn_section *section, const hn_row *row) {
  hn_row *rows = hn_make_room(section->rows, section->row_count, &section->row_room, sizeof *rows);
  if (!rows)
    return NULL;
  section->rows = rows;
  hn_row *added = &rows[section->row_count];
  *added = *row;
  added->comment = NULL;
  added->config = strdup(row->config);
  if (!added->config)
    return NULL;
  section->row_count++;
  return added;
}

int hn_row_order(const void *a, const void *b) {
  const hn_row *first = a;
  const hn_row *second = b;
  const int order = strcmp(first->config, second->config);
  return order ? order : first->version - second->version;
}

static bool same_heading(const hn_heading *a, const hn_heading *b) {
  bool same = strcmp(a->title, b->title) == 0 && strcmp(a->driver, b->driver) == 0 &&
              a->problem_count == b->problem_count;
  for (int i = 0; same && i < a->problem_count; i++)
    same = strcmp(a->problems[i], b->problems[i]) == 0;
  return same;
}

// The heading's slot in the index, or the empty one where it would go.
static hn_section **slot_of(const hn_device_file *file, const hn_heading *heading) {
  uint64_t hash = hn_hash_string(hn_hash_string(HN_HASH_START, heading->title), heading->driver);
  for (int i = 0; i < heading->problem_count; i++)
    hash = hn_hash_string(hash, heading->problems[i]);
  size_t place = hn_hash_slot(hash, file->index_size);
  while (file->index[place] && !same_heading(&file->index[place]->heading, heading))
    place = (place + 1) % file->index_size;
  return &file->index[place];
}

hone_status hn_index_last_section(hn_device_file *file) {
  int first = file->section_count - 1;
  if (file->index_size < 2 * (size_t)file->section_count) {
    const size_t size = file->index_size ? 4 * file->index_size : 16;
    hn_section **index = calloc(size, sizeof *index);
    if (!index)
      return hn_fail_memory();
    free(file->index);
    file->index = index;
    file->index_size = size;
    first = 0;
  }
  for (int i = first; i < file->section_count; i++)
    *slot_of(file, &file->sections[i]->heading) = file->sections[i];
  return HONE_SUCCESS;
}

hn_section *hn_find_section(const hn_device_file *file, const hn_heading *heading) {
  return file->index ? *slot_of(file, heading) : NULL;
}

const hn_row *hn_find_row(const hn_section *section, const hn_row *like) {
  const size_t count = (size_t)section->row_count;
  return count ? bsearch(like, section->rows, count, sizeof *like, hn_row_order) : NULL;
}

const hn_row *hn_winner_of(const hn_section *section) {
  for (int i = 0; i < section->row_count; i++)
    if (section->rows[i].winner)
      return &section->rows[i];
  return NULL;
}

static int section_order(const void *a, const void *b) {
  const hn_section *first = *(hn_section *const *)a;
  const hn_section *second = *(hn_section *const *)b;
  const int order = strcmp(first->heading.title, second->heading.title);
  return order ? order : (first->turn > second->turn) - (first->turn < second->turn);
}

// Puts the sections in the order of their titles, if any has had a turn since `turns`.
static void sort_sections(hn_device_file *file, int64_t turns) {
  if (file->turns != turns)
    qsort(file->sections, (size_t)file->section_count, sizeof *file->sections, section_order);
}

static hone_status open_section(hn_device_file *file, const hn_heading *heading,
                                hn_section **section) {
  *section = hn_find_section(file, heading);
  if (*section)
    return HONE_SUCCESS;
  if (file->section_count == HN_MAX_SECTIONS)
    return hn_fail(HONE_FILE_ERROR, NULL, "a device's file holds at most %d sections",
                   HN_MAX_SECTIONS);
  *section = hn_append_section(file);
  if (!*section)
    return hn_fail_memory();
  (*section)->heading = *heading;
  return hn_index_last_section(file);
}

static hone_status copy_comment(char **into, const char *from) {
  return *into || !from || (*into = strdup(from)) ? HONE_SUCCESS : hn_fail_memory();
}

static hone_status add_row(hn_device_file *file, hn_section *section, const hn_row *row) {
  hn_row *added = hn_append_row(section, row);
  if (!added)
    return hn_fail_memory();
  section->has_new_rows = true;
  if (row->winner)
    section->turn = ++file->turns;
  return copy_comment(&added->comment, row->comment);
}

static int arrival_order(const void *a, const void *b) {
  const int order = hn_row_order(a, b);
  return order ? order : ((const hn_row *)a)->arrival - ((const hn_row *)b)->arrival;
}

// A result of another kind unseats a winner.
static void supersede(hn_row *kept, hn_row *later) {
  kept->winner = later->winner || (kept->winner && kept->outcome == later->outcome);
  kept->outcome = later->outcome;
  memcpy(kept->nanoseconds, later->nanoseconds, sizeof kept->nanoseconds);
  if (!kept->comment) {
    kept->comment = later->comment;
    later->comment = NULL;
  }
  free_row(later);
}

// Sorts the added rows in, each in the place of its like. The last winner to be added stays.
static void absorb_new_rows(hn_section *section) {
  if (!section->has_new_rows)
    return;
  hn_row *rows = section->rows;
  bool has_winner = false;
  for (int i = section->row_count - 1; i >= 0; i--) {
    rows[i].arrival = i;
    rows[i].winner &= !has_winner;
    has_winner |= rows[i].winner;
  }
  qsort(rows, (size_t)section->row_count, sizeof *rows, arrival_order);
  int count = 1;
  for (int i = 1; i < section->row_count; i++) {
    if (hn_row_order(&rows[count - 1], &rows[i]) == 0)
      supersede(&rows[count - 1], &rows[i]);
    else
      rows[count++] = rows[i];
  }
  section->row_count = count;
  section->has_new_rows = false;
}

hone_status hn_device_file_put(hn_device_file *file, const hn_heading *heading, const hn_row *row) {
  const int64_t turns = file->turns;
  hn_section *section = NULL;
  hn_row bare = *row;
  bare.comment = NULL;
  HN_TRY(open_section(file, heading, &section));
  const hone_status status = add_row(file, section, &bare);
  absorb_new_rows(section);
  sort_sections(file, turns);
  return status;
}

static hone_status add_sections(hn_device_file *into, const hn_device_file *from) {
  for (int i = 0; i < from->section_count; i++) {
    const hn_section *source = from->sections[i];
    hn_section *section = NULL;
    HN_TRY(open_section(into, &source->heading, &section));
    HN_TRY(copy_comment(&section->comment, source->comment));
    for (int j = 0; j < source->row_count; j++)
      HN_TRY(add_row(into, section, &source->rows[j]));
  }
  return HONE_SUCCESS;
}

hone_status hn_device_file_merge(hn_device_file *into, const hn_device_file *from) {
  if (from->note[0])
    memcpy(into->note, from->note, sizeof into->note);
  HN_TRY(copy_comment(&into->comment, from->comment));
  HN_TRY(copy_comment(&into->last_comment, from->last_comment));
  const int64_t turns = into->turns;
  const hone_status status = add_sections(into, from);
  for (int i = 0; i < into->section_count; i++)
    absorb_new_rows(into->sections[i]);
  sort_sections(into, turns);
  return status;
}
