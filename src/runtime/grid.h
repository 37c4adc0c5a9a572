// Lays a number of work-groups out as an NDRange. kernels/common/kernel.cl reads it back.
//
// As a rule the range has one dimension. Some drivers count work-items in 32 bits, so a larger step
// goes in pieces, and a piece's first group is the offset of a second dimension.
//
// Where a driver needs every grid to have the same width, further groups fill a second and a third
// dimension, and spare ones leave at once. The offsets of those two dimensions are the number of
// real groups and the first one's index.
#ifndef HONE_RUNTIME_GRID_H
#define HONE_RUNTIME_GRID_H

#include "device/device.h"

typedef struct hn_grid {
  int64_t groups; // real ones
  cl_uint dimensions;
  size_t offset[3], global[3], local[3];
} hn_grid;

// Only groups of one thread keep to that width. A spare group leaves early, and PoCL 3.1 then
// miscompiles what follows a barrier: every thread takes the branches of the first.
static inline int hn_group_width(int fixed_width, int group_size) {
  return group_size == 1 ? fixed_width : 0;
}

// The device as lookup and the tuner see it: with no larger groups than keep to its width. Only a
// pin goes beyond that.
hn_device hn_device_for_tuning(const hn_device *device);

// The first piece of the groups from `first` up to `end`.
hn_grid hn_grid_piece(int fixed_width, int group_size, int64_t first, int64_t end);

// A range like those of that width, but all its groups are spare.
hn_grid hn_spare_grid(int width);

#endif
