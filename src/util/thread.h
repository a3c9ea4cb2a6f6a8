/* Threads, locks and the clock. All zeros is a free mutex and a fresh condition, and neither needs clean-up. */
#pragma once

#include "util/base.h"

#ifdef _WIN32
struct mutex {
    void *native;
};

struct condition {
    void *native;
};
#else
#include <pthread.h>

struct mutex {
    pthread_mutex_t native;
};

struct condition {
    pthread_cond_t native;
};
#endif

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);
void condition_wait(struct condition *condition, struct mutex *mutex);
void condition_wake_one(struct condition *condition);
void condition_wake_all(struct condition *condition);

enum thread_priority { THREAD_NORMAL, THREAD_BACKGROUND };

struct thread {
    void (*run)(void *argument);
    void *argument;
    uintptr_t handle;      /* 0 unless started */
    struct thread **start; /* how the new thread finds this; null once it has begun */
    _Atomic bool has_ended;
};

bool thread_start(struct thread *thread, enum thread_priority priority, void (*run)(void *), void *argument);

/* Does nothing for a thread that never started. */
void thread_join(struct thread *thread);

/* True once the system has killed our threads at process exit: nothing may wait for them, or call Vulkan. */
bool process_is_exiting(void);

uint32_t processor_count(void);

uint64_t clock_nanoseconds(void);
