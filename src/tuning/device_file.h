// One device's file in memory. It holds words, not this version's numbers, so that what a later
// version wrote survives a merge. docs/database.md describes the text.
#ifndef HONE_TUNING_DEVICE_FILE_H
#define HONE_TUNING_DEVICE_FILE_H

#include "device/identity.h"
#include "tuning/case.h"
#include "tuning/shape_text.h"

enum {
  HN_FORMAT_VERSION = 1,
  HN_MAX_FILE_BYTES = 32 << 20,
  HN_MAX_LINE_BYTES = 2048,
  HN_MAX_SECTIONS = 16384,
  HN_MAX_TIMES = 8, // problems in a section
  HN_TITLE_BYTES = 3 * HN_WORD_BYTES,
  HN_NOTE_BYTES = 256,
  HN_ROW_TEXT_BYTES = HN_MAX_LINE_BYTES + 24 * HN_MAX_TIMES
};

typedef struct hn_row {
  char *config;  // "tiled tile_m=64 tile_n=32"
  char *comment; // the lines of comment before it, each with its end; or NULL
  int version;   // the solver's
  hn_outcome outcome;
  bool winner;
  int line;                          // where it was read, or 0
  int arrival;                       // its place among the section's rows, while they are merged
  int64_t nanoseconds[HN_MAX_TIMES]; // 0 where a problem was not timed
} hn_row;

// What the rows of a section have in common.
typedef struct hn_heading {
  char title[HN_TITLE_BYTES]; // "gemm s large", "gemm s exact"
  char driver[HN_NAME_BYTES];
  int problem_count;
  char problems[HN_MAX_TIMES][HN_SHAPE_TEXT_BYTES];
} hn_heading;

typedef struct hn_section {
  hn_heading heading;
  char *comment;      // before the title, and among the heading's lines
  uint64_t case_hash; // the database's
  bool has_new_rows;  // at the end, during a merge
  int line;           // where it was read, or 0
  int64_t turn;       // when it was added or last got a winner, in its file's count
  int row_count, row_room;
  hn_row *rows; // in the order of hn_row_order
} hn_section;

// A zeroed one is empty.
typedef struct hn_device_file {
  hn_identity identity;
  char note[HN_NOTE_BYTES];
  char *comment, *last_comment; // in the header, and at the end
  int section_count, section_room;
  hn_section **sections; // of two with one title, the later has the newer winner
  int64_t turns;
  hn_section **index; // a hash table by heading, at most half full
  size_t index_size;
} hn_device_file;

void hn_row_free(const hn_row *row);
void hn_device_file_free(hn_device_file *file);

// `name` is for messages. With a title, only the sections that have it are read; with "", none.
hone_status hn_device_file_parse(const char *text, const char *name, const char *only_title,
                                 hn_device_file *file);

hone_status hn_device_file_read(const char *path, hn_device_file *file);

// These keep the order in which they are called. Each returns NULL when out of memory.
hn_section *hn_append_section(hn_device_file *file);
hn_row *hn_append_row(hn_section *section, const hn_row *row);

// Lets hn_find_section find the section last appended, once its heading is whole.
hone_status hn_index_last_section(hn_device_file *file);

// By configuration and version, for qsort. A row then keeps its line when it is measured again.
int hn_row_order(const void *a, const void *b);

// Each of these returns NULL if there is none.
hn_section *hn_find_section(const hn_device_file *file, const hn_heading *heading);
const hn_row *hn_find_row(const hn_section *section, const hn_row *like);
const hn_row *hn_winner_of(const hn_section *section);

#endif
