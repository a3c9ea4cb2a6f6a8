#include "show.h"

#include <stb/stb_easy_font.h>

constexpr float PICTURE_TIME = 2.0f;
constexpr int BORDER = 3;

uint32_t sheet[WIDTH][WIDTH];

int show_run(int count, char **arguments, HWND window, void (*frame)(float time, const char *path))
{
    frame(PICTURE_TIME, count > 1 ? arguments[1] : nullptr);
    double start = seconds_now();
    double seconds = count > 2 ? strtod(arguments[2], nullptr) : INFINITY;
    while (window_is_open(window) && seconds_now() - start < seconds)
        frame(PICTURE_TIME + (seconds_now() - start), nullptr);
    return EXIT_SUCCESS;
}

static void fill(int left, int top, int right, int bottom, uint32_t color)
{
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++)
            sheet[y][x] = color;
    }
}

static void write_text(int x, int y, int scale, uint32_t color, const char *text)
{
    static struct {
        float x, y, z, color;
    } quads[1000][4];
    int count = stb_easy_font_print(0, 0, (char *)text, nullptr, quads, sizeof(quads));
    for (int i = 0; i < count; i++)
        fill(x + scale * quads[i][0].x, y + scale * quads[i][0].y, x + scale * quads[i][2].x, y + scale * quads[i][2].y,
             color);
}

void sheet_label(RECT area, const char *title, const char *detail)
{
    const uint32_t frame = 0xff0d0f14;
    int top = area.bottom - 56;
    fill(area.left, top, area.right, area.bottom, 0xd80d0f14);
    fill(area.left, area.top, area.right, area.top + BORDER, frame);
    fill(area.left, area.bottom - BORDER, area.right, area.bottom, frame);
    fill(area.left, area.top, area.left + BORDER, area.bottom, frame);
    fill(area.right - BORDER, area.top, area.right, area.bottom, frame);
    write_text(area.left + 14, top + 10, 2, 0xfff2f2f2, title);
    write_text(area.left + 14, top + 35, 1, 0xffffc56e, detail);
}
