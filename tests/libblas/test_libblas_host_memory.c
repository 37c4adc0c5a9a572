// The limits of control groups, in made-up copies of /proc and /sys.
#include <string.h>
#include <unistd.h>

#include "support/folders.h"
#include "worker/host_memory.h"

static const char *root;

static int with_empty_root(void **state) {
  (void)state;
  root = use_empty_folders();
  return 0;
}

static void put(const char *folder, const char *name, const char *text) {
  char parent[HN_PATH_BYTES], path[HN_PATH_BYTES];
  assert_success(hn_join_path(root, folder, parent));
  assert_success(hn_make_folder(parent));
  assert_success(hn_join_path(parent, name, path));
  assert_success(hn_replace_file(path, text, strlen(text), false));
}

static void test_without_a_limit_it_is_the_machines(void **state) {
  (void)state;
  const int64_t machine = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  assert_int_equal(blas_host_memory(root), machine);
  put("proc/self", "cgroup", "4:memory:/user\n0::/user\n");
  put("sys/fs/cgroup/user", "memory.max", "max\n");
  put("sys/fs/cgroup/memory/user", "memory.limit_in_bytes", "9223372036854771712\n");
  assert_int_equal(blas_host_memory(root), machine);
}

static void test_the_least_of_the_ancestors_binds(void **state) {
  (void)state;
  put("proc/self", "cgroup", "0::/slurm/job_7/step_0\n");
  put("sys/fs/cgroup/slurm", "memory.max", "9000000\n");
  put("sys/fs/cgroup/slurm/job_7", "memory.max", "5000000\n");
  put("sys/fs/cgroup/slurm/job_7/step_0", "memory.max", "max\n");
  put("sys/fs/cgroup/slurm/job_", "memory.max", "1000000\n");
  assert_int_equal(blas_host_memory(root), 5000000);
  put("sys/fs/cgroup/slurm/job_7/step_0", "memory.max", "4000000\n");
  assert_int_equal(blas_host_memory(root), 4000000);
}

static void test_a_container_sees_its_group_at_the_top(void **state) {
  (void)state;
  put("proc/self", "cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/3f1c\n");
  put("sys/fs/cgroup/memory", "memory.limit_in_bytes", "7000000\n");
  put("sys/fs/cgroup/memory/other", "memory.limit_in_bytes", "1000000\n");
  assert_int_equal(blas_host_memory(root), 7000000);
  put("proc/self", "cgroup", "0::/\n");
  put("sys/fs/cgroup", "memory.max", "6000000\n");
  assert_int_equal(blas_host_memory(root), 6000000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(test_without_a_limit_it_is_the_machines, with_empty_root),
      cmocka_unit_test_setup(test_the_least_of_the_ancestors_binds, with_empty_root),
      cmocka_unit_test_setup(test_a_container_sees_its_group_at_the_top, with_empty_root)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
