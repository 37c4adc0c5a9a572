// What the forms of LAPACK's routines share. Operand a holds factors that are read, b the pivots
// or tau, c the result, and d `info` or the rank. docs/checking.md lists the bounds.
#ifndef HONE_CLI_CHECK_FACTORISATIONS_H
#define HONE_CLI_CHECK_FACTORISATIONS_H

#include "check/dense.h"
#include "check/form.h"

// Of a matrix of order m; of that with n right-hand sides; and of an m x n matrix.
extern const check_range check_orders[], check_systems[], check_panels[];

// Defines check_form_NAME from lay_out_NAME, and from plant_NAME and judge_NAME, which take one
// member of the batch.
#define CHECK_FORM_BY_MEMBERS(name, ranges)                                                        \
  static void plant_each_##name(check_trial *trial) {                                              \
    check_each_member(trial, plant_##name);                                                        \
  }                                                                                                \
  static void judge_each_##name(check_trial *trial) {                                              \
    check_each_member(trial, judge_##name);                                                        \
    check_accept_outputs(trial);                                                                   \
  }                                                                                                \
  const check_form check_form_##name = {lay_out_##name, plant_each_##name, judge_each_##name,      \
                                        ranges, 2}

void check_each_member(check_trial *trial, void (*visit)(check_trial *trial, int64_t b));
void check_accept_outputs(const check_trial *trial);

// ---- For lay_out

// Any three cases in a row have every op.
void check_draw_op(check_trial *trial);

// Notes the sizes that are named, out of "mnk", and counts the oracle's multiply-adds for a member.
void check_note_sizes(check_trial *trial, const char *names, double work);

// Often chooses one member to be singular or indefinite, at one of `places` on its diagonal.
void check_draw_flaw(check_trial *trial, int64_t places);

// 1, or a power of two that brings numbers of about 1 near overflow or underflow.
double check_draw_scale(check_trial *trial);

// A matrix of order m whose triangles are well conditioned once check_plant_factors has run.
check_operand check_factors(const check_trial *trial, hone_structure structure);

void check_add_pivots(check_trial *trial, int64_t count, bool are_written);
void check_add_info(check_trial *trial, const char *name);

// ---- For plant and judge

// The same numbers whenever it is asked, so that a judge can draw again what was planted.
cli_random check_member_random(const check_trial *trial, int64_t b);

// The place of member b's flaw, or CHECK_NOWHERE.
int64_t check_flaw_of(const check_trial *trial, int64_t b);

// Gives the diagonal magnitudes near 1, and a zero at the flaw and maybe at a later place.
void check_plant_factors(check_trial *trial, check_operand *factors, int64_t b, bool is_positive);

// Elements of the vectors of 32-bit integers.
int64_t check_integer(const check_operand *operand, const void *contents, int64_t i, int64_t b);
void check_set_integer(check_operand *operand, int64_t i, int64_t b, int64_t value);

// The first zero on the diagonal, counted from 1 as in `info`, or else 0.
int64_t check_first_zero(check_dense x);

// Fails the trial unless operand d holds this for member b.
void check_expect_info(check_trial *trial, int64_t b, int64_t wanted);

// The relative error that so many roundings may cause, on the device and again in the oracle.
double check_relative_error(const check_trial *trial, double roundings);

// That of one sum with so many terms, and the division or the square root after it.
double check_substitution_error(const check_trial *trial, int64_t terms);

// That of a column's norm after so many reflectors of this length.
double check_reflection_error(const check_trial *trial, int64_t length, int64_t reflectors);

// Fails the trial unless each element of the product is within `error` times its own magnitude of
// what is wanted. `what` names the difference.
void check_expect_product(check_trial *trial, int64_t b, const char *what, check_dense product,
                          check_dense wanted, double error);

// Fails the trial unless the size of column j of `what` is within the bound.
void check_expect_column(check_trial *trial, int64_t b, const char *what, int64_t j, double size,
                         double bound);

// Draws the vectors of `count` reflectors into the columns of v, and returns their tau.
check_dense check_draw_reflectors(check_trial *trial, cli_random *random, check_dense v,
                                  int64_t count);

check_dense check_draw_orthonormal(check_trial *trial, cli_random *random, int64_t rows,
                                   int64_t cols);

#endif
