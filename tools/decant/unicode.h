/* Wine's registry files are UTF-16, and Windows compares names without regard to case. */
#pragma once

#include "util/base.h"

/* Followed by a zero that `size` does not count. */
struct bytes {
    char *data;
    size_t size;
};

/* From one of iconv's encodings to another. The data is null if the text is not valid, and else the caller's to free.
 */
struct bytes unicode_convert(struct bytes text, const char *from, const char *to);

bool unicode_is_valid(const char *text);

/* What follows `start` in `text`, or null if the text begins otherwise. Both are UTF-8, and case does not count. */
const char *name_after(const char *text, const char *start);

bool names_match(const char *a, const char *b);
