/* The keys of the fixed-function pipeline: the state that chooses code, less whatever cannot affect the picture. */
#include "d3d9/device.h"

static uint32_t arguments_read(DWORD op)
{
    switch (op) {
    case D3DTOP_DISABLE:
    case D3DTOP_BUMPENVMAP:
    case D3DTOP_BUMPENVMAPLUMINANCE:
        return 0;
    case D3DTOP_SELECTARG1:
    case D3DTOP_PREMODULATE:
        return 1 << 1;
    case D3DTOP_SELECTARG2:
        return 1 << 2;
    case D3DTOP_MULTIPLYADD:
    case D3DTOP_LERP:
        return 1 << 0 | 1 << 1 | 1 << 2;
    default:
        return 1 << 1 | 1 << 2;
    }
}

static uint8_t known_op(DWORD op)
{
    return op >= D3DTOP_DISABLE && op <= D3DTOP_LERP ? op : D3DTOP_DISABLE;
}

/* Returns a mask of the D3DTA sources that they name. */
static uint32_t copy_arguments(uint8_t arguments[3], uint8_t op, DWORD zeroth, DWORD first, DWORD second)
{
    const DWORD given[] = { zeroth, first, second };
    uint32_t sources = 0;
    FOR_EACH_BIT (i, arguments_read(op)) {
        arguments[i] = given[i] & (D3DTA_SELECTMASK | D3DTA_COMPLEMENT | D3DTA_ALPHAREPLICATE);
        sources |= 1u << (given[i] & D3DTA_SELECTMASK);
    }
    return sources;
}

static bool is_bump(uint8_t op)
{
    return op == D3DTOP_BUMPENVMAP || op == D3DTOP_BUMPENVMAPLUMINANCE;
}

static bool reads_texture_itself(uint8_t op)
{
    return is_bump(op) || op == D3DTOP_BLENDTEXTUREALPHA || op == D3DTOP_BLENDTEXTUREALPHAPM;
}

void fixed_build_stages(struct device *device)
{
    enum { TEXTURE = 1 << D3DTA_TEXTURE, CONSTANT = 1 << D3DTA_CONSTANT };
    struct derived *derived = &device->derived;
    struct fixed_pixel_key *key = &derived->fixed_pixel_key;
    *key = (struct fixed_pixel_key){ .specular = !!device->state.render[D3DRS_SPECULARENABLE] };
    derived->fixed_samplers = 0;
    derived->fixed_stages_with_values = 0;
    bool is_premodulated = false;
    for (uint32_t i = 0; i < LEGACY_STAGES; i++) {
        const DWORD *state = device->state.stages[i];
        bool has_texture = device->texture_traits[i];
        struct fixed_stage stage = { .color_op = known_op(state[D3DTSS_COLOROP]),
                                     .alpha_op = known_op(state[D3DTSS_ALPHAOP]),
                                     .result = state[D3DTSS_RESULTARG] == D3DTA_TEMP ? D3DTA_TEMP : D3DTA_CURRENT };
        uint32_t sources = copy_arguments(stage.color_arguments, stage.color_op, state[D3DTSS_COLORARG0],
                                          state[D3DTSS_COLORARG1], state[D3DTSS_COLORARG2]);
        if (stage.color_op == D3DTOP_DISABLE || ((sources & TEXTURE) && !has_texture))
            break;
        sources |= copy_arguments(stage.alpha_arguments, stage.alpha_op, state[D3DTSS_ALPHAARG0],
                                  state[D3DTSS_ALPHAARG1], state[D3DTSS_ALPHAARG2]);
        if ((sources & TEXTURE) && !has_texture) {
            stage.alpha_op = D3DTOP_SELECTARG1;
            memcpy(stage.alpha_arguments, (uint8_t[]){ 0, D3DTA_CURRENT, 0 }, sizeof(stage.alpha_arguments));
        }
        if ((sources & TEXTURE) || is_premodulated || reads_texture_itself(stage.color_op) ||
            reads_texture_itself(stage.alpha_op))
            derived->fixed_samplers |= has_texture << i;
        if ((sources & CONSTANT) || is_bump(stage.color_op))
            derived->fixed_stages_with_values = i + 1;
        is_premodulated = stage.color_op == D3DTOP_PREMODULATE || stage.alpha_op == D3DTOP_PREMODULATE;
        key->stages[key->stage_count++] = stage;
    }
}

static struct fixed_coordinates build_coordinates(const struct device *device, uint32_t stage)
{
    const DWORD *state = device->state.stages[stage];
    DWORD set = state[D3DTSS_TEXCOORDINDEX] & 0xffff;
    DWORD generation = state[D3DTSS_TEXCOORDINDEX] >> 16;
    DWORD count = state[D3DTSS_TEXTURETRANSFORMFLAGS] & ~D3DTTFF_PROJECTED;
    struct fixed_coordinates coordinates = {};
    if (generation && generation <= D3DTSS_TCI_SPHEREMAP >> 16 && !device->derived.pretransformed) {
        coordinates.generation = generation;
    } else if (set < LEGACY_STAGES && device->state.declaration->coordinate_sizes[set]) {
        coordinates.set = set;
        coordinates.components = device->state.declaration->coordinate_sizes[set];
    } else {
        return coordinates;
    }
    if (device->derived.pretransformed)
        return coordinates;
    coordinates.transform = count <= D3DTTFF_COUNT4 ? count : 0;
    if (state[D3DTSS_TEXTURETRANSFORMFLAGS] & D3DTTFF_PROJECTED)
        coordinates.transform |= FIXED_PROJECTED;
    return coordinates;
}

static uint8_t material_source(const struct device *device, D3DRENDERSTATETYPE state)
{
    DWORD source = device->state.render[D3DRS_COLORVERTEX] ? device->state.render[state] : D3DMCS_MATERIAL;
    uint8_t needs = source == D3DMCS_COLOR1 ? LEGACY_HAS_DIFFUSE : source == D3DMCS_COLOR2 ? LEGACY_HAS_SPECULAR : 0;
    return device->state.declaration->has & needs ? source : D3DMCS_MATERIAL;
}

/* A Direct3D 8 device with mixed processing switches through a render state. */
static bool uses_software_processing(const struct device *device)
{
    return device->software_processing ||
           (device->is_version_8 && (device->creation.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING) &&
            device->state.render[RENDER_SOFTWARE_PROCESSING]);
}

uint32_t fixed_get_light_count(const struct device *device)
{
    uint32_t count = device->state.enabled_lights.count;
    return count <= LEGACY_LIGHTS             ? count
           : uses_software_processing(device) ? MIN(count, SOFTWARE_LIGHTS)
                                              : LEGACY_LIGHTS;
}

static void build_lighting(const struct device *device, struct fixed_vertex_key *key)
{
    const DWORD *render = device->state.render;
    key->lighting = true;
    key->specular = !!render[D3DRS_SPECULARENABLE];
    key->diffuse_source = material_source(device, D3DRS_DIFFUSEMATERIALSOURCE);
    key->ambient_source = material_source(device, D3DRS_AMBIENTMATERIALSOURCE);
    key->specular_source = material_source(device, D3DRS_SPECULARMATERIALSOURCE);
    key->emissive_source = material_source(device, D3DRS_EMISSIVEMATERIALSOURCE);
    uint32_t light_count = fixed_get_light_count(device);
    if (light_count > LEGACY_LIGHTS) {
        key->light_count = FIXED_LIGHT_LIST;
        return;
    }
    key->light_count = light_count;
    for (uint32_t i = 0; i < key->light_count; i++)
        key->light_types[i] = device->state.enabled_lights.items[i]->light.Type;
}

enum legacy_fog fixed_get_table_fog(const struct device *device)
{
    DWORD mode = device->state.render[D3DRS_FOGTABLEMODE];
    return mode <= D3DFOG_LINEAR ? mode : LEGACY_FOG_NONE;
}

static void build_fog(const struct device *device, struct fixed_vertex_key *key)
{
    const DWORD *render = device->state.render;
    DWORD mode = render[D3DRS_FOGVERTEXMODE];
    if (!render[D3DRS_FOGENABLE] || fixed_get_table_fog(device))
        return;
    key->fog = key->pretransformed || mode == D3DFOG_NONE || mode > D3DFOG_LINEAR ? LEGACY_FOG_SUPPLIED : mode;
    key->range_fog = key->fog != LEGACY_FOG_SUPPLIED && render[D3DRS_RANGEFOGENABLE];
}

void fixed_build_vertex_key(const struct device *device, struct fixed_vertex_key *key)
{
    const DWORD *render = device->state.render;
    key->pretransformed = device->derived.pretransformed;
    key->has = device->state.declaration->has;
    bool generates = false;
    FOR_EACH_BIT (stage, device->derived.shaders[STAGE_PIXEL] || device->derived.captures
                             ? 0xff
                             : device->derived.fixed_samplers) {
        key->coordinates[stage] = build_coordinates(device, stage);
        generates |= key->coordinates[stage].generation != 0;
    }
    build_fog(device, key);
    if (key->pretransformed)
        return;

    DWORD blend = render[D3DRS_VERTEXBLEND];
    key->indexed_blend = blend && blend != D3DVBF_TWEENING && render[D3DRS_INDEXEDVERTEXBLENDENABLE] &&
                         (key->has & LEGACY_HAS_BLEND_INDICES);
    key->blend = blend <= D3DVBF_3WEIGHTS || blend == D3DVBF_TWEENING ? blend : D3DVBF_DISABLE;
    key->point_scale = key->common.points && render[D3DRS_POINTSCALEENABLE];
    if (render[D3DRS_LIGHTING])
        build_lighting(device, key);
    key->normalize = (key->light_count || generates) && render[D3DRS_NORMALIZENORMALS];
    key->local_viewer = (key->specular || generates) && render[D3DRS_LOCALVIEWER];
}
