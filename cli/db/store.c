#include "db/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/text.h"

hone_status db_store_user_folder(char folder[HN_PATH_BYTES]) {
  if (!hn_user_folder(HN_DATA_FOLDER, folder))
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "tuning results have no folder: set XDG_DATA_HOME or " HN_HOME_VARIABLE
                   " to an absolute path");
  return HONE_SUCCESS;
}

hone_status db_store_path(const char *folder, const hn_identity *identity,
                          char path[HN_PATH_BYTES]) {
  char name[HN_FILE_NAME_BYTES];
  hn_identity_file_name(identity, name);
  return hn_join_path(folder, name, path);
}

// What could not be read back must not take the place of what can.
static hone_status write_text(const char *path, const char *text, size_t size) {
  if (size > HN_MAX_FILE_BYTES)
    return hn_fail(HONE_FILE_ERROR, NULL, "%s would grow past %d bytes", path, HN_MAX_FILE_BYTES);
  hn_device_file reread;
  HN_TRY(hn_device_file_parse(text, "the new text", NULL, &reread));
  hn_device_file_free(&reread);
  return hn_replace_file(path, text, size, true);
}

// `former` is the text of what the file says now, or NULL.
static hone_status write_if_new(const char *path, const hn_device_file *file, const char *former) {
  char *text = NULL;
  size_t size = 0;
  HN_TRY(db_file_format(file, &text, &size));
  const hone_status status =
      former && strcmp(text, former) == 0 ? HONE_SUCCESS : write_text(path, text, size);
  free(text);
  return status;
}

hone_status db_store_write(const char *path, const hn_device_file *file) {
  return write_if_new(path, file, NULL);
}

static hone_status inherit(const char *path, void *heir) {
  hn_device_file former;
  hone_status status = hn_device_file_read(path, &former);
  if (status != HONE_SUCCESS)
    return status == HONE_OUT_OF_MEMORY ? status : HONE_SUCCESS;
  if (hn_is_former_identity(&former.identity, &((hn_device_file *)heir)->identity))
    status = db_file_merge(heir, &former);
  hn_device_file_free(&former);
  return status;
}

static hone_status start_file(const char *folder, hn_device_file *file) {
  const hone_status status = hn_is_absent(folder) || file->identity.kind != HN_GPU
                                 ? HONE_SUCCESS
                                 : hn_each_file(folder, HN_FILE_SUFFIX, inherit, file);
  if (status != HONE_SUCCESS)
    hn_device_file_free(file);
  return status;
}

hone_status db_store_load(const char *folder, const hn_identity *identity, hn_device_file *file) {
  char path[HN_PATH_BYTES];
  *file = (hn_device_file){.identity = *identity};
  HN_TRY(db_store_path(folder, identity, path));
  if (hn_is_absent(path))
    return start_file(folder, file);
  HN_TRY(hn_device_file_read(path, file));
  if (hn_same_device(&file->identity, identity))
    return HONE_SUCCESS;
  hn_device_file_free(file);
  return hn_fail(HONE_FILE_ERROR, NULL, "%s is about another device, %s (%s): rename it", path,
                 file->identity.name, file->identity.architecture);
}

static hone_status merge_locked(const char *folder, const hn_device_file *changes,
                                hn_device_file *merged) {
  char path[HN_PATH_BYTES];
  HN_TRY(db_store_path(folder, &changes->identity, path));
  HN_TRY(db_store_load(folder, &changes->identity, merged));
  char *former = NULL;
  if (!hn_is_absent(path))
    HN_TRY(db_file_format(merged, &former, &(size_t){0}));
  hone_status status = db_file_merge(merged, changes);
  if (status == HONE_SUCCESS)
    status = write_if_new(path, merged, former);
  free(former);
  return status;
}

hone_status db_store_prepare(const char *folder, const hn_identity *identity) {
  char path[HN_PATH_BYTES];
  HN_TRY(db_store_path(folder, identity, path));
  HN_TRY(hn_make_folder(folder));
  return hn_check_replaceable(path);
}

hone_status db_store_merge(const char *folder, const hn_device_file *changes,
                           hn_device_file *merged) {
  char lock_path[HN_PATH_BYTES];
  hn_file_lock lock;
  *merged = (hn_device_file){0};
  HN_TRY(hn_make_folder(folder));
  HN_TRY(hn_join_path(folder, ".lock", lock_path));
  HN_TRY(hn_lock_file(lock_path, &lock));
  const hone_status status = merge_locked(folder, changes, merged);
  hn_unlock_file(lock);
  if (status != HONE_SUCCESS)
    hn_device_file_free(merged);
  return status;
}
