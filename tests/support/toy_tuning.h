// Made-up solvers, devices and files, so that the database's tests do not move with the kernels.
#ifndef HONE_TESTS_TOY_TUNING_H
#define HONE_TESTS_TOY_TUNING_H

#include "support/folders.h"
#include "tuning/database.h"

// Two solvers of GEMM. "plain", at version 2, has tile (1 to 8, and at most the device's group
// size; the preset is 1) and depth (1 or 2). "fancy" has stages (the preset is 4, and comes first),
// and needs compute capability 80.
extern const hn_space *const toy_spaces[];

// The same with "narrow" for "fancy", which runs only the modes of single precision.
extern const hn_space *const toy_spaces_with_modes[];

// A GPU whose driver is "1.0".
hn_device toy_gpu(const char *vendor, const char *name, int compute_capability);

hn_config toy_config(const char *text);

// The opening lines of a file, and of a section with one problem.
#define TOY_FILE(vendor, kind, architecture, name)                                                 \
  "hone-tuning 1\nvendor " vendor "\nkind " kind "\narchitecture " architecture "\ndevice " name   \
  "\n"
#define TOY_SECTION(type, driver)                                                                  \
  "[gemm " type " large]\ndriver " driver "\nproblem " type "gemm 9 9 9 nn\n"

#endif
