// Like solver.c, for eigenvalues and singular values. Vectors are compared up to their phases. Each
// call gets the least workspaces that the library accepts, after one that is an element short.
//
// ROUTINES lists those to call, such as "dsyevd zgesdd". ORDER is the number of values. FLAW may be
// nan, query, bad_job, short_u or overlap.
#include <complex.h>
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lapack_names.h"

#define DECLARE(name) lapack_routine SYMBOL(name);
EACH_SPECTRAL_ROUTINE(DECLARE)

// After the flags: m and n are the sizes, a, u and v matrices, k the leading dimension of U and l
// that of the others, and s the values. w, r and j are the workspaces, 0, 1 and 2 their lengths,
// and i is info.
#define NAMED(name) #name, QUOTE(SYMBOL(name)), SYMBOL(name)
static const struct routine {
  const char *name, *symbol;
  lapack_routine *function;
  const char *arguments, *flags; // the latter for one call after another
} routines[] = {{NAMED(dsyev), "nalsw0i", "NL VU"},
                {NAMED(zheev), "nalsw0ri", "NL VU"},
                {NAMED(dsyevd), "nalsw0j2i", "NU NL VU VL"},
                {NAMED(zheevd), "nalsw0r1j2i", "NU NL VU VL"},
                {NAMED(dgesdd), "mnalsukvlw0ji", "N S A O"},
                {NAMED(zgesdd), "mnalsukvlw0rji", "N S A O"},
                {NAMED(dgesvd), "mnalsukvlw0i", "NN NO ON AS SA"},
                {NAMED(zgesvd), "mnalsukvlw0ri", "NN NO ON AS SA"}};

enum { MOST_ORDER = 100, LEADING = 3 * MOST_ORDER + 1, WORKSPACES = 3, WORK = 1 << 16 };
enum { A, U, VT, VALUES, ARRAYS, ROOM = 2 * LEADING * LEADING };

typedef struct example {
  const struct routine *routine;
  char flags[3];
  INTEGER m, n, ld, lengths[WORKSPACES];
  int parts; // of an element
} example;

typedef struct arrays {
  double data[ARRAYS][ROOM], work[2 * WORK], reals[WORK];
  INTEGER integers[WORK], info;
} arrays;

static arrays given, ours, theirs;

static bool has_flaw(const char *flaw) {
  const char *chosen = getenv("FLAW");
  return chosen && strcmp(chosen, flaw) == 0;
}

static bool is_svd(const example *of) {
  return of->routine->arguments[0] == 'm';
}

static int used_room(const example *of) {
  return of->parts * (int)(of->ld * of->ld);
}

// An eigenproblem has NaN in its other triangle, and imaginary parts on its diagonal.
static void fill(const example *of) {
  uint32_t state = 1;
  for (int array = 0; array < ARRAYS; array++)
    for (int i = 0; i < used_room(of); i++) {
      const INTEGER row = i / of->parts % of->ld, col = i / of->parts / of->ld;
      const bool is_other = !is_svd(of) && (of->flags[1] == 'U' ? row > col : row < col);
      state = state * 1664525 + 1013904223;
      given.data[array][i] = array == A && is_other ? NAN : state / 0x1p32;
    }
  if (has_flaw("nan"))
    given.data[A][0] = NAN;
}

static INTEGER call(lapack_routine *function, example of, arrays *on) {
  static const char codes[] = "mnklauvswrj012i";
  INTEGER ldu = has_flaw("short_u") ? of.m - 1 : of.ld;
  double *a = on->data[A], *values = has_flaw("overlap") ? a + of.parts * of.ld : on->data[VALUES];
  void *meanings[] = {&of.m,        &of.n,          &ldu,           &of.ld,         a,
                      on->data[U],  on->data[VT],   values,         on->work,       on->reals,
                      on->integers, &of.lengths[0], &of.lengths[1], &of.lengths[2], &on->info};
  void *w[LAPACK_WORDS];
  int count = 0;
  for (char *flag = of.flags; *flag; flag++)
    w[count++] = flag;
  for (const char *code = of.routine->arguments; *code; code++)
    w[count++] = meanings[strchr(codes, *code) - codes];
  while (count < LAPACK_WORDS)
    w[count++] = (void *)1; // NOLINT(performance-no-int-to-ptr): the length of a flag
  for (int array = 0; array < ARRAYS; array++)
    memcpy(on->data[array], given.data[array], (size_t)used_room(&of) * sizeof(double));
  on->work[0] = on->reals[0] = 0;
  on->integers[0] = 0;
  on->info = 77;
  function(WORDS(w));
  return on->info;
}

static INTEGER call_library(example of) {
  lapack_routine *function = NULL;
  *(void **)&function = dlsym(dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD), of.routine->symbol);
  fesetround(FE_UPWARD); // which keeps the library's inner calls on the host
  call(function, of, &theirs);
  fesetround(FE_TONEAREST);
  return theirs.info;
}

// False if the program's call gets away with less.
static bool shrink_workspace(example *of, int index) {
  example shorter = *of;
  INTEGER refused = 0;
  while (refused + 1 < of->lengths[index]) {
    shorter.lengths[index] = (refused + of->lengths[index]) / 2;
    *(call_library(shorter) < 0 ? &refused : &of->lengths[index]) = shorter.lengths[index];
  }
  shorter.lengths[index] = refused;
  return call(of->routine->function, shorter, &ours) == call_library(shorter);
}

static bool is_near(double complex left, double complex right) {
  return cabs(left - right) <= 1e-10 * (1 + cabs(right)) ||
         (isnan(creal(left)) && isnan(creal(right)));
}

// The letter that GESVD would take for one side.
static int job_of(const example *of, int side) {
  if (!is_svd(of))
    return side == U && of->flags[0] == 'V' ? 'O' : 'N';
  if (of->flags[1])
    return of->flags[side == VT];
  return of->flags[0] == 'O' && (side == U) != (of->m >= of->n) ? 'S' : of->flags[0];
}

// Of one of our vectors with its counterpart in `other`.
static double complex inner_product(const example *of, int side, int index, const arrays *other) {
  const int array = job_of(of, side) == 'O' ? A : side;
  double complex sum = 0;
  for (int i = 0; i < (side == U ? of->m : of->n); i++) {
    const INTEGER at = of->parts * (side == U ? i + index * of->ld : index + i * of->ld);
    const double *left = &ours.data[array][at], *right = &other->data[array][at];
    sum += of->parts == 1 ? *left * *right : (left[0] + left[1] * I) * (right[0] - right[1] * I);
  }
  return sum;
}

// The phases of a pair cancel. Vectors beyond the values' are not unique, and have a norm of 1.
static bool vectors_agree(const example *of, int values) {
  const bool has_pairs = job_of(of, U) != 'N' && job_of(of, VT) != 'N';
  for (int side = U; side <= VT; side++) {
    const int job = job_of(of, side);
    const INTEGER count = job == 'N' ? 0 : job != 'A' ? values : side == U ? of->m : of->n;
    for (int j = 0; j < count; j++)
      if (!is_near(cabs(inner_product(of, side, j, j < values ? &theirs : &ours)), 1))
        return false;
  }
  for (int j = 0; has_pairs && j < values; j++)
    if (!is_near(inner_product(of, U, j, &theirs) * inner_product(of, VT, j, &theirs), 1))
      return false;
  return true;
}

static bool is_kept(const arrays *in, int array, int i) {
  const double before = given.data[array][i], after = in->data[array][i];
  return before == after || (isnan(before) && isnan(after));
}

static bool writes_no_more(const example *of) {
  for (int array = 0; array < ARRAYS; array++)
    for (int i = 0; i < used_room(of); i++)
      if (is_kept(&theirs, array, i) && !is_kept(&ours, array, i))
        return false;
  return true;
}

static bool tells_the_same_lengths(const example *of) {
  return ours.work[0] == theirs.work[0] &&
         (!strchr(of->routine->arguments, '1') || ours.reals[0] == theirs.reals[0]) &&
         (!strchr(of->routine->arguments, '2') || ours.integers[0] == theirs.integers[0]);
}

static const char *flaw_in(example of, int values) {
  fill(&of);
  for (int i = 0; i < WORKSPACES && !getenv("FLAW"); i++)
    if (strchr(of.routine->arguments, '0' + i) && !shrink_workspace(&of, i))
      return "the error for a short workspace";
  if (has_flaw("query"))
    of.lengths[strchr(of.routine->arguments, '2') ? 2 : 0] = -1;
  if (has_flaw("bad_job"))
    of.flags[0] = is_svd(&of) ? 'V' : 'A';
  if (call(of.routine->function, of, &ours) != call_library(of))
    return "info";
  if (!writes_no_more(&of))
    return "what is written";
  for (int i = 0; i < values; i++)
    if (!is_near(ours.data[VALUES][i], theirs.data[VALUES][i]))
      return "a value";
  if (!getenv("FLAW") && !vectors_agree(&of, values))
    return "a vector";
  // The library's own WORK(1) is not always the answer to a query.
  of.lengths[0] = -1;
  if (ours.info == 0 && !tells_the_same_lengths(&of))
    call_library(of);
  return ours.info == 0 && !tells_the_same_lengths(&of) ? "a workspace's length" : NULL;
}

// LAPACK starts with a QR for the last two shapes, and wants other workspaces there.
static int count_failures(const struct routine *routine, int order) {
  const int shapes[][2] = {{order, order},
                           {order + 2, order},
                           {order, order + 2},
                           {3 * order, order},
                           {order, 3 * order}};
  example of = {routine, .ld = 3 * order + 1, .lengths = {WORK, WORK, WORK},
                .parts = routine->name[0] == 'z' ? 2 : 1};
  int failures = 0, length = 0;
  for (const char *flags = routine->flags; sscanf(flags, "%2s%n", of.flags, &length) == 1;
       flags += length)
    for (size_t i = 0; i < (is_svd(&of) ? sizeof shapes / sizeof *shapes : 1); i++) {
      of.m = shapes[i][0];
      of.n = shapes[i][1];
      const char *flaw = flaw_in(of, order);
      if (flaw)
        fprintf(stderr, "%s %s %d x %d: %s differs\n", routine->name, of.flags, (int)of.m,
                (int)of.n, flaw);
      failures += flaw != NULL;
    }
  return failures;
}

static bool is_chosen(const char *name) {
  const char *chosen = getenv("ROUTINES"), *found = chosen ? strstr(chosen, name) : NULL;
  return !chosen || (found && found[strlen(name)] != 'd');
}

__attribute__((visibility("default"))) int main(void) {
  const char *order = getenv("ORDER");
  int failures = 0;
  for (size_t i = 0; i < sizeof routines / sizeof *routines; i++)
    if (is_chosen(routines[i].name))
      failures += count_failures(&routines[i], order ? (int)strtol(order, NULL, 10) : 6);
  return failures > 0;
}
