// The process in which the OpenCL driver runs. Drivers install signal handlers, start threads and
// other programs, register destructors, and sometimes crash. None of that reaches the program.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/protocol.h"
#include "common/system.h"
#include "worker/serve.h"

// With any linker that the driver has started, and without the driver's destructors.
static _Noreturn void end(void) {
  kill(-getpid(), SIGKILL);
  _exit(EXIT_SUCCESS);
}

// The program may exit or call exec while the driver compiles, or hangs.
static void *watch_program(void *unused) {
  (void)unused;
  struct pollfd library = {.fd = BLAS_WORKER_SOCKET, .events = POLLRDHUP};
  while (poll(&library, 1, -1) < 1)
    continue;
  end();
}

int main(void) {
  struct stat socket;
  if (fstat(BLAS_WORKER_SOCKET, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
    fputs(
        "This program runs the device for Hone's libblas.so.3 and for hone run, which start it.\n",
        stderr);
    return EXIT_FAILURE;
  }
  blas_close_from(BLAS_WORKER_SOCKET + 1);
  fcntl(BLAS_WORKER_SOCKET, F_SETFD, FD_CLOEXEC);

  // A batch system signals every process of a job, and means the program.
  static const int programs[] = {SIGHUP, SIGINT, SIGUSR1, SIGUSR2, SIGTTOU, SIGPIPE, SIGXFSZ};
  sigset_t blocked;
  sigemptyset(&blocked);
  for (int i = 0; i < BLAS_COUNT(programs); i++)
    sigaddset(&blocked, programs[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);

  pthread_t watcher;
  if (blas_start_thread(&watcher, watch_program))
    blas_serve(BLAS_WORKER_SOCKET);
  end();
}
