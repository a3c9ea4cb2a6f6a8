#include "frame_log.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

constexpr double LONGEST_FRAME = 3.6e6; /* an hour */
constexpr int HEADER_LINE_LIMIT = 100;
constexpr int NOWHERE = -1;

struct span {
    const char *start, *end;
};

struct cells {
    struct span items[FRAME_LOG_COLUMN_LIMIT];
    int count;
    bool are_empty;
};

struct reader {
    struct frame_log *log;
    struct span rest;
    size_t line;
    char separator;
    int column_count, time_column, rate_column, clock_column;
    size_t rows_in_microseconds, rows_in_conflict, first_conflict;
    double first_clock, last_clock;
};

[[gnu::format(printf, 2, 3)]] static bool refuse(struct frame_log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(log->problem, sizeof(log->problem), format, arguments);
    va_end(arguments);
    return false;
}

static struct span next_line(struct reader *reader)
{
    struct span *rest = &reader->rest;
    struct span line = { rest->start, rest->start };
    while (line.end < rest->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    rest->start = line.end;
    rest->start += rest->start < rest->end && *rest->start == '\r';
    rest->start += rest->start < rest->end && *rest->start == '\n';
    reader->line++;
    return line;
}

static struct span trimmed(struct span cell)
{
    while (cell.start < cell.end && (*cell.start == ' ' || *cell.start == '"'))
        cell.start++;
    while (cell.start < cell.end && (cell.end[-1] == ' ' || cell.end[-1] == '"'))
        cell.end--;
    return cell;
}

static void split(struct span line, char separator, struct cells *cells)
{
    cells->count = 0;
    cells->are_empty = true;
    for (const char *at = line.start; cells->count < FRAME_LOG_COLUMN_LIMIT; at++) {
        const char *start = at;
        for (bool is_quoted = false; at < line.end && (is_quoted || *at != separator); at++)
            is_quoted ^= *at == '"';
        struct span cell = trimmed((struct span){ start, at });
        cells->items[cells->count++] = cell;
        cells->are_empty &= cell.start == cell.end;
        if (at == line.end)
            return;
    }
}

static int find_column(const struct cells *cells, const char *name)
{
    for (int i = 0; i < cells->count; i++) {
        struct span cell = cells->items[i];
        if ((size_t)(cell.end - cell.start) == strlen(name) && !strncasecmp(cell.start, name, strlen(name)))
            return i;
    }
    return NOWHERE;
}

/* The system's description comes first, in a number of lines that depends on MangoHud's settings. */
static bool read_header(struct reader *reader)
{
    while (reader->rest.start < reader->rest.end && reader->line < HEADER_LINE_LIMIT) {
        struct span line = next_line(reader);
        for (const char *separator = ",;\t"; *separator; separator++) {
            struct cells cells;
            split(line, *separator, &cells);
            reader->log->is_summary |= find_column(&cells, "Average FPS") != NOWHERE;
            if ((reader->time_column = find_column(&cells, "frametime")) == NOWHERE)
                continue;
            reader->separator = *separator;
            reader->rate_column = find_column(&cells, "fps");
            reader->clock_column = find_column(&cells, "elapsed");
            for (reader->column_count = cells.count;; reader->column_count--) {
                if (cells.items[reader->column_count - 1].start != cells.items[reader->column_count - 1].end)
                    return true;
            }
        }
    }
    return refuse(reader->log, "it is not a frame log: no header names a frametime column");
}

/* Negative for anything but a number from 0 up. A comma is a decimal point. */
static double number_at(const struct cells *cells, int column)
{
    char text[40] = "";
    if (column == NOWHERE || column >= cells->count)
        return -1;
    struct span cell = cells->items[column];
    if (cell.start == cell.end || (size_t)(cell.end - cell.start) >= sizeof(text))
        return -1;
    memcpy(text, cell.start, cell.end - cell.start);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    char *end;
    double value = strtod(text, &end);
    return end == text + (cell.end - cell.start) && value >= 0 && value < 1e30 ? value : -1;
}

/* The rate shows the unit: early versions of MangoHud wrote microseconds. It also shows a spreadsheet that took the
 * decimal point for a thousands separator. */
static void compare_with_rate(struct reader *reader, double time, double rate)
{
    double product = time * rate;
    if (product > 2e5 && product < 5e6)
        reader->rows_in_microseconds++;
    else if (rate > 0 && (product < 200 || product > 5000) && !reader->rows_in_conflict++)
        reader->first_conflict = reader->line;
}

static bool read_row(struct reader *reader)
{
    struct frame_log *log = reader->log;
    struct span line = next_line(reader);
    struct cells cells;
    split(line, reader->separator, &cells);
    if (cells.are_empty)
        return true;
    if (line.end == reader->rest.end && cells.count < reader->column_count)
        return log->is_cut_off = true;

    double time = number_at(&cells, reader->time_column);
    if (time < 0)
        return refuse(log, "line %zu has no frametime, or one that is not a number from 0 up", reader->line);
    for (int i = reader->column_count; i < cells.count; i++) {
        if (cells.items[i].start != cells.items[i].end)
            return refuse(log, "line %zu has more cells than the header", reader->line);
    }
    if (time < 1e-6)
        return true; /* MangoHud's first row can come before any frame */
    if (log->times.count == FRAME_LOG_FRAME_LIMIT)
        return refuse(log, "it has more than the limit of %d frames", FRAME_LOG_FRAME_LIMIT);
    compare_with_rate(reader, time, number_at(&cells, reader->rate_column));
    reader->last_clock = number_at(&cells, reader->clock_column);
    if (!log->times.count)
        reader->first_clock = reader->last_clock;
    ARRAY_PUSH(log->times, time);
    return true;
}

static bool settle(const struct reader *reader)
{
    struct frame_log *log = reader->log;
    size_t count = log->times.count;
    if (!count)
        return refuse(log, "it has no frames");
    if (reader->rows_in_conflict > count / 4)
        return refuse(log, "fps and frametime disagree from line %zu on. Did a spreadsheet drop the decimal points?",
                      reader->first_conflict);
    double total = 0;
    FOR_EACH_ITEM (time, log->times) {
        if (reader->rows_in_microseconds > count / 2)
            *time /= 1000;
        if (*time > LONGEST_FRAME)
            return refuse(log, "frame %td is longer than an hour", time - log->times.items + 1);
        total += *time;
    }
    log->has_gaps = reader->first_clock >= 0 && (reader->last_clock - reader->first_clock) / 1e6 > 1.25 * total;
    return true;
}

static bool parse(struct span text, struct frame_log *log)
{
    /* A file system can pad with zeros what a crash left unwritten. */
    while (text.start < text.end && !text.end[-1])
        text.end--;
    if (text.end - text.start >= 3 && !memcmp(text.start, "\xef\xbb\xbf", 3))
        text.start += 3;
    struct reader reader = { .log = log, .rest = text };
    if (!read_header(&reader))
        return false;
    while (reader.rest.start < reader.rest.end) {
        if (!read_row(&reader))
            return false;
    }
    return settle(&reader);
}

bool frame_log_parse(struct bytes text, struct frame_log *log)
{
    *log = (struct frame_log){};
    if (text.size > FRAME_LOG_SIZE_LIMIT)
        return refuse(log, "it is larger than the limit of %zu MiB", FRAME_LOG_SIZE_LIMIT / MIB);
    if (text.size < 2 || (memcmp(text.data, "\xff\xfe", 2) != 0 && memcmp(text.data, "\xfe\xff", 2) != 0))
        return parse((struct span){ text.data, text.data + text.size }, log);

    struct bytes narrow = unicode_convert(text, "UTF-16", "UTF-8");
    if (!narrow.data)
        return refuse(log, "it is damaged UTF-16");
    bool is_parsed = parse((struct span){ narrow.data, narrow.data + narrow.size }, log);
    free(narrow.data);
    return is_parsed;
}
