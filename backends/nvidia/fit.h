// Fits a solver's tile and its split of K to one problem. Tuned for a whole class, they may leave
// most of a tile outside the matrix, or most of the device idle.
#ifndef HONE_NVIDIA_FIT_H
#define HONE_NVIDIA_FIT_H

#include "matrix_units/job.h"

// What a solver's work costs. Times are in picoseconds.
typedef struct hn_costs {
  double product_time;      // of a multiply-add on one compute unit
  double a_byte_time;       // for a work-group to load one of A
  double b_byte_time;       // likewise
  double fed_units;         // how many the cache can serve at that pace
  bool overlaps;            // products and loads run side by side
  double overhead_bytes;    // of K, that starting and ending a tile is worth
  double company;           // elements of C that a compute unit wants in hand, to keep busy
  double lone_area;         // of a tile that leaves no room for another work-group; or 0
  double combining_time;    // for the second launch, if K is split
  double partial_byte_time; // to store and add a byte of its pieces, over the whole device
} hn_costs;

typedef struct hn_fitting {
  const hn_space *space;
  int tile_m, tile_n, fill; // their places among the space's parameters
  int free_side;            // a tile's side may grow up to this; beyond it, it only shrinks
  int tile_k;
  hn_costs costs;
  // Gives the other values what suits the tile's new sides.
  void (*retile)(int *values, hone_type precision);
} hn_fitting;

// For a solver's `fit`. The values stay unless a model of the time promises a clear gain.
bool hn_fit_tiles(const hn_device *device, const hn_problem *problem, const hn_fitting *fitting,
                  int *values);

#endif
