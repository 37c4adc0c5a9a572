#include "runtime/disk_cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/integer.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"

enum { MAX_ENTRY_BYTES = 64 << 20, NAME_DIGITS = 16 };

// An entry is the driver's binary, then this.
typedef struct trailer {
  uint64_t digest;
  uint64_t checksum;
} trailer;

hn_cache_key hn_disk_cache_key(const hn_device *device, const char *source_digest,
                               const char *options) {
  const char *const parts[] = {source_digest,   options,        device->name,
                               device->version, device->driver, device->platform_version};
  hn_cache_key key = {HN_HASH_START, HN_HASH_START};
  for (int i = 0; i < HN_COUNT(parts); i++) {
    key.name = hn_hash_string(key.name, parts[i]);
    key.digest = hn_hash_string(key.digest, parts[HN_COUNT(parts) - 1 - i]);
  }
  return key;
}

// A binary is code, so a folder that others can write is not used.
static bool entry_path(hn_cache_key key, char path[HN_PATH_BYTES]) {
  return hn_user_folder(HN_CACHE_FOLDER, path) && hn_is_private(path) &&
         hn_append(path, HN_PATH_BYTES, "/%016" PRIx64 ".bin", key.name);
}

static trailer trailer_for(hn_cache_key key, const void *binary, size_t size) {
  return (trailer){key.digest, hn_hash_bytes(HN_HASH_START, binary, size)};
}

unsigned char *hn_disk_cache_load(hn_cache_key key, size_t *size) {
  char path[HN_PATH_BYTES];
  char *entry = NULL;
  size_t entry_size = 0;
  if (!entry_path(key, path) ||
      hn_read_private_file(path, MAX_ENTRY_BYTES, &entry, &entry_size) != HONE_SUCCESS)
    return NULL;
  if (entry_size > sizeof(trailer)) {
    *size = entry_size - sizeof(trailer);
    const trailer expected = trailer_for(key, entry, *size);
    if (memcmp(entry + *size, &expected, sizeof expected) == 0) {
      entry[*size] = '\0'; // for drivers whose binaries are text
      hn_touch_file(path);
      return (unsigned char *)entry;
    }
  }
  hn_log(HN_LOG_WARNING, "%s is damaged, and is compiled again", path);
  free(entry);
  return NULL;
}

static hone_status make_cache_folder(void) {
  char path[HN_PATH_BYTES];
  if (!hn_user_folder(HN_CACHE_FOLDER, path))
    return hn_fail(HONE_FILE_ERROR, NULL, "neither XDG_CACHE_HOME nor " HN_HOME_VARIABLE " is set");
  HN_TRY(hn_make_folder(path));
  return hn_is_private(path) ? HONE_SUCCESS
                             : hn_fail(HONE_FILE_ERROR, NULL, "another user can write to %s", path);
}

bool hn_disk_cache_prepare(void) {
  const bool is_usable = make_cache_folder() == HONE_SUCCESS;
  if (!is_usable)
    hn_log(HN_LOG_INFO, "compiled kernels are not kept: %s", hone_error_message());
  return is_usable;
}

typedef struct stored {
  char name[NAME_DIGITS + sizeof ".bin.XXXXXX"];
  hn_file_facts facts;
} stored;

typedef struct inventory {
  stored *files;
  int count, room;
  int64_t bytes;
} inventory;

// Counts entries, and the drafts of them that a killed process leaves. Nothing else is ours.
static hone_status take_stock(const char *path, void *context) {
  inventory *all = context;
  const char *name = strrchr(path, '/') + 1;
  stored file = {.name = ""};
  if (strspn(name, "0123456789abcdef") != NAME_DIGITS ||
      strncmp(name + NAME_DIGITS, ".bin", strlen(".bin")) != 0 ||
      !hn_append(file.name, sizeof file.name, "%s", name) || !hn_describe_file(path, &file.facts))
    return HONE_SUCCESS;
  stored *files = hn_make_room(all->files, all->count, &all->room, sizeof *files);
  if (!files)
    return hn_fail_memory();
  file.facts.bytes = hn_max(file.facts.bytes, HN_DISK_CACHE_BYTES / HN_DISK_CACHE_ENTRIES);
  files[all->count++] = file;
  all->files = files;
  all->bytes += file.facts.bytes;
  return HONE_SUCCESS;
}

static int oldest_first(const void *a, const void *b) {
  const double first = ((const stored *)a)->facts.changed;
  const double second = ((const stored *)b)->facts.changed;
  return (first > second) - (first < second);
}

// Removes the entries that have gone unused for longest, until `bytes` more would fit. That costs
// some milliseconds, and follows a compilation.
static void make_way(int64_t bytes) {
  char folder[HN_PATH_BYTES];
  char path[HN_PATH_BYTES];
  inventory all = {.bytes = hn_max(bytes, HN_DISK_CACHE_BYTES / HN_DISK_CACHE_ENTRIES)};
  if (hn_user_folder(HN_CACHE_FOLDER, folder) &&
      hn_each_file(folder, "", take_stock, &all) == HONE_SUCCESS &&
      all.bytes > HN_DISK_CACHE_BYTES) {
    qsort(all.files, (size_t)all.count, sizeof *all.files, oldest_first);
    for (int i = 0; i < all.count && all.bytes > HN_DISK_CACHE_BYTES; i++) {
      if (hn_join_path(folder, all.files[i].name, path) == HONE_SUCCESS)
        hn_remove_file(path);
      all.bytes -= all.files[i].facts.bytes;
    }
  }
  free(all.files);
}

void hn_disk_cache_store(hn_cache_key key, const unsigned char *binary, size_t size) {
  char path[HN_PATH_BYTES];
  if (size + sizeof(trailer) > MAX_ENTRY_BYTES || !entry_path(key, path))
    return;
  unsigned char *entry = malloc(size + sizeof(trailer));
  if (!entry)
    return;
  make_way((int64_t)(size + sizeof(trailer)));
  const trailer end = trailer_for(key, binary, size);
  memcpy(entry, binary, size);
  memcpy(entry + size, &end, sizeof end);
  if (hn_replace_private_file(path, entry, size + sizeof end) != HONE_SUCCESS)
    hn_log(HN_LOG_INFO, "a compiled kernel is not kept: %s", hone_error_message());
  free(entry);
}
