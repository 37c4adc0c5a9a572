#include "common/crew.h"

#include "common/settings.h"
#include "common/system.h"

// More than these add nothing to the memory's speed.
enum { MOST_THREADS = 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t offered = PTHREAD_COND_INITIALIZER, finished = PTHREAD_COND_INITIALIZER;
static struct task {
  blas_job *job;
  void *context;
  int64_t count, piece;
  int64_t taken, done;
} task;
static pthread_t threads[MOST_THREADS];
static int hired;
static bool dismissed;

// Called with the lock, which it gives up while it works.
static void take_pieces(void) {
  while (task.taken < task.count) {
    const struct task mine = task;
    const int64_t end = blas_min(mine.taken + mine.piece, mine.count);
    task.taken = end;
    pthread_mutex_unlock(&lock);
    mine.job(mine.context, mine.taken, end);
    pthread_mutex_lock(&lock);
    task.done += end - mine.taken;
    if (task.done == task.count)
      pthread_cond_broadcast(&finished);
  }
}

static void *serve(void *unused) {
  pthread_mutex_lock(&lock);
  for (take_pieces(); !dismissed; take_pieces())
    pthread_cond_wait(&offered, &lock);
  pthread_mutex_unlock(&lock);
  return unused;
}

// The caller works too, and does it all if no thread starts.
static void hire(int64_t pieces) {
  static int cores;
  if (cores == 0)
    cores = (int)blas_min(blas_core_share(blas_settings.local_ranks), MOST_THREADS);
  while (hired + 1 < blas_min(cores, pieces) && blas_start_thread(&threads[hired], serve))
    hired++;
}

void blas_share(blas_job *job, void *context, int64_t count, int64_t piece) {
  if (count <= piece) {
    job(context, 0, count);
    return;
  }
  sigset_t callers;
  blas_defer_signals(&callers); // a handler that jumped away would leave the others at work
  pthread_mutex_lock(&lock);
  task = (struct task){.job = job, .context = context, .count = count, .piece = piece};
  pthread_mutex_unlock(&lock);
  pthread_cond_broadcast(&offered);
  hire(blas_divide_up(count, piece));
  pthread_mutex_lock(&lock);
  take_pieces();
  while (task.done < task.count)
    pthread_cond_wait(&finished, &lock);
  pthread_mutex_unlock(&lock);
  blas_resume_signals(&callers);
}

void blas_dismiss_crew(void) {
  if (hired == 0)
    return;
  pthread_mutex_lock(&lock);
  dismissed = true;
  pthread_mutex_unlock(&lock);
  pthread_cond_broadcast(&offered);
  while (hired > 0)
    pthread_join(threads[--hired], NULL);
  dismissed = false;
}
