// All the devices' files that are known: those compiled in, and those of a folder.
#ifndef HONE_TUNING_DATABASE_H
#define HONE_TUNING_DATABASE_H

#include "tuning/device_file.h"

enum { HN_MAX_USER_FILES = 256, HN_MAX_USER_BYTES = 128 << 20, HN_MAX_USER_SECTIONS = 1 << 17 };

typedef struct hn_shipped_file {
  const char *name, *text;
} hn_shipped_file;

// The contents of db/, ended by a null name.
extern const hn_shipped_file hn_shipped_files[];

typedef struct hn_entry {
  char *path;
  uint64_t name_hash;  // of its device
  bool users;          // or else shipped
  const char *text;    // of a compiled-in file, which is parsed a case at a time
  hn_device_file file; // without sections if there is a text
  hn_section *
      *by_case; // the file's sections, in the order of their case_hash and then of their turns
} hn_entry;

// One that is zeroed, but for its spaces, is empty.
typedef struct hn_database {
  hn_spaces spaces;
  int count;
  hn_entry *entries;
} hn_database;

// The user's folder and the shipped files.
hone_status hn_database_open(hn_spaces spaces, hn_database *database);
void hn_database_close(hn_database *database);

// A file that cannot be read is skipped with a warning. A folder that is absent is empty.
hone_status hn_database_add_shipped(hn_database *database, const hn_shipped_file *files);
hone_status hn_database_add_folder(hn_database *database, const char *folder, bool users);

// Takes over the file's sections, also if it fails.
hone_status hn_database_add_file(hn_database *database, const char *path, bool users,
                                 hn_device_file *file);

// Counts the user's files under a former identity of the device as its own. They move to the end,
// so that lookup prefers its present file.
void hn_database_adopt(hn_database *database, const hn_identity *identity);

// The entry's file, with at least the sections of `title`, or with all if that is NULL. The caller
// frees *spare afterwards. NULL if the host is out of memory.
const hn_device_file *hn_entry_file(const hn_entry *entry, const char *title,
                                    hn_device_file *spare);

typedef struct hn_section_list {
  hn_section *const *sections;
  int count;
} hn_section_list;

// Of an entry without a text: a few sections, oldest first, among which are all that cover the
// case.
hn_section_list hn_held_sections(const hn_entry *entry, const hn_case *wanted);

#endif
