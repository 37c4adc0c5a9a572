// Carries out the library's commands.
#ifndef HONE_BLAS_WORKER_SERVE_H
#define HONE_BLAS_WORKER_SERVE_H

// Returns when the library has closed its end of the socket.
void blas_serve(int socket);

#endif
