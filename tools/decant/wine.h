/* Wine and its prefixes. No command passes through a shell. */
#pragma once

#include "util/base.h"

/* WINE as an absolute path or a bare name; "" if it is not set. */
const char *wine_chosen(void);

/* The file that WINE, or else "wine", stands for; null if there is none. */
const char *wine_find(void);
const char *wine_require(void);

/* WINEPREFIX, or else ~/.wine. It need not exist. */
const char *prefix_default(void);
bool prefix_exists(const char *prefix);

/* The system's Wine would convert a prefix of Proton's to its own version. Fails on one, unless WINE is set. */
void prefix_check_not_protons(const char *prefix);

/* Has Wine make the prefix if need be. Returns its path without links. */
const char *prefix_provide(const char *prefix);

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, nullptr })

/* Waits for Wine, and gives what it printed. The prefix is null where it does not matter. */
bool wine_call(const char *prefix, const char *const *arguments, const char **output);

/* The same, but a failure ends this command. */
void wine_insist(const char *prefix, const char *const *arguments);

/* Turns this process into the program, in the default prefix. */
[[noreturn]] void wine_become(const char *folder, const char *program, const char *const *arguments);
