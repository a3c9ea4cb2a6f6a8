#include "util/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/base.h"

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

#ifdef _WIN32
#include <windows.h>

wchar_t *text_widen(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, nullptr, 0);
    wchar_t *wide = allocate(count * sizeof(*wide));
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *text_narrow(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr);
    char *narrow = allocate(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, nullptr, nullptr);
    return narrow;
}
#endif
