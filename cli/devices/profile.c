#include "devices/profile.h"

#include <stdio.h>

static const char *const arithmetic_names[HN_ARITHMETIC_COUNT] = {
    [HN_FP16] = "fp16", [HN_BF16] = "bf16", [HN_FP19] = "tf32",
    [HN_FP32] = "fp32", [HN_FP64] = "fp64", [HN_INT8] = "int8"};

// In operations a second, as data sheets and `hone bench` count them.
static void print_rates(const double *rates, bool with_narrow) {
  const char *lead = "";
  for (int i = 0; i < HN_ARITHMETIC_COUNT; i++)
    if (rates[i] > 0 && (with_narrow || i == HN_FP32 || i == HN_FP64)) {
      printf("%s%s %.0f", lead, arithmetic_names[i], 2e-9 * rates[i]);
      lead = ", ";
    }
  puts(*lead ? " GFLOP/s" : "none");
}

static void print_features(const hn_profile *profile) {
  printf("OpenCL C %d.%d%s%s%s", profile->c_version / 100, profile->c_version / 10 % 10,
         profile->has_fp16 ? ", fp16" : "", profile->has_dot ? ", int8 dot product" : "",
         profile->has_svm ? ", SVM" : "");
  const char *lead = ", sub-groups of ";
  for (int size = 1; size <= profile->sub_group_sizes; size *= 2)
    if (profile->sub_group_sizes & size) {
      printf("%s%d", lead, size);
      lead = " or ";
    }
  putchar('\n');
}

void cli_print_profile(const hn_profile *profile, int indent, int width) {
#define LABEL(text) printf("%*s%-*s", indent, "", width, text)
  LABEL("profile");
  puts(profile->is_measured ? "measured" : "estimated; \"hone tune\" measures it");
  LABEL("cores");
  printf("%s%d of %d lanes, %.1f us a launch\n", profile->hides_cores ? "about " : "",
         profile->cores, profile->lanes, 1e6 * profile->launch_seconds);
  LABEL("peak");
  print_rates(profile->rate, false);
  LABEL("matrix");
  print_rates(profile->matrix_rate, true);
  LABEL("bandwidth");
  printf("%.0f GB/s, and %.0f GB/s from ", 1e-9 * profile->bandwidth,
         1e-9 * profile->cache_bandwidth);
  if (profile->cache_bytes)
    printf("%lld KiB of ", (long long)(profile->cache_bytes >> 10));
  puts("cache");
  if (profile->c_version) {
    LABEL("features");
    print_features(profile);
  }
#undef LABEL
}

static json_t *pack_rates(const double *rates) {
  json_t *object = json_object();
  for (int i = 0; i < HN_ARITHMETIC_COUNT; i++)
    if (rates[i] > 0)
      json_object_set_new(object, arithmetic_names[i], json_real(2 * rates[i]));
  return object;
}

json_t *cli_json_profile(const hn_profile *profile) {
  json_t *sizes = json_array();
  for (int size = 1; size <= profile->sub_group_sizes; size *= 2)
    if (profile->sub_group_sizes & size)
      json_array_append_new(sizes, json_integer(size));
  return json_pack(
      "{sb si si so so sf sf sI sf so sb sb sb si}", "measured", profile->is_measured, "cores",
      profile->cores, "lanes", profile->lanes, "operations_per_second", pack_rates(profile->rate),
      "matrix_operations_per_second", pack_rates(profile->matrix_rate), "bytes_per_second",
      profile->bandwidth, "cache_bytes_per_second", profile->cache_bandwidth, "cache_bytes",
      (json_int_t)profile->cache_bytes, "launch_seconds", profile->launch_seconds,
      "sub_group_sizes", sizes, "fp16", profile->has_fp16, "dot_product", profile->has_dot, "svm",
      profile->has_svm, "opencl_c_version", profile->c_version);
}
