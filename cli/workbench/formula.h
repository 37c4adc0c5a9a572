// What a call computes: c = alpha (a sum of products, or a function of its operands) + beta c.
#ifndef HONE_CLI_WORKBENCH_FORMULA_H
#define HONE_CLI_WORKBENCH_FORMULA_H

#include "api/spec_call.h"
#include "base/error.h"

// The operands of an hn_spec_call. The result is c, and d is a bias, one of ROTG's scalars or
// LAPACK's info.
typedef enum cli_role {
  CLI_A,
  CLI_B,
  CLI_C,
  CLI_D,
  CLI_INFO = CLI_D,
  CLI_E,
  CLI_VH = HN_ROLE_VH,
  CLI_ROW_SCALE = HN_ROLE_ROW_SCALE,
  CLI_COL_SCALE = HN_ROLE_COL_SCALE,
  CLI_ADDEND = HN_ROLE_ADDEND,
  CLI_GATE = HN_ROLE_GATE,
  CLI_SIZES = HN_SPEC_SIZES,
  CLI_INDICES = HN_SPEC_INDICES,
  CLI_ROLES = HN_SPEC_OPERANDS
} cli_role;

// The magnitude of int8 in a floating-point product, which keeps its sums within half's range.
enum { CLI_DECODED_INT8 = 8 };

// An operand as it enters a product.
typedef struct cli_factor {
  cli_role role;
  hone_view view;
  bool is_patches; // the matrix of an image's patches: the view is the image's, but for its sizes
} cli_factor;

typedef struct cli_product {
  cli_factor left, right;
} cli_product;

enum { CLI_MAX_PRODUCTS = 2 };

// A solve has the product that undoes it. LAPACK's routines have none.
typedef struct cli_formula {
  cli_product products[CLI_MAX_PRODUCTS];
  int product_count;
  double alpha, beta;
  int64_t terms;    // of the longest sum
  hone_type sum;    // the type that it is summed in
  double largest;   // that a term may be, before alpha
  double cut;       // the roundoff of what the mode or a decoder may cut, or 0
  bool in_place;    // c is an input too, whatever beta is
  unsigned written; // a bit for each role
} cli_formula;

cli_formula cli_formula_of(const hn_spec_call *call);

// The matrix of patches of the call's image, which is operand a.
cli_factor cli_patches_of(const hn_spec_call *call);

static inline hn_function cli_function_of(const hn_spec_call *call) {
  return call->spec.routine->function;
}

static inline bool cli_gives_index(const hn_spec_call *call) {
  return call->spec.routine->reduction >= HONE_IAMAX;
}

#endif
