#include "runtime/grid.h"

#include "base/integer.h"

enum { MAX_WORK_ITEMS = 1 << 30 };

hn_device hn_device_for_tuning(const hn_device *device) {
  hn_device limited = *device;
  if (device->profile.quirks.fixed_grid_width)
    limited.max_group_size = 1;
  return limited;
}

hn_grid hn_grid_piece(int fixed_width, int group_size, int64_t first, int64_t end) {
  const int64_t width = hn_group_width(fixed_width, group_size);
  const int64_t groups =
      hn_min(end - first, width ? width * width * width : MAX_WORK_ITEMS / group_size);
  if (!width)
    return (hn_grid){.groups = groups,
                     .dimensions = first ? 2 : 1,
                     .offset = {0, (size_t)first},
                     .global = {(size_t)(groups * group_size), 1},
                     .local = {(size_t)group_size, 1}};
  const int64_t planes = hn_ceil_div(groups, width * width);
  const int64_t rows = hn_ceil_div(groups, width * planes);
  return (hn_grid){.groups = groups,
                   .dimensions = 3,
                   .offset = {0, (size_t)groups, (size_t)first},
                   .global = {(size_t)(width * group_size), (size_t)rows, (size_t)planes},
                   .local = {(size_t)group_size, 1, 1}};
}

// A driver may compile apart for a range with no offset, and a real one always has one.
hn_grid hn_spare_grid(int width) {
  return (hn_grid){
      .dimensions = 3, .offset = {0, 0, 1}, .global = {(size_t)width, 1, 1}, .local = {1, 1, 1}};
}
