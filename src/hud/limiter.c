#include "hud/limiter.h"

#include <windows.h>

#include "util/thread.h"

enum { NANOSECONDS_IN_TICK = 100, TICKS_IN_HALF_MILLISECOND = 5000 };

/* Sleep() counts whole milliseconds, and so do Wine's timers. */
LONG WINAPI NtDelayExecution(BOOLEAN alertable, const LARGE_INTEGER *ticks);
LONG WINAPI NtSetTimerResolution(ULONG ticks, BOOLEAN set, ULONG *current);

uint64_t limiter_wait(struct limiter *limiter, float rate)
{
    uint64_t now = clock_nanoseconds();
    if (rate <= 0)
        return now;
    /* Windows would otherwise wake us only every 16 ms. */
    if (!limiter->deadline)
        NtSetTimerResolution(TICKS_IN_HALF_MILLISECOND, TRUE, &(ULONG){});

    /* Counting from the last deadline keeps late wake-ups from adding up. A slow frame is not made up for, which would
     * be a second stutter. */
    uint64_t period = (uint64_t)(1e9 / MAX(rate, 0.1));
    limiter->deadline = MAX(limiter->deadline + period, now);
    if (limiter->deadline == now)
        return now;
    NtDelayExecution(FALSE,
                     &(LARGE_INTEGER){ .QuadPart = -(int64_t)((limiter->deadline - now) / NANOSECONDS_IN_TICK) });
    return clock_nanoseconds();
}
