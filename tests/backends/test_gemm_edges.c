// GEMM on sizes around every tile edge, with each solver on any device.
#include <string.h>

#include "base/integer.h"
#include "support/cases.h"

typedef struct tiling {
  const char *parameters;
  hone_type type;
  int variants;
  int64_t edges[3][2]; // of m, n and k: a thread's tile and a block's
} tiling;

// Each size in turn goes across its edges, while the others have a tile and a part.
static void cross_edges(hone_handle handle, const tiling *t) {
  int64_t sizes[4] = {0, 0, 0, 1};
  check_setting setting = setting_for(handle);
  setting.sizes = sizes;
  setting.focus = &(check_sweep){.family = HN_GEMM};
  setting.max_work = HN_HUGE;
  int index = 0;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t *edges = t->edges[axis];
    const int64_t middles[] = {2, edges[0], edges[1], 2 * edges[1]};
    for (int step = 0; step < 3 * HN_COUNT(middles); step++) {
      for (int other = 0; other < 3; other++)
        sizes[other] = t->edges[other][is_simulated(handle) ? 0 : 1] + 1 + other;
      sizes[axis] = middles[step / 3] + step % 3 - 1;
      for (int variant = 0; variant < t->variants; variant++) {
        if (is_simulated(handle) && variant != (step + axis) % t->variants)
          continue;
        check_trial trial;
        check_draw(&trial, &setting, check_find_routine("gemm"), hn_precision_of(t->type), index++,
                   variant);
        assert_right(handle, &trial);
      }
    }
  }
}

static void pin_and_cross(hone_handle handle, const tiling *t) {
  assert_success(hone_pin(handle, "gemm", t->type, t->parameters));
  cross_edges(handle, t);
  assert_pin_ran(handle, "gemm");
}

static void the_tiled_solver(void **state) {
  static const char wide[] = "tiled tile_m=32 tile_n=16 tile_k=8 work_m=4 work_n=4 vector=4";
  static const char narrow[] = "tiled tile_m=8 tile_n=16 tile_k=4 work_m=2 work_n=2 buffers=1";
  static const tiling tilings[] = {{wide, HONE_F32, 8, {{4, 32}, {4, 16}, {4, 8}}},
                                   {wide, HONE_F16, 2, {{4, 32}, {4, 16}, {4, 8}}},
                                   {narrow, HONE_F64, 1, {{2, 8}, {2, 16}, {2, 4}}},
                                   {narrow, HONE_C32, 2, {{2, 8}, {2, 16}, {2, 4}}},
                                   {narrow, HONE_C64, 1, {{2, 8}, {2, 16}, {2, 4}}}};
  for (int i = 0; i < HN_COUNT(tilings); i++)
    pin_and_cross(*state, &tilings[i]);
}

static void the_packed_solver(void **state) {
  static const char wide[] =
      "packed vector=4 tile_vectors=2 tile_n=6 block_m=48 block_k=64 task=192";
  static const char narrow[] =
      "packed vector=2 tile_vectors=1 tile_n=4 block_m=48 block_k=64 task=192";
  static const tiling tilings[] = {{wide, HONE_F32, 8, {{8, 48}, {6, 96}, {4, 64}}},
                                   {wide, HONE_F16, 2, {{8, 48}, {6, 96}, {4, 64}}},
                                   {narrow, HONE_F64, 1, {{2, 48}, {4, 96}, {4, 64}}},
                                   {narrow, HONE_C32, 2, {{2, 48}, {4, 96}, {4, 64}}},
                                   {narrow, HONE_C64, 1, {{2, 48}, {4, 96}, {4, 64}}}};
  for (int i = 0; i < HN_COUNT(tilings); i++)
    pin_and_cross(*state, &tilings[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_tiled_solver),
                                     cmocka_unit_test(the_packed_solver)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
