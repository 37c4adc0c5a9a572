// Brings the tiles of one GEMM operand from global memory, through registers, to local memory.
//
// An operand is seen as lines x K: A's lines are its rows, and B's are its columns. A tile has
// LINES lines and TILE_K steps of K, and is kept in local memory step by step. Neighbouring threads
// read neighbouring runs of RUN elements, which lie ALONG_K or across it.
//
// This is included once for each operand, with OF(name) giving its prefix, so that every loop has a
// constant count before anything is inlined: not all compilers unroll it afterwards.

// Where this thread's `load`th run starts. Every size is a power of two.
INLINE tile_place OF(place)(int load) {
  const uint across = (ALONG_K ? TILE_K : LINES) / RUN;
  const int inner = (thread_index() % across + load * GROUP_SIZE % across) * RUN;
  const int outer = thread_index() / across + load * GROUP_SIZE / across;
  const tile_place place = {ALONG_K ? outer : inner, ALONG_K ? inner : outer};
  return place;
}

// A small tile has fewer runs than there are threads.
INLINE bool OF(takes_part)(void) {
  return thread_index() < LINES * TILE_K / RUN;
}

// Past the operand's edge the last line is read again. Those products are never stored, and the
// main loop needs no guard.
INLINE void OF(find_offsets)(const matrix *operand, int lines, tile_offset *offsets) {
  const int last = lines - (ALONG_K ? 1 : RUN);
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++)
    offsets[load] = min(OF(place)(load).line, last) * (tile_offset)operand->at.row_stride +
                    OF(place)(load).k_step * (tile_offset)operand->at.col_stride;
}

INLINE void OF(fetch)(memory corner, const tile_offset *offsets, number *held) {
  if (!OF(takes_part)())
    return;
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++)
    load_run(TYPE, RUN, corner + (long)offsets[load] * size_of_type(TYPE), &held[load * RUN]);
}

// Reads only the first `steps` steps; the others count as zero.
INLINE void OF(fetch_short)(memory corner, const tile_offset *offsets, int steps, number *held) {
  UNROLL
  for (int i = 0; i < LOADS(LINES, RUN) * RUN; i++)
    held[i] = ZERO;
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++)
    if (OF(takes_part)() & (OF(place)(load).k_step < steps))
      load_run(TYPE, RUN, corner + (long)offsets[load] * size_of_type(TYPE), &held[load * RUN]);
}

INLINE void OF(store_local)(bool conjugate, const number *held, local number *tile) {
  if (!OF(takes_part)())
    return;
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++) {
    local number *to = tile + OF(place)(load).k_step * PITCH(LINES, ALONG_K) + OF(place)(load).line;
    number run[RUN];
    UNROLL
    for (int i = 0; i < RUN; i++)
      run[i] = conjugate_if(conjugate, held[load * RUN + i]);
#if ALONG_K
    UNROLL
    for (int i = 0; i < RUN; i++)
      to[i * PITCH(LINES, ALONG_K)] = run[i];
#else
    store_local_run(RUN, to, run);
#endif
  }
}

#undef OF
#undef TYPE
#undef LINES
#undef RUN
#undef ALONG_K
