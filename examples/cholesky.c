// Factors a positive definite matrix into L L', by blocks and in place. The host factors the small
// blocks on the diagonal, and the device does the rest, which is nearly all of the arithmetic.
#include <float.h>
#include <math.h>

#include "common.h"

enum { N = 600, BLOCK = 128 };

// The lower triangle of n x n elements. Returns the number of rows that it could factor.
static int factor_on_host(float l[BLOCK][BLOCK], int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) {
      float rest = l[i][j];
      for (int k = 0; k < j; k++)
        rest -= l[i][k] * l[j][k];
      if (j == i && !(rest > 0))
        return i;
      l[i][j] = j < i ? rest / l[j][j] : sqrtf(rest);
    }
  }
  return n;
}

// The same for a block on the device, by way of `stage`, which has no gaps between its rows.
static int factor_block(hone_handle hone, hone_view block, hone_view stage) {
  float values[BLOCK][BLOCK];
  check(hone_copy(hone, hone_real(1), block, stage, 0, NULL, NULL)); // pads with zeros
  download(hone, stage, values);
  const int factored = factor_on_host(values, (int)block.rows);
  upload(hone, stage, values);
  check(hone_copy(hone, hone_real(1), hone_block(stage, 0, 0, block.rows, block.cols), block, 0,
                  NULL, NULL));
  return factored;
}

// Replaces the lower triangle of `a` with L, and touches nothing above it. Returns the number of
// rows that it could factor, which falls short if the matrix is not positive definite.
static int64_t factor(hone_handle hone, hone_view a) {
  const hone_view stage = new_matrix(hone, BLOCK, BLOCK, NULL);
  int64_t done = 0;
  while (done < a.rows) {
    // What is left is  | l11     |
    //                  | l21 a22 |
    const int64_t size = a.rows - done < BLOCK ? a.rows - done : BLOCK;
    const int64_t next = done + size, rest = a.rows - next;
    const hone_view l11 =
        hone_structured(hone_block(a, done, done, size, size), HONE_TRIANGULAR, HONE_LOWER);
    const hone_view l21 = hone_block(a, next, done, rest, size);
    const hone_view a22 =
        hone_structured(hone_block(a, next, next, rest, rest), HONE_SYMMETRIC, HONE_LOWER);

    done += factor_block(hone, l11, stage);
    if (done < next)
      break;
    // l21' = inverse(l11) l21', then a22 -= l21 l21'. Past the last block these are empty.
    check(hone_trsm(hone, hone_real(1), l11, hone_transposed(l21), 0, NULL, NULL));
    check(hone_gemm(hone, hone_real(-1), l21, hone_transposed(l21), hone_real(1), a22, 0, NULL,
                    NULL));
  }
  clReleaseMemObject(stage.buffer);
  return done;
}

static float a[N][N], l[N][N];

// Rounding keeps each element of A - L L' within (N + 1) FLT_EPSILON of that of |L| |L'|.
static int count_wrong_elements(void) {
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    for (int j = 0; j <= i; j++) {
      double sum = 0, magnitude = 0;
      for (int k = 0; k <= j; k++) {
        sum += (double)l[i][k] * l[j][k];
        magnitude += fabs((double)l[i][k] * l[j][k]);
      }
      wrong += !(fabs(a[i][j] - sum) <= (N + 1) * FLT_EPSILON * magnitude);
    }
  }
  return wrong;
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = 1 / (float)(1 + abs(i - j));

  hone_handle hone = create_with_profiling();
  const hone_view A = new_matrix(hone, N, N, a);
  double seconds = 0;
  check(hone_start_timer(hone));
  const int64_t factored = factor(hone, A);
  check(hone_stop_timer(hone, &seconds));
  download(hone, A, l);
  clReleaseMemObject(A.buffer);
  hone_destroy(hone);

  if (factored < N) {
    fprintf(stderr, "the matrix is not positive definite: see row %d\n", (int)factored);
    return EXIT_FAILURE;
  }
  const int wrong = count_wrong_elements();
  if (wrong == 0)
    printf("verified: L L' is within the rounding bound of A, of order %d\n", N);
  else
    printf("WRONG: %d elements of L L' are beyond the rounding bound\n", wrong);
  printf("the device spent %.2f ms on the solves and updates\n", 1e3 * seconds);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
