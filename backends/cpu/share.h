// What the solvers for CPUs have in common. Their work-groups are single threads, which compute in
// explicit vectors: see parts/simd.cl.
#ifndef HONE_CPU_SHARE_H
#define HONE_CPU_SHARE_H

#include "plan/emit.h"

// Entries for an array of hn_parameter.
// clang-format off
// How many of the device's vector registers make one of the kernel's vectors, of up to 16 reals.
#define HN_WIDTH_PARAMETER {"width", HN_COMPILED, 1, HN_VALUES(1, 2)}
// Work-groups for each core.
#define HN_FILL_PARAMETER {"fill", HN_AT_LAUNCH, 2, HN_VALUES(1, 2, 4, 8)}
// How many KiB of a vector are kept at hand.
#define HN_STRIP_PARAMETER {"strip", HN_COMPILED, 8, HN_VALUES(1, 4, 8, 16, 32)}
// How many columns are read side by side.
#define HN_COLUMNS_PARAMETER {"columns", HN_COMPILED, 4, HN_VALUES(2, 4, 6, 8)}
// clang-format on

int hn_vector_registers(const hn_device *device);

// The reals in one of the device's vector registers, when it computes for `type`.
int hn_register_reals(const hn_device *device, hone_type type);

// The numbers in a kernel's vector.
int hn_per_vector(const hn_device *device, hone_type type, int width);

// Refuses a register tile of `vectors` x `lines` sums that leaves no room for its operands.
const char *hn_why_tile_unsupported(const hn_device *device, hone_type type, int vectors,
                                    int lines);

// Objects to strips off a CPU. They are private arrays, and a GPU's driver reserves those for every
// thread that it could run: gigabytes.
const char *hn_why_strips_unsupported(const int *values, const hn_device *device,
                                      hn_precision precision);

// As hn_start_variant, for one thread, with VECTOR, and with seats.
void hn_start_cpu_variant(hn_variant *variant, const hn_source *source, const hn_plan *plan,
                          const hn_problem *problem, const hn_space *space, const int *values,
                          int width);

// The elements that an operand stores, roughly.
int64_t hn_stored_elements(const hn_operand *operand);

// Among how many work-groups to share each problem of the batch, if it moves so many elements: up
// to `fill` for each core, as long as each has enough to do.
int64_t hn_shares(const hn_plan *plan, const hn_problem *problem, int64_t elements, int fill);

// Whether is_last_seated works in a launch of so many work-groups.
static inline bool hn_can_tell_last_group(const hn_plan *plan, const hn_problem *problem,
                                          int64_t groups) {
  return plan->seats && problem->batch == 1 &&
         groups <= plan->device->profile.quirks.fixed_grid_width;
}

// The length of each of about `count` pieces. Pieces meet at the edge of a line of the cache, if
// the whole starts at one.
int64_t hn_share_length(int64_t total, int64_t count);

// parts/ranges.cl declares it too.
typedef struct hn_tiling {
  cl_long m, n, tile_m, tile_n;
} hn_tiling;

// Cuts the output into a tile for each work-group, and returns how many the batch has.
int64_t hn_cut_output(const hn_plan *plan, const hn_problem *problem, int fill, hn_tiling *tiling);

#endif
