#include "runtime/variant.h"

#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "runtime/grid.h"

void hn_variant_init(hn_variant *variant, const hn_source *source, hone_type compute,
                     int group_size) {
  variant->source = source;
  variant->group_size = group_size;
  variant->register_cap = 0;
  variant->option = NULL;
  variant->takes_seats = false;
  variant->skips_limits = false;
  variant->rewrite = NULL;
  variant->count = 0;
  hn_define(variant, "compute", (int)compute);
}

uint64_t hn_variant_hash(const hn_variant *variant) {
  uint64_t hash = hn_hash_word(HN_HASH_START, (uintptr_t)variant->source);
  for (int i = 0; i < variant->count; i++)
    hash = hn_hash_word(hash, (uint64_t)variant->values[i]);
  return hn_hash_word(hash, (uint64_t)variant->group_size);
}

bool hn_variant_equal(const hn_variant *a, const hn_variant *b) {
  return a->source == b->source && a->group_size == b->group_size &&
         a->register_cap == b->register_cap && a->option == b->option && a->count == b->count &&
         memcmp(a->values, b->values, (size_t)a->count * sizeof a->values[0]) == 0 &&
         memcmp(a->names, b->names, (size_t)a->count * sizeof a->names[0]) == 0;
}

static void append_define(char options[HN_OPTIONS_BYTES], const char *name, int value) {
  hn_append(options, HN_OPTIONS_BYTES, " -D");
  char *added = options + strlen(options);
  hn_append(options, HN_OPTIONS_BYTES, "%s=%d", name, value);
  for (; *added; added++)
    *added = hn_upper(*added);
}

void hn_variant_options(const hn_variant *variant, const hn_device *device,
                        char options[HN_OPTIONS_BYTES]) {
  options[0] = '\0';
  // -w: some drivers print a count of warnings on the host program's standard error.
  hn_append(options, HN_OPTIONS_BYTES, "-w%s",
            device->has_exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
  if (device->profile.quirks.options)
    hn_append(options, HN_OPTIONS_BYTES, " %s", device->profile.quirks.options);
  if (variant->register_cap && device->profile.quirks.register_cap_option)
    hn_append(options, HN_OPTIONS_BYTES, " %s%d -DCAPPED_REGISTERS",
              device->profile.quirks.register_cap_option, variant->register_cap);
  if (variant->option)
    hn_append(options, HN_OPTIONS_BYTES, " %s", variant->option);
  append_define(options, "on_cpu", device->kind == HN_CPU);
  append_define(options, "fixed_width",
                hn_group_width(device->profile.quirks.fixed_grid_width, variant->group_size));
  append_define(options, "group_size", variant->group_size);
  for (int i = 0; i < variant->count; i++)
    append_define(options, variant->names[i], variant->values[i]);
}
