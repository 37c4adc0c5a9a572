// Packs blocks of a factor that has a form: see common/forms.cl. The factor is lines x K.
#pragma once

#include "cpu/parts/panels.cl"
#include "cpu/parts/tile_writer.cl"

#if A_FORM == BLOCKS
#define WORDS 4
#include "common/quantised.cl"
#endif

// One of a product's factors. Each has a plain packer of its own, for its type and its panels.
typedef struct {
  bool is_b;
  int form, type, unit, width;
} factor;

#define FACTOR_A ((factor){false, A_FORM, A_TYPE, PER_VECTOR, TILE_M})
#define FACTOR_B ((factor){true, B_FORM, B_TYPE, TILE_N, TILE_N})

INLINE int filled_lines(factor f, range lines) {
  return CEIL_DIV((uint)extent_of(lines), f.unit) * f.unit;
}

INLINE panels panels_at(factor f, global number *start, int pitch) {
  const panels made = {start, f.unit, f.width, pitch};
  return made;
}

INLINE void pack_factor(factor f, const matrix *from, range lines, range steps, global number *to,
                        int pitch) {
  pack(f.is_b, from, lines, steps, filled_lines(f, lines), panels_at(f, to, pitch));
}

APART void pack_plain_a(const matrix *from, range lines, range steps, global number *to,
                        int pitch) {
  pack_factor(FACTOR_A, from, lines, steps, to, pitch);
}

APART void pack_plain_b(const matrix *from, range lines, range steps, global number *to,
                        int pitch) {
  pack_factor(FACTOR_B, from, lines, steps, to, pitch);
}

INLINE void pack_plain(factor f, const matrix *from, range lines, range steps, panels to) {
  if (f.is_b)
    pack_plain_b(from, lines, steps, to.start, to.pitch);
  else
    pack_plain_a(from, lines, steps, to.start, to.pitch);
}

// The same panels, from a later line and step on.
INLINE panels panels_from(panels to, long line, long k_step) {
  to.start = line_in(to, line) + k_step * to.width;
  return to;
}

// The steps of K where some of these lines are not zero.
INLINE range steps_of(factor f, const matrix *from, range lines, range steps) {
  return f.form == TRIANGULAR ? within(steps, columns_reached(from, lines)) : steps;
}

#if A_FORM == PATCHES || A_FORM == MIRRORED || B_FORM == MIRRORED

INLINE void pack_elements(factor f, const matrix *from, const window *w, range lines, range steps,
                          panels to) {
  const matrix known = dense_as_stored(from, f.type);
  NO_UNROLL
  for (int line = 0; line < filled_lines(f, lines); line += f.unit) {
    global number *unit = line_in(to, line);
    NO_UNROLL
    for (uint index = 0; index < extent_of(steps) * f.unit; index++) {
      const long i = min(lines.first + line + index % f.unit, lines.end - 1);
      const long j = steps.first + index / f.unit;
      unit[index / f.unit * f.width + index % f.unit] =
          f.form == PATCHES ? patch_element(&known, w, i, j) : mirrored_element(&known, i, j);
    }
  }
}

#endif

#if A_FORM == BLOCKS

// Four lines at a time are decoded, and turned. The steps start and end at multiples of 16.
APART void pack_blocks(const matrix *from, range lines, range steps, global number *start,
                       int pitch) {
  const panels to = panels_at(FACTOR_A, start, pitch);
  const matrix a = typed(from, A_TYPE);
  enum { LINES = MIN(PER_VECTOR, 4) };
  NO_UNROLL
  for (int line = 0; line < filled_lines(FACTOR_A, lines); line += LINES) {
    global number *place = line_in(to, line);
    NO_UNROLL
    for (long k_step = steps.first; k_step < steps.end; k_step += RUN_WEIGHTS) {
      each_weight runs[LINES];
      UNROLL
      for (int i = 0; i < LINES; i++)
        runs[i].whole = read_run(
            in_global(dense_address(&a, min(lines.first + line + i, lines.end - 1), 0)), k_step);
      UNROLL
      for (int w = 0; w < RUN_WEIGHTS; w++, place += TILE_M) {
        UNROLL
        for (int i = 0; i < LINES; i++)
          place[i] = runs[i].each[w];
      }
    }
  }
}

#elif A_FORM == TRIANGULAR || B_FORM == TRIANGULAR

// Near the diagonal this also takes what lies beyond it, which the multiplication leaves out.
INLINE void pack_triangular(factor f, const matrix *from, range lines, range steps, panels to) {
  const range reached = within(lines, rows_reached(from, steps));
  const long skipped = (reached.first - lines.first) / f.width * f.width;
  const long end = lines.first + CEIL_DIV(reached.end - lines.first, f.width) * f.width;
  const range part = steps_of(f, from, lines, steps);
  pack_plain(f, from, make_range(lines.first + skipped, min(end, lines.end)), part,
             panels_from(to, skipped, part.first - steps.first));
  const range met = within(lines, steps);
  NO_UNROLL
  for (long i = met.first; from->at.unit_diagonal && i < met.end; i++)
    *panels_from(to, i - lines.first, i - steps.first).start = ONE;
}

#elif A_FORM == MIRRORED || B_FORM == MIRRORED

INLINE void conjugate_panels(factor f, range lines, long depth, panels to) {
  NO_UNROLL
  for (int line = 0; line < filled_lines(f, lines); line += f.unit) {
    global number *unit = line_in(to, line);
    NO_UNROLL
    for (long k_step = 0; k_step < depth; k_step++) {
      UNROLL
      for (int i = 0; i < f.unit; i++)
        unit[k_step * f.width + i] = conjugate(unit[k_step * f.width + i]);
    }
  }
}

// A block that lies wholly on one side of the diagonal.
INLINE void pack_side(factor f, const matrix *from, range lines, range steps, panels to) {
  matrix side = typed(from, f.type);
  const bool reflects = !is_stored(from, lines.first, steps.first);
  if (reflects) {
    side.origin = dense_address(&side, -from->at.main_diagonal, from->at.main_diagonal);
    side.at.row_stride = from->at.col_stride;
    side.at.col_stride = from->at.row_stride;
  }
  pack_plain(f, &side, lines, steps, to);
  if (IS_COMPLEX && reflects && from->at.hermitian)
    conjugate_panels(f, lines, extent_of(steps), to);
}

// The units that meet the diagonal go one by one, and those before and after them together.
INLINE void pack_mirrored(factor f, const matrix *from, range lines, range steps, panels to) {
  const long shift = from->at.main_diagonal;
  NO_UNROLL
  for (long line = 0, count; line < extent_of(lines); line += count) {
    const long first = lines.first + line;
    const long clear = first + shift < steps.end ? steps.first - first - shift : extent_of(lines);
    count = line % f.width != 0 || clear < f.width ? f.unit : clear / f.width * f.width;
    const range some = make_range(first, min(first + count, lines.end));
    const range square = within(steps, make_range(some.first + shift, some.end + shift));
    pack_elements(f, from, 0, some, square, panels_from(to, line, square.first - steps.first));
    NO_UNROLL
    for (int after = 0; after < 2; after++) {
      const range part =
          after ? make_range(square.end, steps.end) : make_range(steps.first, square.first);
      pack_side(f, from, some, part, panels_from(to, line, part.first - steps.first));
    }
  }
}

#endif

INLINE void pack_formed(factor f, const matrix *from, const window *w, range lines, range steps,
                        panels to) {
  if (f.form == GENERAL)
    pack_plain(f, from, lines, steps, to);
#if A_FORM == TRIANGULAR || B_FORM == TRIANGULAR
  else
    pack_triangular(f, from, lines, steps, to);
#elif A_FORM == MIRRORED || B_FORM == MIRRORED
  else
    pack_mirrored(f, from, lines, steps, to);
#elif A_FORM == BLOCKS
  else
    pack_blocks(from, lines, steps, to.start, to.pitch);
#elif A_FORM == PATCHES
  else
    pack_elements(f, from, w, lines, steps, to);
#endif
}
