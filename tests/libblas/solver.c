// A program, or a module, that calls LAPACK under the naming and with the integers that it is built
// with. It makes each call a second time through dlsym, which `hone run` leaves alone, and compares
// all that the two have written or should not have.
//
// ROUTINES lists those to call, such as "dgetrf zgels"; by default all in double precision. ORDER
// is the size. FLAW may be nan, singular, bad_size, query or rounding.
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lapack_names.h"

#define DECLARE(name) lapack_routine SYMBOL(name);
EACH_ROUTINE(DECLARE)

#define ENTRY(name) {#name, QUOTE(SYMBOL(name)), SYMBOL(name)},
static const struct routine {
  const char *name, *symbol;
  lapack_routine *function;
} routines[] = {EACH_ROUTINE(ENTRY)};

// Arguments: a capital is a flag, and * is T or C, whichever gives the adjoint. n is the order, s
// is two thirds of it, and k is 5. a and b are matrices, and l their leading dimension. p is the
// pivots, t tau, w the workspace, x its size, 1 one, and i info.
typedef struct step {
  const char *name, *arguments;
} step;

static const struct example {
  step call, before;
} examples[] = {{{"gemm", "N*nsk1alal1bl"}, {0}},
                {{"getrf", "nnalpi"}, {0}},
                {{"getrf", "snalpi"}, {0}},
                {{"getrs", "Nnkalpbli"}, {"getrf", "nnalpi"}},
                {{"getrs", "*nkalpbli"}, {"getrf", "nnalpi"}},
                {{"gesv", "nkalpbli"}, {0}},
                {{"getri", "nalpwxi"}, {"getrf", "nnalpi"}},
                {{"potrf", "Unali"}, {0}},
                {{"potrf", "Lnali"}, {0}},
                {{"potrs", "Lnkalbli"}, {"potrf", "Lnali"}},
                {{"posv", "Unkalbli"}, {0}},
                {{"potri", "Lnali"}, {"potrf", "Lnali"}},
                {{"trtri", "LNnali"}, {0}},
                {{"geqrf", "nsaltwxi"}, {0}},
                {{"mqr", "L*nksaltblwxi"}, {"geqrf", "nsaltwxi"}},
                {{"mqr", "RNknsaltblwxi"}, {"geqrf", "nsaltwxi"}},
                {{"mqr", "R*knsaltblwxi"}, {"geqrf", "nsaltwxi"}},
                {{"gqr", "nnsaltwxi"}, {"geqrf", "nsaltwxi"}},
                {{"gels", "Nnskalblwxi"}, {0}},
                {{"gels", "Nsnkalblwxi"}, {0}},
                {{"gels", "*nskalblwxi"}, {0}}};

enum { MOST_ORDER = 400, GAP = 3, ROOM = 2 * (MOST_ORDER + GAP) * MOST_ORDER };

typedef struct arrays {
  double a[ROOM], b[ROOM], tau[2 * MOST_ORDER], work[ROOM];
  INTEGER pivots[MOST_ORDER], info;
} arrays;

static arrays ours, theirs;
static int order;

static const char *setting(const char *name, const char *otherwise) {
  return getenv(name) ? getenv(name) : otherwise;
}

static bool has_flaw(const char *flaw) {
  return strcmp(setting("FLAW", ""), flaw) == 0;
}

static const struct routine *routine_of(char letter, const char *name) {
  char whole[16];
  const char *family = strlen(name) > 3 ? "" : letter == 'd' ? "or" : "un";
  snprintf(whole, sizeof whole, "%c%s%s", letter, family, name);
  const struct routine *routine = routines;
  while (strcmp(routine->name, whole) != 0)
    routine++;
  return routine;
}

static lapack_routine *librarys_own(const struct routine *routine) {
  lapack_routine *function = NULL;
  *(void **)&function = dlsym(dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD), routine->symbol);
  return function;
}

static void call(lapack_routine *function, char letter, const char *arguments, bool is_query,
                 arrays *on) {
  static const char codes[] = "nsklxabptw1i*";
  INTEGER n = order, s = 2 * order / 3, k = 5, l = has_flaw("bad_size") ? 1 : order + GAP;
  INTEGER x = is_query ? -1 : ROOM / 2;
  double one[] = {1, 0};
  char adjoint = letter == 'd' ? 'T' : 'C';
  void *meanings[] = {&n,         &s,      &k,       &l,  &x,        on->a,   on->b,
                      on->pivots, on->tau, on->work, one, &on->info, &adjoint};
  void *w[LAPACK_WORDS];
  for (size_t i = 0; i < LAPACK_WORDS; i++) {
    const char *code = i < strlen(arguments) ? strchr(codes, arguments[i]) : NULL;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the length of a flag
    w[i] = code                    ? meanings[code - codes]
           : i < strlen(arguments) ? (void *)&arguments[i]
                                   : (void *)1;
  }
  function(WORDS(w));
}

// A's diagonal is so large that either triangle is that of a positive definite matrix. For LU its
// first rows are then exchanged, so that there are pivots to find.
static void fill(int parts, bool needs_pivots) {
  const int column = parts * (order + GAP);
  uint32_t state = 1;
  memset(&ours, 0, sizeof ours);
  ours.info = 77;
  for (int i = 0; i < column * order; i++) {
    ours.a[i] = (state = state * 1664525 + 1013904223) / 0x1p32;
    ours.b[i] = (state = state * 1664525 + 1013904223) / 0x1p32;
  }
  for (int j = 0; j < order; j++) {
    ours.a[j * column + parts * j + parts - 1] = 0;
    ours.a[j * column + parts * (needs_pivots && j < 4 ? 3 - j : j)] = 2 * order;
  }
  if (has_flaw("singular"))
    memset(ours.a + 7 * column, 0, (size_t)column * sizeof *ours.a);
  if (has_flaw("nan"))
    ours.a[7 * column + parts * 7] = NAN;
}

static bool agree(const double *left, const double *right, int count) {
  for (int i = 0; i < count; i++)
    if (!(left[i] == right[i] || fabs(left[i] - right[i]) <= 1e-10 * (1 + fabs(right[i])) ||
          (isnan(left[i]) && isnan(right[i]))))
      return false;
  return true;
}

static const char *flaw_in(char letter, const struct example *example) {
  const struct routine *routine = routine_of(letter, example->call.name);
  const char *arguments = example->call.arguments;
  fill(letter == 'd' ? 1 : 2, strchr(arguments, 'p'));
  fesetround(FE_UPWARD); // which keeps the library's inner calls on the host
  if (example->before.name)
    call(librarys_own(routine_of(letter, example->before.name)), letter, example->before.arguments,
         false, &ours);
  theirs = ours;
  call(librarys_own(routine), letter, arguments, has_flaw("query"), &theirs);
  fesetround(has_flaw("rounding") ? FE_UPWARD : FE_TONEAREST);
  errno = EDOM;
  call(routine->function, letter, arguments, has_flaw("query"), &ours);
  // The library's own WORK(1) is not always the answer to a query, which LAPACK says that it is.
  if (strchr(arguments, 'x') && ours.info == 0 && ours.work[0] != theirs.work[0])
    call(librarys_own(routine), letter, arguments, true, &theirs);
  return errno != EDOM                                                 ? "errno"
         : ours.info != theirs.info                                    ? "info"
         : memcmp(ours.pivots, theirs.pivots, sizeof ours.pivots) != 0 ? "the pivots"
         : !agree(ours.a, theirs.a, ROOM)                              ? "A"
         : !agree(ours.b, theirs.b, ROOM)                              ? "B"
         : !agree(ours.tau, theirs.tau, 2 * MOST_ORDER)                ? "tau"
         : ours.info == 0 && ours.work[0] != theirs.work[0]            ? "WORK(1)"
                                                                       : NULL;
}

__attribute__((visibility("default"))) int main(void) {
  const char *chosen = getenv("ROUTINES");
  int failures = 0;
  order = (int)strtol(setting("ORDER", "40"), NULL, 10);
  for (const char *letter = chosen ? "dz" : "d"; *letter; letter++)
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
      const char *name = routine_of(*letter, examples[i].call.name)->name;
      const char *flaw = !chosen || strstr(chosen, name) ? flaw_in(*letter, &examples[i]) : NULL;
      if (flaw)
        printf("%s %s: %s differs\n", name, examples[i].call.arguments, flaw);
      failures += flaw != NULL;
    }
  return failures > 0;
}
