#include "tuning/device_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

void hn_device_file_free(hn_device_file *file) {
  for (int i = 0; i < file->section_count; i++) {
    hn_section *section = file->sections[i];
    for (int j = 0; j < section->row_count; j++)
      free(section->rows[j].config);
    free(section->rows);
    free(section);
  }
  free(file->sections);
  file->sections = NULL;
  file->section_count = file->section_room = 0;
}

// Returns the array with room for one more, or NULL.
static void *make_room(void *array, int count, int *room, size_t element_size) {
  if (count < *room)
    return array;
  const int larger = 2 * *room + 8;
  void *grown = realloc(array, (size_t)larger * element_size);
  if (grown)
    *room = larger;
  return grown;
}

hn_section *hn_append_section(hn_device_file *file) {
  hn_section **sections =
      make_room(file->sections, file->section_count, &file->section_room, sizeof *sections);
  if (!sections)
    return NULL;
  file->sections = sections;
  hn_section *section = calloc(1, sizeof *section);
  if (section)
    sections[file->section_count++] = section;
  return section;
}

hn_row *hn_append_row(hn_section *section, const hn_row *row) {
  hn_row *rows = make_room(section->rows, section->row_count, &section->row_room, sizeof *rows);
  if (!rows)
    return NULL;
  section->rows = rows;
  hn_row *added = &rows[section->row_count];
  *added = *row;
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

hn_section *hn_find_section(const hn_device_file *file, const hn_heading *heading) {
  for (int i = file->section_count - 1; i >= 0; i--)
    if (same_heading(&file->sections[i]->heading, heading))
      return file->sections[i];
  return NULL;
}

// Where the row stands, or would.
static int place_of_row(const hn_section *section, const hn_row *row) {
  int low = 0;
  for (int high = section->row_count; low < high;) {
    const int middle = low + (high - low) / 2;
    if (hn_row_order(&section->rows[middle], row) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const hn_row *hn_find_row(const hn_section *section, const hn_row *like) {
  const int place = place_of_row(section, like);
  const bool found = place < section->row_count && hn_row_order(&section->rows[place], like) == 0;
  return found ? &section->rows[place] : NULL;
}

const hn_row *hn_winner_of(const hn_section *section) {
  for (int i = 0; i < section->row_count; i++)
    if (section->rows[i].winner)
      return &section->rows[i];
  return NULL;
}

// Keeps the sections in the order of their titles, with this one the last of its title.
static void move_to_newest(hn_device_file *file, hn_section *section) {
  hn_section **sections = file->sections;
  int place = 0;
  while (sections[place] != section)
    place++;
  for (; place + 1 < file->section_count; place++)
    sections[place] = sections[place + 1];
  for (; place > 0 && strcmp(sections[place - 1]->heading.title, section->heading.title) > 0;
       place--)
    sections[place] = sections[place - 1];
  sections[place] = section;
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
  move_to_newest(file, *section);
  return HONE_SUCCESS;
}

static hone_status put_row(hn_device_file *file, hn_section *section, const hn_row *row) {
  const int place = place_of_row(section, row);
  if (!hn_find_row(section, row)) {
    const hn_row *last = hn_append_row(section, row);
    if (!last)
      return hn_fail_memory();
    const hn_row added = *last;
    hn_row *gap = &section->rows[place];
    memmove(gap + 1, gap, (size_t)(last - gap) * sizeof *gap);
    *gap = added;
  }
  hn_row *kept = &section->rows[place];
  kept->winner = kept->winner && kept->outcome == row->outcome;
  kept->outcome = row->outcome;
  memcpy(kept->nanoseconds, row->nanoseconds, sizeof kept->nanoseconds);
  if (row->winner) {
    for (int i = 0; i < section->row_count; i++)
      section->rows[i].winner = i == place;
    move_to_newest(file, section);
  }
  return HONE_SUCCESS;
}

hone_status hn_device_file_put(hn_device_file *file, const hn_heading *heading, const hn_row *row) {
  hn_section *section = NULL;
  HN_TRY(open_section(file, heading, &section));
  return put_row(file, section, row);
}

hone_status hn_device_file_merge(hn_device_file *into, const hn_device_file *from) {
  if (from->note[0])
    memcpy(into->note, from->note, sizeof into->note);
  for (int i = 0; i < from->section_count; i++) {
    const hn_section *source = from->sections[i];
    hn_section *target = NULL;
    HN_TRY(open_section(into, &source->heading, &target));
    for (int j = 0; j < source->row_count; j++)
      HN_TRY(put_row(into, target, &source->rows[j]));
  }
  return HONE_SUCCESS;
}
