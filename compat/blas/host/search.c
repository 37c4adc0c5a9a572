#include "host/search.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/log.h"
#include "common/system.h"
#include "host/loader.h"

const blas_host *_Atomic blas_sole_host;

static _Thread_local const blas_host *being_probed;
static const blas_host *named; // by HONE_HOST_BLAS; "none" is a host too
static bool preloaded;
static bool next_serves_all; // the program itself is linked to a BLAS

// Lists only grow, and threads that race may each add an entry. So none takes a lock, which could
// cross the loader's.
typedef struct entry {
  const struct entry *next;
  const blas_host *host; // NULL for a module that is linked to no BLAS
  char name[];
} entry;

static const entry *_Atomic modules, *_Atomic libraries;

// For a caller that is linked to no BLAS.
static const blas_host *_Atomic likeliest, *_Atomic systems;
static _Atomic uint64_t likeliest_at;

static const entry *look_up(const entry *list, const char *name) {
  while (list && strcmp(list->name, name) != 0)
    list = list->next;
  return list;
}

// Without memory, the search is repeated.
static void remember(const entry *_Atomic *list, const char *name, const blas_host *host) {
  const size_t bytes = strlen(name) + 1;
  entry *added = malloc(sizeof *added + bytes);
  if (!added)
    return;
  *added = (entry){*list, host};
  memcpy(added->name, name, bytes);
  while (!atomic_compare_exchange_weak(list, &added->next, added))
    continue;
}

// ---- Libraries ---------------------------------------------------------------------------------

// The library that has the scope's dgemm_; NULL if none has.
static const char *provider(void *scope) {
  blas_function *dgemm = blas_find_function(scope, "dgemm_");
  return dgemm ? blas_object_at(*(void **)&dgemm) : NULL;
}

static blas_host *new_host(void) {
  static blas_host first_hosts[2]; // enough for a program with one BLAS, and one more by name
  static atomic_int taken;
  const int index = taken++;
  blas_host *host = index < BLAS_COUNT(first_hosts) ? &first_hosts[index] : calloc(1, sizeof *host);
  if (!host) {
    blas_log(BLAS_LOG_ALWAYS, "cannot call the host BLAS: there is no memory");
    abort();
  }
  return host;
}

typedef struct loading {
  const char *library;
  void *first_user;
} loading;

static bool note_user(const char *module, void *context) {
  loading *found = context;
  void *scope = *module ? dlopen(module, RTLD_LAZY | RTLD_NOLOAD) : NULL, *unwanted = scope;
  if (scope && provider(scope) == found->library) {
    unwanted = found->first_user;
    found->first_user = scope;
  }
  if (unwanted)
    dlclose(unwanted);
  return false;
}

// Preloaded, this library also hides the handlers of other libraries. A BLAS would have bound to a
// global one, or else to one of the module that loaded it, as NumPy's.
static void bind_hidden_handlers(void *scope, blas_host *host) {
  loading found = {provider(scope), NULL};
  if (found.library && !next_serves_all)
    blas_each_object(note_user, &found);
  if (found.first_user) {
    blas_bind_handlers(found.first_user, host);
    dlclose(found.first_user);
  }
  blas_bind_handlers(RTLD_NEXT, host);
}

static const blas_host *bind(void *scope, bool is_named, bool isolated) {
  blas_host *host = new_host();
  host->named = is_named;
  host->isolated = isolated;
  being_probed = host;
  blas_bind_host(scope, host);
  being_probed = NULL;
  if (preloaded)
    bind_hidden_handlers(scope, host);
  return host;
}

static const blas_host *announced(const blas_host *host, const char *name) {
  blas_log(BLAS_LOG_INFO, "the host BLAS is %s%s", name,
           host->wide ? ", with 64-bit integers" : "");
  return host;
}

// Two builds of one BLAS export their inner symbols under the same names, and a second that bound
// to the first's would crash. AddressSanitizer forbids the remedy.
static bool needs_isolation(const char *name) {
  static const char *const families[][2] = {{"openblas", "openblas_get_config"},
                                            {"blis", "bli_init"}};
  char path[PATH_MAX];
  const char *real = realpath(name, path) ? path : name;
  bool clashes = false;
  for (int i = 0; i < BLAS_COUNT(families); i++)
    clashes |= strstr(real, families[i][0]) && dlsym(RTLD_DEFAULT, families[i][1]);
  return clashes && !dlsym(RTLD_DEFAULT, "__asan_init");
}

// Gives a program that binds lazily, or asks dlsym, the rest of a library's symbols. That is for
// one that would have had them there: it is linked to this library, which stands in for its BLAS.
static void make_global(const char *name) {
  void *program = dlopen(NULL, RTLD_LAZY);
  if (!preloaded && dlsym(program, "hone_blas_drop_in"))
    dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  dlclose(program);
}

typedef struct candidate {
  bool is_named;
  const blas_host *host;
  const char *why_not;
} candidate;

static bool adopt(const char *name, void *context) {
  candidate *found = context;
  void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  int binding = 0;
#ifdef RTLD_DEEPBIND
  binding = !library && needs_isolation(name) ? RTLD_DEEPBIND : 0;
#endif
  if (!library && !(library = dlopen(name, RTLD_LAZY | binding))) {
    found->why_not = dlerror();
    return false;
  }
  // This also finds another copy, and a library that takes its BLAS from one.
  const bool is_hone = dlsym(library, "hone_blas_drop_in") || dlsym(library, "hone_version");
  if (is_hone || !provider(library)) {
    found->why_not = is_hone ? "it is Hone itself, or depends on it" : "it has no dgemm_";
    dlclose(library);
    return false;
  }
  found->host = bind(library, found->is_named, binding != 0);
  if (found->is_named && found->host->wide) {
    *found = (candidate){.why_not = "its integers have 64 bits"};
    return false;
  }
  make_global(name);
  announced(found->host, name);
  return true;
}

static const blas_host *find_named(void) {
  const char *wanted = blas_variable("HONE_HOST_BLAS");
  candidate found = {.is_named = true};
  if (wanted && strcmp(wanted, "none") == 0)
    return bind(NULL, true, false);
  if (wanted && !adopt(wanted, &found))
    blas_log(BLAS_LOG_ALWAYS, "HONE_HOST_BLAS=%s is ignored: %s", wanted, found.why_not);
  return found.host;
}

static const blas_host *find_systems(void) {
  static const char *const others[] = {"libopenblas.so.0", "libflexiblas.so.3", "libblis.so.4"};
  if (named || systems)
    return named ? named : systems;
  candidate found = {0};
  // By its name alone the loader would answer with this library.
  blas_each_on_path("libblas.so.3", adopt, &found);
  if (!found.host && provider(RTLD_NEXT))
    adopt(provider(RTLD_NEXT), &found);
  for (int i = 0; i < BLAS_COUNT(others) && !found.host; i++)
    adopt(others[i], &found);
  if (!found.host && !blas_each_on_path("blas/libblas.so.3", adopt, &found)) { // Debian's reference
    blas_log(BLAS_LOG_WARNING, "there is no host BLAS, so the device does everything");
    found.host = bind(NULL, true, false);
  }
  systems = found.host;
  return found.host;
}

// ---- Callers -----------------------------------------------------------------------------------

// The BLAS that is linked into a scope; NULL if none is. A named one takes its place, unless its
// callers were built for other ways.
static const blas_host *linked_host(void *scope) {
  const char *name = provider(scope);
  const entry *known = name ? look_up(libraries, name) : NULL;
  // CBLAS may be a library of its own, which only some callers have.
  blas_function *cblas = blas_find_function(scope, "cblas_dgemm");
  if (!name ||
      (known && (known->host == named || known->host->cblas[BLAS_ID_dgemm].function == cblas)))
    return known ? known->host : NULL;
  const blas_host *host = bind(scope, false, false);
  host = named && !host->wide && !host->returns_by_pointer ? named : announced(host, name);
  remember(&libraries, name, host);
  return host;
}

static bool find_linked(const char *module, void *host) {
  void *scope = dlopen(module, RTLD_LAZY | RTLD_NOLOAD);
  if (!scope)
    return false;
  *(const blas_host **)host = linked_host(scope);
  dlclose(scope);
  return *(const blas_host **)host;
}

// The caller reached BLAS through a pointer, or through a module that ended its function with the
// call and so left no return address.
static const blas_host *find_likeliest(void) {
  const blas_host *host = linked_host(RTLD_NEXT);
  if (!host && !blas_each_object(find_linked, &host))
    host = find_systems();
  likeliest = host;
  likeliest_at = blas_load_count();
  return host;
}

void blas_begin_search(void) {
  preloaded = blas_is_preloaded();
  next_serves_all = preloaded && provider(RTLD_NEXT);
  named = find_named();
  if (!preloaded) // or else it waits for a call, which most processes never make
    blas_sole_host = find_systems();
  dlerror();
}

const blas_host *blas_host_being_probed(void) {
  return being_probed;
}

const blas_host *blas_known_host(const void *caller) {
  const char *module = blas_object_at(caller);
  const entry *known = look_up(modules, module ? module : "");
  if (!known || known->host)
    return known ? known->host : NULL;
  return likeliest_at == blas_load_count() ? likeliest : NULL;
}

const blas_host *blas_find_host(const void *caller) {
  const char *module = blas_object_at(caller);
  const blas_host *host = blas_sole_host;
  if (!host && next_serves_all)
    blas_sole_host = host = linked_host(RTLD_NEXT);
  if (!host) {
    module = module ? module : "";
    if (!look_up(modules, module)) {
      if (*module)
        find_linked(module, &host);
      remember(&modules, module, host);
    }
    host = host ? host : blas_known_host(caller);
    host = host ? host : find_likeliest();
  }
  dlerror(); // the program's next question must not get the answer to ours
  return host;
}
