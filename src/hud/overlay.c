#include "hud/overlay.h"

#include <stdio.h>

#include <stb/stb_easy_font.h>

#include "hud/picture.h"

enum {
    MARGIN = 6,
    LINE = 12,
    GRAPH_HEIGHT = 32,
    WIDTH = OVERLAY_FRAMES + 2 * MARGIN,
    HEIGHT = 7 * LINE + GRAPH_HEIGHT + 2 * MARGIN,
    PAINT_PERIOD = 30000000, /* nanoseconds */
    TEXT_PERIOD = 250000000, /* slow enough to read */
    AVERAGED = 500000,       /* microseconds of frames in the rate */
};

/* 0xAARRGGBB. */
static const uint32_t backdrop = 0xc8101418, graph_backdrop = 0xd8202830, bright = 0xffffffff, dim = 0xffa8b4c0;
static const uint32_t even_frame = 0xff58c878, slow_frame = 0xffff7850;

typedef uint32_t canvas[HEIGHT][WIDTH];

static void fill(canvas pixels, int left, int top, int right, int bottom, uint32_t color)
{
    for (int y = top; y < MIN(bottom, HEIGHT); y++) {
        for (int x = left; x < MIN(right, WIDTH); x++)
            pixels[y][x] = color;
    }
}

/* The font has only printable ASCII. */
static char printable(char letter)
{
    if (letter < ' ' || letter > '~')
        return '?';
    return letter;
}

/* Leaves out the letters that do not fit. */
static void print(canvas pixels, int x, int y, int zoom, uint32_t color, const char *text)
{
    for (; *text; text++) {
        struct {
            float x, y, z;
            uint32_t color;
        } strokes[32][4];
        char letter[] = { printable(*text), 0 };
        int advance = stb_easy_font_width(letter) * zoom;
        if (x + advance > WIDTH - MARGIN + 1)
            return;
        int count = stb_easy_font_print(0, 0, letter, nullptr, strokes, sizeof(strokes));
        for (int i = 0; i < count; i++) {
            fill(pixels, x + (int)strokes[i][0].x * zoom, y + (int)strokes[i][0].y * zoom,
                 x + (int)strokes[i][2].x * zoom, y + (int)strokes[i][2].y * zoom, color);
        }
        x += advance;
    }
}

static void print_figure(canvas pixels, int x, int y, const char *name, uint64_t figure, const char *unit)
{
    enum { NAME_WIDTH = 48 };
    char text[32];
    snprintf(text, sizeof(text), "%llu%s", (unsigned long long)figure, unit);
    print(pixels, x, y, 1, dim, name);
    print(pixels, x + NAME_WIDTH, y, 1, bright, text);
}

/* 0 for a frame before the first. */
static uint32_t frame_time(const struct overlay *overlay, uint32_t age)
{
    return age < overlay->frame_count ? overlay->microseconds[(overlay->frame_count - 1 - age) % OVERLAY_FRAMES] : 0;
}

static double recent_average(const struct overlay *overlay)
{
    uint64_t sum = 0;
    uint32_t count = 0;
    for (; count < MIN(overlay->frame_count, OVERLAY_FRAMES) && sum < AVERAGED; count++)
        sum += frame_time(overlay, count);
    return count ? (double)sum / count : 0;
}

static uint32_t slowest(const struct overlay *overlay)
{
    uint32_t most = 0;
    for (uint32_t age = 0; age < OVERLAY_FRAMES; age++)
        most = MAX(most, frame_time(overlay, age));
    return most;
}

static void paint_rate(struct overlay *overlay, canvas pixels, uint64_t now)
{
    if (overlay->frame_count && now - overlay->averaged_at >= TEXT_PERIOD) {
        overlay->averaged_at = now;
        overlay->shown_average = recent_average(overlay);
    }
    double average = overlay->shown_average;
    char text[48];
    snprintf(text, sizeof(text), "%.0f fps", average ? 1e6 / average : 0);
    print(pixels, MARGIN, MARGIN + 2, 2, bright, text);
    snprintf(text, sizeof(text), "%.1f ms", average / 1000);
    print(pixels, WIDTH - MARGIN - stb_easy_font_width(text), MARGIN, 1, bright, text);
    snprintf(text, sizeof(text), "worst %.1f", slowest(overlay) / 1000.0);
    print(pixels, WIDTH - MARGIN - stb_easy_font_width(text), MARGIN + LINE - 1, 1, dim, text);
}

/* The usual frame reaches a third of the way up, and one of twice its time stands out in colour. */
static void paint_graph(const struct overlay *overlay, canvas pixels, int top)
{
    int bottom = top + GRAPH_HEIGHT;
    double usual = MAX(overlay->shown_average, 1);
    fill(pixels, MARGIN, top, WIDTH - MARGIN, bottom, graph_backdrop);
    for (int age = 0; age < OVERLAY_FRAMES; age++) {
        double share = frame_time(overlay, age) / usual;
        int height = (int)ceil(MIN(share / 3, 1) * GRAPH_HEIGHT);
        int right = WIDTH - MARGIN - age;
        fill(pixels, right - 1, bottom - height, right, bottom, share > 2 ? slow_frame : even_frame);
    }
}

static void paint(struct overlay *overlay, canvas pixels, uint64_t now)
{
    const int second_column = WIDTH / 2 + 2;
    struct gpu_activity activity = gpu_device_activity(overlay->device);
    fill(pixels, 0, 0, WIDTH, HEIGHT, backdrop);
    paint_rate(overlay, pixels, now);
    int y = MARGIN + 2 * LINE;
    paint_graph(overlay, pixels, y);
    y += GRAPH_HEIGHT + 4;
    print_figure(pixels, MARGIN, y, "Draws", activity.draws, "");
    print_figure(pixels, second_column, y, "VRAM", gpu_memory_in_use(overlay->device, true) / MIB, " MiB");
    y += LINE;
    print_figure(pixels, MARGIN, y, "Passes", activity.passes, "");
    print_figure(pixels, second_column, y, "RAM", gpu_memory_in_use(overlay->device, false) / MIB, " MiB");
    y += LINE;
    print_figure(pixels, MARGIN, y, "Compiles", activity.compiles, "");
    print(pixels, MARGIN, y + LINE, 1, dim, overlay->api);
    print(pixels, MARGIN, y + 2 * LINE, 1, dim, overlay->gpu_name);
}

void overlay_attach(struct overlay *overlay, struct gpu_present *present, uint64_t now)
{
    if (!overlay->view)
        overlay->view =
            picture_create(overlay->device, VK_FORMAT_B8G8R8A8_UNORM, (VkExtent2D){ WIDTH, HEIGHT }, GPU_VIEW_SAMPLED);
    if (!overlay->view)
        return;
    if (now - overlay->painted_at >= PAINT_PERIOD) {
        overlay->painted_at = now;
        struct gpu_region whole = { .extent = { WIDTH, HEIGHT, 1 } };
        void *pixels = stream_write_image(gpu_device_stream(overlay->device), overlay->view->desc.image, &whole).data;
        if (pixels)
            paint(overlay, pixels, now);
    }
    present->overlay = overlay->view;
}

void overlay_finish(struct overlay *overlay)
{
    picture_destroy(overlay->device, overlay->view);
}
