/* `decant report`. */
#include <stdio.h>
#include <sys/stat.h>

#include "chart.h"
#include "commands.h"
#include "disk.h"
#include "frame_log.h"
#include "message.h"

/* Returns false for a file that is to be passed over. */
static bool read_run(const char *path, struct run *run)
{
    struct frame_log log;
    struct bytes text = disk_read(path, FRAME_LOG_SIZE_LIMIT);
    bool is_parsed = frame_log_parse(text, &log);
    free(text.data);
    if (!is_parsed && log.is_summary) {
        note("passing over %s, which is MangoHud's summary and not a log", path);
        return false;
    }
    if (!is_parsed)
        fail("cannot use %s: %s", path, log.problem);
    if (log.is_cut_off)
        note("the last row of %s is cut off, and left out", path);
    if (log.has_gaps)
        note("%s has only some of its frames, so it may miss stutters. In MangoHud, set log_interval=0", path);
    *run = run_measure(path, log.times.items, log.times.count);
    return true;
}

static bool is_earlier_chart(const char *path)
{
    struct stat status;
    if (lstat(path, &status) || !S_ISREG(status.st_mode) || status.st_size > MIB)
        return false;
    return !status.st_size || strstr(disk_read(path, MIB).data, CHART_MARK);
}

int report(const struct request *request)
{
    const char *output = request->output ? request->output : "decant-report.svg";
    if (disk_has(output) && !is_earlier_chart(output)) /* `-o *.csv` is an easy slip */
        fail("%s exists, and is not a chart. Name another file with --output", output);
    ARRAY(struct run) runs = {};
    for (const char *const *path = request->operands; *path; path++) {
        struct run run;
        if (read_run(*path, &run))
            ARRAY_PUSH(runs, run);
    }
    if (!runs.count)
        fail("none of the files is a frame log");

    puts("  frames  seconds  average   1% low 0.1% low stutters  log");
    FOR_EACH_ITEM (run, runs) {
        printf("%8zu %8.1f %8.1f %8.1f %8.1f %8zu  %s\n", run->count, run->seconds, run->average, run->low_1,
               run->low_01, run->stutters, run->name);
    }
    if (runs.count > CHART_RUN_LIMIT)
        note("the chart has only the first %d runs", CHART_RUN_LIMIT);
    disk_write(output, chart_draw(runs.items, MIN(runs.count, CHART_RUN_LIMIT)));
    printf("Averages and lows are in frames a second. The chart is %s.\n", output);
    return EXIT_SUCCESS;
}
