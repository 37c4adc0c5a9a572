#include "worker/host_memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/call.h"

// How /proc/self/cgroup names each version's hierarchy, where that is mounted, and a limit's file.
typedef struct hierarchy {
  const char *label, *mount, *file;
} hierarchy;

static const hierarchy hierarchies[] = {
    {"::", "/sys/fs/cgroup", "memory.max"},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"}};

// A group with no limit has no file, or one that says "max".
static int64_t read_limit(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file)
    return INT64_MAX;
  char text[32];
  const int64_t limit = fgets(text, sizeof text, file) ? strtoll(text, NULL, 10) : 0;
  fclose(file);
  return limit > 0 ? limit : INT64_MAX;
}

// Each ancestor's limit binds too. A container may see its own group as the topmost folder.
static int64_t least_limit(const char *root, const hierarchy *tree, const char *group) {
  int64_t least = INT64_MAX;
  for (int length = (int)strlen(group); length >= 0; length--) {
    if (group[length] != '/' && group[length] != '\0')
      continue;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s%.*s/%s", root, tree->mount, length, group, tree->file);
    least = blas_min(least, read_limit(path));
  }
  return least;
}

int64_t blas_host_memory(const char *root) {
  int64_t memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  char line[PATH_MAX];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *groups = fopen(line, "re");
  if (!groups)
    return memory;
  while (fgets(line, sizeof line, groups)) {
    line[strcspn(line, "\n")] = '\0';
    const char *label = line + strcspn(line, ":");
    for (int i = 0; i < BLAS_COUNT(hierarchies); i++) {
      const size_t length = strlen(hierarchies[i].label);
      if (strncmp(label, hierarchies[i].label, length) == 0)
        memory = blas_min(memory, least_limit(root, &hierarchies[i], label + length));
    }
  }
  fclose(groups);
  return memory;
}
