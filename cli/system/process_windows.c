// Windows: a worker's channel is a named pipe, and a job object ends it together with its parent.
#include "process.h"

#ifdef _WIN32
#include <io.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/integer.h"
#include "base/system/windows_api.h"
#include "base/text.h"

#define PIPE_PREFIX "\\hone-worker-"

// KILLED is also the exit code that taskkill and the Task Manager give.
enum { KILLED = 1, PIPE_BYTES = 1 << 16, PATIENCE_MS = 5000 };

static atomic_bool interrupted;
static HANDLE interrupt_event;

// Runs in a thread of its own. FALSE ends the process.
static BOOL WINAPI note_interrupt(DWORD kind) {
  if (atomic_exchange(&interrupted, true))
    return FALSE;
  SetEvent(interrupt_event);
  // When a console closes, the process ends as soon as this returns.
  if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT)
    Sleep(PATIENCE_MS);
  return TRUE;
}

void cli_catch_interrupts(void) {
  if (interrupt_event)
    return;
  interrupt_event = CreateEventW(NULL, FALSE, FALSE, NULL);
  SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool cli_interrupted(void) {
  return interrupted;
}

void cli_set_variable(const char *name, const char *value) {
  hn_wide wide_name, wide_value;
  if (hn_widen(name, &wide_name) && hn_widen(value ? value : "", &wide_value))
    _wputenv_s(wide_name.text, wide_value.text);
}

static HANDLE pipe_of(int channel) {
  return (HANDLE)_get_osfhandle(channel); // NOLINT(performance-no-int-to-ptr)
}

// Quotes so that the C library gets the word back: backslashes count double before a quote.
static bool append_quoted(char line[HN_PATH_BYTES], const char *word) {
  bool fits = hn_append(line, HN_PATH_BYTES, "\"");
  for (const char *c = word; *c && fits; c++) {
    const char after_backslashes = c[strspn(c, "\\")];
    const bool escaped = after_backslashes == '"' || after_backslashes == '\0';
    fits = hn_append(line, HN_PATH_BYTES, "%s%c", escaped ? "\\" : "", *c);
  }
  return fits && hn_append(line, HN_PATH_BYTES, "\" ");
}

static bool make_command_line(const char *const *arguments, hn_wide *wide) {
  char line[HN_PATH_BYTES] = "";
  for (; *arguments; arguments++)
    if (!append_quoted(line, *arguments)) {
      SetLastError(ERROR_BUFFER_OVERFLOW);
      return false;
    }
  return hn_widen(line, wide);
}

static SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};

// The pipe has room for one client, so once *theirs is open no other process can connect.
static bool make_pipe(HANDLE *ours, HANDLE *theirs) {
  static unsigned made;
  char name[64] = "";
  hn_append(name, sizeof name, "\\\\.\\pipe" PIPE_PREFIX "%lu-%u", GetCurrentProcessId(), made++);
  *ours = CreateNamedPipeA(
      name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
  if (*ours == INVALID_HANDLE_VALUE)
    return false;
  *theirs = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL);
  return *theirs != INVALID_HANDLE_VALUE;
}

// Where the child prints: this process's standard error, or nowhere.
static HANDLE open_output(bool quiet) {
  HANDLE self = GetCurrentProcess(), output = NULL;
  if (!quiet && DuplicateHandle(self, GetStdHandle(STD_ERROR_HANDLE), self, &output, 0, TRUE,
                                DUPLICATE_SAME_ACCESS))
    return output;
  return CreateFileA("NUL", GENERIC_WRITE, HN_SHARE_ALL, &inherited, OPEN_EXISTING, 0, NULL);
}

// Its processes end when this one does, and show no dialog if they crash.
static bool make_job(HANDLE *job) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                     JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
  *job = CreateJobObjectW(NULL, NULL);
  return *job &&
         SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static void close_if_open(HANDLE handle) {
  if (handle && handle != INVALID_HANDLE_VALUE)
    CloseHandle(handle);
}

hone_status cli_child_start(cli_child *child, const char *const *arguments, bool quiet) {
  hn_wide program, line;
  HANDLE ours = NULL, job = NULL, output = open_output(quiet);
  STARTUPINFOW startup = {.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = output,
                          .hStdError = output};
  PROCESS_INFORMATION started = {0};
  int channel = -1;
  // A group of its own is out of reach of the console's Ctrl-C, which would look like a crash.
  const bool running =
      GetModuleFileNameW(NULL, program.text, HN_PATH_BYTES) &&
      make_command_line(arguments, &line) && make_pipe(&ours, &startup.hStdInput) &&
      make_job(&job) &&
      CreateProcessW(program.text, line.text, NULL, NULL, TRUE,
                     CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, NULL, NULL, &startup, &started) &&
      AssignProcessToJobObject(job, started.hProcess) &&
      ResumeThread(started.hThread) != (DWORD)-1 &&
      (channel = _open_osfhandle((intptr_t)ours, 0)) >= 0;
  if (running) {
    *child =
        (cli_child){(int)started.dwProcessId, channel, .process = started.hProcess, .job = job};
  } else {
    hn_set_system_error("start", "a worker");
    if (started.hProcess)
      TerminateProcess(started.hProcess, KILLED);
    close_if_open(started.hProcess);
    close_if_open(job);
    close_if_open(ours);
  }
  close_if_open(started.hThread);
  close_if_open(startup.hStdInput);
  close_if_open(output);
  return running ? HONE_SUCCESS : HONE_OUT_OF_MEMORY;
}

void cli_child_kill(const cli_child *child) {
  if (child->id)
    TerminateJobObject(child->job, KILLED);
}

static const char *describe_exit(DWORD code) {
  static char text[32];
  switch (code) {
  case STATUS_ACCESS_VIOLATION:
    return "Access violation";
  case STATUS_ILLEGAL_INSTRUCTION:
    return "Illegal instruction";
  case STATUS_STACK_OVERFLOW:
    return "Stack overflow";
  default:
    text[0] = '\0';
    hn_append(text, sizeof text, "Exit code 0x%lX", code);
    return text;
  }
}

const char *cli_child_stop(cli_child *child) {
  if (!child->id)
    return "never started";
  cli_child_kill(child);
  _close(child->channel);
  // A process that is stuck inside a driver may never end.
  DWORD code = KILLED;
  if (WaitForSingleObject(child->process, PATIENCE_MS) == WAIT_OBJECT_0)
    GetExitCodeProcess(child->process, &code);
  CloseHandle(child->process);
  CloseHandle(child->job);
  child->id = 0;
  child->was_killed = code == KILLED || code == STATUS_CONTROL_C_EXIT;
  return child->was_killed ? "Killed" : describe_exit(code);
}

// A read of no bytes, which ends when there is something to read or the other end is gone.
typedef struct watch {
  OVERLAPPED read;
  bool pending, ready;
} watch;

static void CALLBACK end_watch(DWORD error, DWORD count, OVERLAPPED *read) {
  (void)count;
  watch *ended = (watch *)read;
  ended->pending = false;
  ended->ready = error != ERROR_OPERATION_ABORTED;
}

// Callbacks wake the wait, since WaitForMultipleObjects stops at 64.
void cli_await_children(const cli_child *const *children, int count, double seconds, bool *ready) {
  watch watches[CLI_MAX_CHILDREN] = {0};
  char nothing;
  for (int i = 0; i < count; i++) {
    watch *w = &watches[i];
    if (!children[i]->id)
      continue;
    w->pending = ReadFileEx(pipe_of(children[i]->channel), &nothing, 0, &w->read, end_watch);
    w->ready = !w->pending;
    seconds = w->ready ? 0 : seconds;
  }
  const DWORD milliseconds = (DWORD)ceil(1e3 * fmax(seconds, 0));
  if (interrupt_event)
    WaitForSingleObjectEx(interrupt_event, milliseconds, TRUE);
  else
    SleepEx(milliseconds, TRUE);
  for (int i = 0; i < count; i++) {
    if (watches[i].pending)
      CancelIo(pipe_of(children[i]->channel));
    while (watches[i].pending)
      SleepEx(INFINITE, TRUE);
    ready[i] = watches[i].ready;
  }
}

int cli_join_parent(void) {
  static const wchar_t prefix[] = L"" PIPE_PREFIX;
  union {
    FILE_NAME_INFO pipe;
    char room[256];
  } input = {.room = ""};
  const int channel = _fileno(stdin);
  if (GetFileType(pipe_of(channel)) != FILE_TYPE_PIPE ||
      !GetFileInformationByHandleEx(pipe_of(channel), FileNameInfo, &input, sizeof input) ||
      wcsncmp(input.pipe.FileName, prefix, wcslen(prefix)) != 0)
    return -1;
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  return channel;
}

static bool transfer(int channel, char *message, size_t size, bool sending) {
  HANDLE pipe = pipe_of(channel);
  for (DWORD count = 0; size > 0; message += count, size -= count) {
    OVERLAPPED operation = {0};
    const DWORD part = (DWORD)hn_min((int64_t)size, PIPE_BYTES);
    const bool done = sending ? WriteFile(pipe, message, part, &count, &operation)
                              : ReadFile(pipe, message, part, &count, &operation);
    if (!done && (GetLastError() != ERROR_IO_PENDING ||
                  !GetOverlappedResult(pipe, &operation, &count, TRUE)))
      return false;
  }
  return true;
}

bool cli_send(int channel, const void *message, size_t size) {
  return transfer(channel, (char *)message, size, true);
}

bool cli_receive(int channel, void *message, size_t size) {
  return transfer(channel, message, size, false);
}

#endif
