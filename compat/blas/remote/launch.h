// Starts the worker, which is no child that the program could wait for or hear of.
#ifndef HONE_BLAS_LAUNCH_H
#define HONE_BLAS_LAUNCH_H

// As the library loads, since its path may be relative to a folder that the program then leaves.
void blas_locate_worker(void);

// The worker gets a copy of the socket. Gives 0 or an errno, with the reason as the last trouble.
int blas_launch_worker(int socket);

#endif
