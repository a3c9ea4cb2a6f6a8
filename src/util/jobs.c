#include "util/jobs.h"

/* Called and returns with the lock held. */
static void run(struct jobs *jobs, struct job *job)
{
    if (job->state == JOB_QUEUED)
        list_remove(&job->queue);
    job->state = JOB_RUNNING;
    mutex_unlock(&jobs->lock);
    job->run(job);
    mutex_lock(&jobs->lock);
    job->state = JOB_DONE;
    condition_wake_all(&jobs->work_done);
}

static struct job *most_urgent(struct jobs *jobs)
{
    int end = jobs->unhurried < jobs->most_unhurried ? JOB_PRIORITY_COUNT : JOB_SOON + 1;
    for (int i = 0; i < end; i++) {
        if (i != JOB_HELD && !list_is_empty(&jobs->queues[i]))
            return CONTAINER_OF(jobs->queues[i].next, struct job, queue);
    }
    return nullptr;
}

static void thread_main(void *argument)
{
    struct jobs *jobs = argument;
    mutex_lock(&jobs->lock);
    while (!jobs->stopping) {
        struct job *job = most_urgent(jobs);
        if (job) {
            bool is_unhurried = job->priority != JOB_SOON;
            jobs->unhurried += is_unhurried;
            run(jobs, job);
            jobs->unhurried -= is_unhurried;
        } else {
            jobs->sleeping++;
            condition_wait(&jobs->work_added, &jobs->lock);
        }
    }
    mutex_unlock(&jobs->lock);
}

/* If none can start, a job still runs when somebody needs it. */
static void add_thread(struct jobs *jobs)
{
    jobs->thread_count += thread_start(&jobs->threads[jobs->thread_count], THREAD_BACKGROUND, thread_main, jobs);
}

static void find_thread(struct jobs *jobs)
{
    if (jobs->stopping || !most_urgent(jobs))
        return;
    if (jobs->sleeping) {
        jobs->sleeping--;
        condition_wake_one(&jobs->work_added);
    } else if (jobs->thread_count < jobs->most_threads) {
        add_thread(jobs);
    }
}

void jobs_init(struct jobs *jobs)
{
    for (int i = 0; i < JOB_PRIORITY_COUNT; i++)
        list_init(&jobs->queues[i]);
    /* Loading may take nearly all of the machine. What merely improves on a working pipeline runs during play, and
     * Wine gives a thread's priority no weight. */
    uint32_t processors = processor_count();
    jobs->most_threads = CLAMP(processors - 1, 2, MOST_JOB_THREADS);
    jobs->most_unhurried = MAX(processors / 4, 1);
    /* Started later, by the worker, a thread could be setting itself up just as the game exits, which crashes 32-bit
     * Wine. */
    for (int i = 0; IS_32_BIT && i < MOST_JOB_THREADS; i++)
        add_thread(jobs);
}

void jobs_stop(struct jobs *jobs)
{
    mutex_lock(&jobs->lock);
    jobs->stopping = true;
    condition_wake_all(&jobs->work_added);
    mutex_unlock(&jobs->lock);
    for (uint32_t i = 0; i < jobs->thread_count; i++)
        thread_join(&jobs->threads[i]);
}

void jobs_add(struct jobs *jobs, struct job *job, enum job_priority priority)
{
    mutex_lock(&jobs->lock);
    if (job->state == JOB_QUEUED && priority < job->priority) {
        list_remove(&job->queue);
        job->state = JOB_IDLE;
    }
    if (job->state == JOB_IDLE) {
        job->state = JOB_QUEUED;
        job->priority = priority;
        list_append(&jobs->queues[priority], &job->queue);
        find_thread(jobs);
    }
    mutex_unlock(&jobs->lock);
}

void jobs_release(struct jobs *jobs)
{
    mutex_lock(&jobs->lock);
    for (struct list *node; (node = list_pop(&jobs->queues[JOB_HELD]));) {
        CONTAINER_OF(node, struct job, queue)->priority = JOB_LATER;
        list_append(&jobs->queues[JOB_LATER], node);
        find_thread(jobs);
    }
    mutex_unlock(&jobs->lock);
}

void jobs_finish(struct jobs *jobs, struct job *job)
{
    if (job_is_done(job))
        return;
    mutex_lock(&jobs->lock);
    if (job->state == JOB_IDLE || job->state == JOB_QUEUED)
        run(jobs, job);
    while (job->state != JOB_DONE)
        condition_wait(&jobs->work_done, &jobs->lock);
    mutex_unlock(&jobs->lock);
}
