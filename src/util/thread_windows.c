#include "util/thread.h"

#include <stdatomic.h>
#include <windows.h>
#include <xmmintrin.h>

enum {
    STACK_BYTES = 1 * MIB, /* games often link with a huge default, and 32-bit address space is scarce */
    SPINS = 100,
    DEFAULT_MXCSR = 0x1f80, /* exceptions masked, round to nearest */
};

BOOLEAN WINAPI RtlDllShutdownInProgress(void);

void mutex_lock(struct mutex *mutex)
{
    /* Our locks are held for well under a microsecond, and under Wine a sleep and its wake-up cost several. */
    for (int i = 0; i < SPINS; i++) {
        if (!*(void *volatile *)mutex && TryAcquireSRWLockExclusive((SRWLOCK *)mutex))
            return;
        _mm_pause();
    }
    /* At exit its holder has been killed. Windows treats its own critical sections the same way. */
    if (!process_is_exiting())
        AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void condition_wake_one(struct condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_wake_all(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static struct {
    struct mutex lock;
    struct condition happened;
} beginning;

static DWORD WINAPI thread_main(void *argument)
{
    mutex_lock(&beginning.lock);
    struct thread *thread = *(struct thread **)argument;
    if (thread)
        thread->start = nullptr;
    mutex_unlock(&beginning.lock);
    free(argument);
    if (!thread)
        return 0;
    condition_wake_all(&beginning.happened);
    _mm_setcsr(DEFAULT_MXCSR);
    thread->run(thread->argument);
    thread->has_ended = true;
    return 0;
}

/* 32-bit Wine crashes if a process exits while one of its threads is still being set up. The wait has a limit, because
 * no thread can begin while its creator is inside DllMain. */
static void wait_for_beginning(const struct thread *thread)
{
    enum { PATIENCE_MILLISECONDS = 250 };
    mutex_lock(&beginning.lock);
    while (thread->start && SleepConditionVariableSRW((CONDITION_VARIABLE *)&beginning.happened,
                                                      (SRWLOCK *)&beginning.lock, PATIENCE_MILLISECONDS, 0))
        continue;
    mutex_unlock(&beginning.lock);
}

static bool create_thread(struct thread *thread, enum thread_priority priority, void (*run)(void *), void *argument)
{
    *thread = (struct thread){ .run = run, .argument = argument, .start = (struct thread **)allocate(sizeof(void *)) };
    void *start = (void *)thread->start;
    *thread->start = thread;
    HANDLE handle = CreateThread(nullptr, STACK_BYTES, thread_main, start, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (!handle)
        free(start);
    if (handle && IS_32_BIT)
        wait_for_beginning(thread);
    if (handle && priority == THREAD_BACKGROUND)
        SetThreadPriority(handle, THREAD_PRIORITY_BELOW_NORMAL);
    thread->handle = (uintptr_t)handle;
    return handle != nullptr;
}

static void do_nothing(void *unused)
{
}

/* Under 32-bit Wine, the first thread to end makes glibc load its unwinder. If that is one that the game's exit has
 * stopped inside the driver's malloc, it deadlocks, and the exit with it. So a harmless thread goes first. */
static void end_one_thread(void)
{
    static atomic_bool is_done;
    struct thread thread;
    if (!atomic_exchange(&is_done, true) && create_thread(&thread, THREAD_NORMAL, do_nothing, nullptr))
        thread_join(&thread);
}

bool thread_start(struct thread *thread, enum thread_priority priority, void (*run)(void *), void *argument)
{
    if (IS_32_BIT)
        end_one_thread();
    return create_thread(thread, priority, run, argument);
}

/* Does the work of a thread that has not begun, which will then end at once. */
static void take_over(struct thread *thread)
{
    mutex_lock(&beginning.lock);
    struct thread **start = thread->start;
    if (start)
        *start = nullptr;
    thread->start = nullptr;
    mutex_unlock(&beginning.lock);
    if (start) {
        thread->run(thread->argument);
        thread->has_ended = true;
    }
}

/* No thread can begin or exit while we are called from a DllMain, as by a static destructor when a DLL is freed. */
void thread_join(struct thread *thread)
{
    enum { PATIENCE_MILLISECONDS = 100 };
    if (!thread->handle)
        return;
    bool had_ended = false;
    while (WaitForSingleObject((HANDLE)thread->handle, PATIENCE_MILLISECONDS) == WAIT_TIMEOUT && !had_ended) {
        take_over(thread);
        had_ended = thread->has_ended;
    }
    CloseHandle((HANDLE)thread->handle);
    thread->handle = 0;
}

bool process_is_exiting(void)
{
    return RtlDllShutdownInProgress();
}

uint32_t processor_count(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

uint64_t clock_nanoseconds(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    uint64_t seconds = ticks.QuadPart / frequency.QuadPart;
    return seconds * 1000000000 + ticks.QuadPart % frequency.QuadPart * 1000000000 / frequency.QuadPart;
}
