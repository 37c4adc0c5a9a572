// Rewriting PTX for sm_90a.
#include <stdlib.h>
#include <string.h>

#include "nvidia/retarget.h"
#include "support/support.h"

static void comments_become_instructions_and_directives(void **state) {
  static const char ptx[] = ".version 9.0\n.target sm_90, texmode_independent\n"
                            ".func helper()\n{\n}\n"
                            ".entry k(\n)\n.reqntid 384, 1, 1\n{\n"
                            "\t//directive .minnctapersm 1\n"
                            "\t//sm_90a {.reg .pred p; wgmma.fence.sync.aligned;}\n"
                            "\t// begin inline asm\n"
                            "\t//sm_90a wgmma.commit_group.sync.aligned;\n}\n";
  (void)state;
  char *result = NULL;
  assert_success(hn_retarget(ptx, &result));
  assert_string_equal(result, ".version 9.0\n.target sm_90a, texmode_independent\n"
                              ".func helper()\n{\n}\n"
                              ".entry k(\n)\n.reqntid 384, 1, 1\n.minnctapersm 1\n{\n"
                              "\t//directive .minnctapersm 1\n"
                              "\t{.reg .pred p; wgmma.fence.sync.aligned;}\n"
                              "\t// begin inline asm\n"
                              "\twgmma.commit_group.sync.aligned;\n}\n");
  assert_null(strstr(result, "//sm_90a"));
  free(result);
}

static void other_binaries_are_refused(void **state) {
  static const char *const binaries[] = {"", "\177ELF", "\n.target sm_89\n.entry k\n{\n}",
                                         "\n.target sm_90\n", "\n.target sm_90\n.entry k"};
  (void)state;
  for (size_t i = 0; i < sizeof binaries / sizeof *binaries; i++) {
    char *result = NULL;
    assert_refused(hn_retarget(binaries[i], &result), HONE_BUILD_FAILED, "not PTX for sm_90");
    assert_null(result);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(comments_become_instructions_and_directives),
                                     cmocka_unit_test(other_binaries_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
