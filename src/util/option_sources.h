/* Where settings come from, which depends on the system. */
#pragma once

#include "util/base.h"
#include "util/log.h"

struct option_loader;

/* Passes on every setting, the weakest first. */
void options_read_sources(struct option_loader *loader);

/* True only the first time that any of our DLLs in the process asks about this line of the log. */
bool options_line_is_new(const char *line);

/* What the sources call. */

/* `source` names the place for messages. An empty value leaves the option as it is. */
void options_take(struct option_loader *loader, const char *source, const char *name, const char *value);

/* Takes "NAME=value" if it is one of our variables. It may change the text. */
void options_take_variable(struct option_loader *loader, char *entry);

/* Logged once all is read, when the log's own settings are known. */
[[gnu::format(LOG_FORMAT, 2, 3)]] void options_complain(struct option_loader *loader, const char *format, ...);
