#include "tuning/database.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "tuning/store.h"

static void warn_skipped(void) {
  hn_log(HN_LOG_WARNING, "%s; the file is skipped", hone_error_message());
}

hone_status hn_database_add_file(hn_database *database, const char *path, bool users,
                                 hn_device_file *file) {
  hn_entry *entries = realloc(database->entries, (size_t)(database->count + 1) * sizeof *entries);
  if (entries)
    database->entries = entries;
  char *copy = entries ? strdup(path) : NULL;
  if (!copy) {
    hn_device_file_free(file);
    return hn_fail_memory();
  }
  entries[database->count++] = (hn_entry){.path = copy, .users = users, .file = *file};
  return HONE_SUCCESS;
}

hone_status hn_database_add_shipped(hn_database *database, const hn_shipped_file *files) {
  for (; files->name; files++) {
    hn_device_file header;
    if (hn_device_file_parse(files->text, files->name, "", &header) != HONE_SUCCESS) {
      warn_skipped();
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
} addition;

static hone_status add_path(const char *path, void *context) {
  const addition *to = context;
  hn_device_file file;
  if (hn_store_read(path, &file) == HONE_SUCCESS)
    return hn_database_add_file(to->database, path, to->users, &file);
  warn_skipped();
  return HONE_SUCCESS;
}

hone_status hn_database_add_folder(hn_database *database, const char *folder, bool users) {
  if (hn_is_absent(folder))
    return HONE_SUCCESS;
  const hone_status status =
      hn_each_file(folder, HN_FILE_SUFFIX, add_path, &(addition){database, users});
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
  for (int i = 0; i < database->count; i++) {
    free(database->entries[i].path);
    hn_device_file_free(&database->entries[i].file);
  }
  free(database->entries);
  *database = (hn_database){.spaces = database->spaces};
}

const hn_device_file *hn_entry_file(const hn_entry *entry, const char *title,
                                    hn_device_file *spare) {
  *spare = (hn_device_file){0};
  if (!entry->text)
    return &entry->file;
  if (hn_device_file_parse(entry->text, entry->path, title, spare) != HONE_SUCCESS)
    warn_skipped();
  return spare;
}
