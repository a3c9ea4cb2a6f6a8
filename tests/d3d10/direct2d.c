/* Wine's Direct2D needs Direct3D 10.1 and 11.1 on one device, and swaps context states around all that it draws. */
#include "harness/d3d10_fixture.h"

#include <d2d1.h>

#include <initguid.h>

#include <dwrite.h>

static ID2D1RenderTarget *begin_drawing(struct d3d10_fixture *t, ID2D1Brush **red_brush)
{
    ID2D1Factory *factory;
    IDXGISurface *surface;
    ID2D1RenderTarget *target;
    D2D1_RENDER_TARGET_PROPERTIES properties = { .pixelFormat.alphaMode = D2D1_ALPHA_MODE_PREMULTIPLIED,
                                                 .dpiX = 96,
                                                 .dpiY = 96 };
    REQUIRE_OK(D2D1CreateFactory(D2D1_FACTORY_TYPE_SINGLE_THREADED, &IID_ID2D1Factory, nullptr, (void **)&factory));
    REQUIRE_OK(ID3D10Texture2D_QueryInterface(t->target, &IID_IDXGISurface, (void **)&surface));
    keep_object(factory);
    REQUIRE_OK(ID2D1Factory_CreateDxgiSurfaceRenderTarget(factory, KEEP(surface), &properties, &target));
    keep_object(target);
    REQUIRE_OK(ID2D1RenderTarget_CreateSolidColorBrush(target, (&(D2D1_COLOR_F){ 1, 0, 0, 1 }), nullptr,
                                                       (ID2D1SolidColorBrush **)red_brush));
    keep_object(*red_brush);
    ID2D1RenderTarget_BeginDraw(target);
    ID2D1RenderTarget_Clear(target, (&(D2D1_COLOR_F){ 0, 0, 1, 1 }));
    return target;
}

TEST(direct2d_fills_shapes_and_leaves_the_pipeline_as_it_was)
{
    ID2D1Brush *brush;
    ID2D1RenderTarget *target = begin_drawing(t, &brush);
    ID2D1RenderTarget_FillRectangle(target, (&(D2D1_RECT_F){ 4, 4, 20, 12 }), brush);
    ID2D1RenderTarget_FillEllipse(target, (&(D2D1_ELLIPSE){ { 40, 40 }, 20, 20 }), brush);
    REQUIRE_OK(ID2D1RenderTarget_EndDraw(target, nullptr, nullptr));

    EXPECT_RGB(t, AREA(4, 4, 20, 12), RED);
    EXPECT_RGB(t, AREA(0, 12, 19, 64), BLUE);
    EXPECT_RGB(t, AREA(27, 27, 53, 53), RED);  /* the square inside the circle */
    EXPECT_RGB(t, AREA(20, 20, 25, 25), BLUE); /* a corner of the square around it */
    ID3D10RenderTargetView *bound;
    ID3D10Device1_OMGetRenderTargets(t->device, 1, &bound, nullptr);
    EXPECT(KEEP(bound) == t->target_view);
}

/* How many separate runs of ink a row has. */
static int strokes_in_row(const struct picture *picture, int y)
{
    int strokes = 0;
    for (int x = 1; x < TARGET_SIZE; x++)
        strokes += (picture->pixels[y][x] & 0x800000) && !(picture->pixels[y][x - 1] & 0x800000);
    return strokes;
}

TEST(direct2d_draws_text)
{
    IDWriteFactory *fonts;
    IDWriteTextFormat *format;
    REQUIRE_OK(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, &IID_IDWriteFactory, (IUnknown **)&fonts));
    keep_object(fonts);
    REQUIRE_OK(IDWriteFactory_CreateTextFormat(fonts, L"DejaVu Sans", nullptr, DWRITE_FONT_WEIGHT_BOLD,
                                               DWRITE_FONT_STYLE_NORMAL, DWRITE_FONT_STRETCH_NORMAL, 56, L"en-us",
                                               &format));
    ID2D1Brush *brush;
    ID2D1RenderTarget *target = begin_drawing(t, &brush);
    ID2D1RenderTarget_DrawText(target, L"H", 1, KEEP(format), (&(D2D1_RECT_F){ 4, 0, 64, 64 }), brush, 0, 0);
    REQUIRE_OK(ID2D1RenderTarget_EndDraw(target, nullptr, nullptr));

    /* From the top down, an H in any sans-serif font is nothing, two stems, the bar, two stems, and nothing. */
    const struct picture *picture = read_picture(t);
    char shape[TARGET_SIZE + 1] = "";
    for (int y = 0, length = 0; y < TARGET_SIZE; y++) {
        char strokes = (char)('0' + strokes_in_row(picture, y));
        if (!length || shape[length - 1] != strokes)
            shape[length++] = strokes;
    }
    EXPECT_THAT(!strcmp(shape, "02120"), "the rows have %s strokes", shape);
}
