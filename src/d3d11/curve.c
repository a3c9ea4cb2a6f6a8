#include "d3d11/curve.h"

#include <math.h>

#include "d3d11/texel.h"
#include "dxgi/back_buffers.h"

enum { CURVE_TEXELS = 4096 };

/* What the screen shows for a stored value. */
static float displayed_value(DXGI_FORMAT format, float value)
{
    if (format == DXGI_FORMAT_R16G16B16A16_FLOAT) /* linear light */
        return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    if (format == DXGI_FORMAT_R10G10B10_XR_BIAS_A2_UNORM)
        return (value * 1023 - 384) / 510;
    return value;
}

static float apply_gamma(const DXGI_RGB *points, int channel, float value)
{
    float position = value * (GAMMA_POINTS - 1);
    int below = MIN((int)position, GAMMA_POINTS - 2);
    float low = ((const float *)&points[below])[channel];
    float high = ((const float *)&points[below + 1])[channel];
    return low + (high - low) * (position - (float)below);
}

void curve_drop(struct curve *curve, struct gpu_device *gpu)
{
    gpu_destroy(gpu, curve->view);
    gpu_destroy(gpu, curve->image);
    *curve = (struct curve){};
}

void curve_make(struct curve *curve, struct gpu_device *gpu, DXGI_FORMAT format, const DXGI_RGB *gamma)
{
    const struct format *curve_format = format_find(DXGI_FORMAT_R16G16B16A16_UNORM);
    curve_drop(curve, gpu);
    curve->is_made = true;
    if (!gamma && format != DXGI_FORMAT_R16G16B16A16_FLOAT && format != DXGI_FORMAT_R10G10B10_XR_BIAS_A2_UNORM)
        return;
    uint16_t (*texels)[4] = allocate(CURVE_TEXELS * sizeof(*texels));
    for (int i = 0; i < CURVE_TEXELS; i++) {
        float value = displayed_value(format, (float)i / (CURVE_TEXELS - 1));
        value = CLAMP(value, 0, 1);
        for (int channel = 0; channel < 3; channel++)
            texels[i][channel] =
                texel_encode_channel(curve_format, channel, gamma ? apply_gamma(gamma, channel, value) : value);
    }
    struct gpu_image_desc desc = { .type = VK_IMAGE_TYPE_2D,
                                   .format = curve_format->vk,
                                   .extent = { CURVE_TEXELS, 1, 1 },
                                   .levels = 1,
                                   .layers = 1,
                                   .samples = 1,
                                   .usage = VK_IMAGE_USAGE_SAMPLED_BIT };
    struct gpu_pixels pixels = { texels, CURVE_TEXELS * sizeof(*texels), CURVE_TEXELS * sizeof(*texels) };
    if (gpu_image_create(gpu, &desc, &pixels, &curve->image) >= 0) {
        struct gpu_view_desc view = presentable_view(curve->image);
        gpu_view_create(gpu, &view, &curve->view);
    }
    free(texels);
}
