#include "host/host.h"

#include <dlfcn.h>
#include <float.h>
#include <stdio.h>

#include "common/settings.h"
#include "host/loader.h"

// A BLAS written in Fortran expects the length of each flag after the arguments.
enum { MOST_FLAGS = 4, MOST_WORDS = BLAS_MOST_PARAMETERS + MOST_FLAGS };

blas_function *blas_find_function(void *scope, const char *symbol) {
  void *address = scope ? dlsym(scope, symbol) : NULL;
  blas_function *function = NULL;
  if (address && blas_object_at(address) != blas_own_name())
    *(void **)&function = address;
  return function;
}

// Opening the function's library also runs its constructors, if the loader has not come to them.
static blas_function *keep(void *scope, const char **kept, const char *symbol) {
  blas_function *function = blas_find_function(scope, symbol);
  const char *library = function ? blas_object_at(*(void **)&function) : NULL;
  if (library && library != *kept)
    dlopen(*kept = library, RTLD_LAZY | RTLD_NOLOAD);
  return function;
}

// Read as 32 bits, n is 1 and the increments are 0. Read as 64, n is negative.
static bool probe_width(const blas_host *host) {
  typedef double dot(const void *, const double *, const void *, const double *, const void *);
  dot *ddot = (dot *)host->fortran[BLAS_ID_ddot].function;
  blas_integer n = {.wide = INT64_MIN};
  n.narrow = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 1 : -1;
  const int64_t zero = 0;
  const double one = 1;
  return ddot && ddot(&n, &one, &zero, &one, &zero) == 0;
}

// The call is an empty dot product under either convention: read as n, the result's start is 0.
static bool probe_complex_convention(const blas_host *host) {
  typedef void dot(double *, const void *, const void *, const void *, const void *, const void *);
  dot *zdotu = (dot *)host->fortran[BLAS_ID_zdotu].function;
  const int64_t zero = 0;
  double result[2] = {0, 1};
  if (zdotu)
    zdotu(result, &zero, &zero, &zero, &zero, &zero);
  return result[1] == 0;
}

static bool returns_complex(const blas_routine *routine) {
  return routine->operation == BLAS_DOT && blas_is_complex(routine->type);
}

uint64_t blas_least_for_device(const blas_host *host, const blas_routine *routine) {
  const uint64_t limit = blas_host_limit(routine);
  return limit > host->least_work ? limit : host->least_work;
}

static void set_limits(blas_host *host, const blas_routine *routine) {
  blas_binding *fortran = &host->fortran[routine->id], *cblas = &host->cblas[routine->id];
  // The short way counts no calls, and checks no arguments.
  const bool watched = blas_settings.counts_calls || (host->isolated && blas_level(routine) > 1);
  const uint64_t limit = watched ? 0 : blas_least_for_device(host, routine);
  fortran->below = fortran->function ? limit : 0;
  cblas->below = cblas->function ? limit : 0;
  // The entry points read the arguments of GNU's convention, and can only pass on the other's.
  if (fortran->function && host->returns_by_pointer && returns_complex(routine))
    fortran->below = host->named ? 0 : UINT64_MAX;
}

void blas_bind_handlers(void *scope, blas_host *host) {
  static const char *const names[] = {"xerbla_", "xerbla_array_", "cblas_xerbla"};
  blas_function **handlers[] = {&host->xerbla, &host->xerbla_array, &host->cblas_xerbla};
  const char *kept = NULL;
  for (int i = 0; i < BLAS_COUNT(names); i++) {
    blas_function *handler = keep(scope, &kept, names[i]);
    *handlers[i] = handler ? handler : *handlers[i];
  }
}

blas_symbol blas_symbol_of(blas_naming naming, const blas_routine *routine, bool is_cblas) {
  blas_symbol symbol;
  snprintf(symbol.text, sizeof symbol.text, "%s%s%s%s%s", naming.prefix, is_cblas ? "cblas_" : "",
           routine->name,
           !is_cblas                  ? "_"
           : returns_complex(routine) ? "_sub"
                                      : "",
           naming.suffix);
  return symbol;
}

void blas_bind_routines(void *scope, blas_naming naming, int level, blas_host *host) {
  const char *kept = NULL;
  for (int is_cblas = 0; is_cblas <= 1; is_cblas++)
    for (int id = 0; id < BLAS_ROUTINES; id++) {
      const blas_routine *routine = &blas_routines[id];
      blas_binding *binding = is_cblas ? &host->cblas[id] : &host->fortran[id];
      if (binding->function || blas_level(routine) > level || (is_cblas && blas_is_lapack(routine)))
        continue;
      binding->function = keep(scope, &kept, blas_symbol_of(naming, routine, is_cblas).text);
      binding->below = binding->function ? UINT64_MAX : 0;
    }
}

void blas_settle_host(blas_host *host) {
  host->wide |= probe_width(host);
  host->returns_by_pointer = probe_complex_convention(host);
  for (int id = 0; id < BLAS_ROUTINES; id++)
    set_limits(host, &blas_routines[id]);
}

void blas_bind_host(void *scope, blas_host *host) {
  blas_bind_routines(scope, (blas_naming){"", ""}, 3, host);
  blas_bind_handlers(scope, host);
  blas_settle_host(host);
}

// A float must not round it down.
static void store_length(hone_type type, int64_t length, void *array) {
  const bool may_round = blas_real_type(type) == HONE_F32 && length >> FLT_MANT_DIG;
  blas_store(type, blas_real((double)length * (may_round ? 1 + FLT_EPSILON : 1)), array);
}

void blas_answer_query(const blas_call *call, blas_workspaces lengths) {
  store_length(call->routine->type, lengths.work, call->work);
  if (call->routine->operation != BLAS_HEEV || !blas_has(call, BLAS_DIVIDES))
    return;
  if (call->rwork)
    store_length(blas_real_type(call->routine->type), lengths.reals, call->rwork);
  blas_write_integer(call->host, lengths.integers, call->iwork);
}

// Every argument takes a word, and a function ignores those beyond its own.
#define CALL(Result, w)                                                                            \
  ((Result(*)(word, word, word, word, word, word, word, word, word, word, word, word, word, word,  \
              word, word, word, word, word))function)(                                             \
      (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6], (w)[7], (w)[8], (w)[9], (w)[10],     \
      (w)[11], (w)[12], (w)[13], (w)[14], (w)[15], (w)[16], (w)[17], (w)[18])

typedef uintptr_t word;

// words[0] is the result's address, and the arguments follow.
static void call_with(const blas_call *call, const word *words) {
  const blas_routine *routine = call->routine;
  blas_function *function = call->host->fortran[routine->id].function;
  const bool narrow = blas_real_type(routine->type) == HONE_F32 && routine->operation != BLAS_DSDOT;
  if (!call->result)
    CALL(void, words + 1);
  else if (routine->operation == BLAS_IAMAX)
    *(int *)call->result = CALL(int, words + 1);
  else if (returns_complex(routine) && call->host->returns_by_pointer)
    CALL(void, words);
  else if (returns_complex(routine) && narrow)
    *(float _Complex *)call->result = CALL(float _Complex, words + 1);
  else if (returns_complex(routine))
    *(double _Complex *)call->result = CALL(double _Complex, words + 1);
  else if (narrow)
    *(float *)call->result = CALL(float, words + 1);
  else
    *(double *)call->result = CALL(double, words + 1);
}

void blas_call_host(const blas_call *call) {
  const int count = call->routine->parameter_count;
  blas_integer numbers[BLAS_MOST_PARAMETERS];
  char flags[BLAS_MOST_PARAMETERS];
  word words[1 + MOST_WORDS] = {(word)call->result};
  for (int i = 0; i < count; i++) {
    const blas_parameter *parameter = &call->routine->parameters[i];
    const void *field = (const char *)call + parameter->field;
    if (parameter->kind >= BLAS_KIND_ARRAY) {
      words[1 + i] = (word) * (void *const *)field;
    } else {
      numbers[i] = blas_host_integer(call->host, *(const int *)field);
      flags[i] = (char)*(const int *)field;
      words[1 + i] = parameter->kind == BLAS_KIND_INT ? (word)&numbers[i] : (word)&flags[i];
    }
  }
  for (int i = 0; i < MOST_FLAGS; i++)
    words[1 + count + i] = 1;
  call_with(call, words);
}
