// The products of a decoder with GPT-2's shapes, for tests on the mock driver.
#ifndef HONE_TESTS_DECODER_H
#define HONE_TESTS_DECODER_H

#include "hone.h"

// Makes the calls for every prompt of 1 to 512 tokens, and then for one token after another until
// the context has 2048.
void run_decoder(hone_handle handle, hone_type type);

#endif
