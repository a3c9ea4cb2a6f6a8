#include "unicode.h"

#include <iconv.h>
#include <wctype.h>

struct bytes unicode_convert(struct bytes text, const char *from, const char *to)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return (struct bytes){};
    size_t room = 2 * text.size + 2;
    char *data = allocate(room + 1);
    char *end = data;
    bool is_valid = iconv(converter, &text.data, &text.size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    if (is_valid)
        return (struct bytes){ data, end - data };
    free(data);
    return (struct bytes){};
}

bool unicode_is_valid(const char *text)
{
    return mbstowcs(nullptr, text, 0) != (size_t)-1;
}

static wint_t next_folded(const char **text)
{
    wchar_t character = 0;
    int length = mbtowc(&character, *text, MB_CUR_MAX);
    if (length < 0)
        return (unsigned char)*(*text)++;
    *text += length;
    return towlower(character);
}

const char *name_after(const char *text, const char *start)
{
    while (*start) {
        if (next_folded(&text) != next_folded(&start))
            return nullptr;
    }
    return text;
}

bool names_match(const char *a, const char *b)
{
    const char *rest = name_after(a, b);
    return rest && !*rest;
}
