#include "util/file.h"

#include <errno.h>
#include <sys/stat.h>

#include "util/text.h"

FILE *file_open(const char *path, const char *mode)
{
    char *private_mode = text_format("%se", mode);
    FILE *file = fopen(path, private_mode);
    free(private_mode);
    return file;
}

void file_make_folders(const char *path)
{
    char *folder = text_format("%s", path);
    for (char *end = folder; (end = strchr(end, '/')); end++) {
        *end = 0;
        mkdir(folder, 0777);
        *end = '/';
    }
    free(folder);
}

char *file_program_path(void)
{
    return text_format("%s", program_invocation_name);
}

char *file_user_cache(void)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    if (cache && *cache)
        return text_format("%s", cache);
    const char *home = getenv("HOME");
    return home ? text_format("%s/.cache", home) : nullptr;
}

FILE *file_create(const char *path)
{
    return file_open(path, "wbx");
}

char *file_resolve(const char *typed)
{
    return text_format("%s", typed);
}

char *file_program_name(void)
{
    return text_format("%s", program_invocation_short_name);
}
