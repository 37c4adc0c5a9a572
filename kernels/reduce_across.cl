// Reduces a batch of vectors that are short, or that lie side by side. A thread takes a piece of
// STRIP neighbouring vectors, so neighbouring threads read neighbouring elements.
//
// A stage cuts the `count` items of each vector into pieces of `share`. The items are elements in
// the first stage, and the states that the stage before has left in the others. A stage with one
// piece writes the results.
#include "common/reductions.cl"

KERNEL reduce_across(long batch, long count, long share, uint is_first, OPERAND(x), OPERAND(result),
                     memory scratch, long from_offset, long to_offset) {
  const long strips = (batch + STRIP - 1) / STRIP;
  const long task = (long)group_index() * GROUP_SIZE + thread_index();
  const long piece = task / strips;
  if (is_spare_group() || piece * share >= count)
    return;
  const long first = task % strips * STRIP;
  const int width = STRIP == 1 ? 1 : min(batch - first, (long)STRIP);
  const long end = min(count, (piece + 1) * share);
  global const state *from = (global const state *)(scratch + from_offset) + first;
  global state *to = (global state *)(scratch + to_offset) + first;

  state own[STRIP];
  for (int v = 0; v < width; v++)
    own[v] = start();
  if (is_first) {
    UNROLL_BY_4
    for (long i = piece * share; i < end; i++)
      for (int v = 0; v < width; v++) {
        const matrix x = open_matrix(x_data, A_TYPE, x_layout, first + v);
        absorb(&own[v], vector_element(&x, i), ZERO, i);
      }
  } else {
    UNROLL_BY_4
    for (long i = piece * share; i < end; i++)
      for (int v = 0; v < width; v++)
        own[v] = merge(own[v], from[i * batch + v]);
  }

  for (int v = 0; v < width; v++) {
    const matrix x = open_matrix(x_data, A_TYPE, x_layout, first + v);
    if (share < count)
      to[piece * batch + v] = own[v];
    else
      finish(own[v], &x, ZERO, result_data,
             result_layout.offset + (first + v) * result_layout.batch_stride);
  }
}
