/* Reading what users type as the name or the value of a setting. */
#pragma once

#include "util/options.h"

enum { MOST_VALUE_BYTES = 2048 };

struct option_value {
    char text[MOST_VALUE_BYTES];
    float number;
    int integer;
};

/* Ignores letter case and a leading DECANT_, and takes a hyphen or a space for an underscore. Returns false if the
 * option that it gives is only the nearest. */
bool option_find(const char *name, enum option *option);

/* Fills in the numbers of `value` from its text. If that is not valid, returns false, and the nearest value that is. */
bool option_parse(enum option option, struct option_value *value, char *nearest, size_t size);

/* Cuts the white space off both ends, in place. */
char *text_trim(char *text);
