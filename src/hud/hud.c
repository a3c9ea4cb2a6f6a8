#include "hud/hud.h"

#include <windows.h>

#include "hud/frame_log.h"
#include "hud/limiter.h"
#include "hud/machine.h"
#include "hud/overlay.h"
#include "hud/screenshot.h"
#include "util/options.h"
#include "util/text.h"

/* In nanoseconds. Asking for a key can be a call to Wine's server, and the machine's load is read from /proc. */
enum { KEY_PERIOD = 20000000, LOAD_PERIOD = 500000000 };

struct hud {
    struct mutex lock;
    struct gpu_device *device;
    const struct gpu_adapter *adapter;
    const char *api;

    uint64_t frame_start; /* 0 after a frame that was not shown */
    bool was_shown;
    struct limiter limiter;

    uint64_t keys_read_at;
    bool hud_key_is_down, screenshot_key_is_down, overlay_is_on;
    struct overlay overlay;
    struct screenshot screenshot;

    bool wants_log;
    struct frame_log log;
    uint64_t log_start, load_read_at;
    struct machine_load load;
};

struct hud *hud_create(struct gpu_device *device, const struct gpu_adapter *adapter, const char *api)
{
    struct hud *hud = allocate(sizeof(*hud));
    hud->device = device;
    hud->adapter = adapter;
    hud->api = api;
    hud->overlay_is_on = option_is_on(OPTION_HUD);
    hud->wants_log = *option_text(OPTION_FRAME_LOG_DIR);
    hud->overlay = (struct overlay){ .device = device, .api = api, .gpu_name = adapter->properties.deviceName };
    return hud;
}

void hud_destroy(struct hud *hud)
{
    if (!hud)
        return;
    frame_log_close(&hud->log);
    screenshot_wait(&hud->screenshot);
    overlay_finish(&hud->overlay);
    free(hud);
}

void hud_change_device(struct hud *hud, struct gpu_device *device)
{
    if (!hud)
        return;
    mutex_lock(&hud->lock);
    overlay_finish(&hud->overlay);
    hud->overlay = (struct overlay){ .device = device, .api = hud->api, .gpu_name = hud->overlay.gpu_name };
    hud->device = device;
    mutex_unlock(&hud->lock);
}

/* Not GetAsyncKeyState, which would take a press away from a game that asks for the same key. */
static bool is_down(int code)
{
    return GetKeyState(code) < 0;
}

static bool has_focus(void)
{
    DWORD process = 0;
    GetWindowThreadProcessId(GetForegroundWindow(), &process);
    return process == GetCurrentProcessId();
}

static bool was_pressed(enum option option, bool *was_down)
{
    int key = option_integer(option);
    bool is_new = !*was_down;
    *was_down = key && is_down(key & KEY_CODE);
    if (!*was_down || !is_new)
        return false;
    int modifiers =
        (is_down(VK_SHIFT) ? KEY_SHIFT : 0) | (is_down(VK_CONTROL) ? KEY_CTRL : 0) | (is_down(VK_MENU) ? KEY_ALT : 0);
    return modifiers == (key & ~KEY_CODE) && has_focus();
}

void hud_present(struct hud *hud, const struct gpu_present *frame, uint32_t latency)
{
    struct gpu_present present = *frame;
    uint64_t now = clock_nanoseconds();
    mutex_lock(&hud->lock);
    if (now - hud->keys_read_at >= KEY_PERIOD) {
        hud->keys_read_at = now;
        hud->overlay_is_on ^= was_pressed(OPTION_HUD_KEY, &hud->hud_key_is_down);
        if (was_pressed(OPTION_SCREENSHOT_KEY, &hud->screenshot_key_is_down))
            screenshot_begin(&hud->screenshot, hud->device, &present);
    }
    if (hud->overlay_is_on)
        overlay_attach(&hud->overlay, &present, now);
    stream_present(gpu_device_stream(hud->device), &present, latency);
    if (present.snapshot && present.snapshot != frame->snapshot)
        screenshot_save(&hud->screenshot, hud->device, present.snapshot);
    /* A present has one snapshot, and the screenshot has replaced the caller's. */
    if (frame->snapshot && present.snapshot != frame->snapshot) {
        present.snapshot = frame->snapshot;
        stream_present(gpu_device_stream(hud->device), &present, latency);
    }
    hud->was_shown = true;
    mutex_unlock(&hud->lock);
}

static void open_log(struct hud *hud)
{
    struct machine machine;
    machine_describe(&machine);
    char *driver = text_format("Decant %s %s", VERSION, hud->api);
    frame_log_open(&hud->log, option_text(OPTION_FRAME_LOG_DIR), &machine, hud->adapter->properties.deviceName, driver);
    free(driver);
    hud->wants_log = false;
    hud->log_start = hud->frame_start;
}

static void log_frame(struct hud *hud, uint64_t now)
{
    if (now - hud->load_read_at >= LOAD_PERIOD) {
        hud->load_read_at = now;
        machine_read_load(&hud->load);
    }
    frame_log_add(&hud->log, now - hud->frame_start, now - hud->log_start, gpu_memory_in_use(hud->device, true),
                  &hud->load);
}

void hud_end_frame(struct hud *hud)
{
    mutex_lock(&hud->lock);
    uint64_t now = limiter_wait(&hud->limiter, option_number(OPTION_FRAME_LIMIT));
    if (hud->was_shown && hud->frame_start) {
        overlay_count_frame(&hud->overlay, now - hud->frame_start);
        if (hud->wants_log)
            open_log(hud);
        if (hud->log.file)
            log_frame(hud, now);
    }
    hud->frame_start = hud->was_shown ? now : 0;
    hud->was_shown = false;
    mutex_unlock(&hud->lock);
}
