// A form is what routines of one definition share: their operands, sizes and oracle.
#ifndef HONE_CLI_CHECK_FORM_H
#define HONE_CLI_CHECK_FORM_H

#include "check/trial.h"
#include "tuning/space.h"

// In elements: enough for the widest vector loads.
enum { CHECK_ALIGNMENT = 8 };

enum { CHECK_MAX_INCREMENT = 3 };

// Matrix units want 16 bytes.
static inline int64_t check_alignment(hone_type type) {
  return hn_size(type) == 1 ? 16 : CHECK_ALIGNMENT;
}

// The lowest and highest of each size, in the sense of hn_shape. One that is left out is 1. A list
// of ranges starts with the smallest, and ends with no kinds.
typedef struct check_range {
  unsigned kinds; // HN_ON_GPU, HN_ON_CPU or both, whose classes of shape differ
  int64_t m[2], n[2], k[2], batch[2];
} check_range;

struct check_form {
  // Given the sizes, draws the other arguments and adds the operands.
  void (*lay_out)(check_trial *trial);
  // If set, replaces some of the operands' random values.
  void (*plant)(check_trial *trial);
  // Passes every element that may be written to check_expect or check_accept.
  void (*judge)(check_trial *trial);
  const check_range *ranges;
  int variants; // in a round
};

// ---- For lay_out. Each of these also adds to the description of the case.

HN_PRINTF(2) void check_note(check_trial *trial, const char *format, ...);

void check_draw_storage_order(check_trial *trial);

// These two exchange m and n for a row-major layout, since sizes are drawn for columns.
void check_draw_layout(check_trial *trial);
void check_draw_side(check_trial *trial);

void check_draw_uplo(check_trial *trial);
void check_draw_diag(check_trial *trial);

// Any eight variants in a row have every pair of transpositions, both aligned and not.
bool check_transposes(const check_trial *trial, int operand);
hone_transpose check_note_transpose(check_trial *trial, hone_transpose transpose);

// With or without a conjugation, if `transposed`.
hone_transpose check_draw_transpose(check_trial *trial, bool transposed);

// For a routine of one matrix that has a kernel family for each way through its memory.
hone_transpose check_draw_direction(check_trial *trial, hn_family along, hn_family across);

// Gives the batch two axes, which may make it a little smaller. An input that is placed after this
// may serve all of either axis.
void check_draw_axes(check_trial *trial);

// Draws those that the routine takes; any other alpha is 1, and any other beta is `absent_beta`.
void check_draw_scalars(check_trial *trial, double absent_beta);

// Starts an operand of the trial's type and batch. An output of integers becomes 32-bit.
// Set any further fields, then place it.
check_operand check_matrix(const check_trial *trial, const char *name, int64_t rows, int64_t cols);
check_operand check_vector(const check_trial *trial, const char *name, int64_t length);

// Draws the offset, and the leading dimension and the stride unless they are set. An operand with a
// `factor` of zero must not be read.
void check_input(check_trial *trial, check_operand *slot, check_operand operand,
                 const hone_scalar *factor);
void check_output(check_trial *trial, check_operand *slot, check_operand operand,
                  const hone_scalar *factor);

// Moves the output into the buffer of the first operand, at the same offset.
void check_overlay(check_trial *trial);

// The factor of an output that is only written.
extern const hone_scalar check_unread;

// ---- The forms

extern const check_form check_form_map, check_form_map_batch, check_form_div, check_form_scal,
    check_form_swap, check_form_rot, check_form_rotm, check_form_dot, check_form_sum,
    check_form_index, check_form_argmax;
extern const check_form check_form_rotg, check_form_rotmg;
extern const check_form check_form_gemv, check_form_gemv_batch, check_form_symv, check_form_ger,
    check_form_syr, check_form_trmv, check_form_trsv;
extern const check_form check_form_gemm, check_form_gemm_batch, check_form_gemmt, check_form_syrk,
    check_form_symm, check_form_trsm, check_form_trsm_batch;
extern const check_form check_form_fused, check_form_epilogue, check_form_two_axes,
    check_form_accuracy;
extern const check_form check_form_few, check_form_weights, check_form_grouped;
extern const check_form check_form_omatcopy, check_form_padcopy, check_form_convert,
    check_form_dequantise, check_form_to_fp8;
extern const check_form check_form_im2col, check_form_col2im, check_form_convgemm,
    check_form_convgemm_fused;
extern const check_form check_form_potrf, check_form_potrs, check_form_potri, check_form_trtri;
extern const check_form check_form_getrf, check_form_getrs, check_form_getri, check_form_det,
    check_form_laswp;
extern const check_form check_form_geqrf, check_form_unmqr, check_form_ungqr;
extern const check_form check_form_gels, check_form_gelsy;
extern const check_form check_form_heev, check_form_gesvd;

#endif
