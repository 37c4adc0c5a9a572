// Times cblas_sgemm or cblas_dgemm of the drop-in beside the host BLAS alone, by turns:
//   blas_speed DROP_IN HOST_BLAS|- sgemm|dgemm N|MxNxK...
// Each library is a path. It computes C = A B + C, row-major, and verifies samples of the result.
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROW_MAJOR = 101, NO_TRANS = 111, LEAST_ROUNDS = 5, MOST_ROUNDS = 201, SAMPLES = 64 };

#define BATCH_SECONDS 1e-4 // shorter calls are timed many at once
#define SIZE_SECONDS 0.15  // for all the rounds of one size, if LEAST_ROUNDS fit
#define LONG_SECONDS 1.0   // a call of the host BLAS that takes this long is timed once

typedef void sgemm(int, int, int, int, int, int, float, const void *, int, const void *, int, float,
                   void *, int);
typedef void dgemm(int, int, int, int, int, int, double, const void *, int, const void *, int,
                   double, void *, int);

typedef struct library {
  sgemm *narrow;
  dgemm *wide;
} library;

typedef struct product {
  bool wide;
  int m, n, k;
  void *a, *b, *c;
} product;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static _Noreturn void die(const char *message) {
  fprintf(stderr, "blas_speed: %s\n", message);
  exit(1);
}

static library load(const char *path) {
  library blas = {0};
  void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!handle || !(*(void **)&blas.narrow = dlsym(handle, "cblas_sgemm")) ||
      !(*(void **)&blas.wide = dlsym(handle, "cblas_dgemm")))
    die(dlerror());
  return blas;
}

static double initial(int64_t index) {
  return (double)((uint64_t)index * 0x9e3779b97f4a7c15U >> 11) * 0x1p-53 - 0.5;
}

static void *new_matrix(bool wide, int64_t rows, int64_t cols) {
  void *matrix = malloc((size_t)(rows * cols) * (wide ? sizeof(double) : sizeof(float)));
  if (!matrix)
    die("out of memory");
#ifdef _OPENMP // one thread takes longer to touch a large matrix than Hone to multiply it
#pragma omp parallel for if (rows * cols > 1 << 24)
#endif
  for (int64_t i = 0; i < rows * cols; i++)
    if (wide)
      ((double *)matrix)[i] = initial(i);
    else
      ((float *)matrix)[i] = (float)initial(i);
  return matrix;
}

static double at(const product *p, const void *matrix, int64_t index) {
  return p->wide ? ((const double *)matrix)[index] : ((const float *)matrix)[index];
}

static double seconds_per_call(const library *blas, const product *p, int calls) {
  const double start = now();
  for (int i = 0; i < calls; i++)
    if (p->wide)
      blas->wide(ROW_MAJOR, NO_TRANS, NO_TRANS, p->m, p->n, p->k, 1, p->a, p->k, p->b, p->n, 1,
                 p->c, p->n);
    else
      blas->narrow(ROW_MAJOR, NO_TRANS, NO_TRANS, p->m, p->n, p->k, 1, p->a, p->k, p->b, p->n, 1,
                   p->c, p->n);
  return (now() - start) / calls;
}

// Makes one more call, and checks what it added to some elements.
static double verified_call(const library *blas, const product *p) {
  int64_t places[SAMPLES];
  double before[SAMPLES];
  for (int s = 0; s < SAMPLES; s++) {
    places[s] = (int64_t)((initial(s + 1) + 0.5) * p->m * p->n);
    before[s] = at(p, p->c, places[s]);
  }
  const double seconds = seconds_per_call(blas, p, 1);
  for (int s = 0; s < SAMPLES; s++) {
    const int64_t row = places[s] / p->n, col = places[s] % p->n;
    double sum = before[s], magnitude = fabs(sum);
    for (int64_t l = 0; l < p->k; l++) {
      const double term = at(p, p->a, row * p->k + l) * at(p, p->b, l * p->n + col);
      sum += term;
      magnitude += fabs(term);
    }
    const double bound = 4 * sqrt(p->k + 1) * (p->wide ? 0x1p-53 : 0x1p-24) * magnitude;
    if (!(fabs(at(p, p->c, places[s]) - sum) <= bound))
      die("a result is wrong");
  }
  return seconds;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *seconds, int count) {
  qsort(seconds, (size_t)count, sizeof *seconds, ascending);
  return count > 0 ? seconds[count / 2] : NAN;
}

static void compare(const library *hone, const library *host, const product *p, const char *size) {
  double ours[MOST_ROUNDS], theirs[MOST_ROUNDS];
  const double first = verified_call(hone, p);
  int calls = 1, rounds = 0, host_rounds = 0;
  while (first < 100 * BATCH_SECONDS && calls * seconds_per_call(hone, p, calls) < BATCH_SECONDS)
    calls *= 2;
  double slowest = first;
  const double start = now();
  while (rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && now() - start < SIZE_SECONDS)) {
    ours[rounds] = seconds_per_call(hone, p, calls);
    slowest = fmax(slowest, ours[rounds++]);
    if (host && (host_rounds == 0 || theirs[0] < LONG_SECONDS))
      theirs[host_rounds++] = seconds_per_call(host, p, calls);
  }
  verified_call(hone, p);
  const double mine = median(ours, rounds), alone = median(theirs, host_rounds);
  printf("%-18s %11.4g %11.4g %8.2f %9.1f %11.4g %11.4g%s\n", size, alone, mine, alone / mine,
         2e-9 * p->m * p->n * p->k / mine, first, slowest,
         mine > 1.1 * alone && mine > alone + 100e-9 ? "  slower" : "");
}

static product new_product(bool wide, const char *size) {
  product p = {.wide = wide};
  int end = 0;
  if (sscanf(size, "%8dx%8dx%8d%n", &p.m, &p.n, &p.k, &end) != 3 &&
      sscanf(size, "%8d%n", &p.m, &end))
    p.n = p.k = p.m;
  if (size[end] || p.m < 1 || p.n < 1 || p.k < 1)
    die("a size is N or MxNxK");
  p.a = new_matrix(wide, p.m, p.k);
  p.b = new_matrix(wide, p.k, p.n);
  p.c = new_matrix(wide, p.m, p.n);
  return p;
}

int main(int argc, char **argv) {
  if (argc < 5 || (strcmp(argv[3], "sgemm") != 0 && strcmp(argv[3], "dgemm") != 0))
    die("usage: blas_speed DROP_IN HOST_BLAS|- sgemm|dgemm N|MxNxK...");
  setvbuf(stdout, NULL, _IOLBF, 0);
  const bool with_host = strcmp(argv[2], "-") != 0;
  const library hone = load(argv[1]), host = with_host ? load(argv[2]) : hone;
  printf("%-18s %11s %11s %8s %9s %11s %11s\n", argv[3], "host, s", "Hone, s", "speed-up",
         "GFLOP/s", "first, s", "slowest, s");
  for (int i = 4; i < argc; i++) {
    const product p = new_product(argv[3][0] == 'd', argv[i]);
    compare(&hone, with_host ? &host : NULL, &p, argv[i]);
    free(p.a);
    free(p.b);
    free(p.c);
  }
  return 0;
}
