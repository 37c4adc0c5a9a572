// Cholesky's factorisation of a lower triangle that fits one tile: see parts/panel.cl. Column j is
// made from those before it. Every thread works out the diagonal for itself, which saves a barrier.
#include "common/scaling.cl"
#include "portable/parts/panel.cl"

KERNEL potrf_panel(const panel_grid g, OPERAND(a), OPERAND(info)) {
  local number tiles[TILE_ELEMENTS];
  if (is_spare_group())
    return;
  const panel p = open_panel(g, a_data, a_layout, tiles);
  move_tile(&p, 0, false);
  barrier(CLK_LOCAL_MEM_FENCE);
  real own_diagonal = 0;
  NO_UNROLL
  for (uint j = 0; j < g.cols; j++) {
    const uint i = clamp(p.lane, j, g.rows - 1);
    real square = real_part(*tile_at(&p, j, j));
    number rest = ZERO;
    UNROLL_BY_4
    for (uint k = 0; k < j; k++) {
      const number factor = *tile_at(&p, j, k);
      square -= squared_length(factor);
      rest = multiply_add(*tile_at(&p, i, k), conjugate_if(true, factor), rest);
    }
    const real diagonal = sqrt(square);
    if (p.lane == j)
      own_diagonal = square > 0 ? diagonal : square;
    else if (p.lane == i)
      *tile_at(&p, i, j) = (*tile_at(&p, i, j) - rest) / diagonal;
    if (is_leader(&p))
      report(integer_at(info_data, info_layout, p.item, 0), g.first + j, !(square > 0));
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (p.lane < g.rows)
    *tile_at(&p, p.lane, p.lane) = make_number(own_diagonal, 0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (p.writes)
    move_tile(&p, 0, true);
}
