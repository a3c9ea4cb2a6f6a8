#include "chart.h"

#include <math.h>
#include <stdio.h>
#include <wctype.h>

enum { WIDTH = 960, LEFT = 70, RIGHT = 920, PLOT_WIDTH = RIGHT - LEFT, PLOT_HEIGHT = 200, ROW = 22, LONGEST_NAME = 80 };

/* Okabe and Ito's palette, which colour-blind readers can tell apart. */
static const char *const colors[CHART_RUN_LIMIT] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#e69f00", "#56b4e9", "#000000", "#f0e442" };

struct chart {
    FILE *svg;
    const struct run *runs;
    size_t count;
    int y;          /* where the next part begins */
    double ceiling; /* of the frame time axes */
};

/* A file's name is any bytes, and XML takes only some. A long one loses its start, since logs differ at the end. */
static void write_name(FILE *svg, const char *name)
{
    ARRAY(wchar_t) letters = {};
    while (*name) {
        wchar_t letter;
        int length = mbtowc(&letter, name, MB_CUR_MAX);
        ARRAY_PUSH(letters, length > 0 && iswprint(letter) ? letter : 0xfffd);
        name += MAX(length, 1);
    }
    if (letters.count > LONGEST_NAME)
        fputs("&#8230;", svg);
    for (size_t i = letters.count - MIN(letters.count, LONGEST_NAME); i < letters.count; i++) {
        int letter = letters.items[i];
        fprintf(svg, letter < 0x7f && !strchr("<>&\"'", letter) ? "%c" : "&#%d;", letter);
    }
    free(letters.items);
}

/* One, two or five times a power of ten, such that about `count` of them span the range. */
static double tick_step(double range, int count)
{
    double step = 1e-6;
    for (int i = 0; step * count < range; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static void heading(struct chart *chart, const char *text)
{
    chart->y += 40;
    fprintf(chart->svg, "<text x='20' y='%d' font-size='16' font-weight='bold'>%s</text>\n", chart->y, text);
    chart->y += 16;
}

static void draw_rates(struct chart *chart)
{
    static const char *const labels[] = { "average", "1% low", "0.1% low" };
    double highest = 0;
    for (size_t i = 0; i < chart->count; i++)
        highest = MAX(highest, chart->runs[i].average);

    heading(chart, "Frames a second");
    for (size_t i = 0; i < chart->count; i++) {
        const struct run *run = &chart->runs[i];
        chart->y += ROW;
        fprintf(chart->svg, "<text x='20' y='%d' font-weight='bold'>", chart->y - 6);
        write_name(chart->svg, run->name);
        fprintf(chart->svg,
                "</text>\n<text x='%d' y='%d' text-anchor='end' fill='#555'>%zu stutter%s in %.1f s</text>\n", RIGHT,
                chart->y - 6, run->stutters, run->stutters == 1 ? "" : "s", run->seconds);
        const double rates[] = { run->average, run->low_1, run->low_01 };
        for (int k = 0; k < 3; k++, chart->y += ROW - 4) {
            double length = (PLOT_WIDTH - 80) * rates[k] / highest;
            fprintf(chart->svg,
                    "<text x='%d' y='%d' text-anchor='end' fill='#555'>%s</text>"
                    "<rect x='%d' y='%d' width='%.1f' height='15' fill='%s' opacity='%g'/>"
                    "<text x='%.1f' y='%d'>%.1f</text>\n",
                    LEFT + 12, chart->y + 12, labels[k], LEFT + 20, chart->y, length, colors[i], 1 - 0.3 * k,
                    LEFT + 26 + length, chart->y + 12, rates[k]);
        }
    }
}

static double height_of(const struct chart *chart, double time)
{
    return chart->y + PLOT_HEIGHT * (1 - MIN(time / chart->ceiling, 1));
}

static void draw_time_axis(const struct chart *chart)
{
    double step = tick_step(chart->ceiling, 6);
    for (int i = 0; i * step <= chart->ceiling * 1.001; i++) {
        double y = height_of(chart, i * step);
        fprintf(chart->svg, "<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y, RIGHT);
        fprintf(chart->svg, "<text x='%d' y='%.1f' text-anchor='end' fill='#555'>%g ms</text>\n", LEFT - 8, y + 4,
                i * step);
    }
}

static void draw_tick(const struct chart *chart, double share, double value, const char *unit)
{
    double x = LEFT + PLOT_WIDTH * share;
    fprintf(chart->svg, "<path d='M%.1f %dv%d' stroke='#ddd'/>", x, chart->y, PLOT_HEIGHT + 4);
    fprintf(chart->svg, "<text x='%.1f' y='%d' text-anchor='middle' fill='#555'>%g%s</text>\n", x,
            chart->y + PLOT_HEIGHT + 18, value, unit);
}

static void begin_line(const struct chart *chart, size_t run)
{
    fprintf(chart->svg,
            "<polyline fill='none' stroke='%s' stroke-width='1.3' stroke-linejoin='round' opacity='0.85' points='",
            colors[run]);
}

/* Each column of pixels shows its longest frame, so no stutter is averaged away. */
static void draw_course(const struct chart *chart, size_t index, double seconds)
{
    const struct run *run = &chart->runs[index];
    double now = 0;
    double longest = 0;
    int column = -1;
    begin_line(chart, index);
    for (size_t i = 0; i < run->count; i++) {
        now += run->times[i] / 1000.0;
        longest = MAX(longest, run->times[i]);
        double x = PLOT_WIDTH * now / seconds;
        if ((int)x == column && i + 1 < run->count)
            continue;
        fprintf(chart->svg, "%.1f,%.1f ", LEFT + x, height_of(chart, longest));
        column = (int)x;
        longest = 0;
    }
    fputs("'/>\n", chart->svg);
}

static void draw_courses(struct chart *chart)
{
    double seconds = 0;
    for (size_t i = 0; i < chart->count; i++)
        seconds = MAX(seconds, chart->runs[i].seconds);
    heading(chart, "Frame time through the run");
    draw_time_axis(chart);
    double step = tick_step(seconds, 12);
    for (int i = 0; i * step <= seconds; i++)
        draw_tick(chart, i * step / seconds, i * step, " s");
    for (size_t i = 0; i < chart->count; i++)
        draw_course(chart, i, seconds);
    chart->y += PLOT_HEIGHT + 18;
}

/* Each third of the axis is one more nine, since the slowest frames are what a player feels. */
static void draw_percentiles(struct chart *chart)
{
    static const double ticks[] = { 0, 50, 75, 90, 95, 99, 99.5, 99.9 };
    heading(chart, "Frame time by percentile");
    draw_time_axis(chart);
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        draw_tick(chart, -log10(1 - ticks[i] / 100) / 3, ticks[i], "%");
    for (size_t i = 0; i < chart->count; i++) {
        begin_line(chart, i);
        for (int x = 0; x <= PLOT_WIDTH; x += 2) {
            double share = 1 - pow(10, -3.0 * x / PLOT_WIDTH);
            fprintf(chart->svg, "%d,%.1f ", LEFT + x, height_of(chart, run_percentile(&chart->runs[i], share)));
        }
        fputs("'/>\n", chart->svg);
    }
    chart->y += PLOT_HEIGHT + 18;
}

/* A loading screen's frame of seconds would flatten all the others, so the axis may stop short of it. */
static double choose_ceiling(const struct run *runs, size_t count, bool *cuts_frames)
{
    double longest = 0;
    double usual = 0;
    for (size_t i = 0; i < count; i++) {
        longest = MAX(longest, run_percentile(&runs[i], 1));
        usual = MAX(usual, run_percentile(&runs[i], 0.95));
    }
    double step = tick_step(MIN(longest, 5 * usual), 6);
    double ceiling = step * ceil(MIN(longest, 5 * usual) / step);
    *cuts_frames = longest > ceiling * 1.001;
    return ceiling;
}

struct bytes chart_draw(const struct run *runs, size_t count)
{
    struct bytes body;
    bool cuts_frames;
    struct chart chart = { .svg = open_memstream(&body.data, &body.size),
                           .runs = runs,
                           .count = count,
                           .ceiling = choose_ceiling(runs, count, &cuts_frames) };
    draw_rates(&chart);
    draw_courses(&chart);
    draw_percentiles(&chart);
    if (cuts_frames)
        fprintf(chart.svg,
                "<text x='20' y='%d' fill='#555'>Frames longer than %g ms are drawn at that height.</text>\n",
                chart.y += 30, chart.ceiling);
    fclose(chart.svg);

    struct bytes whole;
    FILE *svg = open_memstream(&whole.data, &whole.size);
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12'>\n<title>Frame times</title>" CHART_MARK
            "\n<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
            WIDTH, chart.y + 20, WIDTH, chart.y + 20, body.data);
    fclose(svg);
    free(body.data);
    return whole;
}
