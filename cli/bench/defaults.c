#include "bench/defaults.h"

#include "base/error.h"
#include "base/integer.h"
#include "problem_words.h"
#include "workbench.h"

typedef struct problem {
  const char *on_gpu, *on_cpu;
} problem;

// Each is large enough to fill its kind of device, or to leave its caches.
static const problem single_problems[] = {
    {"sgemm 256 256 256", "sgemm 256 256 256"},
    {"sgemm 1024 1024 1024", "sgemm 512 512 512"},
    {"sgemm 4096 4096 4096", "sgemm 1536 1536 1536"},
    {"sgemm 4095 4097 4093 tn", "sgemm 1023 1025 1021 tn"},
    {"sgemm 4096 16 4096 tn", "sgemm 2048 16 2048 tn"},
    {"sgemm 64 64 64 batch=4096", "sgemm 16 16 16 batch=4096"},
    {"hgemm 4096 4096 4096", "hgemm 1024 1024 1024"},
    {"dgemm 2048 2048 2048", "dgemm 1024 1024 1024"},
    {"cgemm 2048 2048 2048", "cgemm 512 512 512"},
    {"zgemm 1024 1024 1024", "zgemm 512 512 512"},
    {"strsm 4096 4096", "strsm 1024 1024"},
    {"sgemv 8192 8192", "sgemv 4096 4096"},
    {"sgemv 8192 8192 t", "sgemv 4096 4096 t"},
    {"ssymv 8192", "ssymv 4096"},
    {"sger 8192 8192", "sger 4096 4096"},
    {"strsv 8192", "strsv 4096"},
    {"saxpy 67108864", "saxpy 16777216"},
    {"sdot 67108864", "sdot 16777216"},
    {"somatcopy 8192 8192", "somatcopy 4096 4096"},
    {"somatcopy 8192 8192 t", "somatcopy 4096 4096 t"},
};

static const problem sweeps[] = {
    {"sgemm 64..8192", "sgemm 16..2048"},
    {"sgemm 4096 1..1024 4096 tn", "sgemm 1024 1..256 1024 tn"},
    {"sgemm 8..128 8..128 8..128 batch=4096", "sgemm 4..64 4..64 4..64 batch=1024"},
    {"hgemm 64..8192", "hgemm 16..1024"},
    {"dgemm 64..4096", "dgemm 16..1024"},
    {"cgemm 64..4096", "cgemm 16..1024"},
    {"zgemm 64..2048", "zgemm 16..512"},
    {"strsm 64..8192", "strsm 16..2048"},
    {"sgemv 256..16384", "sgemv 64..8192"},
    {"sgemv 256..16384 t", "sgemv 64..8192 t"},
    {"ssymv 256..16384", "ssymv 64..8192"},
    {"sger 256..16384", "sger 64..8192"},
    {"strsv 256..16384", "strsv 64..8192"},
    {"saxpy 4096..268435456x4", "saxpy 1024..67108864x4"},
    {"sdot 4096..268435456x4", "sdot 1024..67108864x4"},
    {"somatcopy 256..16384", "somatcopy 64..8192"},
    {"somatcopy 256..16384 t", "somatcopy 64..8192 t"},
};

typedef struct collection {
  const hn_device *device;
  const cli_selection *routines;
  hn_precision precision; // that the present pass is for
  workload *problems;
} collection;

static hone_status add_if_it_fits(const collection *chosen, const hn_shape *shape) {
  return cli_workbench_fits(chosen->device, shape) == HONE_SUCCESS
             ? workload_add_shape(chosen->problems, shape)
             : HONE_SUCCESS;
}

// Every family has problems in single precision, which lend their sizes.
static hone_status add_if_named(const collection *chosen, const hn_shape *shape) {
  const hn_precision single = hn_precision_of(HONE_F32);
  const unsigned named =
      cli_families_named_with(chosen->routines, chosen->precision) |
      (hn_same_precision(chosen->precision, single) ? chosen->routines->families : 0);
  hn_shape retyped = *shape;
  retyped.precision = chosen->precision;
  return hn_same_precision(shape->precision, single) && named >> shape->family & 1 &&
                 hn_family_has(shape->family, retyped.precision)
             ? add_if_it_fits(chosen, &retyped)
             : HONE_SUCCESS;
}

static hone_status visit(void *context, const hn_spec *spec) {
  const collection *chosen = context;
  hn_shape shape;
  HN_TRY(hn_spec_shape(spec, &shape));
  return chosen->routines ? add_if_named(chosen, &shape) : add_if_it_fits(chosen, &shape);
}

static hone_status visit_list(bool as_sweeps, collection *chosen) {
  const problem *list = as_sweeps ? sweeps : single_problems;
  for (int i = 0; i < (as_sweeps ? HN_COUNT(sweeps) : HN_COUNT(single_problems)); i++)
    HN_TRY(cli_each_size(chosen->device->kind == HN_CPU ? list[i].on_cpu : list[i].on_gpu, visit,
                         chosen));
  return HONE_SUCCESS;
}

hone_status cli_default_problems(const hn_device *device, bool as_sweeps,
                                 const cli_selection *routines, workload *problems) {
  collection chosen = {.device = device, .routines = routines, .problems = problems};
  if (!routines)
    return visit_list(as_sweeps, &chosen);
  const int listed = problems->listed;
  const hn_precisions precisions = cli_selection_precisions(routines);
  for (int i = 0; i < precisions.count; i++) {
    chosen.precision = precisions.items[i];
    HN_TRY(visit_list(as_sweeps, &chosen));
  }
  if (problems->listed == listed)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s can time none of these routines in these precisions",
                   device->name);
  return HONE_SUCCESS;
}
