// The host's side of parts/pipeline.cl, the GEMM that every vendor's matrix instruction shares. A
// solver on it only describes its layer, and says which devices have that.
#ifndef HONE_MATRIX_UNITS_PIPELINE_H
#define HONE_MATRIX_UNITS_PIPELINE_H

#include "matrix_units/job.h"
#include "plan/cost_model.h"

// A layer, as it is on one device in one precision.
typedef struct hn_layer {
  const char *missing;  // why the device lacks it; the rest then does not count
  int lanes;            // of a warp
  int block_m, block_n; // the lines of A and of B in a fragment
  int step_bytes;       // of K in a fragment
  int fragment_words;   // that a lane holds of A's
  int registers;        // the most that a lane can have, of 32 bits
  int local_bytes;      // the most, if its kernel may skip the driver's limits; otherwise 0
  bool has_short_sums;  // beside its sums, within a tile
  double rate;          // multiply-adds a second
} hn_layer;

typedef struct hn_pipelined {
  hn_solver solver;
  const hn_source *source;
  hn_layer (*layer)(const hn_device *device, hn_precision precision);
  // Adds what its kernel must be told besides. `registers` is an estimate. May be NULL.
  void (*complete)(const hn_device *device, const hn_inputs *inputs, int registers,
                   hn_variant *variant);
} hn_pipelined;

enum { HN_PIPELINE_PARAMETER_COUNT = 7 };
extern const hn_parameter hn_pipeline_parameters[HN_PIPELINE_PARAMETER_COUNT];
extern const hn_gemm_model hn_pipeline_model;

// For the solver's functions of the same names. `p` has the parameters' values.
const char *hn_pipeline_why_unsupported(const hn_pipelined *pipelined, const int *p,
                                        const hn_device *device, hn_precision precision);
hone_status hn_pipeline_plan(const hn_pipelined *pipelined, hn_plan *plan,
                             const hn_problem *problem, const int *p);

// Defines the hn_pipelined `hn_gemm_NAME`, for the kernel gemm_NAME. None of these solvers has run
// on all the GPUs that it is for.
#define HN_DEFINE_PIPELINED(name, presets, offered, layer, complete)                               \
  extern const hn_pipelined hn_gemm_##name;                                                        \
  static const char *why_##name##_unsupported(const int *values, const hn_device *device,          \
                                              hn_precision precision) {                            \
    return hn_pipeline_why_unsupported(&hn_gemm_##name, values, device, precision);                \
  }                                                                                                \
  static hone_status plan_##name(hn_plan *plan, const hn_problem *problem, const int *values) {    \
    return hn_pipeline_plan(&hn_gemm_##name, plan, problem, values);                               \
  }                                                                                                \
  const hn_pipelined hn_gemm_##name = {                                                            \
      {{#name, HN_GEMM, 1, HN_ON_GPU, hn_pipeline_parameters, HN_PIPELINE_PARAMETER_COUNT,         \
        presets, HN_COUNT(presets), why_##name##_unsupported, .is_offered = (offered)},            \
       .plan = plan_##name,                                                                        \
       .model = &hn_pipeline_model,                                                                \
       .takes = HN_CODED_FACTORS | HN_GROUPS | HN_FOR_MATRIX_UNITS | HN_PATCHES_IN_B,              \
       .is_unproven = true},                                                                       \
      &hn_gemm_##name##_source,                                                                    \
      layer,                                                                                       \
      complete}

// The classes that presets serve.
enum {
  HN_FOR_BIG = HN_FOR(HN_LARGE) | HN_FOR(HN_MEDIUM),
  HN_FOR_LITTLE = HN_FOR(HN_SMALL) | HN_FOR(HN_RAGGED),
  HN_FOR_SQUARE = HN_FOR_BIG | HN_FOR(HN_DEEP) | HN_FOR(HN_BATCHED) | HN_FOR(HN_SHALLOW)
};

#endif
