// The table of types, and how precisions are written.
#include "base/precision.h"
#include "support/support.h"

static void every_row_agrees_with_itself(void **state) {
  (void)state;
  for (hone_type type = HONE_F16; (int)type < HN_TYPE_END; type++) {
    const hn_type_traits *row = hn_traits_of(type);
    assert_true(row->bits > 0 && row->bits * row->block_elements <= 8 * row->block_bytes);
    assert_int_equal(hn_elements_in(type, hn_bytes_of(type, 1)), row->block_elements);
    assert_int_equal(row->compute, hn_common_type(type, type));
    assert_true(hn_is_classic(row->classic));
    for (const char *rest = row->nearest; *rest;)
      assert_true(hn_read_precision(&rest).a);
  }
  assert_int_equal(hone_type_size((hone_type)HN_TYPE_END), 0);
  assert_int_equal(hone_type_size((hone_type)-1), 0);
}

static void every_precision_is_read_as_it_is_written(void **state) {
  (void)state;
  hn_precisions all = hn_unmixed_precisions();
  for (int i = 0; i < HN_TYPE_END * HN_TYPE_END; i++) {
    const hone_type a = (hone_type)(i / HN_TYPE_END);
    const hone_type b = (hone_type)(i % HN_TYPE_END);
    if (!hn_is_floating(a) || !hn_is_floating(b) || hn_is_complex(a) != hn_is_complex(b))
      continue;
    const hone_type sum = hn_common_type(a, b);
    assert_true(all.count + 2 <= HN_MAX_PRECISIONS);
    hn_add_precision(&all, (hn_precision){.a = a, .b = b, .sum = sum});
    hn_add_precision(&all, (hn_precision){.a = a, .b = b, .sum = hn_common_type(sum, HONE_F64)});
  }
  for (int i = 0; i < all.count; i++) {
    const hn_precision_text prefix = hn_precision_prefix(all.items[i]);
    const char *rest = prefix.text;
    assert_true(hn_same_precision(hn_read_precision(&rest), all.items[i]));
    assert_string_equal(rest, "");
  }
}

static void a_prefix_ends_where_types_do_not_mix(void **state) {
  (void)state;
  static const char *const cases[][3] = {{"HXSgemm", "half by single", "gemm"},
                                         {"sxs_dgemm", "single by single in double", "gemm"},
                                         {"splitgemm", "split", "gemm"},
                                         {"sxs", "single", ""},
                                         {"sxc", "single", "xc"},
                                         {"i8xs", "int8 by single", ""},
                                         {"i8xc", "int8", "xc"},
                                         {"hx", "half", "x"}};
  for (int i = 0; i < HN_COUNT(cases); i++) {
    const char *rest = cases[i][0];
    assert_string_equal(hn_precision_name(hn_read_precision(&rest)).text, cases[i][1]);
    assert_string_equal(rest, cases[i][2]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_agrees_with_itself),
                                     cmocka_unit_test(every_precision_is_read_as_it_is_written),
                                     cmocka_unit_test(a_prefix_ends_where_types_do_not_mix)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
