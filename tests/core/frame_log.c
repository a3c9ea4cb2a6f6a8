#include "hud/frame_log.h"

#include <glob.h>
#include <unistd.h>

#include "harness/test.h"
#include "util/file.h"
#include "util/text.h"

static const struct machine machine = { "Wine", "=1+1", "  Fast, \"new\";\nCPU ", 2ull * KIB *MIB };

TEST(logs_have_mangohuds_layout_keep_text_as_text_and_never_share_a_name)
{
    static const char expected[] =
        "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n"
        "Wine,Fast new CPU,'@GPU,2097152,'=1+1,Decant,\n"
        "fps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,gpu_vram_used,"
        "gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed\n"
        "60.0000,16.6667,12.5000,0,0,0,0,0,0,0.2500,0,1.0000,0,0.0625,0,5000000000\n";
    char folder[] = "frame-log-XXXXXX";
    REQUIRE(mkdtemp(folder));
    struct machine_load load = { .cpu_percent = 12.5, .memory_used = 1ull << 30, .process_memory = 1ull << 26 };
    struct frame_log logs[3];
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        frame_log_open(&logs[i], folder, &machine, "\t@GPU", "Decant");
        frame_log_add(&logs[i], 16666667, 5000000000, 1ull << 28, &load);
    }

    glob_t found;
    char *pattern = text_format("%s/*.csv", folder);
    REQUIRE(glob(pattern, 0, nullptr, &found) == 0 && found.gl_pathc == COUNT_OF(logs));
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        char text[KIB] = "";
        FILE *file = file_open(found.gl_pathv[i], "r");
        REQUIRE(file && fread(text, 1, sizeof(text) - 1, file));
        EXPECT_THAT(!strcmp(text, expected), "the log is\n%s", text);
        fclose(file);
        frame_log_close(&logs[i]);
        unlink(found.gl_pathv[i]);
    }
    rmdir(folder);
    globfree(&found);
    free(pattern);
}

TEST(a_folder_that_cannot_be_made_and_a_full_disk_are_logged)
{
    struct frame_log log;
    test_capture_log();
    frame_log_open(&log, "/dev/null/logs", &machine, "", "");
    EXPECT(!log.file && strstr(test_captured_log(), "cannot make /dev/null/logs/"));

    log.file = file_open("/dev/full", "w");
    REQUIRE(log.file);
    test_capture_log();
    frame_log_add(&log, 1, 1, 0, &(struct machine_load){});
    EXPECT(!log.file && strstr(test_captured_log(), "No space left"));
}
