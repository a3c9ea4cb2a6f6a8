/* Inputs, outputs and descriptors. Each is declared on first use, so a variant asks only for what it needs. */
#include "shader/builder.h"

enum { UNIFORM_ROWS = 4096 }; /* the most that Direct3D binds; the bound range is the real limit */

/* Ways to tell apart the variables that sb_remembered holds. */
enum { NAMED_PORT, NAMED_BUILTIN, NAMED_BINDING, NAMED_PUSH_CONSTANTS };

const struct shape_facts shape_facts[] = {
    [SHAPE_1D] = { SpvDim1D, 1, false, false },          [SHAPE_1D_ARRAY] = { SpvDim1D, 1, true, false },
    [SHAPE_2D] = { SpvDim2D, 2, false, false },          [SHAPE_2D_ARRAY] = { SpvDim2D, 2, true, false },
    [SHAPE_2D_MS] = { SpvDim2D, 2, false, true },        [SHAPE_2D_MS_ARRAY] = { SpvDim2D, 2, true, true },
    [SHAPE_3D] = { SpvDim3D, 3, false, false },          [SHAPE_CUBE] = { SpvDimCube, 3, false, false },
    [SHAPE_CUBE_ARRAY] = { SpvDimCube, 3, true, false }, [SHAPE_BUFFER] = { SpvDimBuffer, 1, false, false },
};

static void decorate_if(struct sb *b, uint32_t id, bool wanted, SpvDecoration decoration)
{
    if (wanted)
        sb_decorate(b, WORDS(id, decoration));
}

struct place sb_port(struct sb *b, struct sb_port port)
{
    SpvStorageClass storage = port.is_output ? SpvStorageClassOutput : SpvStorageClassInput;
    uint32_t *id = sb_remembered(b, SpvOpVariable, WORDS(NAMED_PORT, storage, port.per_patch, port.location));
    unsigned count = 4 - (port.is_output || port.per_patch ? port.cut : b->options->link.input_cuts[port.location]);
    if (!*id) {
        *id = sb_place(b, storage, port.kind, count, port.length).id;
        bool is_second_source = b->stage == STAGE_PIXEL && port.is_output && b->options->link.dual_source;
        is_second_source &= port.location == 1;
        sb_decorate(b, WORDS(*id, SpvDecorationLocation, is_second_source ? 0 : port.location));
        if (is_second_source)
            sb_decorate(b, WORDS(*id, SpvDecorationIndex, 1));
        decorate_if(b, *id, port.per_patch, SpvDecorationPatch);
        decorate_if(b, *id, port.flat, SpvDecorationFlat);
        decorate_if(b, *id, port.no_perspective, SpvDecorationNoPerspective);
        decorate_if(b, *id, port.centroid, SpvDecorationCentroid);
        decorate_if(b, *id, port.per_sample, SpvDecorationSample);
        if (port.per_sample)
            sb_capability(b, SpvCapabilitySampleRateShading);
        b->spirv->runs_per_sample |= port.per_sample;
        if (!port.per_patch)
            *(port.is_output ? &b->spirv->outputs : &b->spirv->inputs) |= 1u << port.location;
    }
    return (struct place){ *id, port.length, storage, port.kind, count };
}

struct val sb_input(struct sb *b, struct sb_port port, struct val vertex)
{
    if (!port.per_patch && !port.is_output && b->options->link.missing_inputs >> port.location & 1)
        return sb_widen(b, sb_float(0), 4);
    struct place place = sb_port(b, port);
    return sb_pad(b, sb_load(b, port.length ? sb_at(b, place, vertex) : place));
}

struct val sb_vertex_input(struct sb *b, unsigned semantic, enum kind kind)
{
    struct spirv *spirv = b->spirv;
    unsigned location = 0;
    while (location < MAX_VERTEX_INPUTS - 1 && spirv->inputs >> location & 1 &&
           spirv->input_semantics[location] != semantic)
        location++;
    spirv->input_semantics[location] = semantic;
    spirv->input_numbers[location] = kind;
    return sb_load(b, sb_port(b, (struct sb_port){ .location = location, .kind = kind }));
}

void sb_output(struct sb *b, unsigned location, struct val value)
{
    sb_store(b, sb_port(b, (struct sb_port){ .location = location, .kind = value.kind, .is_output = true }), value);
}

struct place sb_builtin(struct sb *b, SpvStorageClass storage, SpvBuiltIn builtin, enum kind kind, unsigned count,
                        uint32_t length)
{
    uint32_t *id = sb_remembered(b, SpvOpVariable, WORDS(NAMED_BUILTIN, storage, builtin));
    if (!*id) {
        *id = sb_place(b, storage, kind, count, length).id;
        sb_decorate(b, WORDS(*id, SpvDecorationBuiltIn, builtin));
        bool is_pixel_input = b->stage == STAGE_PIXEL && storage == SpvStorageClassInput;
        decorate_if(b, *id, is_pixel_input && kind == KIND_UINT, SpvDecorationFlat);
    }
    return (struct place){ *id, length, storage, kind, count };
}

struct val sb_builtin_input(struct sb *b, SpvBuiltIn builtin, enum kind kind, unsigned count)
{
    return sb_load(b, sb_builtin(b, SpvStorageClassInput, builtin, kind, count, 0));
}

static uint32_t block_type(struct sb *b, uint32_t member)
{
    uint32_t *type = sb_remembered(b, SpvOpTypeStruct, WORDS(SpvDecorationBlock, member, 0));
    if (!*type) {
        *type = sb_new_id(b);
        sb_write(b, SECTION_GLOBALS, SpvOpTypeStruct, WORDS(*type, member));
        sb_decorate(b, WORDS(*type, SpvDecorationBlock));
        sb_write(b, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(*type, 0, SpvDecorationOffset, 0));
    }
    return *type;
}

/* Of a block's only member. */
static struct place block_member(struct sb *b, SpvStorageClass storage, uint32_t block, enum kind kind, unsigned count,
                                 struct val index)
{
    uint32_t pointer = sb_declare_type(b, SpvOpTypePointer, WORDS(storage, sb_type(b, kind, count)));
    uint32_t words[3] = { block, sb_id(b, sb_uint(0)) };
    if (index.count)
        words[2] = sb_id(b, index);
    uint32_t id = sb_typed(b, SpvOpAccessChain, pointer, words, index.count ? 3 : 2);
    return (struct place){ id, 0, storage, kind, count };
}

/* A type of its own: an array outside a block must have no stride. */
static uint32_t rows_type(struct sb *b, uint32_t count)
{
    uint32_t *type = sb_remembered(b, SpvOpTypeArray, WORDS(SpvDecorationArrayStride, count, 0));
    if (!*type) {
        uint32_t row = sb_type(b, KIND_FLOAT, 4);
        uint32_t length = sb_id(b, sb_uint(count));
        *type = sb_new_id(b);
        sb_write(b, SECTION_GLOBALS, SpvOpTypeArray, WORDS(*type, row, length));
        sb_decorate(b, WORDS(*type, SpvDecorationArrayStride, 16));
    }
    return *type;
}

/* The sixteen bytes of struct push_constants that begin at `offset`. */
static struct val pushed_row(struct sb *b, size_t offset)
{
    uint32_t *id = sb_remembered(b, SpvOpVariable, WORDS(NAMED_PUSH_CONSTANTS));
    if (!*id) {
        uint32_t rows = rows_type(b, sizeof(struct push_constants) / 16);
        *id = sb_global(b, SpvStorageClassPushConstant, block_type(b, rows), 0);
    }
    return sb_load(b, block_member(b, SpvStorageClassPushConstant, *id, KIND_FLOAT, 4, sb_uint(offset / 16)));
}

struct val sb_target_count(struct sb *b, size_t offset)
{
    b->spirv->reads_target_counts = true;
    struct val counts = sb_bitcast(b, pushed_row(b, offsetof(struct push_constants, targets)), KIND_UINT);
    return sb_slice(b, counts, offset / sizeof(uint32_t), 1);
}

struct val sb_load_viewport_fit(struct sb *b)
{
    return pushed_row(b, offsetof(struct push_constants, fit));
}

void sb_output_position(struct sb *b, struct val position, struct val viewport)
{
    b->exact = true;
    struct val fit = viewport.count ? sb_uniform(b, UNIFORM_VIEWPORTS, viewport) : sb_load_viewport_fit(b);
    struct val w = sb_w(b, position);
    struct val offset = sb_mul(b, sb_slice(b, fit, 2, 2), w);
    struct val scale = sb_xy(b, fit);
    struct val xy = sb_fma(b, sb_xy(b, position), scale, offset);
    b->exact = false;

    struct place place = sb_builtin(b, SpvStorageClassOutput, SpvBuiltInPosition, KIND_FLOAT, 4, 0);
    sb_decorate(b, WORDS(place.id, SpvDecorationInvariant));
    sb_store(b, place, sb_merge(b, position, 3, xy));
}

void sb_output_point_size(struct sb *b, struct val size)
{
    if (b->stage != STAGE_VERTEX)
        sb_capability(b,
                      b->stage == STAGE_GEOMETRY ? SpvCapabilityGeometryPointSize : SpvCapabilityTessellationPointSize);
    sb_store(b, sb_builtin(b, SpvStorageClassOutput, SpvBuiltInPointSize, KIND_FLOAT, 1, 0), size);
}

/* Entries are packed in order into the free locations. Returns four times the location, plus the component. */
static unsigned capture_position(const struct stream_output_entry *entries, unsigned wanted, uint64_t taken)
{
    unsigned location = 0;
    unsigned used = 0;
    for (unsigned i = 0; i <= wanted; i++) {
        if (!i || used + entries[i].component_count > 4 || entries[i].stream != entries[i - 1].stream) {
            location = __builtin_ctzll(~taken | 1ull << 63);
            taken |= 1ull << location;
            used = 0;
        }
        used += entries[i].component_count;
    }
    return 4 * location + used - entries[wanted].component_count;
}

/* Each entry has a variable of its own: Direct3D captures the position before the viewport fit, and any component any
 * number of times. */
void sb_capture(struct sb *b, unsigned nth_entry, uint32_t taken_locations, struct val output)
{
    const struct stream_output *captured = b->options->stream_output;
    const struct stream_output_entry *entry = &captured->entries[nth_entry];
    if (!entry->component_count)
        return;
    unsigned position = capture_position(captured->entries, nth_entry, taken_locations);
    sb_capability(b, SpvCapabilityTransformFeedback);
    sb_mode(b, WORDS(SpvExecutionModeXfb));
    struct place place = sb_place(b, SpvStorageClassOutput, KIND_FLOAT, entry->component_count, 0);
    sb_decorate(b, WORDS(place.id, SpvDecorationLocation, position / 4));
    sb_decorate(b, WORDS(place.id, SpvDecorationComponent, position % 4));
    sb_decorate(b, WORDS(place.id, SpvDecorationXfbBuffer, entry->buffer));
    sb_decorate(b, WORDS(place.id, SpvDecorationXfbStride, captured->strides[entry->buffer]));
    sb_decorate(b, WORDS(place.id, SpvDecorationOffset, entry->offset));
    sb_store(b, place, sb_slice(b, output, entry->first, entry->component_count));
}

static uint32_t *bound_id(struct sb *b, struct binding binding)
{
    uint32_t form = binding.shape << 8 | (binding.number & NUMBER_IF_DEPTH);
    return sb_remembered(b, SpvOpVariable, WORDS(NAMED_BINDING, binding.type, binding.slot, form));
}

static uint32_t bind(struct sb *b, struct binding binding, SpvStorageClass storage, uint32_t type)
{
    uint32_t *id = bound_id(b, binding);
    if (!*id) {
        *id = sb_global(b, storage, type, 0);
        ARRAY_PUSH(b->bound, (struct bound_variable){ binding, *id });
    }
    return *id;
}

struct val sb_uniform(struct sb *b, unsigned slot, struct val row)
{
    if (!row.id && row.bits >= UNIFORM_ROWS)
        return sb_widen(b, sb_float(0), 4);
    struct binding binding = { .type = BINDING_UNIFORM, .slot = slot };
    uint32_t block = *bound_id(b, binding);
    if (!block)
        block = bind(b, binding, SpvStorageClassUniform, block_type(b, rows_type(b, UNIFORM_ROWS)));
    return sb_load(b, block_member(b, SpvStorageClassUniform, block, KIND_FLOAT, 4, row));
}

uint32_t sb_buffer_variable(struct sb *b, struct binding binding)
{
    uint32_t words = sb_declare_type(b, SpvOpTypeRuntimeArray, WORDS(sb_type(b, KIND_UINT, 1)));
    sb_decorate(b, WORDS(words, SpvDecorationArrayStride, 4));
    uint32_t id = bind(b, binding, SpvStorageClassStorageBuffer, block_type(b, words));
    decorate_if(b, id, binding.type == BINDING_BUFFER, SpvDecorationNonWritable);
    return id;
}

struct place sb_buffer_word(struct sb *b, struct binding binding, struct val index)
{
    return block_member(b, SpvStorageClassStorageBuffer, sb_buffer_variable(b, binding), KIND_UINT, 1, index);
}

struct val sb_buffer_length(struct sb *b, struct binding binding)
{
    return sb_raw(b, SpvOpArrayLength, KIND_UINT, 1, WORDS(sb_buffer_variable(b, binding), 0));
}

static uint32_t image_type(struct sb *b, struct binding binding, SpvImageFormat format)
{
    const struct shape_facts *shape = &shape_facts[binding.shape];
    bool is_storage = binding.type == BINDING_STORAGE_IMAGE || binding.type == BINDING_STORAGE_TEXELS;
    if (shape->dimension == SpvDim1D)
        sb_capability(b, is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (shape->dimension == SpvDimBuffer)
        sb_capability(b, is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    if (binding.shape == SHAPE_CUBE_ARRAY)
        sb_capability(b, SpvCapabilitySampledCubeArray);
    uint32_t texel = sb_type(b, binding.number & ~NUMBER_IF_DEPTH, 1);
    return sb_declare_type(
        b, SpvOpTypeImage,
        WORDS(texel, shape->dimension, 0, shape->layered, shape->multisampled, is_storage ? 2 : 1, format));
}

uint32_t sb_image_variable(struct sb *b, struct binding binding, SpvImageFormat format)
{
    uint32_t type = image_type(b, binding, format);
    if (format != SpvImageFormatUnknown)
        binding.number |= NUMBER_ATOMIC;
    return bind(b, binding, SpvStorageClassUniformConstant, type);
}

uint32_t sb_image(struct sb *b, struct binding binding, SpvImageFormat format)
{
    uint32_t variable = sb_image_variable(b, binding, format);
    return sb_typed(b, SpvOpLoad, image_type(b, binding, format), WORDS(variable));
}

uint32_t sb_sampled_image(struct sb *b, struct binding image, unsigned sampler)
{
    uint32_t sampler_type = sb_declare_type(b, SpvOpTypeSampler, nullptr, 0);
    /* Integers cannot be filtered. A binding of their own leaves the sampler's filter to the other textures. */
    struct binding binding = { .type = BINDING_SAMPLER, .slot = sampler, .shape = binding_has_integers(image) };
    uint32_t variable = bind(b, binding, SpvStorageClassUniformConstant, sampler_type);
    b->spirv->sampled_slots[sampler][image.slot / 32] |= 1u << image.slot % 32;
    uint32_t sampler_id = sb_typed(b, SpvOpLoad, sampler_type, WORDS(variable));
    uint32_t image_id = sb_image(b, image, SpvImageFormatUnknown);
    uint32_t type = sb_declare_type(b, SpvOpTypeSampledImage, WORDS(image_type(b, image, SpvImageFormatUnknown)));
    return sb_typed(b, SpvOpSampledImage, type, WORDS(image_id, sampler_id));
}

static void note_comparison(struct sb *b, struct binding image)
{
    uint32_t id = *bound_id(b, image);
    FOR_EACH_ITEM (bound, b->bound)
        bound->binding.number |= bound->id == id ? NUMBER_COMPARED : 0;
}

static SpvOp sampling_op(const struct sb_sampling *sampling, bool is_explicit)
{
    bool compares = sampling->reference.count;
    if (sampling->gather)
        return compares ? SpvOpImageDrefGather : SpvOpImageGather;
    if (is_explicit)
        return compares ? SpvOpImageSampleDrefExplicitLod : SpvOpImageSampleExplicitLod;
    return compares ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleImplicitLod;
}

/* Takes what the image's shape needs of each vector, and gives four components. */
struct val sb_sample(struct sb *b, const struct sb_sampling *sampling)
{
    const struct shape_facts *shape = &shape_facts[sampling->image.shape];
    uint32_t words[8] = { 0, sb_id(b, sb_slice(b, sampling->coordinates, 0, shape->axes + shape->layered)) };
    size_t count = 2;
    if (sampling->reference.count)
        words[count++] = sb_id(b, sampling->reference);
    else if (sampling->gather)
        words[count++] = sb_id(b, sb_uint(sampling->gathered_component));

    uint32_t *mask = &words[count++];
    if (sampling->dx.count) {
        *mask = SpvImageOperandsGradMask;
        words[count++] = sb_id(b, sb_slice(b, sampling->dx, 0, shape->axes));
        words[count++] = sb_id(b, sb_slice(b, sampling->dy, 0, shape->axes));
    } else if (!sampling->gather && (sampling->level.count || b->stage != STAGE_PIXEL)) {
        *mask = SpvImageOperandsLodMask;
        words[count++] = sb_id(b, sampling->level.count ? sampling->level : sb_float(0));
    } else if (!sampling->gather && sampling->bias.count) {
        *mask = SpvImageOperandsBiasMask;
        words[count++] = sb_id(b, sampling->bias);
    }
    SpvOp op = sampling_op(sampling, *mask & ~SpvImageOperandsBiasMask);
    if (sampling->offset.count) {
        if (sampling->offset_varies)
            sb_capability(b, SpvCapabilityImageGatherExtended);
        *mask |= sampling->offset_varies ? SpvImageOperandsOffsetMask : SpvImageOperandsConstOffsetMask;
        words[count++] = sb_id(b, sampling->offset);
    }

    words[0] = sb_sampled_image(b, sampling->image, sampling->sampler);
    if (sampling->reference.count)
        note_comparison(b, sampling->image);
    unsigned components = sampling->reference.count && !sampling->gather ? 1 : 4;
    enum kind kind = sampling->image.number & ~NUMBER_IF_DEPTH;
    return sb_widen(b, sb_raw(b, op, kind, components, words, count - !*mask), 4);
}
