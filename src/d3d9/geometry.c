/* Chooses the generated geometry shader. A draw gets one only if it reads a coordinate that D3DRS_WRAP applies to,
 * draws aliased lines with D3DRS_LASTPIXEL, or culls triangles in point fill mode. */
#include "d3d9/device.h"

static uint8_t wrapped_components(const struct device *device, uint32_t set)
{
    return set < 16 ? device->state.render[set < 8 ? D3DRS_WRAP0 + set : D3DRS_WRAP8 + set - 8] & 15 : 0;
}

/* The state belongs to a set of coordinates: the one that a stage names, or that a shader writes. */
static void find_components(const struct device *device, uint8_t components[LEGACY_LOCATIONS])
{
    const struct shader *vertex = device->derived.shaders[STAGE_VERTEX];
    FOR_EACH_BIT (stage, vertex || device->derived.shaders[STAGE_PIXEL] ? 0xff : device->derived.fixed_samplers) {
        uint32_t set = vertex ? stage : device->state.stages[stage][D3DTSS_TEXCOORDINDEX] & 0xffff;
        components[LEGACY_TEXCOORD_LOCATION + stage] = wrapped_components(device, set);
    }
    for (uint32_t output = 0; vertex && output < LEGACY_OUTPUTS; output++) {
        uint32_t set = vertex->info->output_semantics[output] - LEGACY_SEMANTIC(D3DDECLUSAGE_TEXCOORD, 0);
        if (vertex->info->other_locations[output])
            components[vertex->info->other_locations[output]] = wrapped_components(device, set);
    }
}

/* Only shader model 3 goes past the fixed locations. */
static uint8_t count_locations(const struct device *device)
{
    const struct shader *shader = device->derived.shaders[device->derived.pretransformed ? STAGE_PIXEL : STAGE_VERTEX];
    uint8_t count = LEGACY_OTHER_LOCATION;
    for (uint32_t reg = 0; shader && reg < LEGACY_OUTPUTS; reg++)
        count = MAX(count, shader->info->other_locations[reg] + 1);
    return count;
}

static bool fills_with_points(const struct device *device)
{
    return device->derived.points && device->sent.primitive != D3DPT_POINTLIST;
}

/* Returns false if the draw needs no geometry shader, or the GPU cannot run it. */
static bool build_key(const struct device *device, struct fixed_geometry_key *key)
{
    const DWORD *render = device->state.render;
    bool is_line = primitive_is_line(device->sent.primitive);
    if (device->wrapped_sets && !device->derived.points)
        find_components(device, key->components);
    bool wraps = !same_words(key, &(struct fixed_geometry_key){}, sizeof(*key));
    DWORD cull = render[D3DRS_CULLMODE];
    key->point_fill_cull = fills_with_points(device) && (cull == D3DCULL_CW || cull == D3DCULL_CCW) ? cull : 0;
    key->last_pixel = is_line && render[D3DRS_LASTPIXEL] && output_get_line_mode(device) == GPU_LINES_ALIASED;
    if (!wraps && !key->point_fill_cull && !key->last_pixel)
        return false;
    key->is_line = is_line;
    key->clip_plane_count = device->derived.clip_plane_count;
    key->location_count = count_locations(device);
    uint32_t inputs = fixed_geometry_inputs(key);
    if (device->adapter->features.geometryShader &&
        inputs <= device->adapter->properties.limits.maxGeometryInputComponents)
        return true;
    if (wraps || key->point_fill_cull)
        WARN_ONCE("D3DRS_WRAP or culling of point fill needs a geometry shader of %u inputs, which the GPU lacks",
                  inputs);
    return false;
}

void geometry_update(struct device *device)
{
    struct fixed_geometry_key key = {};
    struct gpu_shader *shader = nullptr;
    if (build_key(device, &key)) {
        if (!device->geometry_program)
            device->geometry_program =
                gpu_program_add(device->gpu, program_fixed_function(STAGE_GEOMETRY), nullptr, nullptr);
        shader = gpu_program_variant(device->geometry_program, &key);
    }
    if (shader && key.last_pixel)
        device->derived.wanted_blocks |= DIRTY_VERTEX_STATE;
    /* set_primitive has chosen a point list, but culling needs the triangles. */
    if (fills_with_points(device))
        RECORD(device->stream, set_topology,
               .topology = draw_get_topology(shader ? device->sent.primitive : D3DPT_POINTLIST));
    if (shader != device->sent.geometry_shader) {
        device->sent.geometry_shader = shader;
        RECORD(device->stream, set_shader, .stage = STAGE_GEOMETRY, .shader = shader);
    }
}
