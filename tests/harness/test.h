/* TEST(claim) { ... } defines a test; docs/testing.md tells how they are built and run. */
#pragma once

#include <math.h>

#include "util/base.h"
#include "util/log.h"

void test_register(const char *file, const char *claim, void (*run)(void));
void test_reset(void);

#define TEST_REGISTER(claim, run)                           \
    [[gnu::constructor]] static void claim##_register(void) \
    {                                                       \
        test_register(__FILE__, #claim, run);               \
    }

#define PLAIN_TEST(claim)       \
    static void claim(void);    \
    TEST_REGISTER(claim, claim) \
    static void claim(void)

/* The body gets `struct fixture *t`, zeroed and passed to fixture_open() before, and to fixture_close() after. */
#define FIXTURE_TEST(fixture, claim)      \
    static void claim(struct fixture *t); \
    static void claim##_run(void)         \
    {                                     \
        struct fixture state = {};        \
        fixture##_open(&state);           \
        claim(&state);                    \
        fixture##_close(&state);          \
    }                                     \
    TEST_REGISTER(claim, claim##_run)     \
    static void claim(struct fixture *t)

/* A fixture's header redefines this. */
#define TEST(claim) PLAIN_TEST(claim)

/* An EXPECT that does not hold fails the test, which goes on. Each gives whether it held. */
#define EXPECT(condition) EXPECT_THAT(condition, "expected %s", #condition)
#define EXPECT_THAT(condition, ...) test_check(!!(condition), __FILE__, __LINE__, __VA_ARGS__)
#define EXPECT_EQ(actual, expected) test_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define EXPECT_NEAR(actual, expected, tolerance) test_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

/* Ends the test at once if the rest of it cannot run. */
#define REQUIRE(condition) (EXPECT(condition) ? (void)0 : test_abandon())

[[gnu::format(LOG_FORMAT, 4, 5)]] bool test_check(bool held, const char *file, int line, const char *format, ...);
bool test_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line);
bool test_near(double actual, double expected, double tolerance, const char *text, const char *file, int line);
[[noreturn]] void test_abandon(void);
bool test_has_failed(void); /* any check of this process */

/* Names the case that a loop has reached. Failures print it. */
[[gnu::format(LOG_FORMAT, 1, 2)]] void test_context(const char *format, ...);

/* How often to repeat something: `full` if the environment has TEST_LONG. */
uint32_t test_length(uint32_t quick, uint32_t full);

/* Every test starts from the same seed, which TEST_SEED in the environment replaces. */
uint32_t test_random(void);
uint32_t test_random_below(uint32_t limit);
float test_random_between(float low, float high);

/* Collects standard error between the two calls. The text lasts until the next capture. */
void test_capture_log(void);
const char *test_captured_log(void);
