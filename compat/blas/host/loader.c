#include "host/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/system.h"

const char *blas_object_at(const void *address) {
#ifdef DLFO_EH_SEGMENT_TYPE // glibc 2.35 takes nanoseconds, where dladdr searches for a symbol
  struct dl_find_object found;
  return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map->l_name : NULL;
#else
  Dl_info found;
  return dladdr(address, &found) ? found.dli_fname : NULL;
#endif
}

const char *blas_own_name(void) {
  static const char inside = 0;
  return blas_object_at(&inside);
}

// Moves past the next entry of LD_PRELOAD. Its folder may hold the loader's tokens, so only the
// file's name is compared.
static bool skip_entry(const char **list, bool *is_own) {
  const char *entry = *list + strspn(*list, " :"), *own = basename(blas_own_name());
  *list = entry + strcspn(entry, " :");
  const char *name = *list;
  while (name > entry && name[-1] != '/')
    name--;
  *is_own = (size_t)(*list - name) == strlen(own) && strncmp(name, own, strlen(own)) == 0;
  return *list > entry;
}

bool blas_is_preloaded(void) {
  const char *list = blas_variable("LD_PRELOAD");
  bool is_own = false;
  while (list && !is_own && skip_entry(&list, &is_own))
    continue;
  return is_own;
}

void blas_list_other_preloads(const char *variable, char *others) {
  bool is_own = false;
  *others = '\0';
  for (const char *start = variable; skip_entry(&variable, &is_own); start = variable) {
    start += strspn(start, " :");
    if (!is_own)
      others += sprintf(others, "%.*s:", (int)(variable - start), start);
  }
}

static int note_count(struct dl_phdr_info *object, size_t size, void *count) {
  (void)size;
  *(uint64_t *)count = object->dlpi_adds + object->dlpi_subs;
  return 1;
}

uint64_t blas_load_count(void) {
  uint64_t count = 0;
  dl_iterate_phdr(note_count, &count);
  return count;
}

typedef struct search {
  int wanted, seen;
  char name[PATH_MAX];
} search;

static int note_name(struct dl_phdr_info *object, size_t size, void *context) {
  search *state = context;
  (void)size;
  if (state->seen++ != state->wanted)
    return 0;
  snprintf(state->name, sizeof state->name, "%s", object->dlpi_name);
  return 1;
}

// A visit may load a library, which a callback of dl_iterate_phdr may not.
bool blas_each_object(bool (*visit)(const char *name, void *context), void *context) {
  search state = {.wanted = -1};
  dl_iterate_phdr(note_name, &state);
  for (state.wanted = state.seen - 1; state.wanted >= 0; state.wanted--) {
    state.seen = 0;
    if (dl_iterate_phdr(note_name, &state) && visit(state.name, context))
      return true;
  }
  return false;
}

static bool visit_in(const char *folder, const char *name,
                     bool (*visit)(const char *path, void *context), void *context) {
  char path[PATH_MAX];
  return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path &&
         visit(path, context);
}

bool blas_each_on_path(const char *name, bool (*visit)(const char *path, void *context),
                       void *context) {
  bool done = false;
#ifdef __GLIBC__
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_serinfo size;
  Dl_serinfo *path = dlinfo(program, RTLD_DI_SERINFOSIZE, &size) ? NULL : malloc(size.dls_size);
  if (path) {
    *path = size;
    const Dl_serpath *folders = path->dls_serpath;
    if (dlinfo(program, RTLD_DI_SERINFO, path) == 0)
      for (unsigned i = 0; i < path->dls_cnt && !done; i++)
        done = visit_in(folders[i].dls_name, name, visit, context);
  }
  free(path);
  dlclose(program);
#else
  done = visit_in("/usr/local/lib", name, visit, context) ||
         visit_in("/usr/lib", name, visit, context);
#endif
  return done;
}
