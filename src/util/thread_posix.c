#include "util/thread.h"

#include <sys/sysinfo.h>
#include <time.h>

void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    pthread_cond_wait(&condition->native, &mutex->native);
}

void condition_wake_one(struct condition *condition)
{
    pthread_cond_signal(&condition->native);
}

void condition_wake_all(struct condition *condition)
{
    pthread_cond_broadcast(&condition->native);
}

static void *thread_main(void *argument)
{
    struct thread *thread = argument;
    thread->run(thread->argument);
    return nullptr;
}

bool thread_start(struct thread *thread, enum thread_priority priority, void (*run)(void *), void *argument)
{
    *thread = (struct thread){ .run = run, .argument = argument };
    pthread_t handle;
    if (pthread_create(&handle, nullptr, thread_main, thread))
        return false;
    thread->handle = handle;
    return true;
}

void thread_join(struct thread *thread)
{
    if (thread->handle)
        pthread_join(thread->handle, nullptr);
    thread->handle = 0;
}

bool process_is_exiting(void)
{
    return false;
}

uint32_t processor_count(void)
{
    return get_nprocs();
}

uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
