#pragma once

#include "util/log.h"

/* As sprintf, into memory that the caller frees. */
[[gnu::format(LOG_FORMAT, 1, 2), gnu::nonnull(1), gnu::returns_nonnull]] char *text_format(const char *format, ...);

#ifdef _WIN32
#include <wchar.h>

/* From and to UTF-8. The caller frees these too. */
wchar_t *text_widen(const char *text);
char *text_narrow(const wchar_t *text);
#endif
