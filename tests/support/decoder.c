#include "support/decoder.h"

#include "support/support.h"

enum { WIDTH = 768, HEADS = 12, HEAD = WIDTH / HEADS, WORDS = 50257 };
enum { LONGEST_PROMPT = 512, LONGEST_CONTEXT = 2048 };
enum { WEIGHTS, INPUTS, OUTPUTS, BUFFERS };

typedef struct decoder {
  hone_handle handle;
  hone_type type;
  cl_mem buffers[BUFFERS];
} decoder;

static hone_view matrix_in(const decoder *d, int buffer, int64_t rows, int64_t cols) {
  return hone_matrix(d->buffers[buffer], d->type, HONE_COL_MAJOR, rows, cols);
}

// A token is a column.
static void run_layer(const decoder *d, int64_t outputs, int64_t inputs, int64_t tokens,
                      double beta, hone_activation activation) {
  const hone_epilogue epilogue = {.bias = matrix_in(d, WEIGHTS, outputs, 1),
                                  .activation = activation};
  assert_success(hone_gemm_fused(d->handle, hone_real(1), matrix_in(d, WEIGHTS, outputs, inputs),
                                 matrix_in(d, INPUTS, inputs, tokens), hone_real(beta),
                                 matrix_in(d, OUTPUTS, outputs, tokens), &epilogue, NO_EVENTS));
}

// The heads' shares of each token.
static hone_view heads_in(const decoder *d, int buffer, int64_t tokens) {
  return hone_batched(hone_block(matrix_in(d, buffer, WIDTH, tokens), 0, 0, HEAD, tokens), HEADS,
                      HEAD);
}

static void run_attention(const decoder *d, int64_t context, int64_t tokens) {
  const hone_view cache =
      hone_batched(matrix_in(d, WEIGHTS, HEAD, context), HEADS, (int64_t)HEAD * LONGEST_CONTEXT);
  const hone_view scores =
      hone_batched(matrix_in(d, OUTPUTS, context, tokens), HEADS, context * tokens);
  assert_success(hone_gemm(d->handle, hone_real(0.125), hone_transposed(cache),
                           heads_in(d, INPUTS, tokens), hone_real(0), scores, NO_EVENTS));
  assert_success(hone_gemm(d->handle, hone_real(1), cache, scores, hone_real(0),
                           heads_in(d, INPUTS, tokens), NO_EVENTS));
}

static void run_step(const decoder *d, int64_t context, int64_t tokens) {
  run_layer(d, 3LL * WIDTH, WIDTH, tokens, 0, HONE_ACTIVATION_NONE);
  run_attention(d, context, tokens);
  run_layer(d, WIDTH, WIDTH, tokens, 1, HONE_ACTIVATION_NONE);
  run_layer(d, 4LL * WIDTH, WIDTH, tokens, 0, HONE_ACTIVATION_GELU);
  run_layer(d, WIDTH, 4LL * WIDTH, tokens, 1, HONE_ACTIVATION_NONE);
  assert_success(hone_gemm(
      d->handle, hone_real(1), hone_transposed(matrix_in(d, WEIGHTS, WIDTH, WORDS)),
      matrix_in(d, INPUTS, WIDTH, 1), hone_real(0), matrix_in(d, OUTPUTS, WORDS, 1), NO_EVENTS));
}

void run_decoder(hone_handle handle, hone_type type) {
  decoder d = {.handle = handle, .type = type};
  for (int i = 0; i < BUFFERS; i++) {
    d.buffers[i] = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE,
                                  (size_t)WIDTH * WORDS * hone_type_size(type), NULL, NULL);
    assert_non_null(d.buffers[i]);
  }
  for (int64_t tokens = 1; tokens <= LONGEST_PROMPT; tokens++)
    run_step(&d, tokens, tokens);
  for (int64_t context = 2; context <= LONGEST_CONTEXT; context++)
    run_step(&d, context, 1);
  for (int i = 0; i < BUFFERS; i++)
    clReleaseMemObject(d.buffers[i]);
}
