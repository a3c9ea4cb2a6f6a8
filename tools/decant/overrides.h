/* The DLL overrides that make Wine load Decant rather than its own Direct3D.
 *
 * Wine knows a program only by its file name, so games of one name share their overrides. A record in the prefix
 * lists who needs them, and what to put back when the last has left. */
#pragma once

#include "util/base.h"

/* `owner` is a game's full path, or null for the whole prefix. */
void overrides_claim(const char *prefix, const char *owner);
void overrides_release(const char *prefix, const char *owner);

/* Prints a line, and returns whether all are in force. */
bool overrides_show(const char *prefix, const char *owner);

/* The same overrides, as WINEDLLOVERRIDES takes them. */
const char *overrides_as_variable(const char *before_name);
