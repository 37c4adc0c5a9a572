// Brings the tiles of one GEMM operand from global memory, through registers, to local memory.
//
// An operand is seen as lines x K: A's lines are its rows, and B's are its columns. A tile has
// LINES lines and TILE_K steps of K, and is kept in local memory step by step. Neighbouring threads
// read neighbouring runs of RUN elements, which lie ALONG_K or across it. In a GENERIC kernel the
// operand's strides tell which.
//
// This is included once for each operand, with OF(name) giving its prefix, so that every loop has a
// constant count before anything is inlined: not all compilers unroll it afterwards.

// Where this thread's `load`th run starts. Every size is a power of two.
INLINE tile_place OF(place_if)(bool along_k, int load) {
  const uint across = (along_k ? TILE_K : LINES) / RUN;
  const int inner = (thread_index() % across + load * GROUP_SIZE % across) * RUN;
  const int outer = thread_index() / across + load * GROUP_SIZE / across;
  const tile_place place = {along_k ? outer : inner, along_k ? inner : outer};
  return place;
}

INLINE bool OF(lies_along_k)(const matrix *operand) {
  return GENERIC ? abs(operand->at.col_stride) < abs(operand->at.row_stride) : ALONG_K;
}

INLINE tile_place OF(place)(const matrix *operand, int load) {
  if (OF(lies_along_k)(operand))
    return OF(place_if)(true, load);
  return OF(place_if)(false, load);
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
  for (int load = 0; load < LOADS(LINES, RUN); load++) {
    const tile_place at = OF(place)(operand, load);
    offsets[load] = min(at.line, last) * (tile_offset)operand->at.row_stride +
                    at.k_step * (tile_offset)operand->at.col_stride;
  }
}

INLINE void OF(fetch)(memory corner, const tile_offset *offsets, number *held) {
  if (!OF(takes_part)())
    return;
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++)
    load_run(TYPE, RUN, corner + (long)offsets[load] * size_of_type(TYPE), &held[load * RUN]);
}

// Reads only the first `steps` steps; the others count as zero.
INLINE void OF(fetch_short)(const matrix *operand, memory corner, const tile_offset *offsets,
                            int steps, number *held) {
  UNROLL
  for (int i = 0; i < LOADS(LINES, RUN) * RUN; i++)
    held[i] = ZERO;
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++)
    if (OF(takes_part)() & (OF(place)(operand, load).k_step < steps))
      load_run(TYPE, RUN, corner + (long)offsets[load] * size_of_type(TYPE), &held[load * RUN]);
}

INLINE int OF(local_offset)(bool along_k, int load) {
  const tile_place at = OF(place_if)(along_k, load);
  return at.k_step * PITCH(LINES, ALONG_K) + at.line;
}

// A branch for each direction would let the compiler put the fetch off until here.
INLINE void OF(store_local)(const matrix *operand, bool conjugate, const number *held,
                            local number *tile) {
  if (!OF(takes_part)())
    return;
  const int along_k = OF(lies_along_k)(operand);
  local number *first = tile + (along_k ? OF(local_offset)(true, 0) : OF(local_offset)(false, 0));
  UNROLL
  for (int load = 0; load < LOADS(LINES, RUN); load++) {
    const int along = OF(local_offset)(true, load) - OF(local_offset)(true, 0);
    const int across = OF(local_offset)(false, load) - OF(local_offset)(false, 0);
    local number *to = first + (across + along_k * (along - across));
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
