// HONE_RECORD: what it writes for a call, and how it keeps the file short. A process has one
// record, so each program here runs in a child.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/spec_call.h"
#include "base/text.h"
#include "support/decoder.h"
#include "support/mock_setup.h"
#include "tuning/record.h"
#include "tuning/runs.h"
#include "workload.h"

static const char *path;

static pid_t start_program(void (*program)(int), int argument) {
  const pid_t child = fork();
  if (child == 0) {
    setenv("HONE_RECORD", path, 1);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    program(argument);
    _exit(0);
  }
  return child;
}

static void await_program(pid_t child) {
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static void run_program(void (*program)(int), int argument) {
  await_program(start_program(program, argument));
}

static char *read_record(void) {
  char *text = NULL;
  assert_success(hn_read_file(path, HN_WORKLOAD_BYTES, &text, &(size_t){0}));
  return text;
}

static void assert_lists(int problem_count, int most_lines) {
  workload problems;
  assert_success(workload_read(path, &problems));
  assert_int_equal(problems.count, problem_count);
  workload_free(&problems);
  char *text = read_record();
  int lines = 0;
  for (const char *c = text; *c; c++)
    lines += *c == '\n';
  if (lines > most_lines)
    fail_msg("the record has %d lines:\n%s", lines, text);
  free(text);
}

static void make_calls(int unused) {
  (void)unused;
  hone_handle handle = open_mock(mock_roomy_gpu());
  cl_mem buffers[3];
  for (int i = 0; i < HN_COUNT(buffers); i++)
    buffers[i] = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, 1 << 20, NULL, NULL);
  hone_view x = hone_vector(buffers[0], HONE_F32, 100);
  for (x.offset = 0; x.offset <= 12; x.offset += 4)
    assert_success(hone_scal(handle, hone_real(2), x, NO_EVENTS));
  assert_success(hone_explain(handle, "saxpy 300", &(hone_choice){0}));

  const hone_view a = hone_matrix(buffers[0], HONE_F16, HONE_ROW_MAJOR, 6, 4);
  const hone_view b = hone_matrix(buffers[1], HONE_F32, HONE_COL_MAJOR, 4, 6);
  const hone_view c = hone_matrix(buffers[2], HONE_F32, HONE_COL_MAJOR, 6, 6);
  assert_success(hone_gemm(handle, HN_ONE, a, b, HN_ONE, c, NO_EVENTS));
  assert_success(hone_gemm(handle, HN_ONE, hone_transposed(b), b, HN_ZERO,
                           hone_structured(c, HONE_SYMMETRIC, HONE_UPPER), NO_EVENTS));
  assert_success(hone_gemm(handle, HN_ONE, c, c, HN_ZERO, c, NO_EVENTS));
}

static void a_call_is_written_once_with_what_selects_its_kernels(void **state) {
  (void)state;
  path = write_user_file("record", "");
  for (int run = 0; run < 2; run++) {
    run_program(make_calls, 0);
    assert_file_holds(path, "hone-workload 1\n"
                            "sscal 100 alpha=-1\n"
                            "sscal 100 alpha=-1 offsetc=4\n"
                            "sscal 100 alpha=-1 offsetc=8\n"
                            "hxsgemm 6 6 4 tn beta=1\n"
                            "ssyrk 6 4 ut\n"
                            "somatcopy 6 6\n"
                            "sgemm 6 6 6 nn\n");
  }
}

static void factorise(int unused) {
  (void)unused;
  hone_handle handle = open_mock(mock_roomy_gpu());
  cl_mem buffers[4];
  for (int i = 0; i < HN_COUNT(buffers); i++)
    buffers[i] = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, 1 << 20, NULL, NULL);
  const hone_view a = hone_matrix(buffers[0], HONE_C32, HONE_COL_MAJOR, 6, 6);
  const hone_view pivots = hone_vector(buffers[1], HONE_I32, 6);
  const hone_view b = hone_matrix(buffers[2], HONE_C32, HONE_ROW_MAJOR, 6, 2);
  const hone_view info = hone_vector(buffers[3], HONE_I32, 1);
  const hone_view real = hone_matrix(buffers[0], HONE_F32, HONE_COL_MAJOR, 6, 4);
  assert_success(
      hone_potrf(handle, hone_structured(a, HONE_HERMITIAN, HONE_UPPER), info, NO_EVENTS));
  assert_success(hone_getrf(handle, a, hone_vector(buffers[1], HONE_U32, 6), info, NO_EVENTS));
  assert_success(hone_getrs(handle, HONE_CONJ_TRANS, a, pivots, b, NO_EVENTS));
  assert_success(
      hone_det(handle, HONE_LOG_ABS, a, pivots, hone_vector(buffers[2], HONE_F32, 1), NO_EVENTS));
  assert_success(hone_ungqr(handle, real, hone_vector(buffers[1], HONE_F32, 0), NO_EVENTS));
}

static void a_factorisation_is_written_by_lapacks_name(void **state) {
  (void)state;
  path = write_user_file("record", "");
  run_program(factorise, 0);
  assert_file_holds(path, "hone-workload 1\n"
                          "cpotrf 6 u\n"
                          "cgetrf 6 6 typeb=u32\n"
                          "cgetrs 6 2 c formc=rows\n"
                          "cdet 6 l\n"
                          "sorgqr 6 4 0\n");
}

// A problem, and how its call is written if that is otherwise.
static const char *const layers[][2] = {
    {"q4_0xhgemm 512 4 256 tn"},
    {"q5_kxsgemm_few 512 2 256 tn", "q5_kxsgemm 512 2 256 tn"},
    {"q8_0xhgemv 64 96 t", "q8_0xhgemm 96 1 64 tn ldb=0 ldc=0"},
    {"hxq4_kgemm 3 40 512 tn ldb=301 offsetb=2 formc=rows"},
    {"i8xi8_sgemm_fused 64 32 48 tn with=rowscale+colscale typec=h typerowscale=s inccolscale=0"},
    {"i8xsgemm 64 32 48 tn"},
    {"e4m3gemm 64 32 48 tn"},
    {"sgemm_fused 64 32 48 nn activation=silu with=addend+gate batch=2 ldaddend=0 formgate=rows"},
    {"hgemm 64 2 48 tn batch=4 outer=3 stridea=0 outerstridec=-600"},
    {"hgemm 64 2 48 tn batch=4 outer=3", "hgemm 64 2 48 tn batch=12"},
    {"hxsgemm 64 32 48 nn math=narrow"},
    {"sgemm 64 32 48 nn math=narrow", "sgemm 64 32 48 nn"},
    {"q4_1xsgemm 64 200 32 tn math=tf32"},
    {"q6_komatcopy 256 5 typec=h"},
    {"sxe5m2convert 9 5 batch=2 outer=2 stridea=0",
     "somatcopy 9 5 batch=2 outer=2 stridea=0 typec=e5m2"},
    {"sgemm_grouped 20 16 8 4 nn bias=row stridebias=16"},
    {"sxq4_0gemm_grouped 2 16 32 4 tn by=indices"},
    {"hgemm_grouped 20 16 8 4 nt by=sizes+indices groups=9 beta=1"},
    {"hconvgemm 8 9 9 3 3 16 pad=1 layout=nhwc groups=2 bias=row with=addend batch=2 formc=rows"},
    {"sim2col 8 9 9 3 3 layout=nhwc"}};

static void run_layers(int unused) {
  (void)unused;
  hone_handle handle = open_mock(mock_roomy_gpu());
  cl_mem buffers[HN_SPEC_OPERANDS];
  for (int i = 0; i < HN_COUNT(buffers); i++)
    buffers[i] = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, 1 << 20, NULL, NULL);
  for (int i = 0; i < HN_COUNT(layers); i++) {
    hn_spec spec;
    hn_spec_call call;
    assert_success(hn_spec_parse(layers[i][0], &spec));
    assert_success(hn_spec_call_init(&call, &spec));
    for (int role = 0; role < HN_SPEC_OPERANDS; role++)
      call.views[role].buffer = call.views[role].type ? buffers[role] : NULL;
    assert_success(hone_set_math(handle, hn_spec_math(&spec)));
    assert_success(hn_spec_call_run(handle, &call));
  }
}

static void a_networks_call_is_written_as_its_problem(void **state) {
  (void)state;
  char wanted[4096] = "hone-workload 1\n";
  for (int i = 0; i < HN_COUNT(layers); i++)
    hn_append(wanted, sizeof wanted, "%s\n", layers[i][layers[i][1] != NULL]);
  path = write_user_file("record", "");
  run_program(run_layers, 0);
  assert_file_holds(path, wanted);
}

static void record_length(int64_t length) {
  hn_spec spec;
  assert_success(hn_spec_parse("saxpy 1", &spec));
  spec.sizes[0] = length;
  hn_record(&spec);
}

static void record_around_an_editor(int unused) {
  (void)unused;
  record_length(100);
  write_user_file("record", "# a longer file than before\r\nsaxpy 400\r\nsaxpy 5000");
  record_length(400);
  record_length(500);
}

static void a_file_may_change_meanwhile(void **state) {
  (void)state;
  path = write_user_file("record", "");
  run_program(record_around_an_editor, 0);
  assert_file_holds(path, "# a longer file than before\r\nsaxpy 400\r\nsaxpy 5000\nsaxpy 500\n");
}

static void decode(int unused) {
  (void)unused;
  run_decoder(open_mock(mock_roomy_gpu()), HONE_F16);
}

static void a_decoder_takes_few_lines(void **state) {
  (void)state;
  path = write_user_file("record", "");
  for (int run = 0; run < 2; run++) {
    run_program(decode, 0);
    assert_lists(6 * 512 + 1 + 2 * 2047, 32);
  }
}

enum { PROCESSES = 3, THREADS = 3, LENGTHS = 6000 };

// Every other thread has the same lengths as one in another process.
static void *record_lengths(void *share) {
  for (int length = 1 + *(int *)share % 6; length <= LENGTHS; length += 6)
    record_length(length);
  return NULL;
}

static void record_in_threads(int process) {
  pthread_t threads[THREADS];
  int shares[THREADS];
  for (int i = 0; i < THREADS; i++) {
    shares[i] = process * THREADS + i;
    assert_int_equal(pthread_create(&threads[i], NULL, record_lengths, &shares[i]), 0);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
}

static hone_status count_file(const char *name, void *count) {
  (void)name;
  ++*(int *)count;
  return HONE_SUCCESS;
}

static void threads_and_processes_lose_nothing(void **state) {
  (void)state;
  static const char own[] = "\xEF\xBB\xBFsaxpy 7 # mine\r\n\r\nSAXPY,8\r\n";
  path = write_user_file("record", own);
  pid_t children[PROCESSES];
  for (int i = 0; i < PROCESSES; i++)
    children[i] = start_program(record_in_threads, i);
  for (int i = 0; i < PROCESSES; i++)
    await_program(children[i]);
  assert_lists(LENGTHS, LENGTHS / 2);
  char *text = read_record();
  assert_memory_equal(text, own, strlen(own));
  free(text);

  char folder[HN_PATH_BYTES];
  int files = 0;
  assert_true(hn_user_folder(HN_DATA_FOLDER, folder));
  assert_success(hn_each_file(folder, "", count_file, &files));
  assert_int_equal(files, 1);
}

static void runs_are_merged(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"sdot 1..9+1\nsaxpy 3\nsdot 10\nsdot 4\nsdot 12\n", "sdot 1..10+1\nsaxpy 3\nsdot 12\n"},
      {"sdot 16..72+8\nsdot 20\nsdot 8\nsdot 80..160+8\n", "sdot 8..160+8\nsdot 20\n"},
      {"sgemm 1..63+1 1..63+1 64 nn\nsgemm 64 64 64 nn\n", "sgemm 1..64+1 1..64+1 64 nn\n"},
      {"sger 1..8+1 9\nsger 9 1..8+1\nsger 9 9\n", "sger 1..9+1 9\nsger 9 1..9+1\n"},
      {"sdot 8 batch=2..9+1\nsdot 8 batch=10\n", "sdot 8 batch=2..10+1\n"},
      {"sdot 1..9+1\n# mine\nsdot 10..19+1\nsdot 20\n", "sdot 1..9+1\n# mine\nsdot 10..20+1\n"},
      {"sdot 1\nsdot 2\nsdot 3\n", NULL},
      {"sdot 1..4096+1\nsdot 4097\n", NULL},
      {"sdot 1..9+1\nsdot 10 # mine\n", NULL},
      {"sdot 1..256\nsdot 257\n", NULL},
      {"sdot 1..20+2\nsdot 21\n", NULL},
      {"sdot 1..9+1\nsdot 10", NULL}};
  for (int i = 0; i < HN_COUNT(cases); i++) {
    char *merged = NULL;
    assert_success(hn_merge_runs(cases[i][0], &merged));
    assert_string_equal(merged ? merged : "unchanged", cases[i][1] ? cases[i][1] : "unchanged");
    free(merged);
  }
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_call_is_written_once_with_what_selects_its_kernels),
      cmocka_unit_test(a_factorisation_is_written_by_lapacks_name),
      cmocka_unit_test(a_networks_call_is_written_as_its_problem),
      cmocka_unit_test(a_file_may_change_meanwhile),
      cmocka_unit_test(a_decoder_takes_few_lines),
      cmocka_unit_test(threads_and_processes_lose_nothing),
      cmocka_unit_test(runs_are_merged)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
