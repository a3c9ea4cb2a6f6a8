#include "util/file.h"

#include <fcntl.h>
#include <io.h>
#include <strings.h>
#include <sys/stat.h>
#include <windows.h>

#include "util/text.h"

enum { LONGEST_PATH = 32768 };

FILE *file_open(const char *path, const char *mode)
{
    char *private_mode = text_format("%sN", mode);
    wchar_t *wide_mode = text_widen(private_mode);
    wchar_t *wide_path = text_widen(path);
    FILE *file = _wfopen(wide_path, wide_mode);
    free(wide_path);
    free(wide_mode);
    free(private_mode);
    return file;
}

void file_make_folders(const char *path)
{
    wchar_t *folder = text_widen(path);
    for (wchar_t *end = folder; (end = wcspbrk(end, L"/\\")); end++) {
        wchar_t separator = *end;
        *end = 0;
        CreateDirectoryW(folder, nullptr);
        *end = separator;
    }
    free(folder);
}

char *file_program_path(void)
{
    wchar_t *wide = allocate(LONGEST_PATH * sizeof(*wide));
    GetModuleFileNameW(nullptr, wide, LONGEST_PATH);
    char *path = text_narrow(wide);
    free(wide);
    return path;
}

char *file_user_cache(void)
{
    const wchar_t *folder = _wgetenv(L"LOCALAPPDATA");
    return folder ? text_narrow(folder) : nullptr;
}

FILE *file_create(const char *path)
{
    wchar_t *wide = text_widen(path);
    int descriptor = _wopen(wide, O_WRONLY | O_CREAT | O_EXCL | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE);
    free(wide);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}

/* Wine gives the Unix home as \??\Z:\home\name. */
static char *home_folder(void)
{
    const wchar_t *folder = _wgetenv(L"WINEHOMEDIR");
    if (folder)
        return text_narrow(folder + wcsspn(folder, L"\\?"));
    folder = _wgetenv(L"USERPROFILE");
    return text_narrow(folder ? folder : L"");
}

char *file_resolve(const char *typed)
{
    /* Wine takes a path that begins with a forward slash as a Unix one. */
    if (*typed == '/' || *typed == '\\' || (*typed && typed[1] == ':'))
        return text_format("%s", typed);
    bool is_in_home = *typed == '~' && (!typed[1] || typed[1] == '/' || typed[1] == '\\');
    char *start = is_in_home ? home_folder() : file_program_path();
    size_t length = is_in_home ? strlen(start) : (size_t)(file_name(start) - start);
    char *path = text_format("%.*s%s", (int)length, start, typed + is_in_home);
    free(start);
    return path;
}

char *file_program_name(void)
{
    char *path = file_program_path();
    char *name = text_format("%s", file_name(path));
    char *dot = strrchr(name, '.');
    if (dot && !strcasecmp(dot, ".exe"))
        *dot = 0;
    free(path);
    return name;
}
