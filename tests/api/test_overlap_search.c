// Overlap is found exactly: the answers are those of marking every byte, and operands that share
// nothing are not copied.
#include <stdlib.h>
#include <string.h>

#include "api/list_overlap.h"
#include "base/types.h"
#include "hone_blas.h"
#include "random.h"
#include "support/mock_setup.h"
#include "support/support.h"

#define COL HONE_COL_MAJOR
#define PLAIN HONE_NO_TRANS

enum { ROUNDS = 20000, MIDDLE = 1024, BYTES = 64 * MIDDLE, MOST_ITEMS = 12 };

static cli_random dice = {1};
static unsigned char marks[BYTES];

static int64_t draw(int64_t low, int64_t high) {
  return cli_between(&dice, low, high);
}

static hn_footprint draw_matrix(void) {
  static const hone_type types[] = {HONE_F32, HONE_F32, HONE_F32, HONE_F16, HONE_C32};
  hn_footprint drawn = {hn_dense(NULL, types[draw(0, 4)], draw(1, 6), draw(1, 6)), 1, 0};
  drawn.operand.at.offset = MIDDLE + draw(0, 40);
  drawn.operand.at.row_stride = draw(0, 1) ? 1 : draw(-9, 9);
  drawn.operand.at.col_stride = draw(-30, 30);
  return drawn;
}

static hn_footprint draw_batch(void) {
  hn_footprint drawn = draw_matrix();
  hn_layout *at = &drawn.operand.at;
  drawn.batch = draw(1, 3);
  drawn.origin = 2 * draw(0, 1) * draw(0, 9);
  at->batch_stride = draw(-60, 60);
  if (draw(0, 2) == 0) {
    drawn.operand.cols = drawn.operand.rows;
    *(draw(0, 1) ? &at->first_diagonal : &at->last_diagonal) = 0;
    at->unit_diagonal = (int)draw(0, 1);
  }
  return drawn;
}

// Sets a bit in each byte of the stored elements, and returns the bits that they had.
static int mark(const hn_footprint *footprint, int64_t moved, int bit) {
  const hn_operand *operand = &footprint->operand;
  const hn_layout *at = &operand->at;
  const int size = hn_size(operand->type);
  int met = 0;
  for (int64_t index = 0; index < operand->rows * operand->cols * footprint->batch; index++) {
    const int64_t i = index % operand->rows;
    const int64_t j = index / operand->rows % operand->cols;
    const int64_t address = moved + at->offset + i * at->row_stride + j * at->col_stride +
                            index / operand->rows / operand->cols * at->batch_stride;
    if (j - i < at->first_diagonal || j - i > at->last_diagonal || (at->unit_diagonal && i == j))
      continue;
    for (int byte = 0; byte < size; byte++) {
      met |= marks[footprint->origin + address * size + byte];
      marks[footprint->origin + address * size + byte] |= (unsigned char)bit;
    }
  }
  return met;
}

static void two_operands_overlap_if_they_share_a_byte(void **state) {
  (void)state;
  int overlaps = 0;
  for (int round = 0; round < ROUNDS; round++) {
    const hn_footprint a = draw_batch();
    const hn_footprint b = draw_batch();
    memset(marks, 0, sizeof marks);
    const bool repeats = mark(&a, 0, 1);
    const bool shares = mark(&b, 0, 2) & 1;
    assert_int_equal(hn_overlap(&a, &b, &(int64_t){HN_HUGE}), shares);
    assert_true(hn_overlap(&a, &b, &(int64_t){2}) >= shares);
    if (a.operand.at.last_diagonal - a.operand.at.first_diagonal > HN_HUGE)
      assert_int_equal(hn_overlaps_itself(&a.operand, a.batch), repeats);
    overlaps += shares;
  }
  assert_in_range(overlaps, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static hn_listed draw_list(hn_footprint matrix, hone_batch_item *items, int64_t count, int index) {
  hn_listed listed = {matrix, items, count, index, HN_HUGE, 0};
  for (int64_t i = 0; i < count; i++) {
    const int64_t offset = draw(0, 400);
    items[i].offsets[index] = (uint64_t)offset;
    listed.least = hn_min(listed.least, offset);
    listed.greatest = hn_max(listed.greatest, offset);
  }
  return listed;
}

static int mark_list(const hn_listed *listed, int bit) {
  int met = 0;
  for (int64_t i = 0; i < listed->count; i++)
    met |= mark(&listed->matrix, (int64_t)listed->items[i].offsets[listed->index], bit);
  return met;
}

static void lists_overlap_if_they_share_a_byte(void **state) {
  (void)state;
  int outcomes[3] = {0};
  for (int round = 0; round < 2 * ROUNDS; round++) {
    hone_batch_item items[MOST_ITEMS];
    const hn_listed outputs = draw_list(draw_matrix(), items, draw(1, MOST_ITEMS), 0);
    hn_listed inputs = draw_list(draw_matrix(), items, outputs.count, 1);
    if (hn_overlaps_itself(&outputs.matrix.operand, 1))
      continue;
    if (draw(0, 1))
      inputs.matrix.operand.at = outputs.matrix.operand.at;
    if (draw(0, 1))
      inputs.matrix.operand = hn_transpose(inputs.matrix.operand);
    memset(marks, 0, sizeof marks);
    const bool repeats = mark_list(&outputs, 1);
    int64_t pair[2];
    assert_success(hn_find_overlapping_outputs(&outputs, pair));
    assert_int_equal(pair[0] >= 0, repeats);
    bool overlap = false;
    if (!repeats) {
      assert_success(hn_lists_overlap(&inputs, &outputs, &overlap));
      assert_int_equal(overlap, mark_list(&inputs, 2) & 1);
    }
    outcomes[repeats ? 2 : overlap]++;
  }
  for (int i = 0; i < HN_COUNT(outcomes); i++)
    assert_true(outcomes[i] > ROUNDS / 10);
}

// ---- Through the API

static cl_mem user_buffer(hone_handle handle, int64_t floats) {
  return clCreateBuffer(hone_context(handle), CL_MEM_ALLOC_HOST_PTR, (size_t)floats * sizeof(float),
                        NULL, NULL);
}

// Comparing each row with each would take hours at the largest count.
static void a_list_of_rows_is_refused_at_any_count(void **state) {
  (void)state;
  enum { COLUMNS = 1000 };
  hone_handle handle = open_mock(mock_roomy_gpu());
  static const int64_t counts[] = {2, 63, 64, 65, 200000};
  for (int c = 0; c < HN_COUNT(counts); c++) {
    const int64_t rows = counts[c];
    hone_batch_item *items = calloc((size_t)rows + 1, sizeof *items);
    assert_non_null(items);
    for (int64_t i = 0; i <= rows; i++)
      items[i] = (hone_batch_item){HN_ONE, HN_ONE, {0, (uint64_t)i}};
    const hone_view x = hone_vector(user_buffer(handle, COLUMNS), HONE_F32, COLUMNS);
    hone_view y = hone_vector(user_buffer(handle, rows * (COLUMNS + 1)), HONE_F32, COLUMNS);
    y.row_stride = rows;
    assert_success(hone_axpby_list(handle, rows, items, x, y, NO_EVENTS));
    assert_refused(hone_axpby_list(handle, rows + 1, items, x, y, NO_EVENTS),
                   HONE_OVERLAPPING_OUTPUT, "y at offset 0 overlaps y at offset");
    clReleaseMemObject(x.buffer);
    clReleaseMemObject(y.buffer);
    free(items);
  }
  hone_destroy(handle);
}

static void count_copy(const mock_launch *launch, void *count) {
  *(int *)count += strcmp(launch->kernel, "copy_matrix") == 0 ||
                   (strcmp(launch->kernel, "map") == 0 && launch->scratch);
}

#define assert_copies(wanted, call)                                                                \
  do {                                                                                             \
    int copies = 0;                                                                                \
    mock_watch(count_copy, &copies);                                                               \
    assert_success(call);                                                                          \
    mock_watch(NULL, NULL);                                                                        \
    assert_int_equal(copies, wanted);                                                              \
  } while (0)

static void parts_of_one_matrix_are_not_copied(void **state) {
  (void)state;
  enum { N = 2048, B = 64, REST = N - B };
  hone_handle h = open_mock(mock_roomy_gpu());
  cl_mem m = user_buffer(h, N * N);
  assert_copies(0, hone_sgemm(h, COL, PLAIN, PLAIN, REST, REST, B, -1, m, B, N, m, B * N, N, 1, m,
                              B + B * N, N, NO_EVENTS));
  assert_copies(1, hone_sgemm(h, COL, PLAIN, PLAIN, REST, REST, B, -1, m, B, N, m, B * N + 1, N, 1,
                              m, B + B * N, N, NO_EVENTS));
  assert_copies(0, hone_somatcopy(h, COL, HONE_TRANS, B, REST, 1, m, B * N, N, m, B, N, NO_EVENTS));
  assert_copies(0, hone_sger(h, COL, N - 1, N - 1, -1, m, 1, 1, m, N, N, m, N + 1, N, NO_EVENTS));
  assert_copies(0, hone_saxpy(h, N, 1, m, 0, N, m, 1, N, NO_EVENTS));
  assert_copies(0, hone_saxpy(h, N - 1, 1, m, N, N, m, 0, N + 1, NO_EVENTS));
  assert_copies(0, hone_shad(h, N, 1, m, 0, 1, m, 0, 1, 0, m, 0, 1, NO_EVENTS));
  assert_copies(0, hone_sdot(h, N, m, 0, 1, m, 0, 1, m, 0, NO_EVENTS));
  // The vector is the first row, beside the diagonal of the lower triangle.
  assert_copies(0, hone_ssymv(h, COL, HONE_LOWER, N / 2, 1, m, 0, N, m, N * N / 2 + 1, 1, 0, m, N,
                              N, NO_EVENTS));
  clReleaseMemObject(m);
  hone_destroy(h);
}

// The update of a tiled LU factorisation.
static void listed_tiles_of_one_matrix_are_not_copied(void **state) {
  (void)state;
  enum { TILES = 100, B = 16, N = (TILES + 1) * B };
  static hone_batch_item items[TILES * TILES];
  for (int t = 0; t < TILES * TILES; t++) {
    const uint64_t row = (uint64_t)(1 + t % TILES) * B;
    const uint64_t col = (uint64_t)(1 + t / TILES) * B * N;
    items[t] = (hone_batch_item){HN_ONE, HN_ONE, {row, col, row + col}};
  }
  hone_handle h = open_mock(mock_roomy_gpu());
  const hone_view tile =
      hone_block(hone_matrix(user_buffer(h, N * N), HONE_F32, COL, N, N), 0, 0, B, B);
  assert_copies(0, hone_gemm_list(h, TILES * TILES, items, tile, tile, tile, NO_EVENTS));
  items[TILES].offsets[1]++;
  assert_copies(1, hone_gemm_list(h, TILES * TILES, items, tile, tile, tile, NO_EVENTS));
  clReleaseMemObject(tile.buffer);
  hone_destroy(h);
}

// The copy does not take the room that the routine needs for its own work.
static void a_copy_may_exceed_the_cap_on_scratch(void **state) {
  (void)state;
  enum { N = 4096 };
  mock_device small = mock_roomy_gpu();
  small.global_bytes = 512 << 20;
  small.buffer_bytes = 128 << 20;
  hone_handle h = open_mock(small);
  cl_mem a = user_buffer(h, N * N);
  cl_mem c = user_buffer(h, N * N);
  int launches[2] = {0};
  for (int overlaps = 0; overlaps < 2; overlaps++) {
    mock_watch(count_launch, &launches[overlaps]);
    assert_success(hone_ssymm(h, COL, HONE_LEFT, HONE_LOWER, N, N, 1, a, 0, N, overlaps ? c : a, 0,
                              N, 0, c, 0, N, NO_EVENTS));
    mock_watch(NULL, NULL);
  }
  assert_int_equal(launches[1], launches[0] + 1);
  clReleaseMemObject(a);
  clReleaseMemObject(c);
  hone_destroy(h);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {cmocka_unit_test(two_operands_overlap_if_they_share_a_byte),
                                     cmocka_unit_test(lists_overlap_if_they_share_a_byte),
                                     mock_test(a_list_of_rows_is_refused_at_any_count),
                                     mock_test(parts_of_one_matrix_are_not_copied),
                                     mock_test(listed_tiles_of_one_matrix_are_not_copied),
                                     mock_test(a_copy_may_exceed_the_cap_on_scratch)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
