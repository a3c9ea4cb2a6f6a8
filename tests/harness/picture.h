/* Checks on what a test has drawn. Colours are 0xAARRGGBB. Each fixture supplies its own read_picture(t). */
#pragma once

#include "harness/desktop.h"

#define TARGET_SIZE 64

#define AREA(left, top, right, bottom) ((RECT){ left, top, right, bottom })
#define PIXEL(x, y) AREA(x, y, (x) + 1, (y) + 1)
#define WHOLE AREA(0, 0, TARGET_SIZE, TARGET_SIZE)
#define NOWHERE AREA(0, 0, 0, 0)
#define LEFT_HALF AREA(0, 0, TARGET_SIZE / 2, TARGET_SIZE)
#define RIGHT_HALF AREA(TARGET_SIZE / 2, 0, TARGET_SIZE, TARGET_SIZE)
#define TOP_HALF AREA(0, 0, TARGET_SIZE, TARGET_SIZE / 2)
#define BOTTOM_HALF AREA(0, TARGET_SIZE / 2, TARGET_SIZE, TARGET_SIZE)

constexpr uint32_t BLACK = 0xff000000u;
constexpr uint32_t WHITE = 0xffffffffu;
constexpr uint32_t RED = 0xffff0000u;
constexpr uint32_t GREEN = 0xff00ff00u;
constexpr uint32_t BLUE = 0xff0000ffu;
constexpr uint32_t YELLOW = 0xffffff00u;

struct picture {
    uint32_t pixels[TARGET_SIZE][TARGET_SIZE];
};

/* Takes the top left corner of a locked or mapped surface. */
static inline void picture_copy(struct picture *picture, const void *rows, size_t pitch)
{
    for (size_t y = 0; y < TARGET_SIZE; y++)
        memcpy(picture->pixels[y], (const char *)rows + y * pitch, sizeof(picture->pixels[y]));
}

/* Every pixel of the area has the colour. Unless the tolerance is given, each channel may be off by one. */
#define EXPECT_RGB(t, area, color) EXPECT_RGB_NEAR(t, area, color, 1)
#define EXPECT_RGB_NEAR(t, area, color, tolerance) \
    picture_expect(read_picture(t), area, color, 0x00ffffff, tolerance, __FILE__, __LINE__)
#define EXPECT_RGBA(t, area, color) picture_expect(read_picture(t), area, color, 0xffffffff, 1, __FILE__, __LINE__)

/* The area has the colour, and every other pixel has the background. */
#define EXPECT_ONLY(t, area, color, background) \
    picture_expect_only(read_picture(t), area, color, background, __FILE__, __LINE__)

bool picture_expect(const struct picture *picture, RECT area, uint32_t color, uint32_t channels, int tolerance,
                    const char *file, int line);
bool picture_expect_only(const struct picture *picture, RECT area, uint32_t color, uint32_t background,
                         const char *file, int line);

static inline uint32_t with_alpha(uint32_t color, uint8_t alpha)
{
    return (color & 0x00ffffff) | (uint32_t)alpha << 24;
}

/* Each channel is clamped to 0..1. */
uint32_t color_from_floats(float red, float green, float blue, float alpha);
void color_to_floats(uint32_t color, float rgba[4]);
