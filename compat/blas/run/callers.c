#include "run/callers.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "common/log.h"
#include "dispatch/state.h"
#include "host/loader.h"
#include "remote/device.h"
#include "run/weak.h"

#define NAMING(index, prefix, suffix, unused) [index] = {#prefix, #suffix},
static const blas_naming namings[] = {BLAS_EACH_NAMING(NAMING, )};
enum { NAMINGS = BLAS_COUNT(namings), ALL_LEVELS = 4 };

typedef const blas_host *_Atomic host_table[NAMINGS][2][BLAS_ROUTINES];

// One library, as the program calls it, and as its own routines call each other.
typedef struct host_pair {
  blas_host outer, inner;
} host_pair;

// The list only grows, and threads that race may each add a module, or bind a host. So none takes a
// lock, which could cross the loader's.
typedef struct module {
  struct module *next;
  const blas_host *_Atomic own[NAMINGS]; // what its own libraries and the program's have
  host_table answers;
  // For an answer that is another module's: the loader's count, since one more may unsettle it.
  _Atomic uint64_t borrowed_at[NAMINGS][2][BLAS_ROUTINES];
  char name[];
} module;

static module *_Atomic modules;
static host_table answers_for_all;
static bool program_has[NAMINGS]; // a library that it started with, and so comes first for all
static blas_host nobody[NAMINGS];

#define ANSWER(table, wanted) (table)[(wanted).naming][(wanted).is_cblas][(wanted).routine]

static blas_function *find(void *scope, blas_wanted wanted) {
  const blas_routine *routine = &blas_routines[wanted.routine];
  return blas_find_function(scope,
                            blas_symbol_of(namings[wanted.naming], routine, wanted.is_cblas).text);
}

static blas_function *function_of(const blas_host *host, blas_wanted wanted) {
  return (wanted.is_cblas ? host->cblas : host->fortran)[wanted.routine].function;
}

static void start(void) {
  blas_read_settings();
  blas_join_tally();
  blas_prepare_device();
  for (int naming = 0; naming < NAMINGS; naming++) {
    program_has[naming] = find(RTLD_NEXT, (blas_wanted){naming, false, BLAS_ID_dgemm}) ||
                          find(RTLD_NEXT, (blas_wanted){naming, false, BLAS_ID_dgetrf});
    nobody[naming].wide = *namings[naming].suffix;
    nobody[naming].never_aborts = true;
  }
  dlerror();
}

static void start_once(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}

// Another library's constructor may call before this has run.
__attribute__((constructor)) static void load(void) {
  const int error = errno;
  start_once();
  blas_clear_weak_references();
  errno = error;
}

__attribute__((destructor)) static void unload(void) {
  blas_log_counts();
}

static void *allocate(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory) {
    blas_log(BLAS_LOG_ALWAYS, "cannot call the program's library: there is no memory");
    abort();
  }
  return memory;
}

static module *known_module(const char *name) {
  module *found = modules;
  while (found && strcmp(found->name, name) != 0)
    found = found->next;
  return found;
}

static module *module_named(const char *name) {
  module *found = known_module(name);
  if (found)
    return found;
  found = allocate(sizeof *found + strlen(name) + 1);
  memcpy(found->name, name, strlen(name) + 1);
  found->next = modules;
  while (!atomic_compare_exchange_weak(&modules, &found->next, found))
    continue;
  return found;
}

// A library that became global after the start may have come too late for the module.
static const blas_host *own_host(module *of, int naming) {
  if (of->own[naming])
    return of->own[naming];
  host_pair *pair = allocate(sizeof *pair);
  blas_host *host = &pair->outer;
  void *scope = *of->name ? dlopen(of->name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  blas_bind_routines(program_has[naming] ? RTLD_NEXT : scope, namings[naming], ALL_LEVELS, host);
  blas_bind_routines(program_has[naming] ? scope : RTLD_NEXT, namings[naming], ALL_LEVELS, host);
  if (scope)
    dlclose(scope);
  host->wide = nobody[naming].wide;
  pair->inner = *host;
  pair->inner.least_work = BLAS_LEAST_WORK;
  blas_settle_host(host);
  blas_settle_host(&pair->inner);
  of->own[naming] = host;
  return host;
}

typedef struct search {
  blas_wanted wanted;
  const blas_host *host;
} search;

// Either guess could read the arguments wrongly, and BLAS has no way to return an error.
static void refuse_to_guess(blas_wanted wanted, blas_function *one, blas_function *other) {
  blas_log(BLAS_LOG_ALWAYS,
           "cannot tell whether a call of %s is for %s or for %s, whose integers differ in width: "
           "run this program without \"hone run\"",
           blas_routines[wanted.routine].name, blas_object_at(*(void **)&one),
           blas_object_at(*(void **)&other));
  abort();
}

// Takes the first library that has the symbol, and looks whether a later one disagrees.
static bool borrow(const char *name, void *context) {
  search *state = context;
  blas_function *taken = function_of(state->host, state->wanted);
  void *scope = *name ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  blas_function *own = scope ? find(scope, state->wanted) : NULL;
  if (own && own != taken) {
    const blas_host *host = own_host(module_named(name), state->wanted.naming);
    if (!taken)
      state->host = host;
    else if (host->wide != state->host->wide)
      refuse_to_guess(state->wanted, taken, own);
  }
  if (scope)
    dlclose(scope);
  return false;
}

// A caller whose libraries lack the symbol has reached it through a pointer, or through a module
// that ended its function with the call and so left no return address. The newest module that has
// the symbol is the likeliest.
static const blas_host *search_for_host(const char *name, blas_wanted wanted) {
  module *caller = module_named(name);
  search found = {wanted, own_host(caller, wanted.naming)};
  const uint64_t borrowed_at = function_of(found.host, wanted) ? 0 : blas_load_count();
  if (borrowed_at)
    blas_each_object(borrow, &found);
  blas_function *function = function_of(found.host, wanted);
  if (!function)
    return &nobody[wanted.naming];
  blas_log(BLAS_LOG_TRACE, "%s of %s is in %s%s", blas_routines[wanted.routine].name,
           *name ? name : "the program", blas_object_at(*(void **)&function),
           found.host->wide ? ", with 64-bit integers" : "");
  if (program_has[wanted.naming] && function == find(RTLD_NEXT, wanted))
    ANSWER(answers_for_all, wanted) = found.host;
  // The other namings tell the width.
  ANSWER(caller->borrowed_at, wanted) = wanted.naming == 0 ? borrowed_at : 0;
  ANSWER(caller->answers, wanted) = found.host;
  return found.host;
}

static const blas_host *host_at(const void *caller, blas_wanted wanted) {
  const blas_host *host = ANSWER(answers_for_all, wanted);
  if (host)
    return host;
  const char *name = blas_object_at(caller);
  name = name ? name : "";
  module *known = known_module(name);
  if (known && (host = ANSWER(known->answers, wanted))) {
    const uint64_t borrowed_at = ANSWER(known->borrowed_at, wanted);
    if (!borrowed_at || borrowed_at == blas_load_count())
      return host;
  }

  blas_thread_state state;
  blas_save_state(&state);
  start_once();
  host = search_for_host(name, wanted);
  dlerror(); // the program's next question must not get the answer to ours
  blas_restore_state(&state);
  return host;
}

// LAPACKE may lie in the same library, and its calls are the program's own.
static bool is_inner_call(const void *caller, const blas_host *host, blas_wanted wanted) {
  blas_function *function = function_of(host, wanted);
  Dl_info place;
  return function && blas_is_lapack(&blas_routines[wanted.routine]) &&
         blas_object_at(caller) == blas_object_at(*(void **)&function) &&
         !(dladdr(caller, &place) && place.dli_sname && strstr(place.dli_sname, "LAPACKE_"));
}

// A routine that is left to the library stays there with its small steps, even under `always`.
const blas_host *blas_host_of_caller(const void *caller, blas_wanted wanted) {
  const blas_host *host = host_at(caller, wanted);
  return blas_settings.offload == BLAS_ALWAYS && is_inner_call(caller, host, wanted)
             ? &((const host_pair *)host)->inner
             : host;
}
