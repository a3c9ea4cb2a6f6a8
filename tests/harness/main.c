/* A test program's main(). Lines that start with @@ are for scripts/test.py. */
#include <stdio.h>

#include "harness/test.h"

struct test {
    char name[200];
    void (*run)(void);
};

static ARRAY(struct test) tests;

void test_register(const char *file, const char *claim, void (*run)(void))
{
    struct test test = { .run = run };
    const char *stem = strrchr(file, '/') + 1;
    snprintf(test.name, sizeof(test.name), "%.*s/%s", (int)strcspn(stem, "."), stem, claim);
    ARRAY_PUSH(tests, test);
}

static void run_test(const struct test *test)
{
    test_reset();
    printf("@@ begin %s\n", test->name);
    fflush(stdout);
    test->run();
}

/* With no arguments, runs every test; otherwise the ones named. NAME=VALUE sets a variable for those after it. */
int main(int count, char **arguments)
{
    bool list = count == 2 && !strcmp(arguments[1], "--list");
    FOR_EACH_ITEM (test, tests) {
        if (list)
            puts(test->name);
        else if (count == 1)
            run_test(test);
    }
    if (list)
        return EXIT_SUCCESS;
    for (int i = 1; i < count; i++) {
        if (strchr(arguments[i], '='))
            putenv(arguments[i]);
        FOR_EACH_ITEM (test, tests) {
            if (!strcmp(test->name, arguments[i]))
                run_test(test);
        }
    }
    puts("@@ end");
    fflush(stdout);
    return EXIT_SUCCESS;
}
