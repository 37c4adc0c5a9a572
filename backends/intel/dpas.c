// GEMM on the matrix units of Intel's GPUs. See gemm_dpas.cl.
#include "intel/backend.h"
#include "matrix_units/pipeline.h"

// Those with 64 x 32 for a sub-group need the registers of 16 lanes.
static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile_m=256 tile_n=128 warp_m=64"},
    {HN_ON_GPU, HN_FOR(HN_MEDIUM), "tile_m=128 tile_n=128 warp_m=64"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile_m=256 tile_n=128"},
    {HN_ON_GPU, HN_FOR_BIG, "tile_m=128 tile_n=128"},
    {HN_ON_GPU, HN_FOR_SQUARE, "tile_m=64 tile_n=64 warp_m=16"},
    {HN_ON_GPU, HN_FOR_LITTLE, "tile_m=32 tile_n=32 warp_m=16 warp_n=16"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "tile_m=64 tile_n=16 warp_m=16 warp_n=16 fill=8"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "tile_m=16 tile_n=64 warp_m=16 warp_n=16 fill=8"},
};

enum { USUAL_REGISTERS = 128 };

static bool is_offered(const hn_device *device) {
  return hn_has_architecture(device, "xe-hpg xe-hpc xe2");
}

// The instruction has the width of the smallest sub-group.
static int lanes_of(const hn_device *device) {
  return device->profile.sub_group_sizes & -device->profile.sub_group_sizes;
}

static hn_layer layer(const hn_device *device, hn_precision precision) {
  const hone_type input = hn_input_type(precision);
  const int lanes = lanes_of(device);
  if (!is_offered(device) || !device->has_dpas || (lanes != 8 && lanes != 16))
    return (hn_layer){.missing = "it needs an Intel GPU with matrix units"};
  if (!hn_has_intel_driver(device))
    return (hn_layer){.missing = "it needs Intel's own driver"};
  const bool takes_tf32 = precision.math == HONE_MATH_TF32 && device->has_dpas_tf32 && lanes == 16;
  if (input != HONE_F16 && input != HONE_BF16 && input != HONE_I8 && !takes_tf32)
    return (hn_layer){.missing = device->has_dpas_tf32
                                     ? "it takes only half, bfloat16, int8 and tf32"
                                     : "it takes only half, bfloat16 and int8"};
  return (hn_layer){.lanes = lanes,
                    .block_m = lanes,
                    .block_n = 8,
                    .step_bytes = 32,
                    .fragment_words = 8,
                    .registers = 2 * USUAL_REGISTERS,
                    .rate = hn_matrix_rate(device, precision)};
}

// By the restrictions of cl_intel_subgroup_2d_block_io. A list's problem with alpha = 0 must read
// nothing.
static bool suits_2d_reads(const hn_device *device, const hn_problem *problem,
                           const hn_operand *lines) {
  const hn_operand stored = hn_is_along_k(lines) ? hn_transpose(*lines) : *lines;
  const int64_t width = stored.rows * hn_size(stored.type);
  const int64_t pitch = stored.at.col_stride * hn_size(stored.type);
  const int64_t most = 1 << 24;
  return device->has_2d_block_io && lanes_of(device) == 16 &&
         !hn_is_disabled(device, "2d_blocks") && !hn_listing_of(problem) && !problem->window &&
         hn_alignment(problem, lines) >= 64 && width >= 64 && width % 4 == 0 && width <= pitch &&
         pitch <= most && stored.cols <= most;
}

static void complete(const hn_device *device, const hn_inputs *inputs, int registers,
                     hn_variant *variant) {
  hn_define(variant, "lanes", lanes_of(device));
  hn_define(variant, "a_direct", suits_2d_reads(device, inputs->problem, &inputs->a));
  // No 2D read transposes into the form that B must have.
  hn_define(variant, "b_direct",
            hn_is_along_k(&inputs->b) && suits_2d_reads(device, inputs->problem, &inputs->b));
  if (registers > USUAL_REGISTERS)
    variant->option = "-cl-intel-256-GRF-per-thread";
}

HN_DEFINE_PIPELINED(dpas, presets, is_offered, layer, complete);
