// Linux: the program that `hone run` starts.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create and pipe2
#include "run/program.h"

#ifdef __linux__
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/error.h"
#include "report.h"

#define LIBRARY_FOLDER "/lib/hone/run"
#define LIBRARY "libhone-run.so"

// ---- Its variables -----------------------------------------------------------------------------

static bool is_listed(const char *list, const char *item) {
  const size_t length = strlen(item);
  for (const char *at = list; (at = strstr(at, item)); at++)
    if ((at == list || at[-1] == ':') && (!at[length] || at[length] == ':'))
      return true;
  return false;
}

// Puts the item first in a variable's list, unless an outer `hone run` has put it there.
static hone_status add_to_list(const char *variable, const char *item) {
  const char *list = getenv(variable);
  list = list ? list : "";
  if (is_listed(list, item))
    return HONE_SUCCESS;
  char *joined = NULL;
  if (asprintf(&joined, "%s%s%s", item, *list ? ":" : "", list) < 0)
    return hn_fail_memory();
  const int error = setenv(variable, joined, 1);
  free(joined);
  return error ? hn_fail_memory() : HONE_SUCCESS;
}

hone_status cli_preload_library(void) {
  char path[PATH_MAX + sizeof LIBRARY_FOLDER + sizeof LIBRARY];
  if (!realpath("/proc/self/exe", path))
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "cannot tell where hone is installed: /proc/self/exe: %s", strerror(errno));
  *strrchr(path, '/') = '\0';
  char *bin = strrchr(path, '/');
  memcpy(bin ? bin : path, LIBRARY_FOLDER "/" LIBRARY, sizeof LIBRARY_FOLDER "/" LIBRARY);
  if (access(path, R_OK) != 0)
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "cannot read %s: %s\nIt is built and installed with HONE_BUILD_DROP_INS.", path,
                   strerror(errno));
  // The loader's lists have no way to quote. Only that of folders may hold a space.
  const char *unusable = strpbrk(path, strchr(path, ' ') ? ":$;" : ":$");
  if (unusable)
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "the system's loader cannot preload %s, since that path has a '%c' in it\n"
                   "Install Hone in another folder.",
                   path, *unusable);
  // AddressSanitizer stops a program that has another library before its own.
  HN_TRY(add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0"));
  if (!strchr(path, ' '))
    return add_to_list("LD_PRELOAD", path);
  *strrchr(path, '/') = '\0';
  HN_TRY(add_to_list("LD_LIBRARY_PATH", path));
  return add_to_list("LD_PRELOAD", LIBRARY);
}

// The file has no name to clean up, and the program inherits no descriptor.
hone_status cli_make_tally(const blas_tally **tally) {
  const int file = memfd_create("hone-tally", MFD_CLOEXEC);
  blas_tally *shared = MAP_FAILED;
  if (file >= 0 && ftruncate(file, sizeof *shared) == 0)
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
  if (shared == MAP_FAILED || setenv(BLAS_TALLY_VARIABLE, path, 1) != 0)
    return hn_fail(HONE_OUT_OF_MEMORY, NULL, "cannot count the calls: %s", strerror(errno));
  memcpy(shared->mark, BLAS_TALLY_MARK, sizeof BLAS_TALLY_MARK);
  *tally = shared;
  return HONE_SUCCESS;
}

// ---- Its file ----------------------------------------------------------------------------------

// The file that execvp takes.
static bool locate(const char *program, char path[PATH_MAX]) {
  if (strchr(program, '/'))
    return snprintf(path, PATH_MAX, "%s", program) < PATH_MAX && access(path, X_OK) == 0;
  const char *folder = getenv("PATH");
  for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
    const int length = (int)strcspn(folder, ":");
    if (snprintf(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", program) <
            PATH_MAX &&
        access(path, X_OK) == 0)
      return true;
    if (!*(folder += length))
      return false;
  }
}

static const char *why_not_linked(int file) {
  ElfW(Ehdr) header;
  ElfW(Phdr) segment;
  if (pread(file, &header, sizeof header, 0) != sizeof header ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return NULL;
  if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
    return "is built for another kind of processor than Hone is";
  for (size_t i = 0; i < header.e_phnum; i++)
    if (pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) !=
            sizeof segment ||
        segment.p_type == PT_INTERP)
      return NULL;
  return "is linked statically";
}

const char *cli_why_out_of_reach(const char *program) {
  char path[PATH_MAX];
  struct stat facts;
  if (!locate(program, path) || stat(path, &facts) != 0)
    return NULL;
  if ((facts.st_mode & S_ISUID) && facts.st_uid != getuid())
    return "is set-user-ID";
  if ((facts.st_mode & S_ISGID) && facts.st_gid != getgid())
    return "is set-group-ID";
  if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)
    return "has capabilities of its own";
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return NULL;
  const char *why = why_not_linked(file);
  close(file);
  return why;
}

// ---- Its process -------------------------------------------------------------------------------

static int refuse(const char *program, int error) {
  char path[PATH_MAX];
  if (error != ENOENT && error != ENOTDIR)
    return cli_end_with(CLI_NOT_EXECUTABLE, "cannot run \"%s\": %s", program, strerror(error));
  if (*program && locate(program, path))
    return cli_end_with(CLI_NOT_EXECUTABLE, "cannot run \"%s\": its interpreter is missing",
                        program);
  return cli_end_with(CLI_NO_PROGRAM, "there is no program \"%s\"", program);
}

int cli_become(char *const *words) {
  execvp(words[0], words);
  return refuse(words[0], errno);
}

// What the terminal sends reaches the child by itself, and so does what the child sends its group.
static int await_child(pid_t child, const sigset_t *taken) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t got;
    if (sigwaitinfo(taken, &got) < 0 || got.si_signo == SIGCHLD)
      continue;
    const bool is_hangup = got.si_signo == SIGHUP && getsid(0) == getpid(); // a leader's alone
    if (got.si_code <= 0 ? got.si_pid != child : is_hangup || got.si_signo == SIGALRM)
      kill(child, got.si_signo);
  }
  return status;
}

int cli_run_as_child(char *const *words, int *wait_status) {
  sigset_t taken, inherited;
  sigfillset(&taken);
  static const int stops[] = {SIGTSTP, SIGTTIN, SIGTTOU}; // a shell must see its job stop
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
    sigdelset(&taken, stops[i]);
  sigprocmask(SIG_BLOCK, &taken, &inherited);
  void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);

  const pid_t parent = getpid();
  int channel[2], error = 0; // it closes unused if the program starts
  const pid_t child = pipe2(channel, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    return cli_fail("cannot start a process: %s", strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    if (getppid() == parent)
      execvp(words[0], words);
    error = errno;
    _exit(write(channel[1], &error, sizeof error) == sizeof error ? CLI_DONE : CLI_FAILED);
  }
  close(channel[1]);
  const bool has_failed = read(channel[0], &error, sizeof error) == sizeof error;
  close(channel[0]);
  *wait_status = await_child(child, &taken);
  return has_failed ? refuse(words[0], error) : CLI_DONE;
}

_Noreturn void cli_end_likewise(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(wait_status));
    prctl(PR_SET_DUMPABLE, 0); // the core that matters is the program's
    signal(WTERMSIG(wait_status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(WTERMSIG(wait_status));
  }
  _exit(WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status));
}

#endif
