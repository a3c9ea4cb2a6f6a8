/* Talking to the user. The command lives for a moment, so it frees little, and any failure ends it: what is on disk is
 * at every moment something that `decant uninstall` can undo. */
#pragma once

#include "util/base.h"
#include "util/text.h"

constexpr int EXIT_USAGE = 2;

#define PRINTS [[gnu::format(printf, 1, 2)]]

/* Each prints one line on standard error. */
PRINTS void note(const char *format, ...);
PRINTS [[noreturn]] void fail(const char *format, ...);
PRINTS [[noreturn]] void fail_usage(const char *format, ...);

/* "cannot ACTION PATH", and the reason in errno. */
[[noreturn]] void fail_on(const char *action, const char *path);

/* A further line for any failure from now on; null for none. */
void advise_on_failure(const char *text);

/* For commands that the user may paste into a shell. */
char *shell_quoted(const char *text);
