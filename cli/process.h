// Worker processes, and what running them takes: processors, signals and a temporary folder.
#ifndef HONE_CLI_PROCESS_H
#define HONE_CLI_PROCESS_H

#include "base/system.h"
#include "base/system/threads.h"

// From now on Ctrl-C and requests to end only set the flag below. A later one ends the process.
void cli_catch_interrupts(void);
bool cli_interrupted(void);

// A NULL value removes the variable. Processes started afterwards inherit the change.
void cli_set_variable(const char *name, const char *value);

// A folder that only this run uses.
#define CLI_FOLDER_PREFIX "hone-tune-"
typedef struct cli_folder {
  char path[HN_PATH_BYTES];
  hn_file lock; // held while the run lives, however it ends
} cli_folder;

// Also removes the folders that killed runs have left.
hone_status cli_folder_make(cli_folder *folder);
void cli_folder_remove(cli_folder *folder);

// Another instance of this program, and a two-way channel to it.
typedef struct cli_child {
  int id; // 0 if there is none
  int channel;
  bool was_killed; // it ended by a signal that is sent to a process, not by a fault of its own
#ifdef _WIN32
  void *process, *job;
#endif
} cli_child;

enum { CLI_MAX_CHILDREN = 257 };

// `arguments` ends in NULL. If `quiet`, what the child prints is dropped.
hone_status cli_child_start(cli_child *child, const char *const *arguments, bool quiet);

// Kills the child and what it has started, without waiting.
void cli_child_kill(const cli_child *child);

// Kills the child and waits for it. Returns how it ended, as in "Segmentation fault".
const char *cli_child_stop(cli_child *child);

// Waits until a child has sent something or has ended, for `seconds` at most or until an interrupt.
void cli_await_children(const cli_child *const *children, int count, double seconds, bool *ready);

// In a child: returns the channel to its parent, and has the child die when that closes. Returns -1
// if the process was not started by cli_child_start.
int cli_join_parent(void);

// Both return false if the other end is gone.
bool cli_send(int channel, const void *message, size_t size);
bool cli_receive(int channel, void *message, size_t size);

#endif
