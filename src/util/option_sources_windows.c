/* decant.conf beside the program, then the environment. */
#include <strings.h>
#include <windows.h>

#include "util/file.h"
#include "util/map.h"
#include "util/option_sources.h"
#include "util/option_values.h"
#include "util/text.h"

enum { MOST_LETTERS = 32767 /* in a section, for the profile functions */ };

#define FOR_EACH_STRING(string, list) for (const wchar_t *string = (list); *string; string += wcslen(string) + 1)

/* The profile functions take a file without a byte order mark to be in the ANSI code page, but editors have long saved
 * UTF-8. Such text is put right here. */
static char *text_from_profile(const wchar_t *wide)
{
    BOOL is_lossy = FALSE;
    int size = WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, wide, -1, nullptr, 0, nullptr, nullptr);
    char *bytes = allocate(size);
    if (WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, wide, -1, bytes, size, nullptr, &is_lossy) && !is_lossy &&
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, -1, nullptr, 0))
        return bytes;
    free(bytes);
    return text_narrow(wide);
}

/* Takes off quotes, or else a comment. That begins at a # or ; which follows a space, since paths may hold them. */
static char *bare_value(char *value)
{
    char *quoted = text_trim(value);
    char *end = *quoted == '"' || *quoted == '\'' ? strchr(quoted + 1, *quoted) : nullptr;
    if (end) {
        *end = '\0';
        return quoted + 1;
    }
    for (char *at = value; *at; at++) {
        if ((*at == '#' || *at == ';') && (at == value || at[-1] == ' ' || at[-1] == '\t' || !at[1])) {
            *at = '\0';
            break;
        }
    }
    return text_trim(value);
}

static void take_line(struct option_loader *loader, char *line)
{
    char *equals = strchr(line, '=');
    if (!*line || *line == '#' || *line == ';')
        return;
    if (!equals) {
        options_complain(loader, "decant.conf: \"%.80s\" is neither NAME = VALUE nor a [section]", line);
        return;
    }
    *equals = '\0';
    options_take(loader, "decant.conf", text_trim(line), bare_value(equals + 1));
}

static void read_section(struct option_loader *loader, const wchar_t *path, const wchar_t *section)
{
    wchar_t *lines = allocate(MOST_LETTERS * sizeof(*lines));
    if (GetPrivateProfileSectionW(section, lines, MOST_LETTERS, path) >= MOST_LETTERS - 2) {
        options_complain(loader, "decant.conf: a section of over %d characters is left out", MOST_LETTERS - 3);
        *lines = L'\0';
    }
    FOR_EACH_STRING (wide, lines) {
        char *line = text_from_profile(wide);
        take_line(loader, text_trim(line));
        free(line);
    }
    free(lines);
}

static bool same_name(const char *a, const char *b)
{
    wchar_t *left = text_widen(a);
    wchar_t *right = text_widen(b);
    bool is_same = CompareStringOrdinal(left, -1, right, -1, TRUE) == CSTR_EQUAL;
    free(left);
    free(right);
    return is_same;
}

/* Reads the sections called `wanted`, with or without ".exe". */
static void read_sections(struct option_loader *loader, const wchar_t *path, const wchar_t *sections,
                          const char *wanted, const char *program)
{
    bool was_read = false;
    FOR_EACH_STRING (section, sections) {
        char *text = text_from_profile(section);
        char *name = text_trim(text);
        char *dot = strrchr(name, '.');
        if (dot && !strcasecmp(dot, ".exe"))
            *dot = '\0';
        else if (!same_name(name, "general") && !same_name(name, program))
            options_complain(loader, "decant.conf: [%.80s] is neither [general] nor a name that ends in .exe", name);
        if (same_name(name, wanted)) {
            if (was_read)
                options_complain(loader, "decant.conf: only the first section for %.80s counts", name);
            else
                read_section(loader, path, section);
            was_read = true;
        }
        free(text);
    }
}

/* The wide path of a file beside the program, to be freed, or null if there is no such file. */
static wchar_t *find_file(const char *name)
{
    char *text = file_resolve(name);
    wchar_t *path = text_widen(text);
    free(text);
    if (GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES)
        return path;
    free(path);
    return nullptr;
}

static void read_file(struct option_loader *loader)
{
    wchar_t *path = find_file("decant.conf");
    if (path) {
        char *program = file_program_name();
        wchar_t *sections = allocate(MOST_LETTERS * sizeof(*sections));
        GetPrivateProfileSectionNamesW(sections, MOST_LETTERS, path);
        read_section(loader, path, L"");
        read_sections(loader, path, sections, "general", program);
        read_sections(loader, path, sections, program, program);
        free(sections);
        free(program);
    } else if ((path = find_file("decant.conf.txt"))) {
        /* Notepad adds the ending, and Explorer hides it. */
        options_complain(loader, "decant.conf.txt is not read: rename it to decant.conf");
    }
    free(path);
}

void options_read_sources(struct option_loader *loader)
{
    read_file(loader);
    wchar_t *entries = GetEnvironmentStringsW();
    FOR_EACH_STRING (wide, entries ? entries : L"") {
        char *entry = text_narrow(wide);
        options_take_variable(loader, entry);
        free(entry);
    }
    FreeEnvironmentStringsW(entries);
}

/* The table of atoms belongs to the process. */
bool options_line_is_new(const char *line)
{
    char atom[40];
    snprintf(atom, sizeof(atom), "Decant %x", hash_bytes(line, strlen(line)));
    if (FindAtomA(atom))
        return false;
    AddAtomA(atom);
    return true;
}
