/* Clocks, the timing of a scene, and the lines that report it. */
#include <stdio.h>

#include "bench.h"

#include <psapi.h>

enum { WARM_UP_ROUNDS = 2, LEAST_FRAMES = 2 };

/* Seconds of CPU. `all` includes the threads of the layer and of the driver. */
struct clocks {
    double all, game;
};

bool clocks_come_from_input;

static double seconds_in(const FILETIME *kernel, const FILETIME *user)
{
    return (((const ULARGE_INTEGER *)kernel)->QuadPart + ((const ULARGE_INTEGER *)user)->QuadPart) * 1e-7;
}

static struct clocks read_windows_clocks(void)
{
    FILETIME unused;
    FILETIME times[4];
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &times[0], &times[1]);
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &times[2], &times[3]);
    return (struct clocks){ seconds_in(&times[0], &times[1]), seconds_in(&times[2], &times[3]) };
}

/* Reads once the layer's threads have finished what they were given, background compiles included. Windows' clocks
 * tick every 10 or 16 ms, so ./dev bench answers with Linux's, which count nanoseconds. */
static struct clocks read_clocks_when_idle(void)
{
    struct clocks now;
    if (clocks_come_from_input) {
        puts("clocks?");
        fflush(stdout);
        char line[100];
        check_result(fgets(line, sizeof(line), stdin) ? S_OK : E_FAIL, "Reading the clocks");
        char *second;
        now.all = strtod(line, &second);
        now.game = strtod(second, nullptr);
        return now;
    }
    now = read_windows_clocks();
    for (int tries = 0; tries < 200; tries++) {
        double before = now.all;
        Sleep(100);
        now = read_windows_clocks();
        if (now.all == before)
            break;
    }
    return now;
}

void wait_until_idle(void)
{
    read_clocks_when_idle();
}

void report_finished(void)
{
    if (clocks_come_from_input) {
        puts("finished");
        fflush(stdout);
    }
}

void print_result(const char *scene, int size, const struct figure *figures, size_t count)
{
    printf("{\"scene\": \"%s\", \"working_set\": \"%s\", \"size\": %d, \"figures\": {", scene, workload.set.name, size);
    for (size_t i = 0; i < count; i++)
        printf("%s\"%s\": %.6g", i ? ", " : "", figures[i].name, figures[i].value);
    puts("}}");
    fflush(stdout);
}

void draw_scene(const struct api *api, const struct scene *scene, int size, const char *picture)
{
    static int first;
    if (first + size > MAX(size, workload.set.least_draws))
        first = 0;
    api->begin_frame();
    struct frame frame = { workload.draws + first, workload.sprites + first, size };
    int step = scene->group ? scene->group : size;
    for (int i = 0; i < size; i += step)
        scene->draw(frame_part(frame, i, i + step));
    api->end_frame(picture);
    first += size;
}

/* The second round picks up the pipelines that the first one had compiled. */
static void warm_up(const struct api *api, const struct scene *scene, int size, double seconds)
{
    static bool met_working_set;
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        if (!met_working_set && workload.set.least_draws)
            draw_scene(api, scene, workload.set.least_draws, nullptr);
        double end = seconds_now() + seconds / WARM_UP_ROUNDS;
        do {
            draw_scene(api, scene, size, nullptr);
        } while (seconds_now() < end);
        api->finish();
        wait_until_idle();
    }
    met_working_set = true;
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double percentile(double *values, size_t count, int percent)
{
    qsort(values, count, sizeof(*values), compare_values);
    return values[count * percent / 100];
}

void measure_scene(const struct api *api, const struct scene *scene, int size, double seconds)
{
    warm_up(api, scene, size, seconds / 2);

    ARRAY(double) frames = {};
    struct clocks before = read_clocks_when_idle();
    double start = seconds_now();
    for (double now = start; frames.count < LEAST_FRAMES || now < start + seconds;) {
        double frame_start = now;
        draw_scene(api, scene, size, nullptr);
        now = seconds_now();
        ARRAY_PUSH(frames, now - frame_start);
    }
    api->finish();
    double wall = seconds_now() - start;
    struct clocks after = read_clocks_when_idle();

    PROCESS_MEMORY_COUNTERS memory;
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof(memory));
    double per_draw = 1e9 / frames.count / size;
    const struct figure figures[] = {
        { "cpu_ns", (after.all - before.all) * per_draw },
        { "game_ns", (after.game - before.game) * per_draw },
        { "wall_ns", wall * per_draw },
        { "p99_ms", percentile(frames.items, frames.count, 99) * 1e3 },
        { "peak_mib", (double)memory.PeakWorkingSetSize / MIB },
    };
    print_result(scene->name, size, figures, COUNT_OF(figures));
    free(frames.items);
}

void settle(const struct api *api, void (*draw)(void))
{
    for (int i = 0; i < 4; i++) {
        api->begin_frame();
        draw();
        api->finish();
        api->end_frame(nullptr);
        wait_until_idle();
    }
}

struct figure milliseconds_since(double start)
{
    return (struct figure){ "ms", (seconds_now() - start) * 1e3 };
}

struct figure measure_idle_cpu(void)
{
    struct clocks before = read_clocks_when_idle();
    Sleep(1000);
    struct clocks after = read_clocks_when_idle();
    return (struct figure){ "idle_ms", MAX(0, (after.all - after.game) - (before.all - before.game)) * 1e3 };
}
