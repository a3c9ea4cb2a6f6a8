/* Sampling, fetching and measuring textures. */
#include "shader/emitter.h"

enum { RESINFO_FLOAT, RESINFO_RECIPROCAL, RESINFO_UINT };

/* Null after a refusal. */
const struct resource *operand_resource(struct emitter *e, const struct operand *operand)
{
    const struct program *program = e->program;
    const typeof(program->textures) *all = operand->file == FILE_TEXTURE   ? &program->textures
                                           : operand->file == FILE_STORAGE ? &program->storage
                                           : operand->file == FILE_SHARED  ? &program->shared
                                                                           : nullptr;
    uint32_t slot = operand->index[0].offset;
    if (all && slot < all->count && all->items[slot].declared && !operand->index[0].relative)
        return window_override_resource(e, &all->items[slot]);
    REFUSE(e, "a resource is not declared");
    return nullptr;
}

struct val resource_swizzle(struct emitter *e, const struct operand *operand, struct val value)
{
    return sb_swizzle(e->b, value, operand->swizzle, 4);
}

SpvImageFormat storage_format(const struct resource *resource)
{
    if (!resource->has_atomics)
        return SpvImageFormatUnknown;
    return resource->binding.number == NUMBER_SINT ? SpvImageFormatR32i : SpvImageFormatR32ui;
}

uint32_t load_image(struct emitter *e, const struct resource *resource)
{
    return sb_image(e->b, resource->binding, storage_format(resource));
}

/* Coordinates on the axes that the shader did not declare are 0. */
static struct val mask_coordinates(struct emitter *e, const struct resource *resource, struct val coordinates)
{
    if (!resource->declared_axes || coordinates.count < 4)
        return coordinates;
    return sb_merge(e->b, coordinates, 0xf & ~0u << resource->declared_axes, sb_known(coordinates.kind, 0));
}

struct val texel_address(struct emitter *e, const struct resource *resource, struct val address)
{
    const struct shape_facts *shape = &shape_facts[resource->binding.shape];
    address = mask_coordinates(e, resource, address);
    address = sb_bitcast(e->b, sb_slice(e->b, address, 0, shape->axes + shape->layered), KIND_SINT);
    return window_address(e, resource, address);
}

/* No value if there is none. Components past the third are zero. */
static struct val immediate_offset(struct emitter *e, unsigned axes, unsigned count)
{
    uint32_t offset[4] = {};
    bool any = false;
    for (unsigned i = 0; i < axes; i++) {
        offset[i] = (uint32_t)(int32_t)e->instruction->texel_offset[i];
        any |= offset[i];
    }
    return any ? sb_constant_vector(e->b, KIND_SINT, offset, count) : NO_VALUE;
}

static struct binding get_declared_binding(const struct emitter *e, const struct resource *texture)
{
    return e->program->textures.items[texture->binding.slot].binding;
}

/* Returns null on an error. The checks are on the declaration, so an override may not suit the instruction. */
static const struct resource *find_sampled_texture(struct emitter *e, unsigned position, struct sb_sampling *sampling)
{
    const struct resource *texture = operand_resource(e, &e->operands[position]);
    const struct operand *sampler = &e->operands[position + 1];
    if (!texture || texture->binding.type != BINDING_IMAGE ||
        shape_facts[get_declared_binding(e, texture).shape].multisampled) {
        REFUSE(e, "this resource cannot be sampled");
        return nullptr;
    }
    if (sampler->file != FILE_SAMPLER || sampler->index[0].offset >= MAX_SAMPLERS) {
        REFUSE(e, "no such sampler");
        return nullptr;
    }
    sampling->image = texture->binding;
    sampling->sampler = sampler->index[0].offset;
    sampling->coordinates = mask_coordinates(e, texture, e->sources[1]);
    return texture;
}

static bool shape_allows(const struct binding *image, int flags)
{
    SpvDim dimension = shape_facts[image->shape].dimension;
    if (shape_facts[image->shape].multisampled)
        return false;
    if (flags & SAMPLE_COMPARES && (dimension == SpvDim3D || image->number != NUMBER_FLOAT))
        return false;
    return !(flags & SAMPLE_GATHERS) || dimension == SpvDim2D || (dimension == SpvDimCube && !(flags & SAMPLE_OFFSET));
}

struct val emit_sample(struct emitter *e, int flags)
{
    struct sb *b = e->b;
    unsigned position = flags & SAMPLE_OFFSET ? 3 : 2;
    struct sb_sampling sampling = { .gather = flags & SAMPLE_GATHERS };
    const struct resource *texture = find_sampled_texture(e, position, &sampling);
    if (!texture)
        return NO_VALUE;
    struct binding declared = get_declared_binding(e, texture);
    if (!shape_allows(&declared, flags))
        return sb_uint(REFUSE(e, "this kind of texture cannot be compared or gathered"));
    if (!shape_allows(&sampling.image, flags))
        return sb_uint(0);

    const struct val *extra = &e->sources[position + 2];
    sampling.gathered_component = e->operands[position + 1].swizzle[0];
    if (flags & SAMPLE_COMPARES)
        sampling.reference = extra[0];
    if (flags & (SAMPLE_LEVEL | SAMPLE_TOP_LEVEL))
        sampling.level = flags & SAMPLE_LEVEL ? extra[0] : sb_float(0);
    if (flags & SAMPLE_BIAS)
        sampling.bias = extra[0];
    if (flags & SAMPLE_GRADIENTS) {
        sampling.dx = mask_coordinates(e, texture, extra[0]);
        sampling.dy = mask_coordinates(e, texture, extra[1]);
    }
    const struct shape_facts *shape = &shape_facts[sampling.image.shape];
    if (flags & SAMPLE_OFFSET) {
        struct val low_bits = sb_bitcast(b, sb_xy(b, e->sources[2]), KIND_SINT);
        sampling.offset = sb_apply(b, SpvOpBitFieldSExtract, KIND_SINT, 2, VALS(low_bits, sb_uint(0), sb_uint(6)));
        sampling.offset_varies = true;
    } else if (shape->dimension != SpvDimCube) {
        sampling.offset = immediate_offset(e, shape->axes, shape->axes);
    }
    return resource_swizzle(e, &e->operands[position], window_sample(e, &sampling));
}

struct val emit_level_of_detail(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct sb_sampling sampling;
    if (!require_stage(e, STAGE_PIXEL) || !find_sampled_texture(e, 2, &sampling))
        return NO_VALUE;
    if (!shape_allows(&sampling.image, 0))
        return sb_uint(0);
    sb_capability(b, SpvCapabilityImageQuery);
    uint32_t coordinates = sb_id(b, sb_slice(b, sampling.coordinates, 0, shape_facts[sampling.image.shape].axes));
    uint32_t image = sb_sampled_image(b, sampling.image, sampling.sampler);
    struct val levels = sb_raw(b, SpvOpImageQueryLod, KIND_FLOAT, 2, WORDS(image, coordinates));
    levels = sb_merge(b, levels, 1, window_clamp_level(e, sampling.image, sb_x(b, levels)));
    return resource_swizzle(e, &e->operands[2], sb_pad(b, levels));
}

struct val emit_fetch(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct resource *texture = operand_resource(e, &e->operands[2]);
    if (!texture)
        return NO_VALUE;
    const struct shape_facts *shape = &shape_facts[texture->binding.shape];
    bool is_buffer = texture->binding.type == BINDING_TEXELS;
    if ((!is_buffer && texture->binding.type != BINDING_IMAGE) || shape->dimension == SpvDimCube)
        return sb_uint(REFUSE(e, "this resource has no texels to load"));

    struct val address = texel_address(e, texture, e->sources[1]);
    struct val offset = immediate_offset(e, shape->axes, address.count);
    bool has_level = is_buffer || !shape_facts[get_declared_binding(e, texture).shape].multisampled;
    struct val level = has_level ? sb_w(b, e->sources[1]) : sb_uint(0);
    uint32_t words[4] = { 0, sb_id(b, offset.count ? sb_add(b, address, offset) : address) };
    if (shape->multisampled) {
        words[2] = SpvImageOperandsSampleMask;
        words[3] = sb_id(b, e->sources[3].count ? e->sources[3] : sb_uint(0));
    } else if (!is_buffer) {
        words[2] = SpvImageOperandsLodMask;
        words[3] = sb_id(b, level);
    }
    words[0] = load_image(e, texture);
    struct val texel = sb_raw(b, SpvOpImageFetch, texture->binding.number, 4, words, is_buffer ? 2 : 4);
    if (words[2] == SpvImageOperandsLodMask)
        texel = window_fetched(e, texture->binding, level, texel);
    if (is_buffer)
        texel = window_buffer_texel(e, texture->binding, texel);
    return resource_swizzle(e, &e->operands[2], texel);
}

/* Width, height, depth or layers, then the number of levels. A level that does not exist has no size. */
struct val emit_image_size(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct resource *resource = operand_resource(e, &e->operands[2]);
    if (!resource || (resource->binding.type != BINDING_IMAGE && resource->binding.type != BINDING_STORAGE_IMAGE))
        return sb_uint(REFUSE(e, "this resource is not a texture"));
    const struct shape_facts *shape = &shape_facts[resource->binding.shape];
    unsigned axes = shape->dimension == SpvDimCube ? 2 : shape->axes;
    unsigned count = axes + shape->layered;

    sb_capability(b, SpvCapabilityImageQuery);
    uint32_t image = load_image(e, resource);
    struct val size;
    struct val levels;
    if (resource->binding.type == BINDING_IMAGE && !shape->multisampled) {
        size = sb_raw(b, SpvOpImageQuerySizeLod, KIND_UINT, count, WORDS(image, sb_id(b, e->sources[1])));
        levels = sb_raw(b, SpvOpImageQueryLevels, KIND_UINT, 1, WORDS(image));
    } else {
        size = window_size(e, resource, sb_raw(b, SpvOpImageQuerySize, KIND_UINT, count, WORDS(image)));
        levels = sb_min(b, sb_x(b, size), sb_uint(1));
    }
    size = sb_select(b, sb_less(b, e->sources[1], levels), size, sb_uint(0));
    struct val result = sb_merge(b, sb_pad(b, size), 8, levels);

    unsigned form = e->instruction->controls & 3;
    if (form != RESINFO_UINT)
        result = sb_convert(b, result, KIND_FLOAT);
    if (form == RESINFO_RECIPROCAL)
        result = sb_merge(b, result, (1u << axes) - 1, sb_div(b, sb_float(1), sb_slice(b, result, 0, axes)));
    return resource_swizzle(e, &e->operands[2], result);
}

static struct val samples_of(struct emitter *e, const struct operand *operand)
{
    struct sb *b = e->b;
    if (operand->file == FILE_RASTERIZER)
        return sb_target_count(b, offsetof(struct target_counts, samples));
    const struct resource *texture = operand_resource(e, operand);
    if (!texture || !shape_facts[texture->binding.shape].multisampled)
        return sb_uint(1);
    sb_capability(b, SpvCapabilityImageQuery);
    return sb_raw(b, SpvOpImageQuerySamples, KIND_UINT, 1, WORDS(load_image(e, texture)));
}

struct val emit_sample_count(struct emitter *e, int detail)
{
    struct val count = samples_of(e, &e->operands[1]);
    bool as_uint = e->instruction->controls & 1;
    return resource_swizzle(e, &e->operands[1],
                            sb_pad(e->b, sb_convert(e->b, count, as_uint ? KIND_UINT : KIND_FLOAT)));
}

static struct place standard_sample_positions(struct sb *b)
{
    /* In sixteenths of a pixel from its centre. The pattern of n samples starts at entry n. */
    static const int8_t patterns[32][2] = {
        { 0, 0 },  { 0, 0 },   { 4, 4 },   { -4, -4 }, { -2, -6 }, { 6, -2 },  { -6, 2 }, { 2, 6 },
        { 1, -3 }, { -1, 3 },  { 5, 1 },   { -3, -5 }, { -5, 5 },  { -7, -1 }, { 3, 7 },  { 7, -7 },
        { 1, 1 },  { -1, -3 }, { -3, 2 },  { 4, -1 },  { -5, -2 }, { 2, 5 },   { 5, 3 },  { 3, -5 },
        { -2, 6 }, { 0, -7 },  { -4, -6 }, { -6, 4 },  { -8, 0 },  { 7, -4 },  { 6, 7 },  { -7, -8 },
    };
    uint32_t rows[COUNT_OF(patterns)][4] = {};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        rows[i][0] = float_bits((float)patterns[i][0] / 16);
        rows[i][1] = float_bits((float)patterns[i][1] / 16);
    }
    return sb_table(b, (const uint32_t *)rows, COUNT_OF(rows));
}

struct val emit_sample_position(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    if (!e->sample_positions.id)
        e->sample_positions = standard_sample_positions(b);
    struct val count = sb_min(b, samples_of(e, &e->operands[1]), sb_uint(e->sample_positions.length / 2));
    struct val exists = sb_less(b, e->sources[2], count);
    struct val entry = sb_select(b, exists, sb_add(b, count, e->sources[2]), sb_uint(0));
    struct val position = sb_bitcast(b, sb_load(b, sb_at(b, e->sample_positions, entry)), KIND_FLOAT);
    return resource_swizzle(e, &e->operands[1], position);
}
