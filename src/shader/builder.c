/* The module: sections, types, constants and variables. */
#include "shader/builder.h"

static void append(word_array *array, const uint32_t *words, size_t count)
{
    if (!count)
        return;
    ARRAY_RESERVE(*array, count);
    memcpy(array->items + array->count, words, count * sizeof(*words));
    array->count += count;
}

static void append_instruction(word_array *array, SpvOp op, const uint32_t *head, size_t head_count,
                               const uint32_t *words, size_t count)
{
    ARRAY_PUSH(*array, (uint32_t)(1 + head_count + count) << SpvWordCountShift | op);
    append(array, head, head_count);
    append(array, words, count);
}

void sb_begin(struct sb *b, enum stage stage, const struct emit_options *options, struct spirv *spirv)
{
    *spirv = (struct spirv){};
    *b = (struct sb){ .stage = stage, .options = options, .spirv = spirv, .last_id = SB_GLSL };
    sb_capability(b, SpvCapabilityShader);
    if (stage == STAGE_PIXEL)
        sb_mode(b, WORDS(SpvExecutionModeOriginUpperLeft));
}

static int compare_bound(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct binding));
}

/* Sorted bindings let more shaders share a layout, and put our own uniforms after the application's. */
static void number_bindings(struct sb *b)
{
    if (b->bound.count)
        qsort(b->bound.items, b->bound.count, sizeof(*b->bound.items), compare_bound);
    FOR_EACH_ITEM (bound, b->bound) {
        sb_decorate(b, WORDS(bound->id, SpvDecorationDescriptorSet, b->stage == STAGE_COMPUTE ? 0 : b->stage));
        sb_decorate(b, WORDS(bound->id, SpvDecorationBinding, b->spirv->bindings.count));
        ARRAY_PUSH(b->spirv->bindings, bound->binding);
    }
}

static void append_entry_point(struct sb *b, word_array *module)
{
    static const SpvExecutionModel models[STAGE_COUNT] = {
        [STAGE_VERTEX] = SpvExecutionModelVertex,
        [STAGE_PIXEL] = SpvExecutionModelFragment,
        [STAGE_GEOMETRY] = SpvExecutionModelGeometry,
        [STAGE_HULL] = SpvExecutionModelTessellationControl,
        [STAGE_DOMAIN] = SpvExecutionModelTessellationEvaluation,
        [STAGE_COMPUTE] = SpvExecutionModelGLCompute,
    };
    uint32_t import[5] = { SB_GLSL };
    memcpy(import + 1, "GLSL.std.450", sizeof("GLSL.std.450"));
    uint32_t entry[4] = { models[b->stage], SB_MAIN };
    memcpy(entry + 2, "main", sizeof("main"));

    append_instruction(module, SpvOpExtInstImport, import, COUNT_OF(import), nullptr, 0);
    append_instruction(module, SpvOpMemoryModel, WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450), nullptr, 0);
    append_instruction(module, SpvOpEntryPoint, entry, COUNT_OF(entry), b->variables.items, b->variables.count);
}

void sb_finish(struct sb *b)
{
    enum { VERSION_1_6 = 0x10600 };
    number_bindings(b);

    word_array module = {};
    append(&module, WORDS(SpvMagicNumber, VERSION_1_6, 0, b->last_id + 1, 0));
    for (int section = 0; section < SECTION_COUNT; section++) {
        if (section == SECTION_MODES)
            append_entry_point(b, &module);
        append(&module, b->sections[section].items, b->sections[section].count);
        free(b->sections[section].items);
    }
    b->spirv->words.items = module.items;
    b->spirv->words.count = module.count;
    b->spirv->words.capacity = module.capacity;

    free(b->variables.items);
    free(b->bound.items);
    map_clear(&b->ids);
}

void spirv_free(struct spirv *spirv)
{
    free(spirv->words.items);
    free(spirv->bindings.items);
    *spirv = (struct spirv){};
}

uint32_t sb_new_id(struct sb *b)
{
    return ++b->last_id;
}

/* Code that follows a jump gets a block that nothing reaches. */
static word_array *open_section(struct sb *b, enum section section)
{
    if (section == SECTION_CODE && !b->in_block)
        sb_label(b, sb_new_id(b));
    return &b->sections[section];
}

void sb_write(struct sb *b, enum section section, SpvOp op, const uint32_t *words, size_t count)
{
    append_instruction(open_section(b, section), op, words, count, nullptr, 0);
}

uint32_t *sb_remembered(struct sb *b, SpvOp op, const uint32_t *words, size_t count)
{
    uint32_t key[10] = { op };
    for (size_t i = 0; i < count; i++)
        key[1 + i] = words[i];
    size_t size = (1 + count) * sizeof(*key);
    uint32_t *id = map_find(&b->ids, key, size);
    return id ? id : map_add(&b->ids, key, size, sizeof(*id));
}

static void write_once(struct sb *b, enum section section, SpvOp op, const uint32_t *words, size_t count)
{
    uint32_t *written = sb_remembered(b, op, words, count);
    if (!*written)
        sb_write(b, section, op, words, count);
    *written = true;
}

void sb_capability(struct sb *b, SpvCapability capability)
{
    write_once(b, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));
}

void sb_extension(struct sb *b, const char *name)
{
    uint32_t words[9] = {};
    strncpy((char *)words, name, sizeof(words) - 1);
    write_once(b, SECTION_EXTENSIONS, SpvOpExtension, words, strlen((char *)words) / sizeof(*words) + 1);
}

void sb_mode(struct sb *b, const uint32_t *words, size_t count)
{
    uint32_t mode[5] = { SB_MAIN };
    memcpy(mode + 1, words, count * sizeof(*words));
    write_once(b, SECTION_MODES, SpvOpExecutionMode, mode, count + 1);
}

void sb_decorate(struct sb *b, const uint32_t *words, size_t count)
{
    write_once(b, SECTION_DECORATIONS, SpvOpDecorate, words, count);
}

uint32_t sb_declare_type(struct sb *b, SpvOp op, const uint32_t *words, size_t count)
{
    uint32_t *id = sb_remembered(b, op, words, count);
    if (!*id) {
        *id = sb_new_id(b);
        append_instruction(&b->sections[SECTION_GLOBALS], op, id, 1, words, count);
    }
    return *id;
}

static uint32_t scalar_type(struct sb *b, enum kind kind)
{
    switch (kind) {
    case KIND_FLOAT:
        return sb_declare_type(b, SpvOpTypeFloat, WORDS(32));
    case KIND_DOUBLE:
        sb_capability(b, SpvCapabilityFloat64);
        return sb_declare_type(b, SpvOpTypeFloat, WORDS(64));
    case KIND_BOOL:
        return sb_declare_type(b, SpvOpTypeBool, nullptr, 0);
    default:
        return sb_declare_type(b, SpvOpTypeInt, WORDS(32, kind == KIND_SINT));
    }
}

uint32_t sb_type(struct sb *b, enum kind kind, unsigned count)
{
    uint32_t *type = &b->value_types[kind][count];
    if (!*type) {
        uint32_t scalar = scalar_type(b, kind);
        *type = count == 1 ? scalar : sb_declare_type(b, SpvOpTypeVector, WORDS(scalar, count));
    }
    return *type;
}

/* `words` begins with the type. */
static uint32_t declare_constant(struct sb *b, SpvOp op, const uint32_t *words, size_t count)
{
    uint32_t *id = sb_remembered(b, op, words, count);
    if (!*id) {
        *id = sb_new_id(b);
        append_instruction(&b->sections[SECTION_GLOBALS], op, WORDS(words[0], *id), words + 1, count - 1);
    }
    return *id;
}

/* A known double holds the bits of a float. */
static uint32_t scalar_constant(struct sb *b, enum kind kind, uint32_t bits)
{
    uint32_t words[3] = { sb_type(b, kind, 1), bits };
    if (kind == KIND_BOOL)
        return declare_constant(b, bits ? SpvOpConstantTrue : SpvOpConstantFalse, words, 1);
    if (kind != KIND_DOUBLE)
        return declare_constant(b, SpvOpConstant, words, 2);
    double value = float_from_bits(bits);
    memcpy(words + 1, &value, sizeof(value));
    return declare_constant(b, SpvOpConstant, words, 3);
}

static uint32_t vector_constant(struct sb *b, enum kind kind, const uint32_t *bits, unsigned count)
{
    uint32_t words[5] = { sb_type(b, kind, count) };
    for (unsigned i = 0; i < count; i++)
        words[1 + i] = scalar_constant(b, kind, bits[i]);
    return count == 1 ? words[1] : declare_constant(b, SpvOpConstantComposite, words, 1 + count);
}

uint32_t sb_id(struct sb *b, struct val value)
{
    uint32_t bits[4] = { value.bits, value.bits, value.bits, value.bits };
    return value.id ? value.id : vector_constant(b, value.kind, bits, value.count);
}

struct val sb_constant_vector(struct sb *b, enum kind kind, const uint32_t *bits, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        if (bits[i] != bits[0])
            return (struct val){ .id = vector_constant(b, kind, bits, count), .kind = kind, .count = count };
    }
    return (struct val){ .bits = bits[0], .kind = kind, .count = count };
}

uint32_t sb_typed(struct sb *b, SpvOp op, uint32_t type, const uint32_t *words, size_t count)
{
    uint32_t id = sb_new_id(b);
    append_instruction(open_section(b, SECTION_CODE), op, WORDS(type, id), words, count);
    return id;
}

struct val sb_raw(struct sb *b, SpvOp op, enum kind kind, unsigned count, const uint32_t *words, size_t word_count)
{
    uint32_t id = sb_typed(b, op, sb_type(b, kind, count), words, word_count);
    bool is_arithmetic = op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv || op == SpvOpDot ||
                         (op == SpvOpExtInst && words[1] == GLSLstd450Fma);
    /* FPFastMathDefault excludes NoContraction. */
    if (b->exact && is_arithmetic && b->has_fast_math_default)
        sb_write(b, SECTION_DECORATIONS, SpvOpDecorate,
                 WORDS(id, SpvDecorationFPFastMathMode, SpvFPFastMathModeNSZMask));
    else if (b->exact && is_arithmetic)
        sb_write(b, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationNoContraction));
    return (struct val){ .id = id, .kind = kind, .count = count };
}

struct val sb_apply(struct sb *b, SpvOp op, enum kind kind, unsigned count, const struct val *values, size_t number)
{
    uint32_t ids[4] = {};
    for (size_t i = 0; i < number; i++)
        ids[i] = sb_id(b, values[i]);
    return sb_raw(b, op, kind, count, ids, number);
}

uint32_t sb_global(struct sb *b, SpvStorageClass storage, uint32_t type, uint32_t initial_id)
{
    uint32_t pointer = sb_declare_type(b, SpvOpTypePointer, WORDS(storage, type));
    uint32_t words[] = { pointer, sb_new_id(b), storage, initial_id };
    sb_write(b, SECTION_GLOBALS, SpvOpVariable, words, initial_id ? 4 : 3);
    ARRAY_PUSH(b->variables, words[1]);
    if (storage == SpvStorageClassOutput && b->stream)
        sb_decorate(b, WORDS(words[1], SpvDecorationStream, b->stream));
    return words[1];
}

static uint32_t place_type(struct sb *b, enum kind kind, unsigned count, uint32_t length)
{
    uint32_t element = sb_type(b, kind, count);
    return length ? sb_declare_type(b, SpvOpTypeArray, WORDS(element, sb_id(b, sb_uint(length)))) : element;
}

struct place sb_place(struct sb *b, SpvStorageClass storage, enum kind kind, unsigned count, uint32_t length)
{
    return (struct place){ sb_global(b, storage, place_type(b, kind, count, length), 0), length, storage, kind, count };
}

struct place sb_zeroed(struct sb *b, enum kind kind, unsigned count, uint32_t length)
{
    uint32_t type = place_type(b, kind, count, length);
    uint32_t id = sb_global(b, SpvStorageClassPrivate, type, declare_constant(b, SpvOpConstantNull, WORDS(type)));
    return (struct place){ id, length, SpvStorageClassPrivate, kind, count };
}

struct place sb_table(struct sb *b, const uint32_t *rows, uint32_t length)
{
    uint32_t type = place_type(b, KIND_UINT, 4, length);
    uint32_t *ids = allocate(length * sizeof(*ids));
    for (size_t i = 0; i < length; i++)
        ids[i] = vector_constant(b, KIND_UINT, rows + 4 * i, 4);
    uint32_t table = sb_new_id(b);
    append_instruction(&b->sections[SECTION_GLOBALS], SpvOpConstantComposite, WORDS(type, table), ids, length);
    free(ids);
    uint32_t id = sb_global(b, SpvStorageClassPrivate, type, table);
    return (struct place){ id, length, SpvStorageClassPrivate, KIND_UINT, 4 };
}

struct place sb_variable(struct sb *b, struct val first_value)
{
    struct place place = sb_place(b, SpvStorageClassPrivate, first_value.kind, first_value.count, 0);
    sb_store(b, place, first_value);
    return place;
}

struct place sb_at(struct sb *b, struct place place, struct val index)
{
    struct place part = { .storage = place.storage, .kind = place.kind, .count = place.length ? place.count : 1 };
    uint32_t pointer = sb_declare_type(b, SpvOpTypePointer, WORDS(part.storage, sb_type(b, part.kind, part.count)));
    part.id = sb_typed(b, SpvOpAccessChain, pointer, WORDS(place.id, sb_id(b, index)));
    return part;
}

struct val sb_load(struct sb *b, struct place place)
{
    return sb_raw(b, SpvOpLoad, place.kind, place.count, WORDS(place.id));
}

void sb_store(struct sb *b, struct place place, struct val value)
{
    value = sb_widen(b, sb_bitcast(b, value, place.kind), place.count);
    sb_write(b, SECTION_CODE, SpvOpStore, WORDS(place.id, sb_id(b, value)));
}

void sb_store_masked(struct sb *b, struct place place, unsigned mask, struct val packed)
{
    packed = sb_bitcast(b, packed, place.kind);
    if (mask != (1u << place.count) - 1)
        packed = sb_merge(b, sb_load(b, place), mask, packed);
    sb_store(b, place, packed);
}
