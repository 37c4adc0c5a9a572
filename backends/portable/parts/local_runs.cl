// Moves runs of up to eight reals to and from local memory, where they are aligned.
#pragma once

#include "common/memory.cl"

INLINE void load_local_run(int count, const local number *from, number *run) {
  lanes read;
  if (count * PARTS == 1)
    read.each[0] = *(const local real *)from;
  else if (count * PARTS == 2)
    read.as_2 = *(const local real2 *)from;
  else if (count * PARTS == 4)
    read.as_4 = *(const local real4 *)from;
  else
    read.as_8 = *(const local real8 *)from;
  UNROLL
  for (int i = 0; i < count; i++)
    run[i] = make_number(read.each[i * PARTS], read.each[i * PARTS + PARTS - 1]);
}

INLINE void store_local_run(int count, local number *to, const number *run) {
  lanes written;
  UNROLL
  for (int i = 0; i < count * PARTS; i++)
    written.each[i] = i % PARTS ? imag_part(run[i / PARTS]) : real_part(run[i / PARTS]);
  if (count * PARTS == 1)
    *(local real *)to = written.each[0];
  else if (count * PARTS == 2)
    *(local real2 *)to = written.as_2;
  else if (count * PARTS == 4)
    *(local real4 *)to = written.as_4;
  else
    *(local real8 *)to = written.as_8;
}
