/* Fills the uniform blocks of shader/legacy.h. Each lives in a host buffer that stays bound and is discarded. */
#include "d3d9/device.h"
#include "d3d9/matrix.h"
#include "util/copy.h"

#include <math.h>

static inline void *refresh(struct device *device, enum stage stage, uint32_t slot, size_t size)
{
    return stream_discard(device->stream, device->uniforms[stage][slot], size);
}

static inline void store(float to[4], vector value)
{
    *(vector *)to = value;
}

static inline vector load(const void *from)
{
    return *(const vector *)from;
}

static inline void copy_vectors(vector *to, const void *from, size_t count)
{
    copy_bytes(to, from, count * sizeof(vector));
}

static void upload_register_file(struct device *device, enum stage stage, const float (*registers)[4])
{
    const struct legacy_info *info = device->derived.shaders[stage]->info;
    uint32_t count = PIXEL_FLOATS;
    if (stage == STAGE_VERTEX) {
        uint32_t limit = device->software_processing ? SOFTWARE_FLOATS : VERTEX_FLOATS;
        limit = MIN(limit, device->adapter->properties.limits.maxUniformBufferRange / sizeof(vector));
        count = CLAMP(MAX(device->vertex_floats_set, info->float_registers), 1, limit);
    }
    vector *block = refresh(device, stage, LEGACY_UNIFORM_CONSTANTS, count * sizeof(vector));
    if (!block)
        return;
    copy_vectors(block, registers, count);
    FOR_EACH_ITEM (definition, info->definitions) {
        if (definition->reg < count)
            block[definition->reg] = load(definition->value);
    }
}

static inline void upload_floats(struct device *device, enum stage stage, const float (*registers)[4])
{
    const struct legacy_info *info = device->derived.shaders[stage]->info;
    if (info->relative_addressing) {
        upload_register_file(device, stage, registers);
        return;
    }
    vector *block = nullptr;
    if (info->constant_count)
        block = refresh(device, stage, LEGACY_UNIFORM_CONSTANTS, info->constant_count * sizeof(vector));
    if (!block)
        return;
    FOR_EACH_ITEM (run, info->constant_runs) {
        copy_vectors(block, registers[run->first], run->count);
        block += run->count;
    }
}

static void upload_switches(struct device *device, enum stage stage, const void *integers, const BOOL *booleans)
{
    const struct legacy_info *info = device->derived.shaders[stage]->info;
    size_t size = MIN(sizeof(struct legacy_switches) + info->integer_count * sizeof(vector),
                      device->adapter->properties.limits.maxUniformBufferRange);
    struct legacy_switches *block = refresh(device, stage, LEGACY_UNIFORM_SWITCHES, size);
    if (!block)
        return;
    for (uint32_t first = 0; first < info->boolean_count; first += 32) {
        uint32_t bits = 0;
        for (uint32_t i = first; i < MIN(first + 32, info->boolean_count); i++)
            bits |= (uint32_t)(booleans[i] != 0) << i % 32;
        block->booleans[first / 32] = bits;
    }
    if (info->integer_count)
        copy_vectors((vector *)block->integers, integers, (size - sizeof(*block)) / sizeof(vector));
}

static inline void store_normal_matrix(float to[3][4], const struct matrix *m)
{
    vector first = vector_cross(m->rows[1], m->rows[2]);
    float determinant = vector_dot(first, m->rows[0]);
    if (determinant != 0 && matrix_is_affine(m)) {
        float scale = 1 / determinant;
        store(to[0], first * scale);
        store(to[1], vector_cross(m->rows[2], m->rows[0]) * scale);
        store(to[2], vector_cross(m->rows[0], m->rows[1]) * scale);
        return;
    }
    struct matrix general = matrix_for_planes(m);
    copy_vectors((vector *)to, general.rows, 3);
}

static void upload_transforms(struct device *device)
{
    const struct block_extents *extents = &device->derived.extents;
    struct legacy_transform *block =
        refresh(device, STAGE_VERTEX, LEGACY_UNIFORM_TRANSFORMS, extents->matrices * sizeof(*block));
    struct matrix view = matrix_load(&device->state.transforms[D3DTS_VIEW]);
    for (uint32_t i = 0; block && i < extents->matrices; i++) {
        /* Those that were never set are all alike. */
        if (i > device->world_matrices_set) {
            copy_vectors((vector *)&block[i], &block[i - 1], sizeof(*block) / sizeof(vector));
            continue;
        }
        struct matrix world_view = matrix_multiply(matrix_load(&device->state.transforms[FIRST_WORLD + i]), view);
        matrix_store(block[i].world_view, world_view);
        if (extents->normals)
            store_normal_matrix(block[i].normal, &world_view);
    }
}

static void upload_material(struct device *device)
{
    size_t matrices = device->derived.extents.texture_matrices;
    size_t size = offsetof(struct legacy_material, texture_matrices) + matrices * sizeof(D3DMATRIX);
    struct legacy_material *block = refresh(device, STAGE_VERTEX, LEGACY_UNIFORM_MATERIAL, size);
    if (!block)
        return;
    const D3DMATERIAL9 *material = &device->state.material;
    store(block->diffuse, load(&material->Diffuse));
    store(block->ambient, load(&material->Ambient));
    store(block->specular, load(&material->Specular));
    store(block->emissive, load(&material->Emissive));
    block->power = material->Power;
    copy_vectors((vector *)block->texture_matrices, &device->state.transforms[D3DTS_TEXTURE0], 4 * matrices);
}

static void fill_light(struct legacy_light *out, const D3DLIGHT9 *light, const struct matrix *view)
{
    store(out->diffuse, load(&light->Diffuse));
    store(out->specular, load(&light->Specular));
    store(out->ambient, load(&light->Ambient));
    vector position = matrix_apply((vector){ light->Position.x, light->Position.y, light->Position.z, 1 }, view);
    vector direction = matrix_apply((vector){ light->Direction.x, light->Direction.y, light->Direction.z, 0 }, view);
    float length = sqrtf(vector_dot(direction, direction));
    if (length > 0)
        direction /= length;
    for (int i = 0; i < 3; i++) {
        out->position[i] = position[i];
        out->direction[i] = direction[i];
    }
    out->type = (float)light->Type;
    out->range = light->Range;
    out->falloff = light->Falloff;
    out->attenuation[0] = light->Attenuation0;
    out->attenuation[1] = light->Attenuation1;
    out->attenuation[2] = light->Attenuation2;
    out->cos_half_theta = light->Type == D3DLIGHT_SPOT ? cosf(light->Theta / 2) : 0;
    out->cos_half_phi = light->Type == D3DLIGHT_SPOT ? cosf(light->Phi / 2) : 0;
}

static struct matrix pixels_to_clip_space(const D3DVIEWPORT9 *viewport)
{
    float x_scale = 2 / (float)MAX(viewport->Width, 1);
    float y_scale = -2 / (float)MAX(viewport->Height, 1);
    return (struct matrix){ { { x_scale, 0, 0, 0 },
                              { 0, y_scale, 0, 0 },
                              { 0, 0, 1, 0 },
                              { -1 - (float)viewport->X * x_scale, 1 - (float)viewport->Y * y_scale, 0, 1 } } };
}

static float fog_scale(const struct device *device, float for_no_range)
{
    float range = render_float(device, D3DRS_FOGEND) - render_float(device, D3DRS_FOGSTART);
    return range != 0 ? 1 / range : for_no_range;
}

static void upload_scene(struct device *device)
{
    const struct state *state = &device->state;
    size_t lights = device->derived.extents.lights;
    size_t size = offsetof(struct legacy_scene, lights) + lights * sizeof(struct legacy_light);
    struct legacy_scene *block = refresh(device, STAGE_VERTEX, LEGACY_UNIFORM_SCENE, size);
    if (!block)
        return;
    matrix_store(block->projection, device->derived.pretransformed ? pixels_to_clip_space(&state->viewport)
                                                                   : matrix_load(&state->transforms[D3DTS_PROJECTION]));
    color_to_floats(state->render[D3DRS_AMBIENT], block->ambient);
    block->fog_end = render_float(device, D3DRS_FOGEND);
    block->fog_scale = fog_scale(device, 0); /* vertex fog with no range covers everything */
    block->fog_density = render_float(device, D3DRS_FOGDENSITY);
    block->tween_factor = render_float(device, D3DRS_TWEENFACTOR);
    block->light_count = (float)lights;
    struct matrix view = matrix_load(&state->transforms[D3DTS_VIEW]);
    for (size_t i = 0; i < lights; i++)
        fill_light(&block->lights[i], &state->enabled_lights.items[i]->light, &view);
}

static void upload_vertex_state(struct device *device)
{
    const struct state *state = &device->state;
    struct legacy_vertex_state *block = refresh(device, STAGE_VERTEX, LEGACY_UNIFORM_STATE, sizeof(*block));
    if (!block)
        return;
    block->point_size = device->point_size;
    /* D3DRS_POINTSIZE_MAX overrides a larger minimum. SPIR-V leaves a clamp to an inverted range undefined. */
    float max_point_size = MIN(render_float(device, D3DRS_POINTSIZE_MAX), caps_max_point_size(device->adapter));
    block->point_size_min = MIN(render_float(device, D3DRS_POINTSIZE_MIN), max_point_size);
    block->point_size_max = max_point_size;
    block->first_extended_line = (float)device->derived.first_extended_line;
    block->viewport_width = (float)state->viewport.Width;
    block->viewport_height = (float)state->viewport.Height;
    for (int i = 0; i < 3; i++)
        block->point_scale[i] = render_float(device, D3DRS_POINTSCALE_A + i);

    if (!device->state.render[D3DRS_CLIPPLANEENABLE])
        return;
    /* Fixed function is given its planes in world space. */
    struct matrix to_camera = matrix_for_planes((const struct matrix *)&state->transforms[D3DTS_VIEW]);
    uint32_t count = 0;
    FOR_EACH_BIT (i, (uint8_t)state->render[D3DRS_CLIPPLANEENABLE]) {
        vector plane = load(state->clip_planes[i]);
        store(block->clip_planes[count++],
              device->derived.shaders[STAGE_VERTEX] ? plane : matrix_apply(plane, &to_camera));
    }
}

static void upload_pixel_state(struct device *device)
{
    const DWORD *render = device->state.render;
    size_t stages = device->derived.extents.pixel_stages;
    size_t size = offsetof(struct legacy_pixel_state, stages) + stages * sizeof(struct legacy_stage_state);
    struct legacy_pixel_state *block = refresh(device, STAGE_PIXEL, LEGACY_UNIFORM_STATE, size);
    if (!block)
        return;
    float fog_color[4];
    color_to_floats(render[D3DRS_FOGCOLOR], fog_color);
    memcpy(block->fog_color, fog_color, sizeof(block->fog_color));
    block->alpha_reference = (float)(render[D3DRS_ALPHAREF] & 255);
    block->fog_end = render_float(device, D3DRS_FOGEND);
    block->fog_scale = fog_scale(device, 1e30f); /* table fog with no range is a step */
    block->fog_density = render_float(device, D3DRS_FOGDENSITY);
    color_to_floats(render[D3DRS_TEXTUREFACTOR], block->texture_factor);
    for (size_t i = 0; i < stages; i++) {
        const DWORD *stage = device->state.stages[i];
        color_to_floats(stage[D3DTSS_CONSTANT], block->stages[i].constant);
        store(block->stages[i].bump_matrix, load(&stage[D3DTSS_BUMPENVMAT00]));
        block->stages[i].luminance_scale = float_from_bits(stage[D3DTSS_BUMPENVLSCALE]);
        block->stages[i].luminance_offset = float_from_bits(stage[D3DTSS_BUMPENVLOFFSET]);
    }
}

void uniforms_update(struct device *device)
{
    const struct state *state = &device->state;
    uint32_t blocks = device->dirty & device->derived.wanted_blocks;
    if (blocks & DIRTY_VERTEX_FLOATS)
        upload_floats(device, STAGE_VERTEX, state->vertex_floats);
    if (blocks & DIRTY_PIXEL_FLOATS)
        upload_floats(device, STAGE_PIXEL, state->pixel_floats);
    if (blocks & DIRTY_TRANSFORMS)
        upload_transforms(device);
    if (blocks & DIRTY_MATERIAL)
        upload_material(device);
    if (blocks & DIRTY_SCENE)
        upload_scene(device);
    if (blocks & DIRTY_VERTEX_SWITCHES)
        upload_switches(device, STAGE_VERTEX, state->vertex_integers, state->vertex_booleans);
    if (blocks & DIRTY_PIXEL_SWITCHES)
        upload_switches(device, STAGE_PIXEL, state->pixel_integers, state->pixel_booleans);
    if (blocks & DIRTY_VERTEX_STATE)
        upload_vertex_state(device);
    if (blocks & DIRTY_PIXEL_STATE)
        upload_pixel_state(device);
}
