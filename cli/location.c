#include "location.h"

#include <string.h>

#include "base/system/native.h"
#include "base/text.h"

// Where the path's last name starts.
static char *last_name(char *path) {
  char *name = path + strlen(path);
  while (name > path && !strchr(HN_SEPARATORS, name[-1]))
    name--;
  return name;
}

cli_location cli_locate(const char *path) {
  enum { MOST_ABSENT_NAMES = 256 };
  cli_location found = {0};
  char ancestor[HN_PATH_BYTES] = "";
  hn_append(ancestor, sizeof ancestor, "%s", path);
  for (int names = 0; names < MOST_ABSENT_NAMES; names++) {
    char target[HN_PATH_BYTES];
    found.is_known = cli_identify_path(ancestor[0] ? ancestor : ".", &found.id);
    if (found.is_known || hn_follow_links(ancestor, target) != HONE_SUCCESS)
      break;
    const char *name = last_name(target);
    char rest[HN_PATH_BYTES] = "";
    if (*name && strcmp(name, ".") != 0)
      hn_append(rest, sizeof rest, "/%s", name);
    hn_append(rest, sizeof rest, "%s", found.rest);
    memcpy(found.rest, rest, sizeof rest);
    // A separator at the end goes in a turn of its own, so that "/" is tried.
    const int length = (int)(name - target) - (!*name && name > target);
    ancestor[0] = '\0';
    hn_append(ancestor, sizeof ancestor, "%.*s", length, target);
  }
  return found;
}

static cli_location locate_stream(FILE *stream) {
  cli_location found = {0};
  found.is_known = cli_identify_stream(stream, &found.id);
  return found;
}

cli_location cli_locate_input(const char *path) {
  return strcmp(path, "-") == 0 ? locate_stream(stdin) : cli_locate(path);
}

cli_location cli_locate_stdout(void) {
  return locate_stream(stdout);
}

bool cli_same_location(const cli_location *a, const cli_location *b) {
  return a->is_known && b->is_known && !a->id.is_device && a->id.volume == b->id.volume &&
         a->id.number == b->id.number && cli_same_name(a->rest, b->rest);
}

typedef struct member_search {
  const cli_location *wanted;
  bool found;
} member_search;

static hone_status compare_member(const char *path, void *context) {
  member_search *search = context;
  const cli_location member = cli_locate(path);
  search->found |= cli_same_location(&member, search->wanted);
  return HONE_SUCCESS;
}

bool cli_folder_holds(const char *folder, const char *suffix, const cli_location *location) {
  member_search search = {.wanted = location};
  hn_each_file(folder, suffix, compare_member, &search);
  return search.found;
}

bool cli_is_in_folder(const char *path, const char *folder, const char *suffix) {
  const cli_location location = cli_locate(path);
  member_search search = {&location, cli_folder_holds(folder, suffix, &location)};
  char target[HN_PATH_BYTES];
  char namesake[HN_PATH_BYTES];
  const char *name = hn_follow_links(path, target) == HONE_SUCCESS ? last_name(target) : "";
  if (strlen(name) > strlen(suffix) &&
      cli_same_name(name + strlen(name) - strlen(suffix), suffix) &&
      hn_join_path(folder, name, namesake) == HONE_SUCCESS)
    compare_member(namesake, &search);
  return search.found;
}
