#include "harness/test.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static char context[400];
static uint64_t random_state;
static FILE *capture;
static int real_stderr;
static bool has_failed;

bool test_check(bool held, const char *file, int line, const char *format, ...)
{
    if (held)
        return true;
    has_failed = true;
    char message[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    printf("@@ failed %s:%d: %s%s%s\n", file + strspn(file, "./"), line, context, *context ? ": " : "", message);
    fflush(stdout);
    return false;
}

bool test_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line)
{
    return test_check(actual == expected, file, line, "%s is %" PRId64 " (%#x), not %" PRId64 " (%#x)", text, actual,
                      (unsigned)actual, expected, (unsigned)expected);
}

bool test_near(double actual, double expected, double tolerance, const char *text, const char *file, int line)
{
    return test_check(fabs(actual - expected) <= tolerance, file, line, "%s is %.9g, not %.9g", text, actual, expected);
}

bool test_has_failed(void)
{
    return has_failed;
}

void test_abandon(void)
{
    _Exit(EXIT_FAILURE);
}

void test_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof(context), format, arguments);
    va_end(arguments);
}

uint32_t test_length(uint32_t quick, uint32_t full)
{
    return getenv("TEST_LONG") ? full : quick;
}

uint32_t test_random(void)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return random_state >> 32;
}

uint32_t test_random_below(uint32_t limit)
{
    return (uint64_t)test_random() * limit >> 32;
}

float test_random_between(float low, float high)
{
    return low + (high - low) * (float)(test_random() / 4294967296.0);
}

void test_capture_log(void)
{
    capture = tmpfile();
    REQUIRE(capture);
    real_stderr = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

const char *test_captured_log(void)
{
    static char text[16 * KIB];
    fflush(stderr);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    REQUIRE(fseek(capture, 0, SEEK_SET) == 0);
    text[fread(text, 1, sizeof(text) - 1, capture)] = '\0';
    fclose(capture);
    return text;
}

void test_reset(void)
{
    context[0] = '\0';
    const char *seed = getenv("TEST_SEED");
    random_state = seed ? strtoull(seed, nullptr, 10) : 1;
}
