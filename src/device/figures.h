// The table of architectures: what one core of each can do. The figures are estimates, mostly from
// the makers' data sheets. Only the H100's were compared with a real card.
#ifndef HONE_DEVICE_FIGURES_H
#define HONE_DEVICE_FIGURES_H

#include "device/identity.h"

typedef struct hn_figures {
  const char *chips;  // starts of architectures' names, and after a ':' parts of products' names
  int units;          // the compute units that a driver counts for one core
  int sub_group_size; // 0 if it is not fixed
  int megahertz;      // for a driver that gives no real clock
  int fp32, fp64;     // multiply-adds a clock, by plain arithmetic
  int dot;            // 1 if it has a dot product of four bytes
  int memory, cache;  // a core's share of each bandwidth, in GB/s
  int cache_kib;      // its share of the last cache; 0 where drivers tell that cache's size
  double launch_microseconds;
  int matrix[HN_ARITHMETIC_COUNT]; // multiply-adds a clock, with sums of 32 bits or more
} hn_figures;

// Never NULL.
const hn_figures *hn_figures_of(const hn_identity *identity);

#endif
