// A solver's parameters, their ranges and their constraints, for the library and the tuner both.
#ifndef HONE_TUNING_SPACE_H
#define HONE_TUNING_SPACE_H

#include "tuning/shape.h"

enum { HN_MAX_PARAMETERS = 16, HN_MAX_VALUES = 12, HN_CONFIG_TEXT_BYTES = 448 };

typedef struct hn_parameter {
  const char *name;
  bool compiled; // a define of the kernel; the others change the launch alone, and cost no build
  int fallback;  // where a text leaves the parameter out
  int value_count;
  int values[HN_MAX_VALUES]; // ascending
  // Set for one that a released solver lacked. A text leaves it out at its fallback, since stored
  // rows are matched by their text.
  bool is_optional;
} hn_parameter;

#define HN_COMPILED true
#define HN_AT_LAUNCH false
// clang-format off
#define HN_VALUES(...) (int)(sizeof((int[]){__VA_ARGS__}) / sizeof(int)), .values = {__VA_ARGS__}
// clang-format on

// A built-in default: unmeasured, and used when the database has nothing that fits.
typedef struct hn_preset {
  unsigned kinds;   // HN_ON_GPU, HN_ON_CPU or both
  unsigned classes; // a sum of HN_FOR(class), or HN_FOR_ALL
  const char *parameters;
} hn_preset;

enum { HN_ON_GPU = 1 << HN_GPU | 1 << HN_ACCELERATOR, HN_ON_CPU = 1 << HN_CPU };
enum { HN_ON_ANY = HN_ON_GPU | HN_ON_CPU, HN_FOR_ALL = (1 << HN_CLASS_COUNT) - 1 };
#define HN_FOR(shape_class) (1U << (shape_class))

typedef struct hn_space {
  const char *name; // the solver's, unique within its family
  hn_family family;
  int version;    // raised when the kernel changes so that older timings no longer hold
  unsigned kinds; // where it is worth tuning; it runs anywhere
  const hn_parameter *parameters;
  int parameter_count;
  const hn_preset *presets; // best first; among a family's, one fits any device
  int preset_count;
  // Why the device cannot run these values in this precision, or NULL if it can.
  const char *(*why_unsupported)(const int *values, const hn_device *device,
                                 hn_precision precision);
  // If set, the solver is tuned and chosen only on these devices, and elsewhere runs only if
  // pinned.
  bool (*is_offered)(const hn_device *device);
  // Set if this is compiled in, and follows from parameters that are not.
  int (*group_size)(const int *values);
} hn_space;

static inline bool hn_is_offered(const hn_space *space, const hn_device *device) {
  return !space->is_offered || space->is_offered(device);
}

// A point of a space. Unused values are zero.
typedef struct hn_config {
  const hn_space *space;
  int values[HN_MAX_PARAMETERS];
} hn_config;

// A list of spaces, ended by NULL.
typedef const hn_space *const *hn_spaces;

const hn_space *hn_space_find(hn_spaces spaces, hn_family family, const char *name);

// Where `value` stands among the parameter's values, or -1.
int hn_value_index(const hn_parameter *parameter, int value);

// Reads "tile_m=64 tile_n=32", and refuses unknown names and values outside their range.
hone_status hn_config_parse_values(const hn_space *space, const char *text, hn_config *config);

// Reads "tiled tile_m=64 tile_n=32", which hn_config_format writes with every parameter.
hone_status hn_config_parse(hn_spaces spaces, hn_family family, const char *text,
                            hn_config *config);
void hn_config_format(const hn_config *config, char text[HN_CONFIG_TEXT_BYTES]);

bool hn_config_equal(const hn_config *a, const hn_config *b);

// Whether they differ at most in what is chosen at launch.
bool hn_same_kernel(const hn_config *a, const hn_config *b);

static inline const char *hn_why_unsupported(const hn_config *config, const hn_device *device,
                                             hn_precision precision) {
  return config->space->why_unsupported(config->values, device, precision);
}

// Why a solver's first preset for the class is unsupported, if they all are; otherwise NULL.
const char *hn_why_presets_unsupported(const hn_space *space, const hn_device *device,
                                       hn_precision precision, hn_class shape_class);

// Fills in one solver's presets that fit the device, best first, and returns how many, up to
// `room`.
int hn_presets_of(const hn_space *space, const hn_device *device, hn_precision precision,
                  hn_class shape_class, hn_config *configs, int room);

// The same for all of a family's solvers that the device is offered.
int hn_presets(hn_spaces spaces, const hn_device *device, hn_family family, hn_precision precision,
               hn_class shape_class, hn_config *configs, int room);

// The precision whose GEMM runs on the same kernels, so that its measurements hold for both: half
// for bf16, q4_0 for other quantised weights, the sums' for other mixed types, and the plain type
// for a mode that the device's best solver does not use. Otherwise `precision`.
hn_precision hn_alias_precision(hn_spaces spaces, const hn_device *device, hn_precision precision);

#endif
