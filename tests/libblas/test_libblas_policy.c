// The choice between host and device, on simulated machines. No time here is measured.
#include <string.h>

#include "host/host.h"
#include "support/support.h"

// Its state is private, and each test needs it fresh.
// NOLINTNEXTLINE(bugprone-suspicious-include)
#include "dispatch/policy.c"

typedef struct machine {
  double host_flops, device_flops, bus_bytes; // a second
  bool is_cpu, has_no_device;
  double slow_compiler;   // seconds more for a kernel
  double hidden_slowdown; // of the device's calls, which no probe shows
} machine;

static const machine server = {.host_flops = 5e11, .device_flops = 5e13, .bus_bytes = 3e10};

static machine simulated;
static blas_routine gemm = {.name = "dgemm", .operation = BLAS_GEMM, .type = HONE_F64};
static blas_routine potrf = {.id = 1, .operation = BLAS_POTRF, .type = HONE_F64};
static blas_routine syevd = {.id = 2, .operation = BLAS_HEEV, .type = HONE_F64};
static double clock_seconds;
static int device_runs;
static bool driver_started;

double blas_probe_host(const struct blas_host *host, hone_type type) {
  (void)host;
  (void)type;
  clock_seconds += 6e9 / simulated.host_flops;
  return 2 / simulated.host_flops;
}

bool blas_probe_kind(int *cores) {
  driver_started = true;
  clock_seconds += simulated.is_cpu ? 0.1 : 1;
  *cores = simulated.is_cpu ? 2 : 0;
  return !simulated.has_no_device;
}

bool blas_probe_device(hone_type type, blas_device_speed *speed) {
  (void)type;
  clock_seconds += simulated.is_cpu ? 2.5 : 1;
  *speed = (blas_device_speed){2 / simulated.device_flops, 1 / simulated.bus_bytes,
                               0.4 + simulated.slow_compiler};
  return true;
}

static void boot(machine to_simulate) {
  simulated = to_simulate;
  for (int id = 0; id <= syevd.id; id++) {
    free(histories[id]);
    histories[id] = NULL;
  }
  memset(precisions, 0, sizeof precisions);
  stage = UNSEEN;
  forgone = gained = 0;
  device_cores = 0;
  driver_started = false;
}

// The time that the calls take, over the host's alone.
static double relative_time(int m, int n, int k, int calls) {
  const blas_call call = {.routine = &gemm, .m = m, .n = n, .k = k};
  const double flops = 2.0 * m * n * k, bytes = 8 * (1.0 * m * k + 1.0 * k * n + 2.0 * m * n);
  const double host = flops / simulated.host_flops;
  const double device = (1e-4 + flops / simulated.device_flops + bytes / simulated.bus_bytes) *
                        (1 + simulated.hidden_slowdown);
  clock_seconds = 0;
  device_runs = 0;
  for (int i = 0; i < calls; i++) {
    const blas_place place = blas_choose(&call);
    const double seconds = place == BLAS_DEVICE ? device : host;
    blas_record(&call, place, seconds);
    clock_seconds += seconds;
    device_runs += place == BLAS_DEVICE;
  }
  return clock_seconds / (calls * host);
}

static void test_a_first_call_is_never_much_slower(void **state) {
  (void)state;
  for (int n = 200; n < 20000; n += n / 16) {
    boot(server);
    assert_true(relative_time(n, n, n, 1) < 1.1);
    if (n < 7000 || n > 9000)
      assert_int_equal(device_runs, n > 9000);
  }
}

static void test_a_short_program_never_starts_the_driver(void **state) {
  (void)state;
  boot(server);
  relative_time(2048, 2048, 2048, 20);
  assert_false(driver_started);
}

static void test_repeated_calls_move_to_the_device(void **state) {
  (void)state;
  boot(server);
  assert_true(relative_time(4096, 4096, 4096, 200) < 0.2);
  assert_true(device_runs > 185);
}

static void test_calls_that_mostly_move_data_stay_on_the_host(void **state) {
  (void)state;
  boot(server);
  assert_true(relative_time(4096, 4096, 8, 100000) < 1.001);
  assert_false(driver_started);
  relative_time(16384, 16384, 16384, 1);
  relative_time(4096, 4096, 8, 1000);
  assert_int_equal(device_runs, 0);
}

static void test_a_slow_device_is_measured_and_left_alone(void **state) {
  (void)state;
  boot((machine){.host_flops = 5e11, .device_flops = 1e11, .bus_bytes = 1e10});
  relative_time(16384, 16384, 16384, 10);
  assert_true(driver_started);
  assert_int_equal(device_runs, 0);
}

static void test_calls_correct_the_probe(void **state) {
  (void)state;
  machine misleading = server;
  misleading.hidden_slowdown = 20;
  boot(misleading);
  assert_true(relative_time(4096, 4096, 4096, 1000) < 1.05);
  assert_in_range(device_runs, 2, 30);

  simulated.hidden_slowdown = 0;
  assert_true(relative_time(4096, 4096, 4096, 1000) < 0.2);
}

static void test_the_hosts_own_cores_cost_under_a_tenth(void **state) {
  (void)state;
  for (int calls = 1; calls < 1000; calls += 1 + calls / 8) {
    boot((machine){.host_flops = 6e10, .device_flops = 6e10, .bus_bytes = 5e9, .is_cpu = true});
    assert_true(relative_time(2048, 2048, 2048, calls) < 1.1);
  }
}

static void test_the_hosts_own_cores_beat_a_naive_blas(void **state) {
  (void)state;
  boot((machine){.host_flops = 2e9, .device_flops = 6e10, .bus_bytes = 5e9, .is_cpu = true});
  relative_time(2048, 2048, 2048, 5);
  assert_int_equal(device_runs, 4);
}

// How many of them run on the device.
static int factorise(int n, int calls) {
  const blas_call call = {.routine = &potrf, .uplo = 'U', .n = n};
  const double flops = 1.0 * n * n * n / 3, bytes = 8.0 * n * n;
  int moved = 0;
  for (int i = 0; i < calls; i++) {
    const blas_place place = blas_choose(&call);
    blas_record(&call, place,
                place == BLAS_HOST
                    ? flops / simulated.host_flops
                    : 2 * flops / simulated.device_flops + bytes / simulated.bus_bytes);
    moved += place == BLAS_DEVICE;
  }
  return moved;
}

static void test_factorisations_start_the_driver_only_when_they_pay(void **state) {
  (void)state;
  boot(server);
  assert_int_equal(factorise(8192, 4), 0);
  assert_false(driver_started);
  assert_true(factorise(8192, 20) >= 12);
  assert_int_equal(factorise(400, 1000), 0);
}

static void test_what_the_device_has_saved_pays_for_a_factorisations_kernels(void **state) {
  (void)state;
  machine cold = server;
  cold.slow_compiler = 1.5;
  boot(cold);
  relative_time(8192, 8192, 8192, 4);
  assert_int_equal(factorise(8192, 4), 3);
}

static void test_a_factorisation_that_stops_early_tells_nothing(void **state) {
  (void)state;
  static const blas_host host;
  int32_t info = 1;
  const blas_call failed = {
      .routine = &potrf, .host = &host, .uplo = 'U', .n = 8192, .info = &info};
  boot(server);
  int moved = 0;
  for (int i = 0; i < 20; i++) {
    blas_record(&failed, BLAS_HOST, 1e-5);
    moved += factorise(8192, 1);
  }
  assert_true(moved >= 10);
}

static void test_one_slow_call_does_not_rule_the_device_out(void **state) {
  (void)state;
  const blas_call call = {.routine = &potrf, .uplo = 'U', .n = 8192};
  boot(server);
  while (factorise(8192, 1) == 0)
    continue;
  blas_record(&call, BLAS_DEVICE, 3);
  assert_int_equal(factorise(8192, 1000), 1000);
}

// How many of them run on the device. A host reads memory at 50 GB/s, and a device at 1 TB/s.
static int diagonalise(int n, int calls) {
  const blas_call call = {.routine = &syevd, .job = 'V', .uplo = 'L', .n = n};
  const double flops = 14.0 / 3 * n * n * n, bytes = 8.0 / 6 * n * n * n;
  int moved = 0;
  for (int i = 0; i < calls; i++) {
    const blas_place place = blas_choose(&call);
    blas_record(&call, place,
                place == BLAS_HOST ? flops / simulated.host_flops + bytes / 5e10
                                   : flops / simulated.device_flops + bytes / 1e12 + 2e-5 * n);
    moved += place == BLAS_DEVICE;
  }
  return moved;
}

// Its arithmetic alone would not pay for the start.
static void test_one_eigenproblem_moves_for_its_passes_over_memory(void **state) {
  (void)state;
  boot(server);
  assert_int_equal(diagonalise(6000, 1), 1);
}

static void test_small_eigenproblems_do_not_pay_for_their_launches(void **state) {
  (void)state;
  boot(server);
  assert_int_equal(diagonalise(500, 10000), 0);
  assert_false(driver_started);
  assert_true(diagonalise(2000, 100) >= 85);
}

static void test_without_a_device(void **state) {
  (void)state;
  machine bare = server;
  bare.has_no_device = true;
  boot(bare);
  relative_time(16384, 16384, 16384, 3);
  assert_int_equal(device_runs, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_first_call_is_never_much_slower),
      cmocka_unit_test(test_a_short_program_never_starts_the_driver),
      cmocka_unit_test(test_repeated_calls_move_to_the_device),
      cmocka_unit_test(test_calls_that_mostly_move_data_stay_on_the_host),
      cmocka_unit_test(test_a_slow_device_is_measured_and_left_alone),
      cmocka_unit_test(test_calls_correct_the_probe),
      cmocka_unit_test(test_the_hosts_own_cores_cost_under_a_tenth),
      cmocka_unit_test(test_the_hosts_own_cores_beat_a_naive_blas),
      cmocka_unit_test(test_factorisations_start_the_driver_only_when_they_pay),
      cmocka_unit_test(test_what_the_device_has_saved_pays_for_a_factorisations_kernels),
      cmocka_unit_test(test_a_factorisation_that_stops_early_tells_nothing),
      cmocka_unit_test(test_one_slow_call_does_not_rule_the_device_out),
      cmocka_unit_test(test_one_eigenproblem_moves_for_its_passes_over_memory),
      cmocka_unit_test(test_small_eigenproblems_do_not_pay_for_their_launches),
      cmocka_unit_test(test_without_a_device)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
