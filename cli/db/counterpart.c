#include "db/counterpart.h"

#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "cpu/share.h"
#include "json.h"
#include "plan/solver.h"

// It applies if CLBlast's family starts with `prefix` and has the parameters that it names.
typedef struct counterpart {
  const char *prefix;
  hn_family family;
  unsigned classes;
  const char *solver;
  const char *formulas; // products and quotients, from left to right
} counterpart;

enum {
  BIG = HN_FOR(HN_LARGE) | HN_FOR(HN_MEDIUM),
  LITTLE = HN_FOR(HN_SMALL) | HN_FOR(HN_BATCHED),
  PLAIN = HN_FOR(HN_LARGE) | HN_FOR(HN_SMALL)
};

// Hone holds two tiles in local memory where CLBlast holds one, so each is half as deep.
#define DIRECT_TILED                                                                               \
  "tile_m=WGD tile_n=WGD tile_k=WGD/2 work_m=WGD/MDIMCD work_n=WGD/NDIMCD vector=VWMD"
#define DIRECT_PACKED "vector=VWMD tile_vectors=WGD/MDIMCD/VWMD tile_n=WGD/NDIMCD"

static const counterpart counterparts[] = {
    {"xgemm", HN_GEMM, BIG, "tiled",
     "tile_m=MWG tile_n=NWG tile_k=KWG*KREG/2 work_m=MWG/MDIMC work_n=NWG/NDIMC vector=VWM"},
    {"xgemm", HN_GEMM, BIG, "packed", "vector=VWM tile_vectors=MWG/MDIMC/VWM tile_n=NWG/NDIMC"},
    {"xgemm", HN_GEMM, LITTLE, "tiled", DIRECT_TILED},
    {"xgemm", HN_GEMM, LITTLE, "packed", DIRECT_PACKED},
    {"xconvgemm", HN_GEMM, LITTLE, "tiled", DIRECT_TILED},
    {"xconvgemm", HN_GEMM, LITTLE, "packed", DIRECT_PACKED},
    {"xaxpy", HN_MAP, PLAIN, "blocks", "threads=WGS vector=VW work=WPT"},
    {"xdot", HN_REDUCE, PLAIN, "tree", "threads=WGS1"},
    {"xdot", HN_REDUCE, PLAIN, "tree", "threads=WGS2"},
    {"xgemv", HN_GEMV_N, PLAIN, "columns", "threads_m=WGS1 threads_n=1 work=WPT1"},
    {"xgemv", HN_GEMV_N, PLAIN, "columns", "threads_m=WGS2 threads_n=1 vector=VW2 work=WPT2/VW2"},
    {"xgemv", HN_GEMV_T, PLAIN, "dots", "threads_m=WPT3/VW3 threads_n=WGS3*VW3/WPT3 vector=VW3"},
    {"xger", HN_RANK, PLAIN, "sweep", "threads_m=WGS1 threads_n=WGS2 work_m=WPT work_n=WPT"},
    {"copy", HN_COPY, PLAIN, "sweep",
     "threads_m=COPY_DIMX threads_n=COPY_DIMY vector=COPY_VW work_n=COPY_WPT"},
    {"pad", HN_COPY, PLAIN, "sweep",
     "threads_m=PAD_DIMX threads_n=PAD_DIMY work_m=PAD_WPTX work_n=PAD_WPTY"},
    {"transpose", HN_TRANSPOSE, PLAIN, "tiles",
     "tile=TRA_DIM*TRA_WPT work=TRA_WPT*TRA_WPT pad=TRA_PAD shuffle=TRA_SHUFFLE"},
    {"padtranspose", HN_TRANSPOSE, PLAIN, "tiles",
     "tile=PADTRA_TILE*PADTRA_WPT work=PADTRA_WPT*PADTRA_WPT pad=PADTRA_PAD"},

    // A CPU runs a work-group as one thread. So what a group covers in one step, or else a thread,
    // carries over.
    {"xaxpy", HN_MAP, PLAIN, "stream", "width=VW*WPT/LANES"},
    {"xdot", HN_REDUCE, PLAIN, "stream", "work=WGS1/LANES"},
    {"xdot", HN_REDUCE, PLAIN, "stream", "work=WGS2/LANES"},
    {"xgemv", HN_GEMV_N, PLAIN, "strips", "width=WPT1/LANES strip=WGS1*WPT1/PER_KIB"},
    {"xgemv", HN_GEMV_N, PLAIN, "strips", "width=VW2/LANES strip=WGS2*WPT2/PER_KIB"},
    {"xgemv", HN_GEMV_T, PLAIN, "strips", "width=VW3/LANES strip=WGS3*WPT3/PER_KIB"},
    {"xger", HN_RANK, PLAIN, "strips", "width=WPT/LANES strip=WGS1*WPT/PER_KIB"},
    {"copy", HN_COPY, PLAIN, "stream", "width=COPY_VW/LANES"},
    {"pad", HN_COPY, PLAIN, "stream", "width=PAD_WPTX/LANES"},
    {"transpose", HN_TRANSPOSE, PLAIN, "cached", "tile=TRA_DIM*TRA_WPT lines=TRA_WPT"},
    {"padtranspose", HN_TRANSPOSE, PLAIN, "cached", "tile=PADTRA_TILE*PADTRA_WPT lines=PADTRA_WPT"},
};

// What the names in a formula stand for.
typedef struct scope {
  const json_t *parameters;
  int lanes;   // LANES: the numbers in a CPU's vector register
  int per_kib; // PER_KIB: those in 1024 bytes
} scope;

// NaN if a name has no value that makes sense.
static double term(const char *name, const scope *names) {
  int64_t number = 0;
  if (hn_parse_count(name, &number))
    return (double)number;
  if (strcmp(name, "LANES") == 0)
    return names->lanes;
  if (strcmp(name, "PER_KIB") == 0)
    return names->per_kib;
  const json_t *value = json_object_get(names->parameters, name);
  if (cli_json_number_of(value) >= 0)
    return cli_json_number_of(value);
  return !value && strcmp(name, "KREG") == 0 ? 1 : NAN; // older tuners have none
}

// `formula` starts with its '='.
static double evaluate(const char *formula, const scope *names) {
  double result = 1;
  while (*formula) {
    const int length = (int)strcspn(formula + 1, "*/");
    char name[32] = "";
    hn_append(name, sizeof name, "%.*s", length, formula + 1);
    result = *formula == '/' ? result / term(name, names) : result * term(name, names);
    formula += 1 + length;
  }
  return result;
}

static int nearest_value(const hn_parameter *parameter, double wanted) {
  int nearest = parameter->values[0];
  for (int i = 1; i < parameter->value_count; i++)
    if (wanted * wanted > (double)nearest * parameter->values[i])
      nearest = parameter->values[i];
  return nearest;
}

static bool apply(const counterpart *rule, const scope *names, hn_config *config) {
  const hn_space *space = config->space;
  for (int i = 0; i < space->parameter_count; i++)
    config->values[i] = space->parameters[i].fallback;
  char word[64];
  for (const char *cursor = rule->formulas; hn_next_word(&cursor, word, sizeof word);) {
    char *formula = word + strcspn(word, "=");
    const double wanted = evaluate(formula, names);
    if (!isfinite(wanted))
      return false;
    *formula = '\0';
    for (int i = 0; i < space->parameter_count; i++)
      if (strcmp(space->parameters[i].name, word) == 0)
        config->values[i] = nearest_value(&space->parameters[i], wanted);
  }
  return true;
}

// Tries every way of lowering parameters, from `first` on, by so many steps in all.
static bool shrink_to_fit(hn_config *config, const hn_device *device, hone_type type, int first,
                          int steps) {
  if (steps == 0)
    return !hn_why_unsupported(config, device, hn_precision_of(type));
  // The later parameters go first, since the earlier ones give a configuration its character.
  for (int i = config->space->parameter_count - 1; i >= first; i--) {
    const hn_parameter *parameter = &config->space->parameters[i];
    const int index = hn_value_index(parameter, config->values[i]);
    if (index <= 0 || !parameter->compiled)
      continue;
    config->values[i] = parameter->values[index - 1];
    if (shrink_to_fit(config, device, type, i, steps - 1))
      return true;
    config->values[i] = parameter->values[index];
  }
  return false;
}

static bool is_for(const counterpart *rule, const char *kernel_family) {
  return hn_find_nocase(kernel_family, rule->prefix) == kernel_family;
}

bool db_has_counterpart(const char *kernel_family) {
  for (int i = 0; i < HN_COUNT(counterparts); i++)
    if (is_for(&counterparts[i], kernel_family))
      return true;
  return false;
}

bool db_find_counterpart(const char *kernel_family, const json_t *parameters,
                         const hn_device *device, hone_type type, hn_config *config,
                         unsigned *classes) {
  enum { MOST_STEPS = 6 };
  const scope names = {parameters, hn_per_vector(device, type, 1), 1024 / hn_size(type)};
  for (int i = 0; i < HN_COUNT(counterparts); i++) {
    const counterpart *rule = &counterparts[i];
    *config = (hn_config){.space = hn_space_find(hn_all_spaces(), rule->family, rule->solver)};
    *classes = rule->classes;
    if (!is_for(rule, kernel_family) || !config->space ||
        !(config->space->kinds & 1U << device->kind) || !apply(rule, &names, config))
      continue;
    for (int steps = 0; steps <= MOST_STEPS; steps++)
      if (shrink_to_fit(config, device, type, 0, steps))
        return true;
  }
  return false;
}
