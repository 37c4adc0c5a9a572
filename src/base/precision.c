#include "base/precision.h"

#include "base/text.h"

// The roundoff is that of what the mode may cut: an input, or for f16acc each step of a run.
static const hn_type_traits modes[HN_MODE_COUNT] = {
    [HONE_MATH_TF32] = {"tf32", "tf32", .nearest = "shcdz", .roundoff = 0x1p-10, .weight = 0.25},
    [HONE_MATH_SPLIT] = {"split", "split", .nearest = "shcdz", .roundoff = 0x1p-24, .weight = 0.2},
    [HONE_MATH_HALF] = {"f16acc", "f16acc", .nearest = "hscdz", .roundoff = 0x1p-10,
                        .weight = 0.2}};

const hn_type_traits *hn_precision_traits(hn_precision precision) {
  return precision.math ? &modes[precision.math] : hn_traits_of(hn_input_type(precision));
}

static bool has_wide_sums(hn_precision precision) {
  return precision.sum != hn_precision_by(precision.a, precision.b).sum;
}

hn_precision_text hn_precision_name(hn_precision precision) {
  hn_precision_text name = {""};
  if (hn_is_mixed(precision))
    hn_append(name.text, sizeof name.text, "%s by %s%s%s", hn_type_name(precision.a),
              hn_type_name(precision.b), has_wide_sums(precision) ? " in " : "",
              has_wide_sums(precision) ? hn_type_name(precision.sum) : "");
  else
    hn_append(name.text, sizeof name.text, "%s", hn_precision_traits(precision)->name);
  return name;
}

hn_precision_text hn_precision_prefix(hn_precision precision) {
  hn_precision_text prefix = {""};
  if (hn_is_mixed(precision))
    hn_append(prefix.text, sizeof prefix.text, "%sx%s%s%s", hn_traits_of(precision.a)->prefix,
              hn_traits_of(precision.b)->prefix, has_wide_sums(precision) ? "_" : "",
              has_wide_sums(precision) ? hn_traits_of(precision.sum)->prefix : "");
  else
    hn_append(prefix.text, sizeof prefix.text, "%s", hn_precision_traits(precision)->prefix);
  return prefix;
}

// The place of the row with the longest prefix that starts *text, or 0. Moves past it.
static int read_row(const char **text, const hn_type_traits *rows, int count) {
  int found = 0;
  size_t longest = 0;
  for (int i = 1; i < count; i++) {
    const char *prefix = rows[i].prefix;
    size_t length = 0;
    while (prefix[length] && prefix[length] == hn_lower((*text)[length]))
      length++;
    if (!prefix[length] && length > longest) {
      found = i;
      longest = length;
    }
  }
  *text += longest;
  return found;
}

static bool is_factor(hone_type type) {
  return hn_is_floating(type) || hn_is_coded(type);
}

// The type that follows `mark`, if a product can mix it with `other`. Otherwise 0.
static hone_type read_partner(const char **text, char mark, hone_type other) {
  if (hn_lower(**text) != mark)
    return 0;
  const char *rest = *text + 1;
  const hone_type type = (hone_type)read_row(&rest, hn_types, HN_TYPE_END);
  if (!is_factor(type) || !is_factor(other) || hn_is_complex(type) != hn_is_complex(other))
    return 0;
  *text = rest;
  return type;
}

// Modes first, since "split" starts with "s".
hn_precision hn_read_precision(const char **text) {
  const hone_math math = (hone_math)read_row(text, modes, HN_MODE_COUNT);
  if (math)
    return hn_precision_in(math);
  const hone_type a = (hone_type)read_row(text, hn_types, HN_TYPE_END);
  const hone_type b = read_partner(text, 'x', a);
  if (!b)
    return a ? hn_precision_of(a) : (hn_precision){0};
  hn_precision precision = hn_precision_by(a, b);
  const hone_type sum = read_partner(text, '_', a);
  if (hn_is_floating(sum))
    precision.sum = hn_common_type(hn_is_integer(precision.sum) ? sum : precision.sum, sum);
  return precision;
}

hn_precisions hn_unmixed_precisions(void) {
  hn_precisions all = {0};
  for (hone_type type = 0; (int)type < HN_TYPE_END; type++)
    if (hn_is_floating(type) || type == HONE_I8)
      hn_add_precision(&all, hn_precision_of(type));
  for (hone_math math = 0; (int)math < HN_MODE_COUNT; math++)
    hn_add_precision(&all, hn_precision_in(math));
  return all;
}

int hn_find_precision(const hn_precisions *set, hn_precision precision) {
  for (int i = 0; i < set->count; i++)
    if (hn_same_precision(set->items[i], precision))
      return i;
  return -1;
}

int hn_add_precision(hn_precisions *set, hn_precision precision) {
  const int place = hn_find_precision(set, precision);
  if (place >= 0)
    return place;
  set->count -= set->count == HN_MAX_PRECISIONS;
  set->items[set->count] = precision;
  return set->count++;
}
