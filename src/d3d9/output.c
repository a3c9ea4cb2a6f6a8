/* The state of a draw from the rasterizer on: targets, viewport, culling, depth, stencil and blending. */
#include "d3d9/device.h"

static DWORD write_mask(const struct device *device, uint32_t target)
{
    DWORD mask = device->state.render[target ? D3DRS_COLORWRITEENABLE1 + target - 1 : D3DRS_COLORWRITEENABLE];
    return device->derived.color_outputs >> target & 1 ? mask & 15 : 0;
}

static bool covers(const struct surface *a, const struct surface *b)
{
    return a->extent.width >= b->extent.width && a->extent.height >= b->extent.height &&
           a->storage->samples == b->storage->samples;
}

/* Drawing stops at the edge of the smallest attachment, so one that is not in use must not be attached. */
static void choose_attachments(struct device *device, struct surface *attached[TARGETS + 1])
{
    const DWORD *render = device->state.render;
    struct surface *depth = device_depth_in_use(device);
    const struct surface *first = nullptr;
    device->derived.targets_differ = false;
    for (uint32_t i = 0; i < TARGETS; i++) {
        struct surface *color = device->targets[i];
        if (!color || !color->storage->image)
            continue;
        bool fits = (!depth || covers(color, depth)) && (!first || covers(color, first));
        device->derived.targets_differ |= !fits;
        if ((!fits && !write_mask(device, i)) || (first && first->storage->samples != color->storage->samples))
            continue;
        attached[i] = color;
        first = first ? first : color;
    }
    if (depth && first && !covers(depth, first)) {
        device->derived.targets_differ = true;
        if (depth->storage->samples != first->storage->samples ||
            !(render[D3DRS_ZENABLE] || render[D3DRS_STENCILENABLE]))
            depth = nullptr;
    }
    attached[TARGETS] = depth;
}

static void update_targets(struct device *device)
{
    struct surface *attached[TARGETS + 1] = {};
    struct gpu_view *views[TARGETS + 1] = {};
    choose_attachments(device, attached);
    for (uint32_t i = 0; i <= TARGETS; i++) {
        if (attached[i])
            views[i] =
                surface_view(attached[i], device->state.render[D3DRS_SRGBWRITEENABLE] ? VIEW_SRGB_TARGET : VIEW_TARGET);
    }
    device->derived.has_depth = views[TARGETS] && device->depth_stencil->storage->desc.format != D3DFMT_S8_LOCKABLE;
    device->derived.has_stencil = views[TARGETS] && (device->depth_stencil->storage->format->flags & FORMAT_STENCIL);
    if (same_words(views, device->sent.targets, sizeof(views)))
        return;
    memcpy(device->sent.targets, views, sizeof(views));
    RECORD(device->stream, set_targets, .colors = { views[0], views[1], views[2], views[3] }, .depth = views[TARGETS]);
    device->dirty |= DIRTY_DEPTH_STENCIL | DIRTY_RASTER | DIRTY_BLEND;
}

static float clamp_depth(float depth)
{
    return depth > 0 ? MIN(depth, 1) : 0;
}

/* Windows widens an inverted depth range to 0.001, and an empty one too unless it is at 0.5 or above. */
static float get_max_depth(const D3DVIEWPORT9 *viewport)
{
    bool is_exact = viewport->MaxZ > viewport->MinZ || (viewport->MaxZ == viewport->MinZ && viewport->MinZ >= 0.5f);
    return is_exact ? viewport->MaxZ : viewport->MinZ + 0.001f;
}

static void update_viewport(struct device *device)
{
    const D3DVIEWPORT9 *given = &device->state.viewport;
    RECT drawable = device_drawable_rect(device);
    /* Direct3D 9 has its pixel centres on whole numbers. */
    struct gpu_viewport viewport = {
        .box = { (float)given->X + 0.5f, (float)given->Y + 0.5f, (float)given->Width, (float)given->Height },
        .max_depth = 1,
        .pixels = { drawable.left, drawable.top, drawable.right, drawable.bottom },
    };
    if (!device->derived.pretransformed) {
        viewport.min_depth = clamp_depth(given->MinZ);
        viewport.max_depth = clamp_depth(get_max_depth(given));
    }
    if (!same_words(&viewport, &device->sent.viewport, sizeof(viewport))) {
        device->sent.viewport = viewport;
        *stream_set_viewports(device->stream, 1) = stream_place(device->stream, viewport);
    }
}

static float depth_steps(const struct device *device)
{
    return device->depth_stencil->storage->image->desc.format == VK_FORMAT_D16_UNORM ? 0x1p16f : 0x1p24f;
}

/* Direct3D 8 does not say how far a step of its 0 to 16 goes. It must outweigh the rounding between two ways of
 * reaching one plane, and no more, or distant decals show through what stands before them. */
static float z_bias_in_steps(const struct device *device)
{
    return -(float)MIN(device->state.render[RENDER_Z_BIAS], 16) * MAX(depth_steps(device) * 0x1p-18f, 2);
}

/* Lines follow the diamond-exit rule unless they are antialiased or multisampled. */
enum gpu_line_mode output_get_line_mode(const struct device *device)
{
    const DWORD *render = device->state.render;
    if (!device->adapter->has[GPU_LINE_RASTERIZATION])
        return GPU_LINES_DEFAULT;
    if (device->targets[0]->storage->samples > 1)
        return render[D3DRS_MULTISAMPLEANTIALIAS] ? GPU_LINES_DEFAULT : GPU_LINES_ALIASED;
    return render[D3DRS_ANTIALIASEDLINEENABLE] ? GPU_LINES_SMOOTH : GPU_LINES_ALIASED;
}

static void update_raster(struct device *device)
{
    const DWORD *render = device->state.render;
    bool tests_depth = device->derived.has_depth && render[D3DRS_ZENABLE];
    DWORD cull = render[D3DRS_CULLMODE];
    struct gpu_raster raster = {
        .cull = cull == D3DCULL_CW    ? VK_CULL_MODE_FRONT_BIT
                : cull == D3DCULL_CCW ? VK_CULL_MODE_BACK_BIT
                                      : VK_CULL_MODE_NONE,
        .wireframe = render[D3DRS_FILLMODE] == D3DFILL_WIREFRAME,
        .no_depth_clip = device->derived.pretransformed && !tests_depth,
        .line_mode = output_get_line_mode(device),
    };
    if (tests_depth) {
        raster.depth_bias = render[D3DRS_DEPTHBIAS] ? render_float(device, D3DRS_DEPTHBIAS) * depth_steps(device) : 0;
        raster.slope_bias = render_float(device, D3DRS_SLOPESCALEDEPTHBIAS);
        if (render[RENDER_Z_BIAS] && device->is_version_8)
            raster.depth_bias = z_bias_in_steps(device);
    }
    if (!same_words(&raster, &device->sent.raster, sizeof(raster))) {
        device->sent.raster = raster;
        RECORD(device->stream, set_raster, .state = raster);
    }
}

/* Both APIs list these in one order, and Direct3D counts from one. */
static uint8_t from_one_based(DWORD value, DWORD count, uint8_t otherwise)
{
    return value - 1 < count ? value - 1 : otherwise;
}

static uint8_t compare_op(DWORD function)
{
    return from_one_based(function, D3DCMP_ALWAYS, VK_COMPARE_OP_NEVER);
}

/* `states` are fail, depth fail, pass and function. */
static struct gpu_stencil_face stencil_face(const DWORD states[4])
{
    return (struct gpu_stencil_face){ .fail = from_one_based(states[0], D3DSTENCILOP_DECR, VK_STENCIL_OP_KEEP),
                                      .depth_fail = from_one_based(states[1], D3DSTENCILOP_DECR, VK_STENCIL_OP_KEEP),
                                      .pass = from_one_based(states[2], D3DSTENCILOP_DECR, VK_STENCIL_OP_KEEP),
                                      .compare = compare_op(states[3]) };
}

static void update_depth_stencil(struct device *device)
{
    const DWORD *render = device->state.render;
    struct gpu_depth_stencil state = {};
    if (device->derived.has_depth && render[D3DRS_ZENABLE]) {
        state.depth_test = true;
        state.depth_write = !!render[D3DRS_ZWRITEENABLE];
        state.depth_compare = compare_op(render[D3DRS_ZFUNC]);
    }
    if (device->derived.has_stencil && render[D3DRS_STENCILENABLE]) {
        state.stencil_test = true;
        state.read_mask = render[D3DRS_STENCILMASK] & ~device->depth_stencil->storage->format->unused_stencil_bits;
        state.write_mask = render[D3DRS_STENCILWRITEMASK];
        state.reference = render[D3DRS_STENCILREF];
        state.front = stencil_face(&render[D3DRS_STENCILFAIL]);
        state.back = render[D3DRS_TWOSIDEDSTENCILMODE] ? stencil_face(&render[D3DRS_CCW_STENCILFAIL]) : state.front;
    }
    if (render[D3DRS_ADAPTIVETESS_X] == FOURCC_NVDB && device->derived.has_depth &&
        device->adapter->features.depthBounds &&
        render_float(device, D3DRS_ADAPTIVETESS_Z) <= render_float(device, D3DRS_ADAPTIVETESS_W)) {
        state.bounds_test = true;
        state.min_bound = clamp_depth(render_float(device, D3DRS_ADAPTIVETESS_Z));
        state.max_bound = clamp_depth(render_float(device, D3DRS_ADAPTIVETESS_W));
    }
    if (!same_words(&state, &device->sent.depth_stencil, sizeof(state))) {
        device->sent.depth_stencil = state;
        RECORD(device->stream, set_depth_stencil, .state = state);
    }
}

struct equation {
    uint8_t source, destination, op;
};

static struct equation blend_equation(DWORD source, DWORD destination, DWORD op)
{
    static const uint8_t factors[] = {
        [D3DBLEND_ONE] = VK_BLEND_FACTOR_ONE,
        [D3DBLEND_SRCCOLOR] = VK_BLEND_FACTOR_SRC_COLOR,
        [D3DBLEND_INVSRCCOLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
        [D3DBLEND_SRCALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
        [D3DBLEND_INVSRCALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        [D3DBLEND_DESTALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
        [D3DBLEND_INVDESTALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
        [D3DBLEND_DESTCOLOR] = VK_BLEND_FACTOR_DST_COLOR,
        [D3DBLEND_INVDESTCOLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
        [D3DBLEND_SRCALPHASAT] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
        [D3DBLEND_BOTHSRCALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
        [D3DBLEND_BOTHINVSRCALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        [D3DBLEND_BLENDFACTOR] = VK_BLEND_FACTOR_CONSTANT_COLOR,
        [D3DBLEND_INVBLENDFACTOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    };
    if (source == D3DBLEND_BOTHSRCALPHA)
        destination = D3DBLEND_INVSRCALPHA;
    if (source == D3DBLEND_BOTHINVSRCALPHA)
        destination = D3DBLEND_SRCALPHA;
    return (struct equation){ source < COUNT_OF(factors) ? factors[source] : VK_BLEND_FACTOR_ZERO,
                              destination < COUNT_OF(factors) ? factors[destination] : VK_BLEND_FACTOR_ZERO,
                              from_one_based(op, D3DBLENDOP_MAX, VK_BLEND_OP_ADD) };
}

bool output_covers_by_alpha_test(const struct device *device)
{
    const DWORD *render = device->state.render;
    return render[D3DRS_ADAPTIVETESS_Y] == FOURCC_ATOC && render[D3DRS_ALPHATESTENABLE] &&
           device->targets[0]->storage->samples > 1;
}

struct blend_key {
    struct equation color, alpha;
    uint8_t enable, alpha_to_coverage;
    uint8_t write_masks[TARGETS];
};

static const struct gpu_blend *find_blend(struct device *device, const struct blend_key *key)
{
    const struct gpu_blend **known = map_find(&device->blend_cache, key, sizeof(*key));
    if (known)
        return *known;
    struct gpu_blend blend = { .alpha_to_coverage = key->alpha_to_coverage };
    for (uint32_t i = 0; i < TARGETS; i++) {
        if (key->write_masks[i])
            blend.targets[i] = (struct gpu_target_blend){
                key->enable,   key->write_masks[i], key->color.source,      key->color.destination,
                key->color.op, key->alpha.source,   key->alpha.destination, key->alpha.op
            };
    }
    known = map_add(&device->blend_cache, key, sizeof(*key), sizeof(void *));
    *known = gpu_intern_blend(device->gpu, &blend);
    return *known;
}

static void update_blend(struct device *device)
{
    const DWORD *render = device->state.render;
    const struct storage *first = device->targets[0]->storage;
    struct blend_key key = { .enable = !!render[D3DRS_ALPHABLENDENABLE] };
    key.alpha_to_coverage =
        output_covers_by_alpha_test(device) || (device->amd_alpha_to_coverage && first->samples > 1);
    for (uint32_t i = 0; i < TARGETS; i++)
        key.write_masks[i] = device->sent.targets[i] ? write_mask(device, i) : 0;
    if (key.enable) {
        key.color = blend_equation(render[D3DRS_SRCBLEND], render[D3DRS_DESTBLEND], render[D3DRS_BLENDOP]);
        key.alpha = key.color;
        if (render[D3DRS_SEPARATEALPHABLENDENABLE])
            key.alpha =
                blend_equation(render[D3DRS_SRCBLENDALPHA], render[D3DRS_DESTBLENDALPHA], render[D3DRS_BLENDOPALPHA]);
    }
    const struct gpu_blend *blend = find_blend(device, &key);
    uint32_t sample_mask = first->desc.multisample > D3DMULTISAMPLE_NONMASKABLE ? render[D3DRS_MULTISAMPLEMASK] : ~0u;
    if (blend != device->sent.blend || sample_mask != device->sent.sample_mask) {
        device->sent.blend = blend;
        device->sent.sample_mask = sample_mask;
        RECORD(device->stream, set_blend, .sample_mask = sample_mask, .blend = blend);
    }
}

void output_update(struct device *device)
{
    if (device->dirty &
        (device->derived.targets_differ ? DIRTY_TARGETS | DIRTY_BLEND | DIRTY_DEPTH_STENCIL : DIRTY_TARGETS))
        update_targets(device);
    if (device->dirty & DIRTY_VIEWPORT)
        update_viewport(device);
    if (device->dirty & DIRTY_RASTER)
        update_raster(device);
    if (device->dirty & DIRTY_DEPTH_STENCIL)
        update_depth_stencil(device);
    if (device->dirty & DIRTY_BLEND)
        update_blend(device);
    if (device->dirty & DIRTY_BLEND_COLOR) {
        float color[4];
        color_to_floats(device->state.render[D3DRS_BLENDFACTOR], color);
        RECORD(device->stream, set_blend_color, .color = { color[0], color[1], color[2], color[3] });
    }
}
