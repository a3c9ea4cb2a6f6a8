/* Unordered access, raw and structured buffers, shared memory, atomics and barriers. */
#include "shader/emitter.h"

static bool holds_words(const struct resource *resource)
{
    return resource->words || resource->binding.type == BINDING_BUFFER ||
           resource->binding.type == BINDING_STORAGE_BUFFER;
}

static bool is_storage_image(const struct resource *resource)
{
    return resource->binding.type == BINDING_STORAGE_IMAGE || resource->binding.type == BINDING_STORAGE_TEXELS;
}

/* A barrier orders only coherent accesses, even within a group. */
static void mark_coherent(struct emitter *e, const struct resource *resource, uint32_t variable)
{
    if (resource->binding.type != BINDING_BUFFER && (resource->coherent || e->program->orders_storage))
        sb_decorate(e->b, WORDS(variable, SpvDecorationCoherent));
}

/* `first` is from word_index, and `word` is below its `length`. */
static struct place word_at(struct emitter *e, const struct resource *resource, struct val first, uint32_t word)
{
    struct sb *b = e->b;
    if (!resource->words) {
        mark_coherent(e, resource, sb_buffer_variable(b, resource->binding));
        return sb_buffer_word(b, resource->binding, window_word_index(e, resource, sb_add(b, first, sb_uint(word))));
    }
    size_t slot = resource - e->program->shared.items;
    ARRAY_REACH(e->shared, slot);
    if (!e->shared.items[slot].id)
        e->shared.items[slot] = sb_place(b, SpvStorageClassWorkgroup, KIND_UINT, 1, resource->words);
    return sb_at(b, e->shared.items[slot], sb_add(b, first, sb_uint(MIN(word, resource->words - 1))));
}

/* Where an access of `length` words begins. `element` is absent for a raw buffer. Shared memory has no bounds checks,
 * so the access is kept inside it as a whole: clamping each word would stop the driver from joining them. */
static struct val word_index(struct emitter *e, const struct resource *resource, struct val element, struct val byte,
                             uint32_t length)
{
    struct sb *b = e->b;
    struct val index = sb_shift_right(b, byte, sb_uint(2));
    uint32_t stride = element.count ? resource->stride / 4 : 0;
    /* Clamping the element also leaves the alignment for the driver to see. */
    bool clamps_element = stride && resource->words >= stride && !index.id && index.bits + length <= stride;
    if (stride) {
        /* Otherwise a wild element must stay out of range, where the multiplication would wrap it back. */
        uint32_t last = clamps_element ? resource->words / stride - 1 : INT32_MAX / resource->stride;
        index = sb_add(b, sb_mul(b, sb_min(b, element, sb_uint(last)), sb_uint(stride)), index);
    }
    if (!resource->words || clamps_element)
        return index;
    return sb_min(b, index, sb_uint(resource->words - MIN(length, resource->words)));
}

static struct val addressed_word(struct emitter *e, const struct resource *resource, uint32_t length)
{
    bool is_structured = e->operand_count == 4;
    return word_index(e, resource, is_structured ? e->sources[1] : NO_VALUE, e->sources[1 + is_structured], length);
}

struct val emit_read_words(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct operand *operand = &e->operands[e->operand_count - 1];
    const struct resource *resource = operand_resource(e, operand);
    if (!resource || !holds_words(resource))
        return sb_uint(REFUSE(e, "this resource is neither raw nor structured"));
    uint32_t length = 1;
    FOR_EACH_BIT (i, e->operands[0].mask)
        length = MAX(length, operand->swizzle[i] + 1u);
    struct val first = addressed_word(e, resource, length);
    struct val words[4];
    unsigned count = 0;
    FOR_EACH_BIT (i, e->operands[0].mask)
        words[count++] = sb_load(b, word_at(e, resource, first, operand->swizzle[i]));
    return count ? sb_join(b, words, count) : NO_VALUE;
}

static const struct resource *written_resource(struct emitter *e, const struct operand *operand)
{
    if (operand->file != FILE_TEXTURE)
        return operand_resource(e, operand);
    REFUSE(e, "a shader resource cannot be written");
    return nullptr;
}

struct val emit_write_words(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct resource *resource = written_resource(e, &e->operands[0]);
    if (!resource || !holds_words(resource))
        return sb_uint(REFUSE(e, "this resource is neither raw nor structured"));
    struct val first = addressed_word(e, resource, bit_width(e->operands[0].mask | 1));
    FOR_EACH_BIT (i, e->operands[0].mask) {
        struct val word = sb_slice(b, e->sources[e->operand_count - 1], i, 1);
        sb_store(b, word_at(e, resource, first, i), word);
    }
    return NO_VALUE;
}

static const struct resource *storage_image(struct emitter *e, const struct operand *operand, SpvCapability formatless)
{
    const struct resource *image = operand_resource(e, operand);
    if (!image || !is_storage_image(image)) {
        REFUSE(e, "this resource is not a typed unordered access view");
        return nullptr;
    }
    if (!image->has_atomics)
        sb_capability(e->b, formatless);
    mark_coherent(e, image, sb_image_variable(e->b, image->binding, storage_format(image)));
    return image;
}

struct val emit_read_image(struct emitter *e, int detail)
{
    const struct resource *image = storage_image(e, &e->operands[2], SpvCapabilityStorageImageReadWithoutFormat);
    if (!image)
        return NO_VALUE;
    uint32_t address = sb_id(e->b, texel_address(e, image, e->sources[1]));
    struct val texel = sb_raw(e->b, SpvOpImageRead, image->binding.number, 4, WORDS(load_image(e, image), address));
    return resource_swizzle(e, &e->operands[2], window_texel(e, image, texel, true));
}

struct val emit_write_image(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct resource *image = storage_image(e, &e->operands[0], SpvCapabilityStorageImageWriteWithoutFormat);
    if (!image)
        return NO_VALUE;
    uint32_t address = sb_id(b, texel_address(e, image, e->sources[1]));
    uint32_t texel = sb_id(b, window_texel(e, image, sb_bitcast(b, e->sources[2], image->binding.number), false));
    sb_write(b, SECTION_CODE, SpvOpImageWrite, WORDS(load_image(e, image), address, texel));
    return NO_VALUE;
}

struct val emit_buffer_size(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct resource *buffer = operand_resource(e, &e->operands[1]);
    if (!buffer || buffer->binding.shape != SHAPE_BUFFER || buffer->words)
        return sb_uint(REFUSE(e, "this resource is not a buffer"));
    if (!holds_words(buffer)) {
        sb_capability(b, SpvCapabilityImageQuery);
        return sb_raw(b, SpvOpImageQuerySize, KIND_UINT, 1, WORDS(load_image(e, buffer)));
    }
    struct val words = window_word_count(e, buffer, sb_buffer_length(b, buffer->binding));
    return buffer->stride ? sb_div(b, words, sb_uint(buffer->stride / 4)) : sb_mul(b, words, sb_uint(4));
}

/* `expected` is for a compare-exchange. */
static struct val atomic(struct sb *b, SpvOp op, struct place place, struct val value, struct val expected)
{
    SpvScope scope = place.storage == SpvStorageClassWorkgroup ? SpvScopeWorkgroup : SpvScopeDevice;
    uint32_t words[6] = { place.id, sb_id(b, sb_uint(scope)) };
    size_t count = 2;
    words[count++] = sb_id(b, sb_uint(SpvMemorySemanticsMaskNone));
    if (expected.count)
        words[count++] = words[2];
    words[count++] = sb_id(b, sb_bitcast(b, value, place.kind));
    if (expected.count)
        words[count++] = sb_id(b, sb_bitcast(b, expected, place.kind));
    return sb_raw(b, op, place.kind, 1, words, count);
}

static struct place atomic_place(struct emitter *e, const struct resource *resource, struct val address)
{
    struct sb *b = e->b;
    if (holds_words(resource)) {
        struct val element = resource->stride ? sb_x(b, address) : NO_VALUE;
        struct val byte = sb_slice(b, address, !!resource->stride, 1);
        return word_at(e, resource, word_index(e, resource, element, byte, 1), 0);
    }
    struct place texel = { .storage = SpvStorageClassImage, .kind = resource->binding.number, .count = 1 };
    if (texel.kind == KIND_FLOAT)
        REFUSE(e, "an atomic operation needs integer texels");
    uint32_t pointer = sb_declare_type(b, SpvOpTypePointer, WORDS(texel.storage, sb_type(b, texel.kind, 1)));
    uint32_t variable = sb_image_variable(b, resource->binding, storage_format(resource));
    uint32_t coordinates = sb_id(b, texel_address(e, resource, address));
    texel.id = sb_typed(b, SpvOpImageTexelPointer, pointer, WORDS(variable, coordinates, sb_id(b, sb_uint(0))));
    return texel;
}

struct val emit_atomic(struct emitter *e, int op)
{
    bool has_result = e->instruction->opcode >= OP_IMM_ATOMIC_IADD;
    const struct resource *resource = written_resource(e, &e->operands[has_result]);
    if (!resource)
        return NO_VALUE;
    struct place place = atomic_place(e, resource, e->sources[has_result + 1]);
    struct val expected = op == SpvOpAtomicCompareExchange ? e->sources[has_result + 2] : NO_VALUE;
    struct val old = atomic(e->b, op, place, e->sources[e->operand_count - 1], expected);
    return has_result ? old : NO_VALUE;
}

/* Either way the result is the position of the element: the count before adding, or after taking. */
struct val emit_count(struct emitter *e, int step)
{
    struct sb *b = e->b;
    const struct resource *buffer = operand_resource(e, &e->operands[1]);
    if (!buffer || e->operands[1].file != FILE_STORAGE)
        return sb_uint(REFUSE(e, "this resource has no counter"));
    struct binding counter = { .type = BINDING_COUNTER, .slot = buffer->binding.slot, .shape = SHAPE_BUFFER };
    struct val old = atomic(b, SpvOpAtomicIAdd, sb_buffer_word(b, counter, sb_uint(0)), sb_uint(step), NO_VALUE);
    return step < 0 ? sb_add(b, old, sb_uint(step)) : old;
}

struct val emit_synchronize(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    uint32_t flags = e->instruction->controls;
    bool has_group = b->stage == STAGE_COMPUTE;
    uint32_t semantics = flags & SYNC_SHARED && has_group ? SpvMemorySemanticsWorkgroupMemoryMask : 0;
    if (flags & (SYNC_GROUP_STORAGE | SYNC_ALL_STORAGE))
        semantics |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (semantics)
        semantics |= SpvMemorySemanticsAcquireReleaseMask;

    uint32_t group = sb_id(b, sb_uint(SpvScopeWorkgroup));
    uint32_t scope = flags & SYNC_ALL_STORAGE || !has_group ? sb_id(b, sb_uint(SpvScopeDevice)) : group;
    uint32_t semantics_id = sb_id(b, sb_uint(semantics));
    if (flags & SYNC_THREADS && has_group)
        sb_write(b, SECTION_CODE, SpvOpControlBarrier, WORDS(group, scope, semantics_id));
    else if (semantics)
        sb_write(b, SECTION_CODE, SpvOpMemoryBarrier, WORDS(scope, semantics_id));
    return NO_VALUE;
}
