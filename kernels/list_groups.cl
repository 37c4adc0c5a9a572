// Cuts the groups of a grouped product into items of up to `width` columns. It is one work-group,
// whose threads each take a stretch of the groups.
//
// With sizes, a group's items start at its index plus its first column over the width. That leaves
// room for all of them, with no second running sum. Items that are left over have no columns.
#include "common/items.cl"
#include "lapack/parts/integers.cl"

KERNEL list_groups(uint groups, uint matrices, uint n, uint width, uint item_count, uint has_sizes,
                   uint has_indices, OPERAND(sizes), OPERAND(indices), long a_stride, long b_stride,
                   long c_stride, number alpha, number beta, memory scratch, long list_offset) {
  local uint totals[GROUP_SIZE];
  if (is_spare_group())
    return;
  const uint share = CEIL_DIV(groups, GROUP_SIZE);
  const uint begin = min(thread_index() * share, groups);
  const uint end = min(begin + share, groups);
  uint total = 0;
  NO_UNROLL
  for (uint g = begin; g < end; g++)
    total = min(total + (has_sizes ? max(*integer_at(sizes_data, sizes_layout, 0, g), 0) : 1), n);
  totals[thread_index()] = total;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  uint first = 0;
  NO_UNROLL
  for (uint t = 0; t < thread_index(); t++)
    first = min(first + totals[t], n);

  global item *list = (global item *)(scratch + list_offset);
  NO_UNROLL
  for (uint g = begin; g < end; g++) {
    const uint last =
        min(first + (has_sizes ? max(*integer_at(sizes_data, sizes_layout, 0, g), 0) : 1), n);
    const uint index = has_indices ? *integer_at(indices_data, indices_layout, 0, g) : g;
    const uint own = index < matrices ? index : 0;
    const uint end_place = g == groups - 1 ? item_count : g + 1 + (has_sizes ? last / width : 0);
    NO_UNROLL
    for (uint place = g + (has_sizes ? first / width : 0); place < end_place; place++) {
      const uint cols = min(last - first, width);
      const item made = {own * a_stride,
                         first * b_stride,
                         first * c_stride,
                         own,
                         first,
                         index < matrices ? cols : 0,
                         0,
                         alpha,
                         beta};
      list[place] = made;
      first += cols;
    }
  }
}
