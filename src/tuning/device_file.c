#include "tuning/device_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/hash.h"

void hn_row_free(const hn_row *row) {
  free(row->config);
  free(row->comment);
}

void hn_device_file_free(hn_device_file *file) {
  for (int i = 0; i < file->section_count; i++) {
    hn_section *section = file->sections[i];
    for (int j = 0; j < section->row_count; j++)
      hn_row_free(&section->rows[j]);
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
