/* decant-shader, run in this process. */
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#include "compiling.h"

int tool_main(int argc, char **argv);

#define INPUT "in.dxbc"
#define OUTPUT "out.spv"
#define RUN(...) run((char *[]){ "decant-shader", __VA_ARGS__, nullptr })

struct folder {
    char path[32];
    uint32_t contents[4096];
};

static void write_input(const char *assembly)
{
    const struct assembled *code = assemble(assembly);
    FILE *file = fopen(INPUT, "wb");
    REQUIRE(file && fwrite(code->words, code->size, 1, file) == 1 && fclose(file) == 0);
}

static size_t read_file(struct folder *t, const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    memset(t->contents, 0, sizeof(t->contents));
    size_t size = fread(t->contents, 1, sizeof(t->contents) - 1, file);
    fclose(file);
    return size;
}

static void folder_open(struct folder *t)
{
    strcpy(t->path, "/tmp/decant-test-XXXXXX");
    REQUIRE(mkdtemp(t->path) && chdir(t->path) == 0);
    write_input("ps_4_0; dcl_input_ps(2) v1; dcl_output o0; sqrt o0, v1");
}

static void folder_close(struct folder *t)
{
    remove(INPUT);
    remove(OUTPUT);
    EXPECT_EQ(rmdir(t->path), 0);
}

static int run(char **arguments)
{
    int count = 0;
    while (arguments[count])
        count++;
    optind = 0;
    test_capture_log();
    return tool_main(count, arguments);
}

static void expect_failure(int status, int expected, const char *message)
{
    const char *log = test_captured_log();
    EXPECT_EQ(status, expected);
    EXPECT_THAT(strstr(log, message), "expected \"%s\" in: %s", message, log);
}

FIXTURE_TEST(folder, it_writes_valid_spirv)
{
    EXPECT_EQ(RUN(INPUT, "-o", OUTPUT), 0);
    EXPECT_EQ(strlen(test_captured_log()), 0);
    struct spirv spirv = { .words.items = t->contents };
    spirv.words.count = read_file(t, OUTPUT) / 4;
    expect_valid(&spirv);
}

FIXTURE_TEST(folder, it_prints_glsl)
{
    fflush(stdout);
    int terminal = dup(STDOUT_FILENO);
    FILE *file = fopen(OUTPUT, "w");
    REQUIRE(file && dup2(fileno(file), STDOUT_FILENO) >= 0);
    int status = RUN("--glsl", INPUT);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    fclose(file);

    EXPECT_EQ(strlen(test_captured_log()), 0);
    EXPECT_EQ(status, 0);
    read_file(t, OUTPUT);
    EXPECT(strstr((const char *)t->contents, "#version 460") && strstr((const char *)t->contents, "sqrt("));
}

FIXTURE_TEST(folder, bad_bytecode_gives_the_offset_and_cause_and_no_file)
{
    write_input("ps_4_0; nop; break");
    expect_failure(RUN(INPUT, "-o", OUTPUT), 1, "offset 68: a break or continue is outside any loop");
    EXPECT(access(OUTPUT, F_OK) != 0);
}

FIXTURE_TEST(folder, it_never_overwrites_its_input)
{
    expect_failure(RUN(INPUT, "-o", "./in.dxbc"), 1, "overwrite");
    read_file(t, INPUT);
    EXPECT(!memcmp(t->contents, "DXBC", 4));
}

FIXTURE_TEST(folder, it_explains_wrong_arguments)
{
    expect_failure(RUN(INPUT), 2, "Usage:");
    expect_failure(RUN("absent", "--glsl"), 1, "absent: No such file");
}
