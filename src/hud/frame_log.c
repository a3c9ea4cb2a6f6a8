#include "hud/frame_log.h"

#include <errno.h>
#include <inttypes.h>

#include "hud/output.h"
#include "util/log.h"

/* MangoHud's readers split at commas and know no quoting, so separators turn into spaces. A spreadsheet would run a
 * cell that begins as a formula does. */
static void write_text(FILE *file, const char *text)
{
    static const char separators[] = " ,;\"\t\r\n";
    text += strspn(text, separators);
    if (*text && strchr("=+-@", *text))
        fputc('\'', file);
    while (*text) {
        size_t length = strcspn(text, separators);
        fwrite(text, 1, length, file);
        text += length + strspn(text + length, separators);
        if (*text)
            fputc(' ', file);
    }
    fputc(',', file);
}

/* Each row goes to the system at once, so a game that is killed loses none. */
static void flush(struct frame_log *log)
{
    if (fflush(log->file) || ferror(log->file)) {
        log_error("the frame log ends here, because it cannot be written: %s", strerror(errno));
        frame_log_close(log);
    }
}

void frame_log_open(struct frame_log *log, const char *folder, const struct machine *machine, const char *gpu,
                    const char *driver)
{
    log->file = output_create(folder, "csv");
    if (!log->file)
        return;
    fputs("os,cpu,gpu,ram,kernel,driver,cpuscheduler\n", log->file);
    write_text(log->file, machine->os);
    write_text(log->file, machine->cpu);
    write_text(log->file, gpu);
    fprintf(log->file, "%" PRIu64 ",", machine->memory / KIB);
    write_text(log->file, machine->kernel);
    write_text(log->file, driver);
    fputs("\nfps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,gpu_vram_used,"
          "gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed\n",
          log->file);
    flush(log);
}

/* Not %f, which follows the game's locale and may write a comma. */
#define DECIMAL "%" PRIu64 ".%04u"
#define DIGITS(value) (ten_thousandths(value) / 10000), (unsigned)(ten_thousandths(value) % 10000)

static uint64_t ten_thousandths(double value)
{
    return ((uint64_t)(value * 20000) + 1) / 2;
}

static double gibibytes(uint64_t bytes)
{
    return (double)bytes / MIB / KIB;
}

void frame_log_add(struct frame_log *log, uint64_t frame_time, uint64_t elapsed, uint64_t video_memory,
                   const struct machine_load *load)
{
    double milliseconds = (double)MAX(frame_time, 100) / 1e6;
    char row[256];
    int length = snprintf(
        row, sizeof(row),
        DECIMAL "," DECIMAL "," DECIMAL ",0,0,0,0,0,0," DECIMAL ",0," DECIMAL ",0," DECIMAL ",0,%" PRIu64 "\n",
        DIGITS(1000 / milliseconds), DIGITS(milliseconds), DIGITS(load->cpu_percent), DIGITS(gibibytes(video_memory)),
        DIGITS(gibibytes(load->memory_used)), DIGITS(gibibytes(load->process_memory)), elapsed);
    fwrite(row, 1, length, log->file);
    flush(log);
}

void frame_log_close(struct frame_log *log)
{
    if (log->file)
        fclose(log->file);
    log->file = nullptr;
}
