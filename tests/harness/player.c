#include "harness/player.h"

#include "util/file.h"
#include "util/text.h"

static ARRAY(wchar_t *) names;

void set_variables(const char *variables)
{
    while (*variables) {
        int length = (int)strcspn(variables, " ");
        char *entry = text_format("DECANT_%.*s", length, variables);
        wchar_t *name = text_widen(entry);
        wchar_t *equals = wcschr(name, L'=');
        *equals = 0;
        REQUIRE(SetEnvironmentVariableW(name, equals + 1));
        ARRAY_PUSH(names, name);
        free(entry);
        variables += length + (variables[length] == ' ');
    }
}

void clear_variables(void)
{
    FOR_EACH_ITEM (name, names) {
        SetEnvironmentVariableW(*name, nullptr);
        free(*name);
    }
    names.count = 0;
}

void hold_key(HWND window, int key, bool is_down)
{
    SetForegroundWindow(window);
    keybd_event(key, 0, is_down ? 0 : KEYEVENTF_KEYUP, 0);
    Sleep(40);
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);)
        DispatchMessageW(&message);
}

uint32_t screen_pixel(HWND window, POINT point)
{
    HDC screen = GetDC(nullptr);
    ClientToScreen(window, &point);
    COLORREF color = GetPixel(screen, point.x, point.y);
    ReleaseDC(nullptr, screen);
    return 0xff000000 | GetRValue(color) << 16 | GetGValue(color) << 8 | GetBValue(color);
}

void expect_on_screen(HWND window, POINT point, uint32_t color)
{
    for (int tries = 0; tries < 500 && screen_pixel(window, point) != color; tries++)
        Sleep(10);
    uint32_t seen = screen_pixel(window, point);
    EXPECT_THAT(seen == color, "the screen at %ld,%ld is %08x, not %08x", point.x, point.y, seen, color);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    char *full = file_resolve(path);
    FILE *file = file_open(full, "wb");
    REQUIRE(file);
    EXPECT_EQ(fwrite(bytes, 1, size, file), size);
    fclose(file);
    free(full);
}

void remove_file(const char *path)
{
    char *full = file_resolve(path);
    wchar_t *wide = text_widen(full);
    EXPECT(DeleteFileW(wide));
    free(wide);
    free(full);
}

struct found_files find_files(const char *pattern)
{
    static char bytes[MIB];
    struct found_files found = { .bytes = bytes };
    char *full = file_resolve(pattern);
    wchar_t *wide = text_widen(full);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
        char *name = text_narrow(entry.cFileName);
        char *path = text_format("%.*s%s", (int)(file_name(full) - full), full, name);
        FILE *file = file_open(path, "rb");
        REQUIRE(file);
        found.size = fread(bytes, 1, sizeof(bytes) - 1, file);
        found.count++;
        fclose(file);
        free(path);
        free(name);
    }
    bytes[found.size] = 0;
    FindClose(search);
    free(wide);
    free(full);
    return found;
}

int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
