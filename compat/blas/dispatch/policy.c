// Calls of one routine fall into classes, by their work and by their work for each element moved.
// A class learns the host's time from its calls. The device's time comes from a model, which probes
// supply and the class's calls correct.
//
// Starting a driver and compiling a kernel take far longer than most calls. So the policy adds up
// what the device would have saved, and makes such an outlay only once that sum, with the present
// call's share, covers it. A short program never pays, and a long one loses the outlay's worth.
// Each routine of LAPACK has kernels of its own, which may also be paid for with what the device
// has saved in fact: a program that has gained seconds need not lose them again to move one more.
#include "dispatch/policy.h"

#include <math.h>
#include <stdlib.h>

#include "common/operands.h"
#include "common/routines.h"
#include "common/settings.h"
#include "common/spectra.h"
#include "common/system.h"
#include "host/host.h"
#include "remote/probe.h"

enum { WORK_CLASSES = 16, DENSITY_CLASSES = 8, TYPES = 4 };

#define LATENCY 60e-6       // of a call on the device, in seconds
#define COLUMN_LATENCY 3e-6 // LAPACK takes the columns of a matrix one after another
#define LAPACK_SLOWDOWN 2   // of its arithmetic, beside GEMM's
#define MARGIN 1.15         // the device must win by this factor
#define START_SECONDS 2.0   // to start a driver, open a device and compile a first kernel
#define PROBE_SECONDS 0.5   // to compile for one more precision
#define PROBE_WORTHY 0x1p37 // the work beside which a probe of the host costs little
#define CONTENDER 4         // a loser within this factor may have been unlucky,
#define RETRIAL 32          // and runs again when the winner has run so many times as long

// The reduction of an eigenproblem or an SVD is bound by launches and by memory.
#define REDUCTION_LATENCY 18e-6 // for each column, and twice that in an SVD
#define CARD_PER_BYTE 4e-12     // of a modest card's own memory, which no probe measures
#define HOST_PER_ELEMENT 16     // real products of the host's GEMM, for an element from memory

// Seconds for a product, before a device is measured: on a modest card, and on one core of a CPU.
// The second is far below a tuned host BLAS, which the same cores are not going to beat.
#define ASSUMED_CARD 4e-13
#define ASSUMED_CORE 4e-10
#define ASSUMED_PER_BYTE 1e-10

typedef struct call_class {
  double host_per_product; // 0 until a call has run there
  double device_over_model;
  bool device_has_run;
  blas_place last_place;
  double streak; // the seconds spent there since the other place ran
} call_class;

typedef struct routine_history {
  call_class classes[WORK_CLASSES][DENSITY_CLASSES];
} routine_history;

typedef struct precision {
  double host_per_product; // 0 until probed
  enum { UNPROBED, PROBED, UNABLE } state;
  blas_device_speed device;
} precision;

// All under the state's lock, which is given up during a probe.
static routine_history *histories[BLAS_ROUTINES];
static precision precisions[TYPES];
static enum { UNSEEN, SEEN, OPENED } stage;
static int device_cores; // if the device is the host's CPU
static double forgone;   // seconds that the device would have saved
static double gained;    // seconds that it has saved

static precision *precision_of(const blas_call *call) {
  const hone_type type = call->routine->type;
  return &precisions[2 * blas_is_complex(type) + (blas_real_type(type) == HONE_F64)];
}

static double lapack_elements_moved(const blas_call *call) {
  blas_operands operands;
  blas_describe(call, &operands);
  double elements = 0;
  for (int i = 0; i < operands.count; i++) {
    const blas_region *region = &operands.list[i].region;
    const double ways = operands.list[i].access == BLAS_UPDATED ? 2 : 1;
    const double corner = region->stored.uplo ? (double)region->cols / 2 : 0;
    elements += ways * ((double)region->rows - corner) * (double)region->cols;
  }
  return elements;
}

// An output counts twice: it comes back, and is either sent or written to fresh pages.
static double elements_moved(const blas_call *call) {
  if (blas_is_lapack(call->routine))
    return lapack_elements_moved(call);
  const blas_shape shape = blas_shape_of(call);
  const double rows = shape.rows, cols = shape.cols, depth = shape.depth;
  const double factors = call->diag                              ? depth * depth
                         : call->routine->operation == BLAS_SYRK ? rows * depth
                                                                 : (rows + cols) * depth;
  return factors + 2 * rows * cols;
}

// Each class spans a factor of 4.
static int class_index(double value, int count) {
  return (int)blas_min(value > 1 ? ilogb(value) / 2 : 0, count - 1);
}

static call_class *class_of(const blas_call *call) {
  routine_history **own = &histories[call->routine->id];
  if (!*own && !(*own = calloc(1, sizeof **own)))
    return NULL;
  const double work = blas_work(call);
  return &(*own)->classes[class_index(work / BLAS_LEAST_WORK, WORK_CLASSES)]
                         [class_index(work / elements_moved(call), DENSITY_CLASSES)];
}

static double reduction_seconds(const blas_call *call, const blas_device_speed *speed,
                                double columns) {
  const double bytes = blas_elements_streamed(call) * (double)blas_type_size(call->routine->type);
  return REDUCTION_LATENCY * (call->uplo ? 1 : 2) * columns +
         bytes * (device_cores ? speed->per_byte : CARD_PER_BYTE);
}

static double model_seconds(const blas_call *call) {
  const precision *known = precision_of(call);
  const blas_device_speed assumed = {device_cores ? ASSUMED_CORE / device_cores : ASSUMED_CARD,
                                     ASSUMED_PER_BYTE, 0};
  const blas_device_speed *speed = known->state == PROBED ? &known->device : &assumed;
  const double bytes = elements_moved(call) * (double)blas_type_size(call->routine->type);
  const double moving = LATENCY + bytes * speed->per_byte;
  const double computing = blas_work(call) * speed->per_product;
  if (!blas_is_lapack(call->routine))
    return moving + computing;
  const double columns = (double)blas_min(blas_rows_of_a(call), blas_cols_of_a(call));
  return moving + LAPACK_SLOWDOWN * computing +
         (blas_is_spectral(call->routine) ? reduction_seconds(call, speed, columns)
                                          : COLUMN_LATENCY * columns);
}

static double device_seconds(const blas_call *call, const call_class *history) {
  return model_seconds(call) * (history->device_over_model > 0 ? history->device_over_model : 1);
}

// The products of a GEMM that would take the host as long. A complex one is four times the
// arithmetic, for twice the bytes.
static double host_work(const blas_call *call) {
  const double per_element = HOST_PER_ELEMENT / (blas_is_complex(call->routine->type) ? 2.0 : 1.0);
  return blas_work(call) + per_element * blas_elements_streamed(call);
}

// 0 for a class's first call, which then runs on the host, unless it is too long to spend on that.
static double host_seconds(const blas_call *call, const call_class *history) {
  const double work = host_work(call);
  if (history->host_per_product > 0 || work < PROBE_WORTHY)
    return work * history->host_per_product;
  precision *known = precision_of(call);
  if (known->host_per_product == 0) {
    blas_unlock_state();
    const double per_product = blas_probe_host(call->host, call->routine->type);
    blas_lock_state();
    known->host_per_product = per_product;
  }
  return work * known->host_per_product;
}

// The seconds to be spent, once, before the device can run this call.
static double outlay(const precision *known, const call_class *history) {
  if (known->state == PROBED)
    return history->device_has_run ? 0 : known->device.compiling;
  return stage == OPENED ? PROBE_SECONDS : START_SECONDS;
}

static void learn_more(precision *known, hone_type type) {
  const bool seen = stage != UNSEEN;
  blas_device_speed speed = {0};
  int cores = 0;
  blas_unlock_state();
  const bool able = seen ? blas_probe_device(type, &speed) : blas_probe_kind(&cores);
  blas_lock_state();
  if (seen) {
    stage = OPENED;
    known->device = speed;
  } else if (stage == UNSEEN) {
    stage = SEEN;
    device_cores = cores;
  }
  if (seen || !able)
    known->state = able ? PROBED : UNABLE;
}

static blas_place with_retrials(blas_place winner, double winning, double losing,
                                const call_class *history) {
  const bool due = history->last_place == winner && history->streak > RETRIAL * losing;
  if (!history->device_has_run || losing > CONTENDER * winning || !due)
    return winner;
  return winner == BLAS_HOST ? BLAS_DEVICE : BLAS_HOST;
}

static blas_place choose(const blas_call *call, call_class *history) {
  precision *known = precision_of(call);
  while (known->state != UNABLE) {
    const double host = host_seconds(call, history), device = device_seconds(call, history);
    if (host <= MARGIN * device)
      return with_retrials(BLAS_HOST, host, device, history);
    const double saving = host - device, cost = outlay(known, history);
    const double credit = blas_is_lapack(call->routine) ? fmin(gained, cost) : 0;
    if (forgone + saving + credit < cost) {
      forgone += saving;
      break;
    }
    if (known->state == PROBED) {
      forgone = fmax(0, forgone - (cost - credit));
      gained += saving - credit;
      return with_retrials(BLAS_DEVICE, device, host, history);
    }
    learn_more(known, call->routine->type);
  }
  return BLAS_HOST;
}

blas_place blas_choose(const blas_call *call) {
  blas_lock_state();
  call_class *history = class_of(call);
  const blas_place place = history ? choose(call, history) : BLAS_HOST;
  blas_unlock_state();
  return place;
}

// A call may be slow by accident, but not fast.
static double blended(double estimate, double sample) {
  if (estimate == 0 || sample < estimate)
    return sample;
  return estimate + (fmin(sample, 4 * estimate) - estimate) / 4;
}

// One slow call must leave the device a contender, or no later call could correct it.
static double corrected(double over_model, double sample) {
  return over_model == 0 ? fmin(sample, CONTENDER) : blended(over_model, sample);
}

// Cholesky gives up at the first bad pivot, and programs use that to test a matrix. LU goes on.
static bool has_stopped_early(const blas_call *call) {
  return call->info && call->routine->operation != BLAS_GETRF &&
         blas_read_integer(call->host, call->info) != 0;
}

void blas_record(const blas_call *call, blas_place place, double seconds) {
  if (has_stopped_early(call))
    return;
  blas_lock_state();
  call_class *history = class_of(call);
  if (history) {
    history->streak = seconds + (history->last_place == place ? history->streak : 0);
    history->last_place = place;
    if (place == BLAS_HOST)
      history->host_per_product = blended(history->host_per_product, seconds / host_work(call));
    else if (!history->device_has_run) // the first compiles and allocates
      history->device_has_run = true;
    else
      history->device_over_model =
          corrected(history->device_over_model, seconds / model_seconds(call));
  }
  blas_unlock_state();
}
