#include "nvidia/retarget.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define INSTRUCTION_MARK "//sm_90a "
#define DIRECTIVE_MARK "//directive "
#define OLD_TARGET "\n.target sm_90"

static char *append(char *to, const char *begin, const char *end) {
  memcpy(to, begin, (size_t)(end - begin));
  return to + (end - begin);
}

static char *append_directives(char *to, const char *body) {
  while ((body = strstr(body, DIRECTIVE_MARK))) {
    body += strlen(DIRECTIVE_MARK);
    *to++ = '\n';
    to = append(to, body, body + strcspn(body, "\n"));
  }
  return to;
}

static void append_uncommented(char *to, const char *body) {
  for (const char *mark; (mark = strstr(body, INSTRUCTION_MARK));) {
    to = append(to, body, mark);
    body = mark + strlen(INSTRUCTION_MARK);
  }
  append(to, body, body + strlen(body) + 1);
}

hone_status hn_retarget(const char *ptx, char **retargeted) {
  const char *target = strstr(ptx, OLD_TARGET);
  const char *heading = target ? strstr(target, ".entry ") : NULL;
  const char *body = heading ? strstr(heading, "\n{") : NULL;
  if (!body)
    return hn_fail(HONE_BUILD_FAILED, NULL, "the driver's binary is not PTX for sm_90");
  // Only the directives are written twice.
  char *to = *retargeted = malloc(2 * strlen(ptx) + 2);
  if (!to)
    return hn_fail_memory();

  const char *target_end = target + strlen(OLD_TARGET);
  to = append(to, ptx, target_end);
  if (*target_end != 'a')
    *to++ = 'a';
  to = append(to, target_end, body);
  append_uncommented(append_directives(to, body), body);
  return HONE_SUCCESS;
}
