// What the tuner needs from the operating system: processes, signals and a temporary folder.
#ifndef HONE_CLI_TUNE_SYSTEM_H
#define HONE_CLI_TUNE_SYSTEM_H

#include "base/system.h"

// How many processors this process may use.
int system_cores(void);

// From now on Ctrl-C and requests to end only set the flag below. A second one ends the process.
void system_catch_interrupts(void);
bool system_interrupted(void);

// A NULL value removes the variable. Processes started afterwards inherit the change.
void system_set_variable(const char *name, const char *value);

// A folder that only this run uses.
typedef struct system_folder {
  char path[HN_PATH_BYTES];
  int lock; // held while the run lives, however it ends
} system_folder;

// Also removes the folders that killed runs have left.
hone_status system_folder_make(system_folder *folder);
void system_folder_remove(system_folder *folder);

// Another instance of this program, and a two-way channel to it.
typedef struct system_child {
  int id; // 0 if there is none
  int channel;
} system_child;

enum { SYSTEM_MAX_CHILDREN = 257 };

// `arguments` ends in NULL. If `quiet`, what the child prints is dropped.
hone_status system_child_start(system_child *child, const char *const *arguments, bool quiet);

// Kills the child and what it has started, without waiting.
void system_child_kill(const system_child *child);

// Kills the child and waits for it. Returns how it ended, as in "Segmentation fault".
const char *system_child_stop(system_child *child);

// Waits until a child has sent something or has ended, for `seconds` at most or until an interrupt.
void system_wait(const system_child *const *children, int count, double seconds, bool *ready);

// In a child: returns the channel to its parent, and has the child die when that closes. Returns -1
// if the process was not started by system_child_start.
int system_join_parent(void);

// Both return false if the other end is gone.
bool system_send(int channel, const void *message, size_t size);
bool system_receive(int channel, void *message, size_t size);

#endif
