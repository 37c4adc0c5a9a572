// A program that minds its process: `guest ACTION...`. Whatever it checks holds without Hone, and
// it exits with 1 if something does not.
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Large enough for threads to share the copies.
enum { N = 400, DEPTH = 2, COL_MAJOR = 102, NO_TRANS = 111, DESCRIPTORS = 64 };

void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
double cblas_ddot(int, const double *, int, const double *, int);

static void require(bool condition, const char *what) {
  if (!condition) {
    printf("%s is wrong\n", what);
    fflush(stdout);
    _exit(1);
  }
}

// Each element of the result is a b + c b.
static double multiply(double a, double b, double c) {
  static _Thread_local double left[N * DEPTH], right[N * DEPTH], sum[N * N];
  for (int i = 0; i < N; i++) {
    left[i] = a;
    left[N + i] = c;
    right[i] = right[N + i] = b;
  }
  cblas_dgemm(COL_MAJOR, NO_TRANS, NO_TRANS, N, N, DEPTH, 1, left, N, right, DEPTH, 0, sum, N);
  return sum[0];
}

static void gemm(void) {
  require(multiply(2, 3, 5) == 21, "gemm");
}

static void dot(void) {
  require(cblas_ddot(2, (double[]){1, 2}, 1, (double[]){3, 4}, 1) == 11, "dot");
}

static void *gemm_thread(void *unused) {
  gemm();
  return unused;
}

static void in_thread(void *(*body)(void *), void **result) {
  pthread_t thread;
  require(pthread_create(&thread, NULL, body, NULL) == 0 && pthread_join(thread, result) == 0,
          "a thread");
}

// ---- The state of the process and the thread
// -----------------------------------------------------

static volatile sig_atomic_t heard[NSIG];

static void hear(int signal) {
  heard[signal]++;
}

static void handle(int signal, void (*handler)(int)) {
  sigaction(signal, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void describe(char *text, size_t size) {
  const int error = errno;
  FILE *out = fmemopen(text, size, "w");
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction action = {0};
    sigaction(signal, NULL, &action);
    fprintf(out, "%d %d %d,", action.sa_handler == hear, action.sa_flags,
            sigismember(&mask, signal));
  }
  stack_t stack;
  sigaltstack(NULL, &stack);
  char folder[4096];
  int variables = 0;
  while (environ[variables])
    variables++;
  fprintf(out, "%p %d %d %d %s %s %d", stack.ss_sp, error, fegetround(),
          fetestexcept(FE_ALL_EXCEPT), setlocale(LC_ALL, NULL), getcwd(folder, sizeof folder),
          variables);
  fclose(out);
  errno = error;
}

static void state(void) {
  static char before[8192], after[8192];
  for (int signal = 1; signal < NSIG; signal++)
    if (signal != SIGSEGV && signal != SIGTERM)
      handle(signal, hear);
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, SIGWINCH);
  pthread_sigmask(SIG_BLOCK, &one, NULL);
  errno = EDOM;
  describe(before, sizeof before);
  gemm();
  describe(after, sizeof after);
  require(strcmp(before, after) == 0, "the state");
  raise(SIGUSR1);
  require(heard[SIGUSR1] == 1 && !heard[SIGCHLD], "the count of signals");
}

// Any thread that did not block the signal would die of it.
static void await_signal(void) {
  sigset_t one;
  int signal = 0;
  sigemptyset(&one);
  sigaddset(&one, SIGRTMIN);
  pthread_sigmask(SIG_BLOCK, &one, NULL);
  kill(getpid(), SIGRTMIN);
  usleep(50000);
  require(sigwait(&one, &signal) == 0, "sigwait");
}

static void ignore_children(void) {
  handle(SIGCHLD, SIG_IGN);
}

static void adopt_orphans(void) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static void childless(void) {
  require(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "the list of children");
}

// As a daemon does. Its own files then take the same numbers, and must stay empty.
static void close_all(void) {
  int ends[2];
  for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++)
    close(descriptor);
  require(pipe2(ends, O_NONBLOCK) == 0, "pipe");
  for (int descriptor = ends[1] + 1; descriptor < DESCRIPTORS; descriptor++)
    dup2(ends[1], descriptor);
  gemm();
  for (int descriptor = ends[1]; descriptor < DESCRIPTORS; descriptor++)
    require(close(descriptor) == 0, "a descriptor");
  require(read(ends[0], &(char){0}, 1) == 0, "the pipe");
}

static void *cancelled_thread(void *unused) {
  (void)unused;
  pthread_cancel(pthread_self());
  gemm();
  return "finished";
}

static void cancel(void) {
  void *result = NULL;
  in_thread(cancelled_thread, &result);
  require(result != PTHREAD_CANCELED, "the cancellation");
}

// ---- Signals in the middle of a call, and the end of the process -------------------------------

static void soon(void (*handler)(int)) {
  handle(SIGALRM, handler);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
}

static void change_handler(int signal) {
  hear(signal);
  handle(SIGTERM, hear);
}

static void interrupt(void) {
  soon(change_handler);
  gemm();
  while (!heard[SIGALRM])
    usleep(1000);
  raise(SIGTERM);
  require(heard[SIGTERM] == 1, "the new handler");
}

static sigjmp_buf prompt;

static void jump(int signal) {
  siglongjmp(prompt, signal);
}

static void jump_away(void) {
  if (sigsetjmp(prompt, 1) == 0) {
    soon(jump);
    for (gemm();;)
      pause();
  }
  gemm();
  in_thread(gemm_thread, NULL);
}

static void leave(int signal) {
  (void)signal;
  exit(0); // NOLINT(bugprone-signal-handler): as many programs do
}

static void exit_in_handler(void) {
  soon(leave);
  for (gemm();;)
    pause();
}

static void exit_beside_call(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, gemm_thread, NULL);
  usleep(200000);
}

static void gemm_at_exit(void) {
  atexit(gemm);
}

static bool destructs;

__attribute__((destructor)) static void destruct(void) {
  if (destructs)
    gemm();
}

static void gemm_in_destructor(void) {
  destructs = true;
}

static void end_thread(void) {
  pthread_exit(NULL);
}

// ---- Arithmetic --------------------------------------------------------------------------------

static void round_outwards(void) {
  fesetround(FE_UPWARD);
  const double above = multiply(1, 1, 0x1p-80);
  fesetround(FE_DOWNWARD);
  const double below = multiply(1, 1, -0x1p-80);
  fesetround(FE_TONEAREST);
  require(above > 1 && below < 1, "the interval");
}

static void flush_to_zero(void) {
#ifdef __SSE__
  const unsigned before = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(before | 0x8000);
  const double product = multiply(0x1p-530, 0x1p-530, 0);
  __builtin_ia32_ldmxcsr(before);
  require(product == 0, "the flushed product");
#endif
}

static void trap(void) {
  handle(SIGFPE, leave);
  if (feenableexcept(FE_UNDERFLOW) >= 0)
    require(multiply(0x1p-600, 0x1p-600, 0) < 0, "the lack of a trap");
}

static void overflow(void) {
  multiply(0x1p600, 0x1p600, 0);
  require(fetestexcept(FE_OVERFLOW), "the flag");
}

int main(int argc, char **argv) {
#define ACTION(name)                                                                               \
  { #name, name }
  static const struct {
    const char *name;
    void (*run)(void);
  } actions[] = {ACTION(gemm),
                 ACTION(dot),
                 ACTION(state),
                 ACTION(await_signal),
                 ACTION(ignore_children),
                 ACTION(adopt_orphans),
                 ACTION(childless),
                 ACTION(close_all),
                 ACTION(cancel),
                 ACTION(interrupt),
                 ACTION(jump_away),
                 ACTION(exit_in_handler),
                 ACTION(exit_beside_call),
                 ACTION(gemm_at_exit),
                 ACTION(gemm_in_destructor),
                 ACTION(end_thread),
                 ACTION(round_outwards),
                 ACTION(flush_to_zero),
                 ACTION(trap),
                 ACTION(overflow)};
  for (int i = 1; i < argc; i++) {
    size_t a = 0;
    while (strcmp(actions[a].name, argv[i]) != 0)
      require(++a < sizeof actions / sizeof *actions, "the action's name");
    actions[a].run();
  }
  return 0;
}
