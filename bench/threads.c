/* A game's second thread. */
#include "bench.h"

static struct {
    void (*run)(struct frame);
    struct frame frame;
} job;

static void CALLBACK run_job(TP_CALLBACK_INSTANCE *instance, void *context, TP_WORK *work)
{
    job.run(job.frame);
}

void run_on_two_threads(void (*here)(struct frame), struct frame mine, void (*beside)(struct frame),
                        struct frame theirs)
{
    static TP_WORK *work;
    if (!work)
        work = CreateThreadpoolWork(run_job, nullptr, nullptr);
    job.run = beside;
    job.frame = theirs;
    SubmitThreadpoolWork(work);
    here(mine);
    WaitForThreadpoolWorkCallbacks(work, FALSE);
}
