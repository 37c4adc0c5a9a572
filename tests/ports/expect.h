#ifndef HONE_TESTS_PORTS_EXPECT_H
#define HONE_TESTS_PORTS_EXPECT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "hone.h"

static inline void expect_at(const char *file, int line, const char *claim, bool holds) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: FAILED: %s\nHone's last message: %s\n", file, line, claim,
          hone_error_message());
  exit(EXIT_FAILURE);
}

#define EXPECT(claim) expect_at(__FILE__, __LINE__, #claim, claim)
#define EXPECT_SUCCESS(call) expect_at(__FILE__, __LINE__, #call, (call) == HONE_SUCCESS)
#define RUN(test) (fputs(#test "\n", stderr), test())

#endif
