#include "statistics.h"

constexpr int NEIGHBOURS = 10;      /* on each side */
constexpr int SMALLEST_STUTTER = 4; /* milliseconds; at 500 frames a second, nobody sees one that takes twice as long */

static int compare(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double rate_of_slowest(const struct run *run, size_t one_in)
{
    size_t count = (run->count + one_in - 1) / one_in;
    double total = 0;
    for (size_t i = run->count - count; i < run->count; i++)
        total += run->sorted[i];
    return 1000.0 * count / total;
}

/* Judged against the frames around it, so that a slower scene is not a run of stutters. */
static bool is_stutter(const struct run *run, size_t frame)
{
    size_t first = frame - MIN(frame, NEIGHBOURS);
    size_t last = MIN(frame + NEIGHBOURS, run->count - 1);
    float threshold = MIN(run->times[frame] / 2, run->times[frame] - SMALLEST_STUTTER);
    size_t much_shorter = 0;
    for (size_t i = first; i <= last; i++)
        much_shorter += run->times[i] < threshold;
    return 2 * much_shorter > last - first;
}

struct run run_measure(const char *name, const float *times, size_t count)
{
    float *sorted = memcpy(allocate(count * sizeof(*times)), times, count * sizeof(*times));
    qsort(sorted, count, sizeof(*sorted), compare);
    struct run run = { .name = name, .times = times, .sorted = sorted, .count = count };
    run.average = rate_of_slowest(&run, 1);
    run.low_1 = rate_of_slowest(&run, 100);
    run.low_01 = rate_of_slowest(&run, 1000);
    run.seconds = count / run.average;
    for (size_t i = 0; i < count; i++)
        run.stutters += is_stutter(&run, i);
    return run;
}

double run_percentile(const struct run *run, double share)
{
    return run->sorted[MIN((size_t)(share * run->count), run->count - 1)];
}
