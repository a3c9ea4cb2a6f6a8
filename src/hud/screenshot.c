#include "hud/screenshot.h"

#include <errno.h>

#include "hud/output.h"
#include "hud/picture.h"
#include "util/file.h"
#include "util/log.h"
#include "util/options.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

void screenshot_begin(struct screenshot *screenshot, struct gpu_device *device, struct gpu_present *present)
{
    screenshot_wait(screenshot);
    screenshot->size = present->source_area.extent;
    present->snapshot = picture_create(device, VK_FORMAT_R8G8B8A8_UNORM, screenshot->size, GPU_VIEW_TARGET);
    if (!present->snapshot)
        log_error("there is no video memory for a screenshot");
}

static void write_file(void *context, void *png, int size)
{
    char *folder = file_resolve(*option_text(OPTION_SCREENSHOT_DIR) ? option_text(OPTION_SCREENSHOT_DIR) : ".");
    FILE *file = output_create(folder, "png");
    free(folder);
    if (!file)
        return;
    bool is_whole = fwrite(png, size, 1, file);
    if (fclose(file) || !is_whole)
        log_error("the screenshot is cut short: %s", strerror(errno));
}

static void compress(void *argument)
{
    struct screenshot *screenshot = argument;
    VkExtent2D size = screenshot->size;
    /* A back buffer's alpha is whatever the game left there. */
    for (size_t i = 0; i < (size_t)size.width * size.height; i++)
        memmove(screenshot->pixels + 3 * i, screenshot->pixels + 4 * i, 3);
    if (!stbi_write_png_to_func(write_file, nullptr, (int)size.width, (int)size.height, 3, screenshot->pixels, 0))
        log_error("there is no memory to compress a screenshot");
    free(screenshot->pixels);
}

void screenshot_save(struct screenshot *screenshot, struct gpu_device *device, struct gpu_view *snapshot)
{
    struct stream *stream = gpu_device_stream(device);
    struct gpu_image *image = snapshot->desc.image;
    struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, 0, image->desc.extent);
    struct gpu_footprint copy = { .row_pitch = packed.row_pitch, .slice_pitch = packed.slice_pitch };
    screenshot->pixels = malloc(packed.slice_pitch);
    if (screenshot->pixels &&
        gpu_buffer_create(device, GPU_BUFFER_HOST, packed.slice_pitch, nullptr, &copy.buffer) >= 0) {
        stream_copy_from_image(stream, &copy, image, &(struct gpu_region){ .extent = image->desc.extent });
        stream_wait(stream, stream->serial);
        memcpy(screenshot->pixels, copy.buffer->data, packed.slice_pitch);
        if (!thread_start(&screenshot->saver, THREAD_BACKGROUND, compress, screenshot))
            compress(screenshot);
    } else {
        log_error("there is no memory for a screenshot");
        free(screenshot->pixels);
    }
    gpu_destroy(device, copy.buffer);
    picture_destroy(device, snapshot);
}

void screenshot_wait(struct screenshot *screenshot)
{
    thread_join(&screenshot->saver);
}
