#include "support/host_lapack.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "check/factorisations.h"
#include "support/support.h"

// Fortran takes every argument by its address, and then the length of each string.
enum { MOST_ARGUMENTS = 17 };
typedef const void *word;
typedef void fortran_routine(word, word, word, word, word, word, word, word, word, word, word, word,
                             word, word, word, word, word);
#define LETTER ((word)1)
#define CALL(type, name, ...) call(type, name, (word[MOST_ARGUMENTS]){__VA_ARGS__})

static void *find(const char *name) {
  return dlsym(dlopen(NULL, RTLD_NOW), name);
}

bool host_has_lapack(void) {
  return find("zgelsy_") != NULL;
}

static void call(hone_type type, const char *name, const word a[MOST_ARGUMENTS]) {
  char symbol[16];
  snprintf(symbol, sizeof symbol, "%s%s_", hn_traits_of(type)->prefix, name);
  void *address = find(symbol);
  assert_non_null(address);
  fortran_routine *routine = NULL;
  memcpy((void *)&routine, (const void *)&address, sizeof routine);
  routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
          a[14], a[15], a[16]);
}

// One member of an operand as LAPACK takes it: by columns, and with pivots that count from 1.
typedef struct array {
  hone_type type;
  int rows, cols, ld;
  void *data;
} array;

static hone_scalar get(const array *x, int i, int j) {
  return hn_load_scalar(x->type, x->data, i + (int64_t)j * x->ld);
}

static void set(const array *x, int i, int j, hone_scalar value) {
  hn_store_scalar(x->type, x->data, i + (int64_t)j * x->ld, value);
}

static array gather(const check_operand *operand, int64_t b) {
  const bool counts_from_zero = operand->type == HONE_U32;
  array x = {counts_from_zero ? HONE_I32 : operand->type, (int)operand->rows, (int)operand->cols,
             (int)hn_max(1, operand->rows), NULL};
  x.data = test_calloc((size_t)x.ld * (size_t)(x.cols + 1), sizeof(cl_double2));
  for (int j = 0; j < x.cols; j++)
    for (int i = 0; i < x.rows; i++) {
      const hone_scalar value =
          counts_from_zero ? hone_real((double)check_integer(operand, operand->before, i, b) + 1)
                           : check_element(operand, operand->before, i, j, b);
      set(&x, i, j, isnan(value.real) ? HN_ZERO : value);
    }
  return x;
}

static void scatter(const array *x, const check_operand *operand, int64_t b) {
  for (int j = 0; j < x->cols && operand->output; j++)
    for (int i = 0; i < x->rows; i++) {
      const int64_t address = check_address(operand, i, j, b);
      hone_scalar value = get(x, i, j);
      value.real -= operand->type == HONE_U32;
      if (address != CHECK_NOWHERE)
        hn_store_scalar(x->type, operand->after, address, value);
    }
}

static void conjugate(const array *x) {
  for (int j = 0; j < x->cols; j++)
    for (int i = 0; i < x->rows; i++)
      set(x, i, j, hn_conjugate(get(x, i, j)));
}

// LAPACK has none, so this adds up logarithms and multiplies signs.
static hone_scalar determinant(hone_determinant form, const array *lu, const array *pivots) {
  long double logarithm = 0;
  hone_scalar sign = HN_ONE;
  for (int i = 0; i < lu->rows; i++) {
    const hone_scalar u = get(lu, i, i);
    const double size = hypot(u.real, u.imag) * (get(pivots, i, 0).real == i + 1 ? 1 : -1);
    logarithm += logl(fabs(size));
    sign = check_scalar_product(sign, size == 0 ? u : hone_complex(u.real / size, u.imag / size));
  }
  return form == HONE_LOG_ABS ? hone_real((double)logarithm)
         : form == HONE_SIGN  ? sign
                              : check_scalar_product(sign, hone_real((double)expl(logarithm)));
}

enum { WORK = 1 << 14 };

static cl_double2 work[WORK];
static double real_work[WORK];
static const int room = WORK;

static const char *job_of(const check_operand *vectors) {
  return !vectors->name ? "N" : vectors->rows == vectors->cols ? "A" : "S";
}

// LAPACK promises nothing for a matrix that is not finite, and leaves an empty one's vectors unset.
static int run_spectrum(const check_trial *t, int64_t member, const array x[CHECK_OPERANDS]) {
  const array *a = &x[0], *u = &x[1], *values = &x[2], *vh = &x[4];
  if (t->flaw.info > 0 && (t->flaw.member == member || t->a.stride == 0)) {
    for (int i = 0; i < values->rows; i++)
      set(values, i, 0, hone_real(NAN));
    return HONE_NOT_FINITE;
  }
  for (const array *vectors = u; vectors <= vh; vectors += vh - u)
    for (int i = 0; i < hn_min(vectors->rows, vectors->cols); i++)
      set(vectors, i, i, HN_ONE);
  const bool is_complex = hn_is_complex(t->type);
  int info = 0;
  const word last[] = {real_work, &info, LETTER, LETTER, NULL}, *rest = last + !is_complex;
  if (t->routine->form == &check_form_gesvd) {
    CALL(t->type, "gesvd", job_of(&t->b), job_of(&t->e), &a->rows, &a->cols, a->data, &a->ld,
         values->data, u->data, &u->ld, vh->data, &vh->ld, work, &room, rest[0], rest[1], rest[2],
         rest[3]);
    return info;
  }
  CALL(t->type, is_complex ? "heev" : "syev", t->b.name ? "V" : "N", "L", &a->rows, a->data, &a->ld,
       values->data, work, &room, rest[0], rest[1], rest[2], rest[3]);
  memcpy(u->data, a->data, (size_t)(u->rows * u->cols) * hone_type_size(t->type));
  return info;
}

static int run_member(const check_trial *t, const array *a, const array *b, const array *c) {
  const char *name = t->routine->name;
  const bool is_complex = hn_is_complex(t->type);
  const char *uplo = t->uplo == HONE_UPPER ? "U" : "L";
  const char *adjoint = t->transa == HONE_NO_TRANS ? "N" : is_complex ? "C" : "T";
  int info = 0;
  if (!strcmp(name, "potrf") || !strcmp(name, "potri")) {
    CALL(t->type, name, uplo, &c->rows, c->data, &c->ld, &info, LETTER);
  } else if (!strcmp(name, "potrs")) {
    CALL(t->type, name, uplo, &c->rows, &c->cols, a->data, &a->ld, c->data, &c->ld, &info, LETTER);
  } else if (!strcmp(name, "trtri")) {
    CALL(t->type, name, uplo, t->diag == HONE_UNIT ? "U" : "N", &c->rows, c->data, &c->ld, &info,
         LETTER, LETTER);
  } else if (!strcmp(name, "getrf")) {
    CALL(t->type, name, &c->rows, &c->cols, c->data, &c->ld, b->data, &info);
  } else if (!strcmp(name, "getrs")) {
    CALL(t->type, name, adjoint, &c->rows, &c->cols, a->data, &a->ld, b->data, c->data, &c->ld,
         &info, LETTER);
  } else if (!strcmp(name, "getri")) {
    CALL(t->type, name, &c->rows, c->data, &c->ld, b->data, work, &room, &info);
  } else if (!strcmp(name, "det")) {
    set(c, 0, 0, determinant(t->determinant, a, b));
  } else if (!strcmp(name, "laswp")) {
    for (int turn = 1; turn <= b->rows; turn++) { // LAPACK does not look at what a pivot names
      const int row = t->transa == HONE_NO_TRANS ? turn : b->rows + 1 - turn;
      if (get(b, row - 1, 0).real >= 1 && get(b, row - 1, 0).real <= c->rows)
        CALL(t->type, name, &c->cols, c->data, &c->ld, &row, &row, b->data, &(int){1});
    }
  } else if (!strcmp(name, "geqrf")) {
    CALL(t->type, name, &c->rows, &c->cols, c->data, &c->ld, b->data, work, &room, &info);
  } else if (!strcmp(name, "unmqr")) {
    CALL(t->type, is_complex ? name : "ormqr", "L", adjoint, &c->rows, &c->cols, &b->rows, a->data,
         &a->ld, b->data, c->data, &c->ld, work, &room, &info, LETTER, LETTER);
  } else if (!strcmp(name, "ungqr")) {
    CALL(t->type, is_complex ? name : "orgqr", &c->rows, &c->cols, &b->rows, c->data, &c->ld,
         b->data, work, &room, &info);
  } else if (!strcmp(name, "gels")) {
    CALL(t->type, name, adjoint, &a->rows, &a->cols, &c->cols, a->data, &a->ld, c->data, &c->ld,
         work, &room, &info, LETTER);
  } else {
    int columns[WORK] = {0}, rank = 0;
    double rcond = 0;
    hn_store_scalar(hn_real_type(t->type), &rcond, 0, hone_real(t->rcond));
    CALL(t->type, name, &a->rows, &a->cols, &c->cols, a->data, &a->ld, c->data, &c->ld, columns,
         &rcond, &rank, work, &room, is_complex ? (word)real_work : &info, &info);
    return rank;
  }
  return info;
}

void host_run_lapack(check_trial *trial) {
  for (const check_operand *x = trial->operands; x < trial->operands + CHECK_OPERANDS; x++)
    if (x->name)
      memcpy(x->after, x->before, check_bytes(x));
  for (int64_t b = 0; b < trial->batch; b++) {
    array arrays[CHECK_OPERANDS];
    for (int i = 0; i < CHECK_OPERANDS; i++)
      arrays[i] = gather(&trial->operands[i], b);
    // The transpose is the adjoint, for the conjugate of what it acts on.
    if (trial->transa == HONE_TRANS)
      conjugate(&arrays[2]);
    const check_form *form = trial->routine->form;
    const int info = form == &check_form_heev || form == &check_form_gesvd
                         ? run_spectrum(trial, b, arrays)
                         : run_member(trial, &arrays[0], &arrays[1], &arrays[2]);
    if (trial->transa == HONE_TRANS)
      conjugate(&arrays[2]);
    memcpy(arrays[3].data, &info, sizeof info);
    for (int i = 0; i < CHECK_OPERANDS; i++) {
      scatter(&arrays[i], &trial->operands[i], b);
      test_free(arrays[i].data);
    }
  }
}
