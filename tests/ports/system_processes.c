// What cli/process.h promises holds on this system. With arguments, this program is a child.
#include <string.h>

#include "base/integer.h"
#include "expect.h"
#include "process.h"

#define SELF "test_system_processes"

enum { PATIENCE = 60, LONG_MESSAGE = 300000 };

static cli_folder folder;
static char lock_path[HN_PATH_BYTES], message[LONG_MESSAGE];

static cli_child start(const char *role, const char *argument) {
  cli_child child;
  EXPECT_SUCCESS(cli_child_start(&child, (const char *[]){SELF, role, argument, NULL}, false));
  return child;
}

static bool stirs(const cli_child *child, double seconds) {
  bool ready = false;
  cli_await_children(&child, 1, seconds, &ready);
  return ready;
}

static const char *hear(const cli_child *child) {
  EXPECT(stirs(child, PATIENCE) && cli_receive(child->channel, message, HN_PATH_BYTES));
  return message;
}

static void tell(int channel, const char *text) {
  char padded[HN_PATH_BYTES] = "";
  snprintf(padded, sizeof padded, "%s", text);
  EXPECT(cli_send(channel, padded, sizeof padded));
}

static void sleep_for_ever(void) {
  for (;;)
    cli_await_children(NULL, 0, PATIENCE, NULL);
}

static int play(const char *role, const char *argument) {
  const int channel = cli_join_parent();
  EXPECT(channel >= 0);
  hn_file_lock lock;
  if (strcmp(role, "echo") == 0) {
    tell(channel, argument);
    while (cli_receive(channel, message, sizeof message))
      cli_send(channel, message, sizeof message);
    return 0;
  }
  if (strcmp(role, "crash") == 0)
    abort();
  if (strcmp(role, "variable") == 0)
    tell(channel, hn_variable(argument) ? hn_variable(argument) : "unset");
  if (strcmp(role, "folder") == 0 && cli_folder_make(&folder) == HONE_SUCCESS)
    tell(channel, folder.path);
  if (strcmp(role, "lock") == 0) {
    tell(channel, "waiting");
    EXPECT_SUCCESS(hn_lock_file(argument, &lock));
    tell(channel, "locked");
  }
  if (strcmp(role, "parent") == 0) {
    const cli_child child = start("lock", argument);
    hear(&child);
    tell(channel, hear(&child));
  }
  sleep_for_ever();
  return 0;
}

static void arguments_and_variables_arrive_as_they_are(void) {
  static const char *const words[] = {"", "a \"b\" \\\"c\\\\\" d\\e\\", "\xE6\x97\xA5 %PATH% *"};
  for (int i = 0; i < HN_COUNT(words); i++) {
    cli_child child = start("echo", words[i]);
    EXPECT(strcmp(hear(&child), words[i]) == 0);
    cli_child_stop(&child);
  }
  cli_set_variable("HONE_TEST_WORD", words[2]);
  cli_child child = start("variable", "HONE_TEST_WORD");
  EXPECT(strcmp(hear(&child), words[2]) == 0);
  cli_child_stop(&child);
}

static void only_the_child_that_speaks_is_ready(void) {
  static char sent[LONG_MESSAGE];
  cli_child silent = start("echo", ""), speaker = start("echo", ""), none = {0};
  const cli_child *const all[] = {&silent, &none, &speaker};
  bool ready[HN_COUNT(all)];
  hear(&silent);
  hear(&speaker);
  cli_await_children(all, HN_COUNT(all), 0.05, ready);
  EXPECT(!ready[0] && !ready[1] && !ready[2]);

  for (int i = 0; i < LONG_MESSAGE; i++)
    sent[i] = (char)(i % 127);
  EXPECT(cli_send(speaker.channel, sent, sizeof sent));
  cli_await_children(all, HN_COUNT(all), PATIENCE, ready);
  EXPECT(!ready[0] && !ready[1] && ready[2]);
  EXPECT(stirs(&speaker, 0));
  EXPECT(cli_receive(speaker.channel, message, sizeof message));
  EXPECT(memcmp(sent, message, sizeof sent) == 0);
  cli_child_stop(&silent);
  cli_child_stop(&speaker);
}

static void expect_end(cli_child *child, bool killed) {
  EXPECT(stirs(child, PATIENCE) && !cli_receive(child->channel, message, 1));
  EXPECT(!cli_send(child->channel, "x", 1));
  EXPECT(cli_child_stop(child)[0] != '\0');
  EXPECT(child->id == 0 && child->was_killed == killed);
}

static void a_crash_is_told_from_a_kill(void) {
  cli_child child = start("crash", "");
  expect_end(&child, false);
  child = start("echo", "");
  hear(&child);
  cli_child_kill(&child);
  expect_end(&child, true);
}

static void a_lock_keeps_another_process_waiting(void) {
  hn_file_lock lock;
  EXPECT_SUCCESS(hn_lock_file(lock_path, &lock));
  cli_child child = start("lock", lock_path);
  EXPECT(strcmp(hear(&child), "waiting") == 0 && !stirs(&child, 0.2));
  hn_unlock_file(lock);
  EXPECT(strcmp(hear(&child), "locked") == 0);
  cli_child_stop(&child);
}

// The orphan holds the lock for as long as it lives.
static void a_child_ends_with_its_parent(void) {
  cli_child parent = start("parent", lock_path);
  EXPECT(strcmp(hear(&parent), "locked") == 0);
  cli_child_stop(&parent);
  cli_child next = start("lock", lock_path);
  hear(&next);
  EXPECT(strcmp(hear(&next), "locked") == 0);
  cli_child_stop(&next);
}

static void only_a_dead_runs_folder_is_swept(void) {
  cli_folder another;
  cli_set_variable("XDG_CACHE_HOME", folder.path);
  cli_child child = start("folder", "");
  const char *theirs = hear(&child);
  for (int alive = 1; alive >= 0; alive--) {
    EXPECT_SUCCESS(cli_folder_make(&another));
    cli_folder_remove(&another);
    EXPECT(hn_is_absent(theirs) == !alive);
    cli_child_stop(&child);
  }
}

int main(int argc, char **argv) {
  if (argc == 3)
    return play(argv[1], argv[2]);
  EXPECT(hn_cores() >= 1);
  EXPECT_SUCCESS(cli_folder_make(&folder));
  EXPECT_SUCCESS(hn_join_path(folder.path, "lock", lock_path));
  RUN(arguments_and_variables_arrive_as_they_are);
  RUN(only_the_child_that_speaks_is_ready);
  RUN(a_crash_is_told_from_a_kill);
  RUN(a_lock_keeps_another_process_waiting);
  RUN(a_child_ends_with_its_parent);
  RUN(only_a_dead_runs_folder_is_swept);
  cli_folder_remove(&folder);
  puts("passed");
  return 0;
}
