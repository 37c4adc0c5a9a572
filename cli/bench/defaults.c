#include "bench/defaults.h"

#include <string.h>

#include "base/text.h"
#include "problem_words.h"
#include "selection.h"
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
    {"q4_0xhgemm_few 28672 1 8192 tn", "q4_0xsgemm_few 4096 1 4096 tn"},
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
    {"spotrf 4096", "spotrf 1024"},
    {"sgetrf 4096 4096", "sgetrf 1024 1024"},
    {"sgetrf 32 32 batch=16384", "sgetrf 32 32 batch=512"},
    {"sgeqrf 4096 4096", "sgeqrf 1024 1024"},
};

static const problem sweeps[] = {
    {"sgemm 64..8192", "sgemm 16..2048"},
    {"sgemm 4096 1..1024 4096 tn", "sgemm 1024 1..256 1024 tn"},
    {"sgemm 8..128 8..128 8..128 batch=4096", "sgemm 4..64 4..64 4..64 batch=1024"},
    {"hgemm 64..8192", "hgemm 16..1024"},
    {"dgemm 64..4096", "dgemm 16..1024"},
    {"cgemm 64..4096", "cgemm 16..1024"},
    {"zgemm 64..2048", "zgemm 16..512"},
    {"q4_0xhgemm_few 14336 1..16 4096 tn", "q4_0xsgemm_few 4096 1..16 4096 tn"},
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
    {"spotrf 256..8192", "spotrf 64..2048"},
    {"sgetrf 256..8192", "sgetrf 64..2048"},
    {"sgeqrf 256..8192", "sgeqrf 64..2048"},
};

// These lend their sizes to a word that names gemm_few, or a product with coded weights.
static const problem few_tokens[] = {
    {"sgemm_few 14336 1 4096 tn", "sgemm_few 4096 1 4096 tn"},
    {"sgemm_few 14336 4 4096 tn", "sgemm_few 4096 4 4096 tn"},
    {"sgemm_few 14336 16 4096 tn", "sgemm_few 4096 16 4096 tn"},
};

// The sizes that those lack: a band's diagonals, a layer's experts, and a layer of a convolutional
// network.
enum { BAND = 32, EXPERTS = 8 };
static const int64_t layer[HN_MAX_SIZES] = {64, 56, 56, 3, 3, 64};

// What a word names.
typedef struct choice {
  const hn_routine_form *routine; // NULL for the families' own
  hn_precision precision;
  unsigned families;
} choice;

typedef struct collection {
  const hn_device *device;
  const choice *named; // NULL for the list as it is
  workload *problems;
} collection;

static hone_status read_choice(const char *name, choice *named) {
  named->routine = hn_find_routine(name, &named->precision);
  if (named->routine) {
    HN_TRY(hn_require_precision(named->routine, named->precision, name));
    // LU lends its sizes to all of LAPACK.
    named->families = hn_is_lapack(named->routine) ? 1U << HN_GETRF : named->routine->families;
  } else {
    cli_selection selection = {0};
    HN_TRY(cli_selection_add(&selection, name));
    named->families = selection.families | selection.prefixed_families[0];
    named->precision = selection.prefixes.items[0];
  }
  const hn_routine_form *routine = named->routine;
  const bool is_complex = routine && !hn_is_lapack(routine) &&
                          (routine->conjugates || routine->structure == HONE_HERMITIAN);
  if (!named->precision.a)
    named->precision = named->families == 1U << HN_FEW
                           ? hn_precision_by(HONE_Q4_0, HONE_F16)
                           : hn_precision_of(is_complex ? HONE_C32 : HONE_F32);
  if (named->families >> HN_GEMM & 1 && hn_is_coded(named->precision.a) &&
      hn_is_mixed(named->precision))
    named->families |= 1U << HN_FEW;
  return HONE_SUCCESS;
}

static hone_status add_if_it_fits(const collection *chosen, const hn_spec *spec) {
  return cli_workbench_fits(chosen->device, spec) == HONE_SUCCESS
             ? workload_add(chosen->problems, spec)
             : HONE_SUCCESS;
}

// A size of the routine, by its name, from those of its family's problem.
static int64_t borrow_size(const hn_routine_form *routine, const char *name, const hn_spec *model) {
  if (hn_is_lapack(routine))
    return strcmp(name, "NRHS") == 0 ? 1 : model->sizes[0];
  if (name[0] == 'G')
    return EXPERTS;
  if (name[0] == 'K')
    return routine->storage == HONE_BAND ? BAND : model->sizes[2];
  const bool is_second = name[0] == 'Q' || (name[0] == 'N' && strchr(routine->sizes, 'M'));
  return model->sizes[is_second];
}

static hn_spec resembling(const choice *named, const hn_spec *model) {
  const hn_routine_form *routine = named->routine ? named->routine : model->routine;
  hn_spec spec = hn_plain_spec(routine, named->precision);
  char name[CLI_WORD_BYTES];
  const char *rest = routine->sizes;
  for (int i = 0; hn_next_word(&rest, name, sizeof name); i++)
    spec.sizes[i] = hn_has_window(routine) ? layer[i] : borrow_size(routine, name, model);
  if (hn_takes_option(routine, HN_BATCH) && !hn_has_window(routine))
    spec.options[HN_BATCH] = model->options[HN_BATCH];
  hn_spec_set_flag(&spec, 'j', 'v');
  hn_spec_set_flag(&spec, 'l', 's');
  hn_spec_set_flag(&spec, 'r', 's');
  // A product's blocks run along K.
  if (hn_spec_flag(model, 'a') != 'n' ||
      (hn_is_quantised(spec.precision.a) && strchr(routine->flags, 'b')))
    hn_spec_set_flag(&spec, 'a',
                     routine->structure == HONE_HERMITIAN && hn_is_complex(spec.precision.a) ? 'c'
                                                                                             : 't');
  return spec;
}

// Every family has problems in single precision, which lend their sizes. A routine of no family
// needs none.
static hone_status visit(void *context, const hn_spec *listed) {
  const collection *chosen = context;
  const choice *named = chosen->named;
  if (!named)
    return add_if_it_fits(chosen, listed);
  hn_shape shape;
  HN_TRY(hn_spec_shape(listed, &shape));
  if (listed->precision.a != HONE_F32 ||
      (named->families && !(named->families >> shape.family & 1)))
    return HONE_SUCCESS;
  const hn_spec model = hn_shape_spec(&shape);
  const hn_spec spec = resembling(named, &model);
  return add_if_it_fits(chosen, &spec);
}

static hone_status visit_each(const problem *list, int count, collection chosen) {
  for (int i = 0; i < count; i++)
    HN_TRY(cli_each_size(chosen.device->kind == HN_CPU ? list[i].on_cpu : list[i].on_gpu, visit,
                         &chosen));
  return HONE_SUCCESS;
}

static hone_status visit_list(bool as_sweeps, collection chosen) {
  static const problem token_sweep = {"sgemm_few 14336 1..16 4096 tn",
                                      "sgemm_few 4096 1..16 4096 tn"};
  if (chosen.named && chosen.named->families >> HN_FEW & 1)
    HN_TRY(as_sweeps ? visit_each(&token_sweep, 1, chosen)
                     : visit_each(few_tokens, HN_COUNT(few_tokens), chosen));
  return as_sweeps ? visit_each(sweeps, HN_COUNT(sweeps), chosen)
                   : visit_each(single_problems, HN_COUNT(single_problems), chosen);
}

hone_status cli_default_problems(const hn_device *device, bool as_sweeps, workload *problems) {
  return visit_list(as_sweeps, (collection){device, NULL, problems});
}

hone_status cli_check_routine_names(int count, char *const *words) {
  char name[CLI_WORD_BYTES];
  for (int i = 0; i < count; i++) {
    const char *rest = words[i];
    hn_next_word(&rest, name, sizeof name);
    do
      HN_TRY(read_choice(name, &(choice){0}));
    while (hn_next_word(&rest, name, sizeof name));
  }
  return HONE_SUCCESS;
}

hone_status cli_routine_problems(const hn_device *device, bool as_sweeps, int count,
                                 char *const *words, workload *problems) {
  const int listed = problems->listed;
  char name[CLI_WORD_BYTES];
  for (int i = 0; i < count; i++) {
    for (const char *rest = words[i]; hn_next_word(&rest, name, sizeof name);) {
      choice named;
      HN_TRY(read_choice(name, &named));
      HN_TRY(visit_list(as_sweeps, (collection){device, &named, problems}));
    }
  }
  if (problems->listed == listed)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s can time none of these routines in these precisions",
                   device->name);
  return HONE_SUCCESS;
}
