// The cost model. The database ranks parameters for a whole class of shapes. The model estimates
// how long they take on one problem, and so fits the tile, splits K and compares solvers.
//
// A solver says what its kernel is like, and the device's profile says how fast the device is. So
// no time or rate stands in the code.
#ifndef HONE_PLAN_COST_MODEL_H
#define HONE_PLAN_COST_MODEL_H

#include "plan/split.h"
#include "tuning/space.h"

// How a GEMM kernel, with certain parameters, works through one problem.
typedef struct hn_kernel_traits {
  hn_sums sums; // of hn_gemm_sums
  // Multiply-adds a second in its main loop: a rate from the profile, times an efficiency.
  double rate;
  // How fast a core loads each operand, as a multiple of its share of the cache's bandwidth.
  double a_load, b_load;
  double fed;       // the share of the cores that the cache can feed at that pace; 0 for no limit
  bool overlaps;    // loads run beside the products, and not between them
  double overhead;  // the bytes of K that take as long as starting and storing a tile
  double occupancy; // the results that it needs in hand for each lane, to hide latency
  int residents;    // the most work-groups that a core holds at once, or 0 if that is unknown
  int gang;         // the work-groups that it takes to reach all of a core's units; 0 stands for 1
  int last_wave;    // the pieces that it wants for each tile of the last wave; 0 stands for 1
  int64_t repacked[2]; // the bytes of A, and of B, that are copied first
} hn_kernel_traits;

// What a GEMM solver tells the model.
typedef struct hn_gemm_model {
  int tile_m, tile_n, fill; // their places among its parameters
  hn_kernel_traits (*traits)(const hn_device *device, const hn_problem *problem,
                             const hn_config *config);
  // Changes a tuned configuration to a tile with these sides, or returns false if it offers no such
  // tile.
  bool (*retile)(const hn_device *device, const hn_problem *problem, int tile_m, int tile_n,
                 hn_config *config);
  int last_wave; // its place too, or 0 if the solver has no such parameter
} hn_gemm_model;

// A configuration that is fitted to one problem.
typedef struct hn_fitted {
  const hn_config *tuned;
  hn_config config; // it is supported if the tuned one is
  double seconds;   // the estimate, or 0 if its solver has no model
} hn_fitted;

hn_fitted hn_fit(const hn_device *device, const hn_problem *problem, const hn_config *tuned);

// Puts `rival` in the place of `leader`, which the database prefers for the class, if the model
// expects it to be clearly faster on this problem. Says if it did.
bool hn_challenge(const hn_device *device, const hn_problem *problem, const hn_config *rival,
                  hn_fitted *leader);

// The fp32 multiply-adds that the device could do in the time of one launch.
static inline double hn_launch_work(const hn_device *device) {
  return device->profile.launch_seconds * device->profile.rate[HN_FP32];
}

// How many launches take as long as a product does at the limit of the device's plain arithmetic or
// of its memory.
double hn_launches_for(const hn_device *device, const hn_problem *problem);

// The rate of multiply-adds in `type`, on units with these rates. A complex one takes four.
double hn_rate_in(const double rates[HN_ARITHMETIC_COUNT], hone_type type);

#endif
