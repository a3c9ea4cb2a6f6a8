/* Sends the textures and samplers that a draw's shaders read. */
#include "d3d9/device.h"

enum { MOST_SAMPLERS = 2000 }; /* drivers allow as few as 4,000, and dropped ones linger until the GPU is done */

void samplers_drop(struct device *device)
{
    FOR_EACH_VALUE (struct gpu_sampler *, sampler, &device->sampler_cache)
        gpu_destroy(device->gpu, *sampler);
    map_clear(&device->sampler_cache);
}

static uint8_t address_mode(DWORD mode)
{
    return mode >= D3DTADDRESS_WRAP && mode <= D3DTADDRESS_MIRRORONCE ? mode - 1 : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

static float lod_bias(DWORD value)
{
    enum { LIMIT = 15, STEPS = 64 }; /* in steps, because games animate it */
    float bias = value == FOURCC_GET4 || value == FOURCC_GET1 ? 0 : float_from_bits(value);
    return bias == bias ? (float)(int)(CLAMP(bias, -LIMIT, LIMIT) * STEPS) / STEPS : 0;
}

static struct gpu_sampler_desc describe_sampler(const struct device *device, uint32_t slot)
{
    const DWORD *state = device->state.samplers[slot];
    uint32_t traits = device->texture_traits[slot];
    bool filters = !(traits & TRAIT_UNFILTERED);
    bool is_cube = (traits & LEGACY_SAMPLER_KIND) == LEGACY_TEXTURE_CUBE;
    uint32_t first_level = traits >> TRAIT_LOD_SHIFT;
    struct gpu_sampler_desc desc = {
        .mag_filter = filters && state[D3DSAMP_MAGFILTER] > D3DTEXF_POINT,
        .min_filter = filters && state[D3DSAMP_MINFILTER] > D3DTEXF_POINT,
        .mip_filter = filters && state[D3DSAMP_MIPFILTER] > D3DTEXF_POINT,
        .compare = traits & LEGACY_SAMPLER_SHADOW ? VK_COMPARE_OP_LESS_OR_EQUAL + 1 : 0,
        .cube_seams = is_cube,
        .min_lod = (float)first_level,
        .max_lod = (float)first_level + 0.25f, /* one level, yet still telling minification from magnification */
    };
    if (filters && state[D3DSAMP_MINFILTER] == D3DTEXF_ANISOTROPIC && state[D3DSAMP_MAXANISOTROPY] > 1)
        desc.anisotropy = MIN(state[D3DSAMP_MAXANISOTROPY], 16);
    if (state[D3DSAMP_MIPFILTER] != D3DTEXF_NONE) {
        desc.lod_bias = lod_bias(state[D3DSAMP_MIPMAPLODBIAS]);
        desc.min_lod = (float)CLAMP(state[D3DSAMP_MAXMIPLEVEL], first_level, 16);
        desc.max_lod = VK_LOD_CLAMP_NONE;
    }
    for (int i = 0; i < 3; i++) {
        desc.address[i] = address_mode(is_cube ? D3DTADDRESS_CLAMP : state[D3DSAMP_ADDRESSU + i]);
        if (desc.address[i] == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)
            color_to_floats(state[D3DSAMP_BORDERCOLOR], desc.border);
    }
    return desc;
}

static struct gpu_sampler *find_sampler(struct device *device, uint32_t slot)
{
    struct gpu_sampler_desc desc = describe_sampler(device, slot);
    struct gpu_sampler **known = map_find(&device->sampler_cache, &desc, sizeof(desc));
    if (known)
        return *known;
    struct gpu_sampler *sampler;
    struct gpu_sampler_desc adjusted = desc;
    gpu_sampler_apply_options(&adjusted);
    if (gpu_sampler_create(device->gpu, &adjusted, &sampler) < 0) {
        gpu_device_give_up(device->gpu, "making a sampler");
        return nullptr;
    }
    known = map_add(&device->sampler_cache, &desc, sizeof(desc), sizeof(void *));
    *known = sampler;
    return sampler;
}

static uint16_t stage_of(uint32_t slot)
{
    return slot < PIXEL_SAMPLERS ? STAGE_PIXEL : STAGE_VERTEX;
}

static uint16_t slot_in_stage(uint32_t slot)
{
    return slot < PIXEL_SAMPLERS ? slot : slot - FIRST_VERTEX_SAMPLER;
}

static void send_sampler(struct device *device, uint32_t slot, struct gpu_sampler *sampler)
{
    if (sampler != device->sent.samplers[slot]) {
        device->sent.samplers[slot] = sampler;
        RECORD(device->stream, set_sampler, .stage = stage_of(slot), .slot = slot_in_stage(slot), .sampler = sampler);
    }
}

static void update_samplers(struct device *device)
{
    if (device->sampler_cache.count > MOST_SAMPLERS) {
        for (uint32_t slot = 0; slot < SAMPLERS; slot++)
            send_sampler(device, slot, nullptr);
        samplers_drop(device);
        stream_reclaim(device->stream);
        device->dirty_samplers = ~0u;
    }
    FOR_EACH_BIT (slot, device->dirty_samplers & device->derived.samplers)
        send_sampler(device, slot, find_sampler(device, slot));
    device->dirty_samplers &= ~device->derived.samplers;
}

/* On Windows, a draw that samples a small render target reads every texel as it was before the draw. A Vulkan feedback
 * loop promises that only for the pixel being written, so such a draw samples a copy. Returns `storage` itself if it
 * is too large to copy for every draw, or cannot be copied. */
static struct storage *copy_sampled_target(struct device *device, uint32_t slot, struct storage *storage)
{
    enum { MAX_TEXELS = 128 * 128 };
    struct surface *target = device->targets[0];
    if (storage_surface_count(storage) != 1 || target->extent.width * target->extent.height > MAX_TEXELS)
        return storage;
    struct surface *copy = surface_get_auxiliary(target, 1);
    device->dirty_textures |= 1u << slot;
    return copy && SUCCEEDED(surface_blit(copy, nullptr, target, nullptr, false)) ? copy->storage : storage;
}

static struct gpu_view *find_view(struct device *device, uint32_t slot)
{
    if (!device->state.textures[slot])
        return nullptr;
    struct storage *storage = &device->state.textures[slot]->storage;
    if (storage->is_stale)
        storage_refresh(storage);
    if (storage == device->targets[0]->storage)
        storage = copy_sampled_target(device, slot, storage);
    bool srgb = device->state.samplers[slot][D3DSAMP_SRGBTEXTURE] & 1;
    return storage->views[srgb] ? storage->views[srgb] : storage_view(storage, srgb);
}

void textures_update(struct device *device)
{
    uint32_t slots = device->dirty_textures & device->derived.samplers;
    device->dirty_textures &= ~slots;
    FOR_EACH_BIT (slot, slots) {
        struct gpu_view *view = find_view(device, slot);
        if (view != device->sent.views[slot]) {
            device->sent.views[slot] = view;
            RECORD(device->stream, set_texture, .stage = stage_of(slot), .slot = slot_in_stage(slot), .view = view);
        }
    }
    if (device->dirty_samplers & device->derived.samplers)
        update_samplers(device);
}
