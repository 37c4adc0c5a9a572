#include "device/figures.h"

#include <string.h>

#include "base/integer.h"
#include "device/architecture.h"

// The first row that fits wins, and each vendor's last fits all. A core is NVIDIA's SM, AMD's CU
// (half a WGP), Intel's Xe-core or sub-slice, Arm's shader core, Adreno's SP, or a CPU's thread.
// clang-format off
//                    units       MHz      fp64  memory       KiB       matrix: fp16, bf16, fp19,
//                      sub-group     fp32    dot     cache     launch          fp32, fp64, int8
static const hn_figures nvidia[] = {
  {"sm_2|sm_3",           1, 32,  875, 192,   8, 0, 15, 30,  100,   6, {0}},
  {"sm_5",                1, 32, 1200, 128,   4, 0, 12, 28,  128,   5, {0}},
  {"sm_60",               1, 32, 1400,  64,  32, 0, 10, 28,   73,   5, {0}},
  {"sm_6",                1, 32, 1700, 128,   4, 1, 13, 35,  100,   5, {0}},
  {"sm_70|sm_72",         1, 32, 1500,  64,  32, 1, 10, 30,   77,   5, {512, 0, 0, 0, 0, 0}},
  {"sm_75:gtx|mx",        1, 32, 1700,  64,   2, 1, 10, 28,   64, 4.3, {0}},
  {"sm_75",               1, 32, 1700,  64,   2, 1,  9, 28,   88, 4.3, {256, 0, 0, 0, 0, 1024}},
  {"sm_80",               1, 32, 1410,  64,  32, 1, 14, 35,  380, 4.3, {1024, 1024, 512, 0, 64, 2048}},
  {"sm_86|sm_87",         1, 32, 1750, 128,   2, 1, 10, 28,   75, 4.3, {256, 256, 128, 0, 2, 1024}},
  {"sm_90:h100",          1, 32, 1980, 128,  64, 1, 22, 62,  388, 4.3, {2048, 2048, 1024, 0, 128, 4096}},
  {"sm_90:h200",          1, 32, 1980, 128,  64, 1, 32, 62,  388, 4.3, {2048, 2048, 1024, 0, 128, 4096}},
  {"sm_90:h20",           1, 32, 1980, 128,   2, 1, 45, 62,  780, 4.3, {512, 512, 256, 0, 2, 1024}},
  {"sm_90",               1, 32, 1980, 128,   2, 1, 22, 62,  388, 4.3, {2048, 2048, 1024, 0, 2, 4096}},
  {"sm_100",              1, 32, 1900, 128,  64, 1, 46, 62,  870, 4.3, {4096, 4096, 2048, 0, 64, 8192}},
  {"",                    1, 32, 2500, 128,   2, 1,  9, 38,  600, 4.3, {256, 256, 128, 0, 2, 1024}},
};
static const hn_figures amd[] = {
  {"tera|gfx6|gfx7|gfx8", 1, 64, 1100,  64,   4, 0,  6, 16,   48,   8, {0}},
  {"gfx906",              1, 64, 1700,  64,  16, 1, 13, 26,   64,   6, {0}},
  {"gfx908",              1, 64, 1500,  64,  32, 1,  8, 22,   68,   6, {512, 256, 0, 128, 0, 512}},
  {"gfx90a",              1, 64, 1700, 128,  64, 1, 12, 30,   75,   6, {512, 512, 0, 128, 128, 512}},
  {"gfx94|gfx95",         1, 64, 2100, 128,  64, 1, 14, 45,  860,   6, {1024, 1024, 512, 128, 128, 2048}},
  {"gfx9",                1, 64, 1500,  64,   4, 0,  6, 20,   64,   8, {0}},
  {"gfx101",              1, 32, 1800,  64,   4, 0, 10, 28,  100,   6, {0}},
  {"gfx10",               1, 32, 2300,  64,   4, 1,  7, 22, 1600,   6, {0}},
  {"gfx11",               1, 32, 2400, 128,   2, 1,  9, 26, 1024,   6, {256, 256, 0, 0, 0, 256}},
  {"gfx12",               1, 32, 2800, 128,   2, 1,  9, 30, 1024,   6, {512, 512, 0, 0, 0, 1024}},
  {"",                    1,  0, 2000,  64,   4, 0,  8, 22,  128,   8, {0}},
};
static const hn_figures intel[] = {
  {"gen7",               10,  0, 1100,  80,  20, 0, 10, 40,    0,  15, {0}},
  {"gen",                 8,  0, 1100,  64,  16, 0,  9, 40,    0,  12, {0}},
  {"xe-hpg",             16,  0, 2100, 128,   4, 1, 14, 45,    0,   8, {1024, 1024, 0, 0, 0, 2048}},
  {"xe-hpc",              8,  0, 1600, 128, 128, 1, 16, 40,    0,   8, {2048, 2048, 1024, 0, 0, 4096}},
  {"xe2",                 8,  0, 2600, 128,   8, 1, 19, 55,    0,   8, {1024, 1024, 512, 0, 0, 2048}},
  {"",                   16,  0, 1300, 128,   4, 1, 10, 40,    0,  10, {0}},
};
static const hn_figures arm[] = {
  {"midgard",             1,  0,  650,  16,   4, 0,  2,  5,    0,  40, {0}},
  {"bifrost",             1,  0,  800,  24,   1, 0,  2,  6,    0,  30, {0}},
  {":g57|g68|g77|g78",    1, 16,  850,  32,   1, 1,  3,  8,    0,  25, {0}},
  {"",                    1, 16,  900,  64,   1, 1,  5, 14,    0,  20, {0}},
};
static const hn_figures qualcomm[] = {
  {"a7|a8",               1, 64,  800, 256,   1, 1,  9, 30,    0,  20, {0}},
  {"",                    1, 64,  650, 256,   1, 0, 12, 35,    0,  30, {0}},
};
static const hn_figures apple[] = {
  {"",                    1, 32, 1300, 128,   1, 0,  9, 25,   96,  15, {0}},
};
static const hn_figures cpu[] = {
  {"avx512",              1,  0, 2500,  32,  16, 0, 16, 25,    0,  10, {0}},
  {"avx2",                1,  0, 3000,  16,   8, 0, 16, 25,    0,  10, {0}},
  {"",                    1,  0, 2500,   8,   4, 0, 12, 20,    0,  10, {0}},
};
static const hn_figures other[] = {
  {"",                    1,  0, 1000,  64,   4, 0,  8, 20,    0,  10, {0}},
};
// clang-format on

static bool fits(const char *chips, const hn_identity *identity) {
  const char *products = strchr(chips, ':');
  if (products && !hn_has_clue(identity->name, products + 1))
    return false;
  for (size_t length;; chips += length + 1) {
    length = strcspn(chips, "|:");
    if (strncmp(identity->architecture, chips, length) == 0)
      return true;
    if (chips[length] != '|')
      return false;
  }
}

const hn_figures *hn_figures_of(const hn_identity *identity) {
  static const struct {
    const char *name;
    const hn_figures *rows;
  } vendors[] = {{"nvidia", nvidia}, {"amd", amd},           {"intel", intel},
                 {"arm", arm},       {"qualcomm", qualcomm}, {"apple", apple}};
  const hn_figures *row = identity->kind == HN_CPU ? cpu : other;
  for (int i = 0; i < HN_COUNT(vendors) && identity->kind == HN_GPU; i++)
    if (strcmp(identity->vendor, vendors[i].name) == 0)
      row = vendors[i].rows;
  while (!fits(row->chips, identity))
    row++;
  return row;
}
