#include "tuning/database.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/system.h"
#include "tuning/sections.h"

// A lack of memory may pass, so that fails the call, where a bad file is skipped.
static hone_status skip_file(hone_status reason) {
  if (reason == HONE_OUT_OF_MEMORY)
    return reason;
  hn_log(HN_LOG_WARNING, "%s; the file is skipped", hone_error_message());
  return HONE_SUCCESS;
}

static int case_order(const void *a, const void *b) {
  const hn_section *first = *(hn_section *const *)a;
  const hn_section *second = *(hn_section *const *)b;
  if (first->case_hash != second->case_hash)
    return first->case_hash < second->case_hash ? -1 : 1;
  return (first->turn > second->turn) - (first->turn < second->turn);
}

static hone_status index_cases(hn_entry *entry) {
  const size_t count = (size_t)entry->file.section_count;
  if (count == 0)
    return HONE_SUCCESS;
  entry->by_case = calloc(count, sizeof *entry->by_case);
  if (!entry->by_case)
    return hn_fail_memory();
  for (size_t i = 0; i < count; i++) {
    hn_section *section = entry->by_case[i] = entry->file.sections[i];
    section->case_hash = hn_heading_case_hash(&section->heading);
  }
  qsort(entry->by_case, count, sizeof *entry->by_case, case_order);
  return HONE_SUCCESS;
}

static void free_entry(hn_entry *entry) {
  free(entry->path);
  free(entry->by_case);
  hn_device_file_free(&entry->file);
}

hone_status hn_database_add_file(hn_database *database, const char *path, bool users,
                                 hn_device_file *file) {
  hn_entry *entries = realloc(database->entries, (size_t)(database->count + 1) * sizeof *entries);
  if (entries)
    database->entries = entries;
  hn_entry entry = {.path = entries ? strdup(path) : NULL,
                    .name_hash = hn_device_name_hash(&file->identity),
                    .users = users,
                    .file = *file};
  if (!entry.path || index_cases(&entry) != HONE_SUCCESS) {
    free_entry(&entry);
    return hn_fail_memory();
  }
  entries[database->count++] = entry;
  return HONE_SUCCESS;
}

hone_status hn_database_add_shipped(hn_database *database, const hn_shipped_file *files) {
  for (; files->name; files++) {
    hn_device_file header;
    const hone_status status = hn_device_file_parse(files->text, files->name, "", &header);
    if (status != HONE_SUCCESS) {
      HN_TRY(skip_file(status));
      continue;
    }
    HN_TRY(hn_database_add_file(database, files->name, false, &header));
    database->entries[database->count - 1].text = files->text;
  }
  return HONE_SUCCESS;
}

typedef struct addition {
  hn_database *database;
  bool users;
  int64_t files, bytes, sections; // so far
} addition;

// Every program reads the user's folder, for each context that it makes.
static hone_status check_limits(const addition *to, const char *path) {
  if (!to->users || (to->files <= HN_MAX_USER_FILES && to->bytes <= HN_MAX_USER_BYTES &&
                     to->sections <= HN_MAX_USER_SECTIONS))
    return HONE_SUCCESS;
  return hn_fail(HONE_FILE_ERROR, NULL,
                 "%s and the files after it are skipped: the folder's limits are %d files, %d MiB "
                 "and %d sections",
                 path, HN_MAX_USER_FILES, HN_MAX_USER_BYTES >> 20, HN_MAX_USER_SECTIONS);
}

static hone_status add_path(const char *path, void *context) {
  addition *to = context;
  hn_file_facts facts;
  to->files++;
  to->bytes += hn_describe_file(path, &facts) && facts.bytes <= HN_MAX_FILE_BYTES ? facts.bytes : 0;
  HN_TRY(check_limits(to, path));
  hn_device_file file;
  hone_status status = hn_device_file_read(path, &file);
  if (status != HONE_SUCCESS)
    return skip_file(status);
  to->sections += file.section_count;
  status = check_limits(to, path);
  if (status == HONE_SUCCESS)
    return hn_database_add_file(to->database, path, to->users, &file);
  hn_device_file_free(&file);
  return status;
}

hone_status hn_database_add_folder(hn_database *database, const char *folder, bool users) {
  if (hn_is_absent(folder))
    return HONE_SUCCESS;
  const hone_status status = hn_each_file(folder, HN_FILE_SUFFIX, add_path,
                                          &(addition){.database = database, .users = users});
  if (status != HONE_FILE_ERROR)
    return status;
  hn_log(HN_LOG_WARNING, "%s", hone_error_message());
  return HONE_SUCCESS;
}

hone_status hn_database_open(hn_spaces spaces, hn_database *database) {
  char folder[HN_PATH_BYTES];
  *database = (hn_database){.spaces = spaces};
  hone_status status = HONE_SUCCESS;
  if (hn_user_folder(HN_DATA_FOLDER, folder))
    status = hn_database_add_folder(database, folder, true);
  if (status == HONE_SUCCESS)
    status = hn_database_add_shipped(database, hn_shipped_files);
  if (status != HONE_SUCCESS)
    hn_database_close(database);
  return status;
}

void hn_database_close(hn_database *database) {
  for (int i = 0; i < database->count; i++)
    free_entry(&database->entries[i]);
  free(database->entries);
  *database = (hn_database){.spaces = database->spaces};
}

void hn_database_adopt(hn_database *database, const hn_identity *identity) {
  for (int i = 0, end = database->count; i < end;) {
    hn_entry entry = database->entries[i];
    if (!entry.users || !hn_is_former_identity(&entry.file.identity, identity)) {
      i++;
      continue;
    }
    entry.file.identity = *identity;
    entry.name_hash = hn_device_name_hash(identity);
    memmove(&database->entries[i], &database->entries[i + 1],
            (size_t)(database->count - i - 1) * sizeof entry);
    database->entries[database->count - 1] = entry;
    end--;
  }
}

const hn_device_file *hn_entry_file(const hn_entry *entry, const char *title,
                                    hn_device_file *spare) {
  *spare = (hn_device_file){0};
  if (!entry->text)
    return &entry->file;
  const hone_status status = hn_device_file_parse(entry->text, entry->path, title, spare);
  return status == HONE_SUCCESS || skip_file(status) == HONE_SUCCESS ? spare : NULL;
}

hn_section_list hn_held_sections(const hn_entry *entry, const hn_case *wanted) {
  const uint64_t hash = hn_case_hash(wanted);
  const int total = entry->file.section_count;
  int first = 0;
  for (int end = total; first < end;) {
    const int middle = (first + end) / 2;
    if (entry->by_case[middle]->case_hash < hash)
      first = middle + 1;
    else
      end = middle;
  }
  int count = 0;
  while (first + count < total && entry->by_case[first + count]->case_hash == hash)
    count++;
  return (hn_section_list){count ? entry->by_case + first : NULL, count};
}
