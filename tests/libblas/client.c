// A program that knows nothing of Hone: `client ACTION...`. It exits with 1 on a wrong result.
// Its matrices hold small integers, so every result is exact.
#include <complex.h>
#include <fenv.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Three matrices of this order take four times 256 KiB, and more.
enum { N = 211, THREADS = 4, ROW_MAJOR = 101, COL_MAJOR = 102, NO_TRANS = 111, CONJ_TRANS = 113 };
enum { UPPER = 121, LOWER, UNIT = 132, LEFT = 141 };

void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
typedef void triangular_product(int, int, int, int, int, int, double, const double *, int,
                                const double *, int, double, double *, int);
__attribute__((weak)) triangular_product cblas_dgemmt, cblas_dgemmtr;
void cblas_dtrsm(int, int, int, int, int, int, int, double, const double *, int, double *, int);
void cblas_zgemv(int, int, int, int, const void *, const void *, int, const void *, int,
                 const void *, void *, int);
void cblas_zdotu_sub(int, const void *, int, const void *, int, void *);
void dgemv_(const char *, const int *, const int *, const double *, const double *, const int *,
            const double *, const int *, const double *, double *, const int *);

typedef struct matrices {
  double a[N * N], b[N * N], c[N * N], wanted[N * N];
} matrices;

static void require(bool condition, const char *action) {
  if (!condition) {
    printf("%s is wrong\n", action);
    exit(1);
  }
}

static double entry(unsigned index) {
  return (double)((index * 2654435761U >> 16) % 5) - 2;
}

// wanted = A B + 2 C. With `triangular`, A is unit lower and C is zero.
static matrices *new_product(bool triangular) {
  matrices *m = malloc(sizeof *m);
  require(m, "malloc");
  for (int i = 0; i < N * N; i++) {
    m->a[i] = !triangular || i % N > i / N ? entry(i) : i % N == i / N;
    m->b[i] = entry(i + N * N);
    m->c[i] = triangular ? 0 : entry(i + 2 * N * N);
    m->wanted[i] = 2 * m->c[i];
  }
  for (int j = 0; j < N; j++)
    for (int l = 0; l < N; l++)
      for (int i = 0; i < N; i++)
        m->wanted[i + j * N] += m->a[i + l * N] * m->b[l + j * N];
  return m;
}

static bool equal(const double *left, const double *right) {
  for (int i = 0; i < N * N; i++)
    if (left[i] != right[i])
      return false;
  return true;
}

static void gemm(void) {
  matrices *m = new_product(false);
  cblas_dgemm(COL_MAJOR, NO_TRANS, NO_TRANS, N, N, N, 1, m->a, N, m->b, N, 2, m->c, N);
  require(equal(m->c, m->wanted), "gemm");
  free(m);
}

// Row-major, B A is the same array as A B is column-major, and the triangles change names.
static void gemmt(void) {
  require(cblas_dgemmt && cblas_dgemmtr, "the list of symbols");
  for (int call = 0; call < 4; call++) {
    const bool by_rows = call & 1, lower = call & 2;
    matrices *m = new_product(false);
    for (int i = 0; i < N * N; i++)
      if (lower ? i % N < i / N : i % N > i / N)
        m->wanted[i] = m->c[i];
    (by_rows == lower ? cblas_dgemmt : cblas_dgemmtr)(
        by_rows ? ROW_MAJOR : COL_MAJOR, lower != by_rows ? LOWER : UPPER, NO_TRANS, NO_TRANS, N, N,
        1, by_rows ? m->b : m->a, N, by_rows ? m->a : m->b, N, 2, m->c, N);
    require(equal(m->c, m->wanted), "gemmt");
    free(m);
  }
}

static void trsm(void) {
  matrices *m = new_product(true);
  cblas_dtrsm(COL_MAJOR, LEFT, LOWER, NO_TRANS, UNIT, N, N, 1, m->a, N, m->wanted, N);
  require(equal(m->wanted, m->b), "trsm");
  free(m);
}

// A result that takes several threads and several stages to copy, with gaps between its columns.
static void outer_product(void) {
  enum { ROWS = 3001, COLS = 1500, LD = ROWS + 2 };
  static double x[ROWS], c[LD * COLS];
  for (int i = 0; i < LD * COLS; i++)
    c[i] = x[i % ROWS] = entry(i);
  cblas_dgemm(COL_MAJOR, NO_TRANS, NO_TRANS, ROWS, COLS, 1, 1, x, ROWS, x, 1, 2, c, LD);
  for (int i = 0; i < LD * COLS; i++)
    require(c[i] == (i % LD < ROWS ? x[i % LD] * x[i / LD] + 2 * entry(i) : entry(i)), "outer");
}

// Row-major and conjugated, with an x too long for the stack and too large for 256 KiB.
static void gemv(void) {
  enum { LENGTH = N * N };
  static double complex a[LENGTH], x[LENGTH];
  const double complex alpha = I, beta = 2 - I;
  double complex y = 1 + I, wanted = beta * y;
  for (int i = 0; i < LENGTH; i++) {
    a[i] = entry(i) + I * entry(i + LENGTH);
    x[LENGTH - 1 - i] = entry(2 * i) + I * entry(3 * i);
    wanted += alpha * conj(a[i]) * x[LENGTH - 1 - i];
  }
  cblas_zgemv(ROW_MAJOR, CONJ_TRANS, LENGTH, 1, &alpha, a, 1, x, -1, &beta, &y, 1);
  require(y == wanted, "gemv");
}

static void dot(void) {
  const double complex x[] = {1 + 2 * I, 3}, y[] = {I, 2 - I};
  double complex result = 0;
  cblas_zdotu_sub(2, x, 1, y, 1, &result);
  require(result == 4 - 2 * I, "dot");
}

static void errors(void) {
  const int one = 1, zero = 0;
  double value = 7;
  dgemv_("n", &one, &one, &value, &value, &one, &value, &zero, &value, &value, &one);
  cblas_dgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, 1, 1, 2, 1, &value, 1, &value, 1, 1, &value, 1);
  require(value == 7, "a refused call");
}

static void flags(void) {
  require(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), "the floating-point state");
}

static void *gemm_thread(void *unused) {
  gemm();
  return unused;
}

static void gemm_in_child(void) {
  const pid_t child = fork();
  if (child == 0) {
    gemm();
    exit(0);
  }
  int status = 1;
  require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

static void threads(void) {
  pthread_t started[THREADS];
  for (int i = 0; i < THREADS; i++)
    require(pthread_create(&started[i], NULL, gemm_thread, NULL) == 0, "a thread");
  for (int i = 0; i < THREADS; i++)
    pthread_join(started[i], NULL);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } actions[] = {
      {"gemm", gemm},       {"outer", outer_product}, {"trsm", trsm},   {"gemv", gemv},
      {"dot", dot},         {"errors", errors},       {"flags", flags}, {"fork", gemm_in_child},
      {"threads", threads}, {"gemmt", gemmt}};
  for (int i = 1; i < argc; i++) {
    size_t a = 0;
    while (strcmp(actions[a].name, argv[i]) != 0)
      require(++a < sizeof actions / sizeof *actions, "the action's name");
    actions[a].run();
  }
  return 0;
}
