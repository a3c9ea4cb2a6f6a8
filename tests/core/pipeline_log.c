#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/gpu_fixture.h"
#include "core/released_log.h"
#include "util/text.h"
#include "vk/device.h"
#include "vk/pipeline_record.h"

struct cache {
    char folder[32];
    glob_t files;
};

static void cache_open(struct cache *t)
{
    strcpy(t->folder, "/tmp/decant-cache-XXXXXX");
    REQUIRE(mkdtemp(t->folder));
    setenv("DECANT_CACHE", "on", 1);
    setenv("DECANT_CACHE_DIR", t->folder, 1);
    setenv("DECANT_HIDE_EXTENSIONS", "VK_EXT_graphics_pipeline_library", 1);
}

/* Null if there is none. */
static const char *cache_file(struct cache *t)
{
    char *pattern = text_format("%s/*", t->folder);
    globfree(&t->files);
    glob(pattern, 0, nullptr, &t->files);
    free(pattern);
    return t->files.gl_pathc ? t->files.gl_pathv[0] : nullptr;
}

static void cache_close(struct cache *t)
{
    if (cache_file(t))
        remove(cache_file(t));
    globfree(&t->files);
    EXPECT_EQ(rmdir(t->folder), 0);
}

#undef TEST
#define TEST(claim) FIXTURE_TEST(cache, claim)

/* Starts a game that loads, then draws with two pipelines. Gives the number that it had to compile while drawing. */
static int play(void)
{
    struct gpu gpu = {};
    gpu_open(&gpu);
    start_counting_compiles(&gpu);

    set_color(&gpu, gpu.stream, RED);
    draw_columns(gpu.stream, 0, 8);
    use_texture(&gpu, make_view(&gpu, make_filled_image(&gpu, GREEN), GPU_VIEW_SAMPLED));
    struct gpu_blend no_alpha = { .targets[0].write_mask = 7 };
    RECORD(gpu.stream, set_blend, .sample_mask = ~0u, .blend = gpu_intern_blend(gpu.device, &no_alpha));
    draw_columns(gpu.stream, 8, SIZE);
    const uint32_t *row = read_target(&gpu);
    EXPECT_EQ(row[4], RED);
    EXPECT_EQ(row[12], 0x0000ffff);
    int stalls = stop_counting_compiles(&gpu).pipelines;
    gpu_close(&gpu);
    return stalls;
}

static size_t read_log(struct cache *t, char bytes[JOURNAL_LONGEST_RECORD])
{
    REQUIRE(cache_file(t));
    FILE *file = fopen(cache_file(t), "rb");
    size_t size = fread(bytes, 1, JOURNAL_LONGEST_RECORD, file);
    fclose(file);
    return size;
}

static void write_log(struct cache *t, const char *bytes, size_t size)
{
    FILE *file = fopen(cache_file(t), "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
}

TEST(the_second_run_compiles_nothing_at_a_draw_and_adds_nothing)
{
    char bytes[JOURNAL_LONGEST_RECORD];
    EXPECT_EQ(play(), 2);
    size_t size = read_log(t, bytes);
    EXPECT_EQ(play(), 0);
    EXPECT_EQ(read_log(t, bytes), size);
}

TEST(with_the_cache_off_nothing_is_read_or_written)
{
    setenv("DECANT_CACHE", "off", 1);
    play();
    EXPECT(!cache_file(t));
    setenv("DECANT_CACHE", "on", 1);
    play();
    setenv("DECANT_CACHE", "off", 1);
    EXPECT_EQ(play(), 2);
}

TEST(damage_costs_only_the_record_that_it_touches_and_only_once)
{
    char whole[JOURNAL_LONGEST_RECORD];
    play();
    size_t size = read_log(t, whole);
    write_log(t, whole, size - 5);
    EXPECT_EQ(play(), 1);
    EXPECT_EQ(play(), 0);

    whole[20] ^= 1;
    write_log(t, whole, size);
    EXPECT_EQ(play(), 1);
    EXPECT_EQ(play(), 0);
}

TEST(a_folder_that_cannot_be_written_is_named_once)
{
    setenv("DECANT_CACHE_DIR", "/dev/null/cache", 1);
    test_capture_log();
    EXPECT_EQ(play(), 2);
    const char *line = strstr(test_captured_log(), "/dev/null/cache");
    EXPECT(line && !strstr(line + 1, "/dev/null/cache"));
}

/* The tests may run as root, whom permissions do not stop. The kernel's seal does. */
TEST(a_log_that_cannot_be_written_still_replays_and_is_named_once)
{
    char bytes[JOURNAL_LONGEST_RECORD];
    play();
    size_t size = read_log(t, bytes) - 5;
    int sealed = memfd_create("log", MFD_ALLOW_SEALING);
    REQUIRE(write(sealed, bytes, size) == (ssize_t)size && !fcntl(sealed, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW));
    char *target = text_format("/proc/self/fd/%d", sealed);
    const char *path = cache_file(t);
    REQUIRE(!remove(path) && !symlink(target, path));
    test_capture_log();
    EXPECT_EQ(play(), 1);
    const char *line = strstr(test_captured_log(), t->folder);
    EXPECT(line && !strstr(line + 1, t->folder));
    EXPECT_EQ(read_log(t, bytes), size);
    free(target);
    remove(cache_file(t));
    close(sealed);
}

TEST(a_log_of_format_1_still_replays)
{
    play();
    write_log(t, released_log, sizeof(released_log) - 1);
    EXPECT_EQ(play(), 0);
}

/* Each byte in turn gets a few values. */
static void append_wrong_twins(void *context, const void *record, size_t size)
{
    static const uint8_t values[] = { 9, 127, 255 };
    uint8_t twin[JOURNAL_LONGEST_RECORD];
    for (size_t at = 0; at < size; at++) {
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            memcpy(twin, record, size);
            twin[at] = values[i];
            journal_append(context, twin, size);
        }
    }
}

/* The validation layer and the sanitizers judge what reaches the emitter and the driver. */
TEST(wrong_contents_under_a_right_checksum_cost_only_time)
{
    play();
    struct journal journal = { .path = strdup(cache_file(t)) };
    journal_parse(released_log, sizeof(released_log) - 1, append_wrong_twins, &journal);
    journal_close(&journal);
    EXPECT_EQ(play(), 0);
}

static void count_record(void *context, const void *record, size_t size)
{
    struct pipeline_facts facts;
    *(int *)context += pipeline_record_read(record, size, &facts);
}

TEST(processes_that_write_at_once_lose_nothing)
{
    enum { WRITERS = 4, EACH = 500 };
    char bytes[JOURNAL_LONGEST_RECORD];
    play();
    read_log(t, bytes);
    uint32_t size;
    memcpy(&size, bytes + 4, sizeof(size));
    int found = 0;
    struct journal journal;
    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork())
            continue;
        journal_open(&journal, strdup(cache_file(t)), count_record, &found);
        for (int i = 0; i < EACH; i++)
            journal_append(&journal, bytes + 12, size);
        _exit(EXIT_SUCCESS);
    }
    EXPECT_EQ(play(), 0);
    while (wait(nullptr) > 0)
        continue;
    journal_open(&journal, strdup(cache_file(t)), count_record, &found);
    journal_close(&journal);
    EXPECT_EQ(found, 2 + WRITERS * EACH);
}
