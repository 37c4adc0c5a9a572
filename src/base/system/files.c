// The part of base/system.h that is the same on every system.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/native.h"
#include "base/text.h"

bool hn_user_folder(hn_folder folder, char path[HN_PATH_BYTES]) {
  const bool cache = folder == HN_CACHE_FOLDER;
  const char *base = hn_variable(cache ? "XDG_CACHE_HOME" : "XDG_DATA_HOME");
  const char *home = hn_variable(HN_HOME_VARIABLE);
  bool found = false;
  path[0] = '\0';
  // The XDG specification has relative paths ignored.
  if (base && hn_root_length(base) > 0)
    found = hn_append(path, HN_PATH_BYTES, "%s/hone", base);
  else if (home && hn_root_length(home) > 0)
    found = hn_append(path, HN_PATH_BYTES, "%s/%s", home, cache ? HN_HOME_CACHE : HN_HOME_DATA);
  // Messages show the path, which reads better with one kind of separator.
  for (char *separator = path; (separator = strpbrk(separator, HN_SEPARATORS)); separator++)
    *separator = '/';
  return found;
}

hone_status hn_join_path(const char *folder, const char *name, char path[HN_PATH_BYTES]) {
  path[0] = '\0';
  return hn_append(path, HN_PATH_BYTES, "%s/%s", folder, name) ? HONE_SUCCESS
                                                               : hn_fail_long_path(folder);
}

static hone_status make_folder(const char *path, bool privately) {
  char partial[HN_PATH_BYTES];
  HN_TRY(hn_join_path(path, "", partial));
  const size_t root = hn_root_length(partial);
  for (char *end = partial + (root ? root : 1); (end = strpbrk(end, HN_SEPARATORS)); end++) {
    const char separator = *end;
    *end = '\0';
    if (!hn_make_one_folder(partial, privately))
      return hn_fail_file("make the folder", partial);
    *end = separator;
  }
  return HONE_SUCCESS;
}

hone_status hn_make_folder(const char *path) {
  return make_folder(path, true);
}

hone_status hn_make_named_folder(const char *path) {
  return make_folder(path, false);
}

typedef struct file_walk {
  const char *folder, *suffix;
  hone_status (*visit)(const char *path, void *context);
  void *context;
} file_walk;

static hone_status visit_if_matching(const char *name, void *context) {
  const file_walk *walk = context;
  const size_t length = strlen(name), suffix_length = strlen(walk->suffix);
  if (name[0] == '.' || length <= suffix_length ||
      strcmp(name + length - suffix_length, walk->suffix) != 0)
    return HONE_SUCCESS;
  char path[HN_PATH_BYTES];
  HN_TRY(hn_join_path(walk->folder, name, path));
  return walk->visit(path, walk->context);
}

hone_status hn_each_file(const char *folder, const char *suffix,
                         hone_status (*visit)(const char *path, void *context), void *context) {
  return hn_each_name(folder, visit_if_matching, &(file_walk){folder, suffix, visit, context});
}

typedef struct reading {
  const char *path;
  size_t limit, offset;
  bool private_only;
} reading;

static hone_status read_open_file(const hn_reader *reader, reading *request, char **data,
                                  size_t *size) {
  const char *path = request->path;
  if (!reader->is_regular)
    return hn_fail(HONE_FILE_ERROR, NULL, "%s is not a regular file", path);
  if (request->private_only && !reader->is_private)
    return hn_fail(HONE_FILE_ERROR, NULL, "another user can write to %s", path);
  if (reader->bytes > request->limit)
    return hn_fail(HONE_FILE_ERROR, NULL, "%s has %llu bytes, and the limit is %zu", path,
                   (unsigned long long)reader->bytes, request->limit);

  if (request->offset > reader->bytes)
    request->offset = 0;
  const size_t expected = (size_t)reader->bytes - request->offset;
  char *bytes = malloc(expected + 1);
  if (!bytes)
    return hn_fail_memory();
  size_t done = 0;
  for (int64_t count = 1; done < expected && count > 0; done += (size_t)count) {
    count = hn_reader_read(reader, request->offset + done, bytes + done, expected - done);
    if (count < 0) {
      const hone_status status = hn_fail_file("read", path);
      free(bytes);
      return status;
    }
  }
  bytes[done] = '\0';
  *data = bytes;
  *size = done;
  return HONE_SUCCESS;
}

static hone_status read_file(reading *request, char **data, size_t *size) {
  hn_reader reader;
  if (!hn_reader_open(&reader, request->path, request->private_only))
    return hn_fail_file("read", request->path);
  const hone_status status = read_open_file(&reader, request, data, size);
  hn_reader_close(&reader);
  return status;
}

hone_status hn_read_file(const char *path, size_t limit, char **data, size_t *size) {
  return read_file(&(reading){.path = path, .limit = limit}, data, size);
}

hone_status hn_read_private_file(const char *path, size_t limit, char **data, size_t *size) {
  return read_file(&(reading){.path = path, .limit = limit, .private_only = true}, data, size);
}

hone_status hn_read_file_end(const char *path, size_t limit, size_t *offset, char **data,
                             size_t *size) {
  reading request = {.path = path, .limit = limit, .offset = *offset};
  const hone_status status = read_file(&request, data, size);
  *offset = request.offset;
  return status;
}

hone_status hn_name_draft(const char *path, char name[HN_PATH_BYTES]) {
  static atomic_uint drafts;
  const uint64_t number = (uint64_t)(hn_now() * 1e9) + atomic_fetch_add(&drafts, 1);
  name[0] = '\0';
  return hn_append(name, HN_PATH_BYTES, "%s.%06x", path, (unsigned)(number & 0xFFFFFF))
             ? HONE_SUCCESS
             : hn_fail_long_path(path);
}

static hone_status replace_target(hn_draft draft) {
  char target[HN_PATH_BYTES];
  HN_TRY(hn_check_writable(draft.path));
  HN_TRY(hn_follow_links(draft.path, target));
  draft.path = target;
  return hn_write_draft(&draft);
}

hone_status hn_replace_file(const char *path, const void *data, size_t size, bool durable) {
  return replace_target((hn_draft){path, path, data, size, .durable = durable});
}

hone_status hn_replace_file_like(const char *path, const char *model, const void *data,
                                 size_t size) {
  return replace_target((hn_draft){path, model, data, size, .durable = true});
}

hone_status hn_replace_private_file(const char *path, const void *data, size_t size) {
  return hn_write_draft(&(hn_draft){.path = path, .data = data, .size = size});
}

hone_status hn_check_replaceable(const char *path) {
  return replace_target((hn_draft){.path = path, .model = path, .dry_run = true});
}
