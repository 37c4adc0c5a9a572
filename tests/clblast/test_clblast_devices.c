// libclblast.so.1 on the mock driver, which counts what is compiled and can lack what a call needs.
#include "clblast/clblast_c.h"
#include "support/rehearsal.h"

enum { ORDER = 1024 };

typedef struct program {
  hone_handle handle;
  cl_command_queue queue;
  cl_mem a, c;
} program;

static program start_on(mock_device device) {
  program p = {.handle = open_mock(device)};
  p.queue = hone_queue(p.handle);
  p.a = clCreateBuffer(hone_context(p.handle), 0, sizeof(double[ORDER][ORDER]), NULL, NULL);
  p.c = clCreateBuffer(hone_context(p.handle), 0, sizeof(double[ORDER][ORDER]), NULL, NULL);
  return p;
}

static void end(const program *p) {
  clFinish(p->queue);
  clReleaseMemObject(p->a);
  clReleaseMemObject(p->c);
  hone_destroy(p->handle);
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
  assert_int_equal(mock_count().contexts, 0);
}

static CLBlastStatusCode multiply_doubles(program *p, CLBlastTranspose transb) {
  return CLBlastDgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, transb, ORDER, ORDER, ORDER, 1,
                      p->a, 0, ORDER, p->a, 0, ORDER, 0, p->c, 0, ORDER, &p->queue, NULL);
}

static CLBlastStatusCode add_floats(program *p) {
  return CLBlastSaxpy(ORDER * ORDER, 2, p->a, 0, 1, p->c, 0, 1, &p->queue, NULL);
}

static void a_filled_cache_spares_the_usual_calls_a_compile(void **state) {
  (void)state;
  program p = start_on(mock_roomy_gpu());
  assert_int_equal(CLBlastFillCache(NULL), CLBlastInvalidValue);
  assert_int_equal(CLBlastFillCache(hone_device(p.handle)), CLBlastSuccess);
  const mock_census filled = mock_count();
  assert_int_equal(multiply_doubles(&p, CLBlastTransposeNo), CLBlastSuccess);
  assert_int_equal(multiply_doubles(&p, CLBlastTransposeYes), CLBlastSuccess);
  assert_int_equal(add_floats(&p), CLBlastSuccess);
  assert_int_equal(mock_count().compiled, filled.compiled);
  assert_true(mock_count().loaded > filled.loaded);
  end(&p);
}

static void double_precision_may_be_missing(void **state) {
  (void)state;
  mock_device device = mock_roomy_gpu();
  device.extensions = "";
  program p = start_on(device);
  assert_int_equal(multiply_doubles(&p, CLBlastTransposeNo), CLBlastNoDoublePrecision);
  assert_int_equal(add_floats(&p), CLBlastSuccess);
  assert_int_equal(CLBlastFillCache(hone_device(p.handle)), CLBlastSuccess);
  end(&p);
}

static void other_limits_are_not_blamed_on_the_precision(void **state) {
  (void)state;
  mock_device device = mock_roomy_gpu();
  device.local_bytes = 1;
  program p = start_on(device);
  assert_int_equal(multiply_doubles(&p, CLBlastTransposeNo), CLBlastOpenCLOutOfResources);
  end(&p);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(a_filled_cache_spares_the_usual_calls_a_compile),
                                     mock_test(double_precision_may_be_missing),
                                     mock_test(other_limits_are_not_blamed_on_the_precision)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
