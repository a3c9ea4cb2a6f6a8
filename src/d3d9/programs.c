/* Chooses the vertex layout and the two shaders of a draw. */
#include "d3d9/device.h"
#include "d3d9/matrix.h"

enum { MODEL_1_4 = 0x104, MODEL_2 = 0x200, MODEL_3 = 0x300 };

static bool is_model_3(const struct shader *shader)
{
    return shader && shader->version >= MODEL_3;
}

static void choose_shaders(struct device *device)
{
    struct derived *derived = &device->derived;
    struct shader *vertex = device->state.shaders[STAGE_VERTEX];
    struct shader *pixel = device->state.shaders[STAGE_PIXEL];
    if (derived->pretransformed != device->state.declaration->pretransformed) {
        derived->pretransformed = !derived->pretransformed;
        device->dirty |= DIRTY_VERTEX_KEY | DIRTY_PIXEL_KEY | DIRTY_VIEWPORT | DIRTY_RASTER | DIRTY_SCENE;
    }
    if (derived->pretransformed)
        vertex = nullptr;
    /* Windows fails one draw with a shader that is too large for hardware, and then uses fixed function. */
    if (vertex && vertex->needs_software && !device->software_processing) {
        derived->is_refused = !vertex->was_refused;
        vertex->was_refused = true;
        vertex = nullptr;
    }

    if (!vertex != !derived->shaders[STAGE_VERTEX])
        device->dirty |= DIRTY_LAYOUT | DIRTY_PIXEL_KEY | DIRTY_FIXED_BLOCKS | DIRTY_VERTEX_STATE;
    if (vertex != derived->shaders[STAGE_VERTEX])
        device->dirty |=
            DIRTY_VERTEX_KEY | DIRTY_VERTEX_FLOATS | DIRTY_VERTEX_SWITCHES | (is_model_3(pixel) ? DIRTY_PIXEL_KEY : 0);
    if (vertex != derived->shaders[STAGE_VERTEX] && device->state.declaration->count > MAX_VERTEX_INPUTS)
        device->dirty |= DIRTY_LAYOUT;
    if (pixel != derived->shaders[STAGE_PIXEL])
        device->dirty |= DIRTY_PIXEL_FLOATS | DIRTY_PIXEL_SWITCHES | DIRTY_STAGES | (vertex ? 0 : DIRTY_VERTEX_KEY);
    derived->shaders[STAGE_VERTEX] = vertex;
    derived->shaders[STAGE_PIXEL] = pixel;
}

static const struct gpu_vertex_layout *with_instancing(struct device *device, const struct gpu_vertex_layout *plain,
                                                       uint32_t instanced)
{
    struct {
        const struct gpu_vertex_layout *plain;
        UINT frequencies[STREAMS];
    } key = { plain, { 0 } };
    FOR_EACH_BIT (slot, instanced)
        key.frequencies[slot] = device->state.frequencies[slot];
    const struct gpu_vertex_layout **known = map_find(&device->layout_cache, &key, sizeof(key));
    if (!known) {
        struct gpu_vertex_layout layout = *plain;
        layout.instanced = instanced;
        FOR_EACH_BIT (slot, instanced)
            layout.divisors[slot] = key.frequencies[slot] & ~D3DSTREAMSOURCE_INSTANCEDATA;
        known = map_add(&device->layout_cache, &key, sizeof(key), sizeof(void *));
        *known = gpu_intern_vertex_layout(device->gpu, &layout);
    }
    return *known;
}

static void update_layout(struct device *device)
{
    const struct declaration *declaration = device->state.declaration;
    struct derived *derived = &device->derived;
    const struct gpu_vertex_layout *layout = declaration_get_layout(declaration, derived->shaders[STAGE_VERTEX]);
    uint32_t instanced = 0;
    FOR_EACH_BIT (slot, declaration->streams)
        set_bits(&instanced, 1u << slot, device->state.frequencies[slot] & D3DSTREAMSOURCE_INSTANCEDATA);
    derived->streams = declaration->streams;
    device->dirty_streams |= declaration->repacked_streams;
    derived->instances = 1;
    if (instanced) {
        layout = with_instancing(device, layout, instanced);
        derived->instances = MAX(device->state.frequencies[0] & ~D3DSTREAMSOURCE_INDEXEDDATA, 1);
    }
    if (!derived->shaders[STAGE_VERTEX])
        device->dirty |= DIRTY_VERTEX_KEY | (is_model_3(derived->shaders[STAGE_PIXEL]) ? DIRTY_PIXEL_KEY : 0);
    if (declaration->has_packed_triples || derived->has_packed_triples)
        device->dirty |= DIRTY_VERTEX_KEY;
    derived->has_packed_triples = declaration->has_packed_triples;
    if (layout != device->sent.layout) {
        device->sent.layout = layout;
        RECORD(device->stream, set_vertex_layout, .layout = layout);
    }
}

static uint8_t sampler_byte(const struct device *device, uint32_t slot)
{
    uint32_t traits = device->texture_traits[slot];
    bool gathers = (traits & TRAIT_GATHERS) && (device->gathering_samplers >> slot & 1);
    bool decodes = (traits & TRAIT_SHADER_SRGB) && (device->state.samplers[slot][D3DSAMP_SRGBTEXTURE] & 1);
    return (traits & TRAIT_KIND) | (gathers ? LEGACY_SAMPLER_FETCH4 : 0) | (decodes ? LEGACY_SAMPLER_SRGB : 0);
}

/* Where the vertex stage puts what a ps_3_0 reads in register `input`. */
static uint8_t other_location(const struct device *device, uint32_t input)
{
    const struct shader *vertex = device->derived.shaders[STAGE_VERTEX];
    const struct legacy_info *pixel = device->derived.shaders[STAGE_PIXEL]->info;
    if (!pixel->other_locations[input] || device->derived.pretransformed)
        return pixel->other_locations[input];
    for (uint32_t output = 0; is_model_3(vertex) && output < LEGACY_OUTPUTS; output++) {
        if (vertex->info->other_locations[output] &&
            vertex->info->output_semantics[output] == pixel->input_semantics[input])
            return vertex->info->other_locations[output];
    }
    return LEGACY_NO_LOCATION;
}

static void build_pixel_key(const struct device *device, uint32_t samplers, struct legacy_pixel_key *key)
{
    const DWORD *render = device->state.render;
    const struct shader *shader = device->derived.shaders[STAGE_PIXEL];
    DWORD compare = render[D3DRS_ALPHAFUNC];
    if (render[D3DRS_ALPHATESTENABLE] && compare < D3DCMP_ALWAYS && !output_covers_by_alpha_test(device))
        key->alpha_test = compare;
    if (render[D3DRS_FOGENABLE] && !is_model_3(shader)) {
        enum legacy_fog table = fixed_get_table_fog(device);
        key->fog = table ? table : LEGACY_FOG_SUPPLIED;
        key->fog_from_w =
            table && !matrix_is_affine((const struct matrix *)&device->state.transforms[D3DTS_PROJECTION]);
    }
    key->flat_colors = render[D3DRS_SHADEMODE] == D3DSHADE_FLAT;
    key->point_sprites = device->derived.points && render[D3DRS_POINTSPRITEENABLE];

    bool obeys_projection = !shader || shader->version < MODEL_1_4;
    FOR_EACH_BIT (slot, samplers) {
        key->samplers[slot] = sampler_byte(device, slot);
        if (obeys_projection && slot < LEGACY_STAGES &&
            (device->state.stages[slot][D3DTSS_TEXTURETRANSFORMFLAGS] & D3DTTFF_PROJECTED))
            key->samplers[slot] |= LEGACY_SAMPLER_PROJECTED;
    }
    for (uint32_t input = 0; is_model_3(shader) && input < LEGACY_PIXEL_INPUTS; input++)
        key->input_locations[input] = other_location(device, input);
}

static void send_shader(struct device *device, enum stage stage, struct gpu_shader *variant)
{
    if (variant != device->sent.shaders[stage]) {
        device->sent.shaders[stage] = variant;
        RECORD(device->stream, set_shader, .stage = stage, .shader = variant);
    }
}

static inline struct gpu_shader *find_variant(struct shader *shader, const void *key, size_t size)
{
    if (!shader->variant || !same_words(&shader->key, key, size)) {
        memcpy(&shader->key, key, size);
        shader->variant = gpu_program_variant(shader->program, key);
    }
    return shader->variant;
}

static bool reads_switches(const struct shader *shader)
{
    return shader->info->integer_count || shader->info->boolean_count;
}

static void want_blocks(struct derived *derived, uint32_t among, uint32_t wanted)
{
    derived->wanted_blocks = (derived->wanted_blocks & ~among) | wanted;
}

static void update_pixel_shader(struct device *device)
{
    struct derived *derived = &device->derived;
    struct shader *shader = derived->shaders[STAGE_PIXEL];
    if (!shader && (device->dirty & DIRTY_STAGES)) {
        uint8_t old_samplers = derived->fixed_samplers;
        fixed_build_stages(device);
        if (derived->fixed_samplers != old_samplers)
            device->dirty |= DIRTY_VERTEX_KEY;
    }
    uint32_t samplers = shader ? shader->info->samplers : derived->fixed_samplers;
    struct legacy_pixel_key key = {};
    build_pixel_key(device, samplers, &key);
    derived->samplers = derived->samplers >> PIXEL_SAMPLERS << PIXEL_SAMPLERS | samplers;

    uint8_t outputs = 1;
    if (shader) {
        outputs = shader->info->color_outputs;
        derived->extents.pixel_stages = shader->version < MODEL_2 ? LEGACY_STAGES : 0;
        send_shader(device, STAGE_PIXEL, find_variant(shader, &key, sizeof(key)));
    } else {
        derived->fixed_pixel_key.common = key;
        derived->extents.pixel_stages = derived->fixed_stages_with_values;
        send_shader(device, STAGE_PIXEL,
                    gpu_program_variant(device->fixed_programs[STAGE_PIXEL], &derived->fixed_pixel_key));
    }
    uint32_t blocks = shader ? DIRTY_PIXEL_FLOATS | (reads_switches(shader) ? DIRTY_PIXEL_SWITCHES : 0) : 0;
    want_blocks(derived, DIRTY_PIXEL_FLOATS | DIRTY_PIXEL_SWITCHES, blocks | DIRTY_PIXEL_STATE);
    if (outputs != derived->color_outputs)
        device->dirty |= DIRTY_BLEND;
    derived->color_outputs = outputs;
}

/* Returns the DIRTY bits of the blocks that it reads. */
static uint32_t use_fixed_vertex_shader(struct device *device, struct legacy_vertex_key common)
{
    struct fixed_vertex_key key = { .common = common };
    fixed_build_vertex_key(device, &key);
    const struct shader *pixel = device->derived.shaders[STAGE_PIXEL];
    for (uint32_t input = 0; key.pretransformed && is_model_3(pixel) && input < LEGACY_PIXEL_INPUTS; input++) {
        uint8_t location = pixel->info->other_locations[input];
        if (location)
            key.passed_semantics[location - LEGACY_OTHER_LOCATION] = pixel->info->input_semantics[input] + 1;
    }
    send_shader(device, STAGE_VERTEX, gpu_program_variant(device->fixed_programs[STAGE_VERTEX], &key));

    struct block_extents *extents = &device->derived.extents;
    extents->matrices = key.indexed_blend ? WORLD_MATRICES : key.blend == D3DVBF_TWEENING ? 1 : key.blend + 1;
    extents->lights = key.lighting ? fixed_get_light_count(device) : 0;
    extents->normals = key.light_count != 0;
    extents->texture_matrices = 0;
    for (uint32_t stage = 0; stage < LEGACY_STAGES; stage++) {
        extents->normals |= key.coordinates[stage].generation != 0;
        if (fixed_get_matrix_outputs(&key.coordinates[stage]))
            extents->texture_matrices = stage + 1;
    }
    if (key.pretransformed)
        return DIRTY_SCENE;
    return DIRTY_SCENE | DIRTY_TRANSFORMS | (key.lighting || extents->texture_matrices ? DIRTY_MATERIAL : 0);
}

static void update_vertex_shader(struct device *device)
{
    struct derived *derived = &device->derived;
    struct shader *shader = derived->shaders[STAGE_VERTEX];
    const DWORD *render = device->state.render;
    uint8_t planes = render[D3DRS_CLIPPING] && !derived->pretransformed ? render[D3DRS_CLIPPLANEENABLE] : 0;
    struct legacy_vertex_key key = { .clip_plane_count = planes ? __builtin_popcount(planes) : 0,
                                     .points = derived->points };
    uint32_t samplers = shader ? shader->info->samplers & 15 : 0;
    FOR_EACH_BIT (sampler, samplers)
        key.samplers[sampler] = sampler_byte(device, FIRST_VERTEX_SAMPLER + sampler);
    derived->samplers = (derived->samplers & ((1u << PIXEL_SAMPLERS) - 1)) | samplers << FIRST_VERTEX_SAMPLER;

    uint32_t blocks = planes || key.points ? DIRTY_VERTEX_STATE : 0;
    if (derived->has_packed_triples)
        key.packed_triples = declaration_packed_triples(device->state.declaration, shader);
    if (shader) {
        send_shader(device, STAGE_VERTEX, find_variant(shader, &key, sizeof(key)));
        blocks |= DIRTY_VERTEX_FLOATS | (reads_switches(shader) ? DIRTY_VERTEX_SWITCHES : 0);
    } else {
        blocks |= use_fixed_vertex_shader(device, key);
    }
    want_blocks(derived, DIRTY_FIXED_BLOCKS | DIRTY_VERTEX_FLOATS | DIRTY_VERTEX_SWITCHES | DIRTY_VERTEX_STATE, blocks);
    derived->clip_plane_count = key.clip_plane_count;
}

/* A block is uploaded only if it is wanted, and only as far as it is read. */
static uint32_t outgrown_blocks(const struct derived *derived, uint32_t old_wanted, struct block_extents old)
{
    struct block_extents now = derived->extents;
    uint32_t blocks = derived->wanted_blocks & ~old_wanted;
    blocks |= now.matrices > old.matrices || now.normals > old.normals ? DIRTY_TRANSFORMS : 0;
    blocks |= now.texture_matrices > old.texture_matrices ? DIRTY_MATERIAL : 0;
    blocks |= now.lights > old.lights || old.lights > MAX(now.lights, LEGACY_LIGHTS) ? DIRTY_SCENE : 0;
    blocks |= now.pixel_stages > old.pixel_stages ? DIRTY_PIXEL_STATE : 0;
    return blocks;
}

void programs_update(struct device *device)
{
    struct derived *derived = &device->derived;
    uint32_t old_wanted = derived->wanted_blocks;
    struct block_extents old_extents = derived->extents;
    choose_shaders(device);
    if (device->dirty & DIRTY_LAYOUT)
        update_layout(device);
    if (device->dirty & (DIRTY_PIXEL_KEY | (derived->shaders[STAGE_PIXEL] ? 0 : DIRTY_STAGES)))
        update_pixel_shader(device);
    if (device->dirty & DIRTY_VERTEX_KEY)
        update_vertex_shader(device);
    if (device->wrapped_sets || device->sent.geometry_shader || derived->points ||
        primitive_is_line(device->sent.primitive))
        geometry_update(device);
    device->dirty |= outgrown_blocks(derived, old_wanted, old_extents);
}
