/* The MSAA setting gives back buffers another sample count than the game asked for. The game then pairs and copies
 * surfaces that no longer match, so such a surface gets an auxiliary one with the count that is needed. */
#include "d3d9/device.h"
#include "util/options.h"

static bool can_sample(const struct device *device, const struct format *format, uint32_t count)
{
    return !format || format_sample_qualities(format, device->adapter, count);
}

void forced_samples_choose(const struct device *device, const D3DPRESENT_PARAMETERS *parameters,
                           struct storage_desc *desc)
{
    enum msaa choice = option_choice(OPTION_MSAA);
    desc->multisample = parameters->MultiSampleType;
    desc->quality = parameters->MultiSampleQuality;
    if (choice == MSAA_GAME)
        return;
    const struct format *depth =
        parameters->EnableAutoDepthStencil ? format_find(parameters->AutoDepthStencilFormat) : nullptr;
    if (parameters->Flags & D3DPRESENTFLAG_LOCKABLE_BACKBUFFER || (depth && depth->flags & FORMAT_LOCKABLE)) {
        WARN_ONCE("MSAA is not forced, because the game locks its back buffer or its depth buffer");
        return;
    }
    uint32_t wanted = 1u << (choice - MSAA_OFF);
    uint32_t count = wanted;
    while (count > 1 &&
           !(can_sample(device, format_find(parameters->BackBufferFormat), count) && can_sample(device, depth, count)))
        count /= 2;
    if (count != wanted)
        WARN_ONCE("MSAA is %u, but the most up to that which the GPU has is %u", wanted, count);
    desc->multisample = count > 1 ? count : D3DMULTISAMPLE_NONE;
    desc->quality = 0;
}

struct surface *surface_get_auxiliary(struct surface *surface, uint32_t samples)
{
    if (!surface->auxiliary) {
        struct storage_desc desc = { .format = surface->storage->desc.format,
                                     .usage = surface->resource.usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL),
                                     .extent = surface->extent,
                                     .multisample = samples > 1 ? samples : D3DMULTISAMPLE_NONE };
        if (FAILED(surface_create(surface->resource.device, &desc, &surface->auxiliary)))
            surface->auxiliary = nullptr;
    }
    return surface->auxiliary && surface->auxiliary->storage->samples == samples ? surface->auxiliary : nullptr;
}

struct surface *forced_samples_depth(struct surface *depth, const struct surface *color)
{
    if (option_choice(OPTION_MSAA) == MSAA_GAME)
        return depth;
    struct surface *auxiliary = surface_get_auxiliary(depth, color->storage->samples);
    return auxiliary ? auxiliary : depth;
}

struct surface *forced_samples_resolve(struct surface *surface)
{
    bool is_back_buffer = surface->container && surface->storage->desc.type == D3DRTYPE_SURFACE;
    if (surface->storage->samples == 1 || !is_back_buffer || option_choice(OPTION_MSAA) == MSAA_GAME)
        return surface;
    struct surface *auxiliary = surface_get_auxiliary(surface, 1);
    return auxiliary && SUCCEEDED(surface_blit(auxiliary, nullptr, surface, nullptr, false)) ? auxiliary : surface;
}
