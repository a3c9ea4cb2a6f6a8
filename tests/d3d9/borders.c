/* Border colours, which Vulkan passes through the swizzle that stands for the texture's format. */
#include "objects.h"

TEST(a_border_has_its_color_in_each_channel_of_the_format)
{
    const struct {
        D3DFORMAT format;
        D3DCOLOR border, expected;
    } cases[] = {
        { D3DFMT_A8R8G8B8, 0x11224466, 0x11224466 },
        { D3DFMT_X8R8G8B8, 0x11224466, 0xff224466 },
        { D3DFMT_A8, 0x11224466, 0x11000000 },
        { D3DFMT_A8, BLACK, BLACK },
        { D3DFMT_L8, 0x11444444, 0xff444444 },
        { D3DFMT_A8L8, 0x11444444, 0x11444444 },
        { D3DFMT_A8L8, BLACK, BLACK },
        { D3DFMT_G16R16F, 0x11224466, 0xff2244ff },
    };
    struct quad quad = make_quad(WHOLE, WHITE);
    for (size_t i = 0; i < COUNT_OF(quad.strip); i++)
        quad.strip[i].u = 2;
    sampler_state(t, 0, D3DSAMP_ADDRESSU, D3DTADDRESS_BORDER);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("format %#x, border %#lx", cases[i].format, cases[i].border);
        set_texture(t, 0, new_texture(t, 4, 1, 0, cases[i].format, D3DPOOL_MANAGED));
        sampler_state(t, 0, D3DSAMP_BORDERCOLOR, cases[i].border);
        draw_strip(t, QUAD_FVF, quad.strip, sizeof(*quad.strip));
        EXPECT_RGBA(t, WHOLE, cases[i].expected);
    }
}
