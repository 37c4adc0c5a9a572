// The types that weights come in, and operands of those types.
#ifndef HONE_CLI_CHECK_FORMATS_H
#define HONE_CLI_CHECK_FORMATS_H

#include "check/form.h"

// The quantised types come first, then the other coded ones, and then half and bfloat16.
enum { CHECK_QUANTISED_FORMATS = 9, CHECK_CODED_FORMATS = 12, CHECK_FORMATS = 14 };
extern const hone_type check_formats[CHECK_FORMATS];

// One of the first `count`.
hone_type check_draw_format(check_trial *trial, int count);

// The variant's place among so many recipes. Precisions start at different places, so that a
// recipe is aligned in some and not in others.
int check_recipe_of(const check_trial *trial, int count);

// A length near the given one, of whole blocks of the type. 0 stays.
int64_t check_whole_blocks(hone_type type, int64_t length);

// Starts a matrix of any type, as check_matrix does.
check_operand check_matrix_in(const check_trial *trial, const char *name, hone_type type,
                              bool by_rows, int64_t rows, int64_t cols);

// Places an input, and describes its type and layout. It must not be read if alpha is 0.
void check_add_typed(check_trial *trial, check_operand *slot, check_operand operand);

#endif
