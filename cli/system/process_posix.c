// POSIX: a worker's channel is a socket, and it leads a process group that is killed as one.
#include "process.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/error.h"
#include "base/integer.h"

static atomic_llong interrupted_at; // milliseconds; 0 until then

// timeout(1) and other wrappers deliver one request twice, to the process and to its group.
static void note_interrupt(int number) {
  const long long now = 1 + (long long)(1e3 * hn_now());
  long long first = 0;
  if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) && now - first > 500) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

void cli_catch_interrupts(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
  sigemptyset(&action.sa_mask);
  for (int i = 0; i < HN_COUNT(numbers); i++) {
    struct sigaction before;
    // Under nohup, a hang-up stays ignored.
    if (numbers[i] != SIGHUP ||
        (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler != SIG_IGN))
      sigaction(numbers[i], &action, NULL);
  }
}

bool cli_interrupted(void) {
  return interrupted_at != 0;
}

void cli_set_variable(const char *name, const char *value) {
  if (value)
    setenv(name, value, 1);
  else
    unsetenv(name);
}

static const char *this_program(void) {
#ifdef __APPLE__
  static char path[HN_PATH_BYTES];
  _NSGetExecutablePath(path, &(uint32_t){sizeof path});
  return path;
#else
  return "/proc/self/exe";
#endif
}

static _Noreturn void become_child(const char *program, int channel, const char *const *arguments,
                                   bool quiet) {
  setpgid(0, 0); // out of reach of the terminal's Ctrl-C, which would look like a crash
  signal(SIGTTOU, SIG_IGN);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  dup2(channel, STDIN_FILENO);
  fcntl(STDIN_FILENO, F_SETFD, 0);
  if (quiet)
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execv(program, (char *const *)arguments);
  execvp(arguments[0], (char *const *)arguments);
  _exit(EXIT_FAILURE);
}

hone_status cli_child_start(cli_child *child, const char *const *arguments, bool quiet) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return hn_fail(HONE_OUT_OF_MEMORY, NULL, "cannot reach a worker: %s", strerror(errno));
  fcntl(ends[0], F_SETFD, FD_CLOEXEC);
  fcntl(ends[1], F_SETFD, FD_CLOEXEC);
  const char *program = this_program();
  const pid_t id = fork();
  if (id == 0)
    become_child(program, ends[1], arguments, quiet);
  const int reason = errno;
  close(ends[1]);
  if (id < 0) {
    close(ends[0]);
    return hn_fail(HONE_OUT_OF_MEMORY, NULL, "cannot start a worker: %s", strerror(reason));
  }
  *child = (cli_child){.id = id, .channel = ends[0]};
  return HONE_SUCCESS;
}

void cli_child_kill(const cli_child *child) {
  if (child->id && kill(-child->id, SIGKILL) != 0)
    kill(child->id, SIGKILL);
}

const char *cli_child_stop(cli_child *child) {
  if (!child->id)
    return "never started";
  cli_child_kill(child);
  close(child->channel);
  // A process that is stuck inside a driver may never end.
  int status = 0;
  for (const double limit = hn_now() + 5; hn_now() < limit; poll(NULL, 0, 2))
    if (waitpid(child->id, &status, WNOHANG) != 0)
      break;
  child->id = 0;
  const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  child->was_killed = number == SIGKILL || number == SIGTERM || number == SIGINT ||
                      number == SIGHUP || number == SIGQUIT;
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "Exited";
}

void cli_await_children(const cli_child *const *children, int count, double seconds, bool *ready) {
  struct pollfd watched[CLI_MAX_CHILDREN];
  for (int i = 0; i < count; i++)
    watched[i] =
        (struct pollfd){.fd = children[i]->id ? children[i]->channel : -1, .events = POLLIN};
  poll(watched, (nfds_t)count, (int)ceil(1e3 * fmax(seconds, 0)));
  for (int i = 0; i < count; i++)
    ready[i] = watched[i].revents != 0;
}

// On macOS, poll reports no hang-up unless it also waits for input. There a new parent tells.
static void *await_hang_up(void *unused) {
  const pid_t parent = getppid();
  struct pollfd channel = {.fd = STDIN_FILENO};
  while (poll(&channel, 1, 500) <= 0 && getppid() == parent) {
  }
  kill(-getpid(), SIGKILL); // with any compiler that the driver has started
  _exit(EXIT_FAILURE);
  return unused;
}

int cli_join_parent(void) {
  struct stat facts;
  pthread_t watchdog;
  const bool joined = fstat(STDIN_FILENO, &facts) == 0 && S_ISSOCK(facts.st_mode) &&
                      pthread_create(&watchdog, NULL, await_hang_up, NULL) == 0;
  return joined ? STDIN_FILENO : -1;
}

bool cli_send(int channel, const void *message, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = send(channel, (const char *)message + done, size - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR)
      return false;
    done += (size_t)hn_max(count, 0);
  }
  return true;
}

bool cli_receive(int channel, void *message, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(channel, (char *)message + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR))
      return false;
    done += (size_t)hn_max(count, 0);
  }
  return true;
}

#endif
