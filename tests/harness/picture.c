#include "harness/picture.h"

static bool expect_pixel(const struct picture *picture, POINT at, uint32_t color, uint32_t channels, int tolerance,
                         const char *file, int line)
{
    uint32_t actual = picture->pixels[at.y][at.x] & channels;
    uint32_t wanted = color & channels;
    bool close = true;
    for (int shift = 0; shift < 32; shift += 8)
        close &= abs((uint8_t)(actual >> shift) - (uint8_t)(wanted >> shift)) <= tolerance;
    return test_check(close, file, line, "pixel (%ld, %ld) is %08x, not %08x", at.x, at.y, actual, wanted);
}

bool picture_expect(const struct picture *picture, RECT area, uint32_t color, uint32_t channels, int tolerance,
                    const char *file, int line)
{
    RECT inside;
    REQUIRE(IntersectRect(&inside, &area, &WHOLE) && EqualRect(&inside, &area));
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            if (!expect_pixel(picture, (POINT){ x, y }, color, channels, tolerance, file, line))
                return false;
        }
    }
    return true;
}

bool picture_expect_only(const struct picture *picture, RECT area, uint32_t color, uint32_t background,
                         const char *file, int line)
{
    for (int y = 0; y < TARGET_SIZE; y++) {
        for (int x = 0; x < TARGET_SIZE; x++) {
            POINT at = { x, y };
            if (!expect_pixel(picture, at, PtInRect(&area, at) ? color : background, 0x00ffffff, 1, file, line))
                return false;
        }
    }
    return true;
}

static uint32_t channel(float value)
{
    return lroundf(255 * CLAMP(value, 0, 1));
}

uint32_t color_from_floats(float red, float green, float blue, float alpha)
{
    return channel(alpha) << 24 | channel(red) << 16 | channel(green) << 8 | channel(blue);
}

void color_to_floats(uint32_t color, float rgba[4])
{
    static const int shifts[] = { 16, 8, 0, 24 };
    for (int i = 0; i < 4; i++)
        rgba[i] = (uint8_t)(color >> shifts[i]) / 255.0f;
}
