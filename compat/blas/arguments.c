#include "arguments.h"

#include <stdio.h>

#include "dispatch.h"
#include "exports.h"
#include "row_major.h"

// The position of the first bad argument, counted from 1; or 0.
static int first_bad(const hn_call *call, bool by_rows, const hn_arguments *order) {
  const hn_arguments bad = hn_bad_arguments(call, by_rows);
  if (!bad)
    return 0;
  int position = 1;
  while (!(order[position - 1] & bad))
    position++;
  return position;
}

void hn_enter_fortran(const hn_call *call, const hn_arguments *order) {
  const int position = first_bad(call, false, order);
  if (position == 0) {
    hn_dispatch(call);
    return;
  }
  char name[] = "      ";
  for (int i = 0; call->routine->name[i]; i++)
    name[i] = (char)hn_capital(call->routine->name[i]);
  xerbla_(name, &position, strlen(name));
}

static void report_to_cblas(const hn_routine *routine, int position) {
  char name[16];
  snprintf(name, sizeof name, "cblas_%s", routine->name);
  // The position is the caller's own, so a handler must not exchange rows and columns in it.
  RowMajorStrg = 0;
  cblas_xerbla(position, name, "");
}

void hn_enter_cblas(hn_call *call, int layout, const hn_arguments *order) {
  const bool by_rows = layout == HONE_ROW_MAJOR;
  const int position = first_bad(call, by_rows, order);
  if (!by_rows && layout != HONE_COL_MAJOR)
    report_to_cblas(call->routine, 1);
  else if (position != 0)
    report_to_cblas(call->routine, position + 1);
  else if (by_rows)
    hn_dispatch_row_major(call);
  else
    hn_dispatch(call);
}
