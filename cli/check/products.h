// The oracles of the matrix routines, which are all products of trial->left and trial->right.
#ifndef HONE_CLI_CHECK_PRODUCTS_H
#define HONE_CLI_CHECK_PRODUCTS_H

#include "check/form.h"

static inline check_factor check_op(const check_operand *operand, hone_transpose transpose) {
  return (check_factor){operand, transpose != HONE_NO_TRANS, transpose == HONE_CONJ_TRANS};
}

// An operand whose op() is rows x cols.
check_operand check_op_matrix(const check_trial *trial, const char *name, hone_transpose transpose,
                              int64_t rows, int64_t cols);

// The routine's structured matrix, in its storage, with trial->k bands.
check_operand check_square(const check_trial *trial, const char *name, int64_t order);

// Draws the transpositions and scalars of C = alpha op(A) op(B) + beta C, and places all three.
void check_add_general_factors(check_trial *trial, check_operand c);

// Sets the factors, once the operands are placed.
void check_multiply(check_trial *trial, check_factor left, check_factor right);

// Puts a few infinities and NaNs in both factors, if the trial is to have them.
void check_plant_special_values(check_trial *trial);

// c = alpha left right + beta c, with the trial's epilogue.
// CHECK_TWO_TERMS adds the product again with the operands exchanged.
void check_judge_product(check_trial *trial);

// Makes the triangle in `a` well conditioned, so that no solution overflows in half precision.
void check_plant_diagonal(check_trial *trial);

// left right = alpha c, where one factor is c as the routine left it.
void check_judge_solution(check_trial *trial);

#endif
