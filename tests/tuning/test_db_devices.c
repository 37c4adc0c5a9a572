// Devices that are not here: who they are taken for, and that the shipped database serves them.
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "db/store.h"
#include "db/subject.h"
#include "device/architecture.h"
#include "plan/solver.h"
#include "selection.h"
#include "support/support.h"
#include "tuning/lookup.h"

#define NVIDIA(text, capability)                                                                   \
  { .vendor = "NVIDIA Corporation", .name = {text}, .compute_capability = (capability) }
#define AMD(text, product)                                                                         \
  {                                                                                                \
    .vendor = "Advanced Micro Devices, Inc.", .name = {text}, .board = { product }                 \
  }
#define GPU(maker, text)                                                                           \
  {                                                                                                \
    .vendor = {maker}, .name = { text }                                                            \
  }
#define CPU(runtime, text, floats)                                                                 \
  { .kind = HN_CPU, .platform = {runtime}, .name = {text}, .vector_floats = (floats) }
#define POCL "Portable Computing Language"
#define INTEL "Intel(R) Corporation"

static const struct {
  hn_device device;
  const char *file_name;
} known[] = {
    {NVIDIA("NVIDIA H100 80GB HBM3", 90), "nvidia-gpu-sm_90-h100-80gb-hbm3"},
    {NVIDIA("GeForce GTX 1660 SUPER", 75), "nvidia-gpu-sm_75-geforce-gtx-1660-super"},
    {NVIDIA("NVIDIA GeForce GTX 1660 Super", 0), "nvidia-gpu-sm_75-geforce-gtx-1660-super"},
    {NVIDIA("Tesla K80", 37), "nvidia-gpu-sm_37-tesla-k80"},
    {AMD("Fiji", "AMD Radeon (TM) R9 Nano"), "amd-gpu-gfx803-radeon-r9-nano"},
    {AMD("gfx803", "Radeon R9 Nano"), "amd-gpu-gfx803-radeon-r9-nano"},
    {AMD("Fiji", ""), "amd-gpu-gfx803-gfx803"},
    {AMD("gfx90a:sramecc+:xnack-", ""), "amd-gpu-gfx90a-gfx90a"},
    {AMD("gfx942:xnack-", "AMD Instinct MI300X"), "amd-gpu-gfx942-instinct-mi300x"},
    {AMD("gfx1030", "AMD Radeon RX 6800"), "amd-gpu-gfx1030-radeon-rx-6800"},
    {GPU("AMD", "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 17.0.6, DRM 3.54)"),
     "amd-gpu-gfx1030-radeon-rx-6800"},
    {GPU("AMD", "AMD Radeon Pro 5500M Compute Engine"), "amd-gpu-gfx1010-radeon-pro-5500m"},
    {GPU("AMD", "AMD Radeon Pro 555X Compute Engine"), "amd-gpu-gfx803-radeon-pro-555x"},
    {GPU("AMD", "AMD Radeon RX 640"), "amd-gpu-gfx803-radeon-rx-640"},
    {GPU("AMD", "AMD Radeon R9 M370X Compute Engine"), "amd-gpu-gfx600-radeon-r9-m370x"},
    {AMD("Stoney", "AMD Radeon R4 Graphics"), "amd-gpu-gfx810-radeon-r4-graphics"},
    {{.vendor = "Microsoft", .vendor_id = 0x10de, .name = "NVIDIA GeForce RTX 3080"},
     "nvidia-gpu-sm_86-geforce-rtx-3080"},
    {{.vendor = "Microsoft", .vendor_id = 0x4d4f4351, .name = "Qualcomm(R) Adreno(TM) X1-85 GPU"},
     "qualcomm-gpu-a7xx-adreno-x1-85-gpu"},
    {{.vendor = "Microsoft", .vendor_id = 0x1414, .name = "Microsoft Basic Render Driver"},
     "microsoft-gpu-unknown-microsoft-basic-render-driver"},
    {{.vendor = INTEL, .name = "Intel(R) Graphics", .intel_generation = 20},
     "intel-gpu-xe2-graphics"},
    {GPU(INTEL, "Intel(R) Iris(TM) Graphics 6100"), "intel-gpu-gen8-iris-graphics-6100"},
    {GPU(INTEL, "Intel(R) UHD Graphics 630 [0x3e9b]"), "intel-gpu-gen9-uhd-graphics-630"},
    {GPU(INTEL, "Intel(R) UHD Graphics 730"), "intel-gpu-xe-lp-uhd-graphics-730"},
    {GPU(INTEL, "Intel(R) Arc(TM) A380 Graphics"), "intel-gpu-xe-hpg-arc-a380-graphics"},
    {GPU(INTEL, "Intel(R) Arc(TM) B580 Graphics"), "intel-gpu-xe2-arc-b580-graphics"},
    {GPU("ARM", "Mali-G78 r1p1"), "arm-gpu-valhall-mali-g78"},
    {GPU("ARM", "Mali-G72"), "arm-gpu-bifrost-mali-g72"},
    {GPU("ARM", "Mali-T860"), "arm-gpu-midgard-mali-t860"},
    {GPU("Apple", "Apple M3 Pro"), "apple-gpu-m3-apple-m3-pro"},
    {GPU("QUALCOMM", "QUALCOMM Adreno(TM) 619"), "qualcomm-gpu-a6xx-adreno-619"},
    {{.vendor = "QUALCOMM", .name = "QUALCOMM Adreno(TM)", .version = "OpenCL 2.0 Adreno(TM) 619"},
     "qualcomm-gpu-a6xx-adreno-619"},
    {CPU(POCL, "pthread-haswell-AMD EPYC", 8), "pocl-cpu-avx2-amd-epyc"},
    {CPU(POCL, "cpu-znver3-AMD EPYC", 8), "pocl-cpu-avx2-amd-epyc"},
    {CPU("Intel(R) OpenCL", "AMD EPYC", 8), "intel-cpu-avx2-amd-epyc"},
    {CPU(POCL, "cpu-skylake-avx512-Intel(R) Xeon(R) Gold 6148 CPU @ 2.40GHz", 16),
     "pocl-cpu-avx512-intel-xeon-gold-6148"},
    {CPU(POCL, "cpu-apple-m1-Apple M1", 4), "pocl-cpu-neon-apple-m1"},
    {GPU("../..", "../../etc/passwd"), "unknown-gpu-unknown-etc-passwd"},
    {GPU("", ""), "unknown-gpu-unknown-unknown"},
};

static void a_device_keeps_its_file_under_any_driver(void **state) {
  (void)state;
  for (int i = 0; i < HN_COUNT(known); i++) {
    const hn_identity identity = hn_identify(&known[i].device);
    char name[HN_FILE_NAME_BYTES];
    hn_identity_file_name(&identity, name);
    name[strlen(name) - strlen(HN_FILE_SUFFIX)] = '\0';
    assert_string_equal(name, known[i].file_name);
  }
}

static void architectures_are_nearest_their_lineage(void **state) {
  (void)state;
  // An architecture, a nearer one, and a farther one.
  static const char *const triples[][3] = {
      {"sm_80", "sm_120", "sm_75"},     {"sm_86", "sm_89", "sm_80"},
      {"gfx90c", "gfx803", "gfx90a"},   {"gfx908", "gfx942", "gfx906"},
      {"gfx1010", "gfx1201", "gfx950"}, {"xe-lp", "gen9", "xe-hpg"},
      {"neon", "avx2", "avx512"},       {"a8xx", "a7xx", "a6xx"},
      {HN_UNKNOWN, "gen9", "xe-hpg"}};
  for (int i = 0; i < HN_COUNT(triples); i++) {
    hn_identity gpus[3];
    for (int j = 0; j < 3; j++) {
      gpus[j] = (hn_identity){.vendor = "intel", .kind = HN_GPU};
      hn_append(gpus[j].architecture, sizeof gpus[j].architecture, "%s", triples[i][j]);
    }
    assert_true(hn_architecture_distance(&gpus[0], &gpus[1]) <
                hn_architecture_distance(&gpus[0], &gpus[2]));
  }
}

static hn_database shipped;

// Every case has a candidate that fits. If `from_database`, it is more than a preset.
static void assert_served(const db_subject *subject, bool from_database) {
  hn_case cases[CLI_MAX_CLASS_CASES];
  const hn_precisions all = hn_unmixed_precisions();
  const int count = cli_list_class_cases(subject->identity.kind, &all, cases);
  for (int i = 0; i < count; i++) {
    hn_advice *advice = NULL;
    assert_success(
        hn_look_up(&shipped, &subject->device, &subject->identity, &cases[i], 1, &advice));
    assert_true(advice->count > 0);
    for (int j = 0; j < advice->count; j++)
      assert_null(
          hn_why_unsupported(&advice->candidates[j].config, &subject->device, cases[i].precision));
    // The preset of a solver for the GPU's matrix units rightly comes first.
    const hn_candidate *first = &advice->candidates[0];
    first +=
        advice->count > 1 && first->config.space->is_offered && !strcmp(first->origin, HN_BUILT_IN);
    // Starting points come from CLBlast's results, and it has no factorisations and no gemm_few.
    if (from_database && !hn_families[cases[i].family].is_factorisation &&
        cases[i].family != HN_FEW &&
        hn_same_precision(cases[i].precision, hn_precision_of(HONE_F32)) &&
        !strstr(first->origin, subject->identity.vendor))
      fail_msg("%s gets %s", subject->identity.name, first->origin);
    free(advice);
  }
}

static bool has_starting_points(const hn_identity *identity) {
  bool found = false;
  for (int i = 0; i < shipped.count; i++)
    found |= hn_same_vendor(&shipped.entries[i].file.identity, identity);
  // The presets of a solver for newer NVIDIA GPUs may rightly come first.
  return found && identity->kind == HN_GPU && strcmp(identity->vendor, "nvidia") != 0;
}

static void assert_served_under_any_limits(const hn_device *reported) {
  const hn_identity identity = hn_identify(reported);
  db_subject subject = db_absent_subject(&identity);
  assert_served(&subject, has_starting_points(&identity));
  subject.device.max_group_size = 64;
  subject.device.local_bytes = 16 << 10;
  assert_served(&subject, false);
}

static void known_names_get_parameters_that_fit(void **state) {
  (void)state;
  for (int i = 0; i < HN_COUNT(known); i++)
    assert_served_under_any_limits(&known[i].device);
}

// The columns are kernel, precision, type, vendor, architecture and device.
static hn_device device_of_line(const char *line) {
  char columns[6][HN_NAME_BYTES] = {""};
  for (int i = 0; i < HN_COUNT(columns); i++) {
    const int length = (int)strcspn(line, "\t\n");
    hn_append(columns[i], HN_NAME_BYTES, "%.*s", length, line);
    line += length + (line[length] == '\t');
  }
  hn_device device = {.kind = strcmp(columns[2], "GPU") == 0   ? HN_GPU
                              : strcmp(columns[2], "CPU") == 0 ? HN_CPU
                                                               : HN_ACCELERATOR,
                      .vector_floats = 8};
  const bool has_board = strcmp(columns[3], "AMD") == 0 && strcmp(columns[4], "default") != 0;
  memcpy(device.vendor, columns[3], HN_NAME_BYTES);
  memcpy(device.platform, columns[3], HN_NAME_BYTES);
  memcpy(device.version, columns[4], HN_NAME_BYTES);
  memcpy(device.name, columns[has_board ? 4 : 5], HN_NAME_BYTES);
  if (has_board)
    memcpy(device.board, columns[5], HN_NAME_BYTES);
  if (strncmp(columns[4], "SM", 2) == 0)
    device.compute_capability = (int)(10 * strtod(columns[4] + 2, NULL) + 0.5);
  return device;
}

static void listed_names_get_parameters_that_fit(void **state) {
  (void)state;
  const char *path = getenv("HONE_TEST_DEVICE_NAMES");
  if (!path)
    skip();
  char *text = NULL;
  size_t size = 0;
  assert_success(hn_read_file(path, HN_MAX_FILE_BYTES, &text, &size));
  static hn_identity seen[1024];
  int count = 0;
  for (const char *end = strchr(text, '\n'); end && end[1]; end = strchr(end + 1, '\n')) {
    const hn_device device = device_of_line(end + 1);
    assert_true(count < HN_COUNT(seen));
    seen[count] = hn_identify(&device);
    int first = 0;
    while (!hn_same_device(&seen[first], &seen[count]))
      first++;
    if (first == count && strcmp(seen[count].name, "default") != 0) {
      assert_served_under_any_limits(&device);
      count++;
    }
  }
  free(text);
  print_message("%d devices\n", count);
  assert_true(count > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_device_keeps_its_file_under_any_driver),
                                     cmocka_unit_test(architectures_are_nearest_their_lineage),
                                     cmocka_unit_test(known_names_get_parameters_that_fit),
                                     cmocka_unit_test(listed_names_get_parameters_that_fit)};
  shipped.spaces = hn_all_spaces();
  if (hn_database_add_shipped(&shipped, hn_shipped_files) != HONE_SUCCESS)
    return 1;
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  hn_database_close(&shipped);
  return failures;
}
