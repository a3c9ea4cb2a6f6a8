/* What a player does and sees: settings, keys, the screen, and the files that turn up beside the game. Paths are
 * UTF-8, and start from the test program's folder. */
#pragma once

#include "harness/desktop.h"

/* Opens the fixture again under variables given as "NAME=value NAME=value", without DECANT_. The next test has none. */
#define RESTART_WITH(fixture, t, variables) \
    (fixture##_close(t), *(t) = (struct fixture){}, set_variables(variables), fixture##_open(t), clear_variables())

void set_variables(const char *variables);
void clear_variables(void);

/* Holds or lets go of a virtual key, and gives Decant's next present the time to notice. */
void hold_key(HWND window, int key, bool is_down);

/* As 0xffRRGGBB. */
uint32_t screen_pixel(HWND window, POINT point);

/* Waits a while, since a present reaches the screen some time after it returns. */
void expect_on_screen(HWND window, POINT point, uint32_t color);

void write_file(const char *path, const void *bytes, size_t size);
void remove_file(const char *path);

struct found_files {
    int count;
    char *bytes; /* of the last by name, with a zero after them; they last until the next call */
    size_t size;
};

/* The pattern's last part may hold wildcards. */
struct found_files find_files(const char *pattern);

int count_in(const char *text, const char *part);
