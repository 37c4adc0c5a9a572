// Solves A x = b by conjugate gradients, with A's diagonal as the preconditioner. The scalars stay
// on the device too, so the host waits only once in ten iterations, to see the residual.
#include <math.h>

#include "common.h"

enum { N = 1000, MOST_ITERATIONS = 200, TEST_EVERY = 10 };
#define TOLERANCE 1e-4

// result = x / y, element by element. Once the residual is exactly 0, the steps are 0 / 0.
static void divide(hone_handle hone, hone_view x, hone_view y, hone_view result) {
  check(hone_div_no_nan(hone, hone_real(1), x, y, hone_real(0), result, 0, NULL, NULL));
}

// y += sign factor x, where the factor is one element on the device
static void add_multiple(hone_handle hone, double sign, hone_view factor, hone_view x,
                         hone_view y) {
  check(hone_had(hone, hone_real(sign), x, hone_broadcast(factor, x.rows, 1), hone_real(1), y, 0,
                 NULL, NULL));
}

// Views are values, so this moves no data.
static void exchange(hone_view *left, hone_view *right) {
  const hone_view kept = *left;
  *left = *right;
  *right = kept;
}

static float norm(hone_handle hone, hone_view x, hone_view scalar) {
  float value = 0;
  check(hone_reduce(hone, HONE_NRM2, x, scalar, 0, NULL, NULL));
  download(hone, scalar, &value);
  return value;
}

// Improves the guess in x. Returns the number of iterations, or -1 if they do not converge.
static int solve(hone_handle hone, hone_view a, hone_view b, hone_view x) {
  const int64_t n = b.rows;
  hone_view r = new_matrix(hone, n, 1, NULL);   // the residual
  hone_view z = new_matrix(hone, n, 1, NULL);   // the same, preconditioned
  hone_view p = new_matrix(hone, n, 1, NULL);   // the direction
  hone_view ap = new_matrix(hone, n, 1, NULL);  // A p
  hone_view rz = new_matrix(hone, 1, 1, NULL);  // r'z
  hone_view old = new_matrix(hone, 1, 1, NULL); // r'z of the iteration before
  hone_view step = new_matrix(hone, 1, 1, NULL);
  const double goal = TOLERANCE * norm(hone, b, step);

  check(hone_axpby(hone, hone_real(1), b, hone_real(0), r, 0, NULL, NULL));
  check(hone_gemv(hone, hone_real(-1), a, x, hone_real(1), r, 0, NULL, NULL));
  int iterations = 0, converged = 0;
  while (!converged && iterations < MOST_ITERATIONS) {
    // p = z + (r'z / old) p
    divide(hone, r, hone_main_diagonal(a), z);
    check(hone_dot(hone, r, z, rz, 0, NULL, NULL));
    if (iterations > 0) {
      divide(hone, rz, old, step);
      add_multiple(hone, +1, step, p, z);
    }
    exchange(&p, &z);

    // x += (r'z / p'A p) p, and r follows
    check(hone_gemv(hone, hone_real(1), a, p, hone_real(0), ap, 0, NULL, NULL));
    check(hone_dot(hone, p, ap, step, 0, NULL, NULL));
    divide(hone, rz, step, step);
    add_multiple(hone, +1, step, p, x);
    add_multiple(hone, -1, step, ap, r);
    exchange(&rz, &old);

    if (++iterations % TEST_EVERY == 0)
      converged = norm(hone, r, step) <= goal;
  }

  const hone_view all[] = {r, z, p, ap, rz, old, step};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    clReleaseMemObject(all[i].buffer);
  return converged ? iterations : -1;
}

static float a[N][N], b[N], x[N];

// |b - A x| / |b|, computed on the host.
static double relative_residual(void) {
  double residual = 0, whole = 0;
  for (int i = 0; i < N; i++) {
    double rest = b[i];
    for (int j = 0; j < N; j++)
      rest -= (double)a[i][j] * x[j];
    residual += rest * rest;
    whole += (double)b[i] * b[i];
  }
  return sqrt(residual / whole);
}

int main(void) {
  // Positive definite, and scaled unevenly.
  for (int i = 0; i < N; i++) {
    b[i] = (float)sin(i * i);
    for (int j = 0; j < N; j++)
      a[i][j] = (float)((1 + i % 7) * (1 + j % 7)) / (float)(1 + abs(i - j));
  }

  hone_handle hone = NULL;
  check(hone_create_default(&hone));
  const hone_view A = hone_structured(new_matrix(hone, N, N, a), HONE_SYMMETRIC, HONE_LOWER);
  const hone_view B = new_matrix(hone, N, 1, b);
  const hone_view X = new_matrix(hone, N, 1, x);
  const int iterations = solve(hone, A, B, X);
  download(hone, X, x);
  clReleaseMemObject(A.buffer);
  clReleaseMemObject(B.buffer);
  clReleaseMemObject(X.buffer);
  hone_destroy(hone);

  if (iterations < 0) {
    fprintf(stderr, "no convergence in %d iterations\n", MOST_ITERATIONS);
    return EXIT_FAILURE;
  }
  // Rounding lets the true residual drift a little from the one that the iterations carry.
  const double residual = relative_residual();
  const int right = residual <= 2 * TOLERANCE;
  printf("%s: |b - A x| / |b| = %.1e after %d iterations\n", right ? "verified" : "WRONG", residual,
         iterations);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
