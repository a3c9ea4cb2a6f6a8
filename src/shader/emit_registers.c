/* Operands. Every register holds four floats, whatever its bits mean. */
#include "shader/emitter.h"

struct val load_index(struct emitter *e, struct index index)
{
    if (!index.relative)
        return sb_uint(index.offset);
    const struct operand *added = &e->program->operands.items[index.relative - 1];
    return sb_add(e->b, load_operand(e, added, KIND_UINT, 1), sb_uint(index.offset));
}

/* Indexing past a shader's own array may fault a GPU. */
static struct place clamped_element(struct sb *b, struct place array, struct val index)
{
    return sb_at(b, array, sb_min(b, index, sb_uint(array.length - 1)));
}

static struct place temp_register(struct emitter *e, struct index index)
{
    if (index.relative || index.offset >= MAX_TEMPS) {
        REFUSE(e, "no such temporary register");
        index.offset = 0;
    }
    ARRAY_REACH(e->temps, index.offset);
    struct place *temp = &e->temps.items[index.offset];
    if (!temp->id)
        *temp = sb_zeroed(e->b, KIND_FLOAT, 4, 0);
    return *temp;
}

static struct place indexable_register(struct emitter *e, const struct operand *operand)
{
    uint32_t reg = operand->index[0].offset;
    if (reg >= e->program->indexable_lengths.count || !e->program->indexable_lengths.items[reg]) {
        REFUSE(e, "x%u is not declared", reg);
        return temp_register(e, (struct index){});
    }
    ARRAY_REACH(e->indexables, reg);
    struct place *array = &e->indexables.items[reg];
    if (!array->id) /* A spare element takes stray writes. */
        *array = sb_place(e->b, SpvStorageClassPrivate, KIND_FLOAT, 4, e->program->indexable_lengths.items[reg] + 1);
    return clamped_element(e->b, *array, load_index(e, operand->index[1]));
}

struct place output_register(struct emitter *e, struct val reg)
{
    if (!e->outputs.id) {
        unsigned length = 1; /* the spare */
        FOR_EACH_ITEM (port, e->program->ports) {
            if (port->file != FILE_INPUT)
                length = MAX(length, port->reg + 2u);
        }
        e->outputs = sb_zeroed(e->b, KIND_FLOAT, 4, length);
    }
    return clamped_element(e->b, e->outputs, reg);
}

/* No id if the operand is not one of the shader's own variables. */
static struct place variable_register(struct emitter *e, const struct operand *operand)
{
    if (operand->file == FILE_TEMP)
        return temp_register(e, operand->index[0]);
    if (operand->file == FILE_INDEXABLE)
        return indexable_register(e, operand);
    if (operand->file == FILE_OUTPUT || (operand->file == FILE_PATCH_CONSTANT && e->b->stage == STAGE_HULL))
        return output_register(e, load_index(e, operand->index[0]));
    return (struct place){};
}

/* The decoder ends the table with a row of zeros. */
static struct val load_table(struct emitter *e, struct index index)
{
    if (!e->program->table.count)
        return sb_uint(REFUSE(e, "there is no immediate constant buffer"));
    if (!e->table.id)
        e->table = sb_table(e->b, e->program->table.items, e->program->table.count / 4);
    return sb_load(e->b, clamped_element(e->b, e->table, load_index(e, index)));
}

static struct val load_uniform(struct emitter *e, const struct operand *operand)
{
    if (operand->index[0].relative || operand->index[0].offset >= UNIFORM_KEY)
        return sb_uint(REFUSE(e, "no such constant buffer"));
    return sb_uniform(e->b, operand->index[0].offset, load_index(e, operand->index[1]));
}

static struct val load_class_instance(struct emitter *e, struct index index)
{
    struct val row = sb_bitcast(e->b, sb_uniform(e->b, UNIFORM_KEY, load_index(e, index)), KIND_UINT);
    return sb_and(e->b, row, sb_uint(UINT16_MAX));
}

/* A scalar, or four components. */
static struct val load_register(struct emitter *e, const struct operand *operand)
{
    struct place variable = variable_register(e, operand);
    if (variable.id)
        return sb_load(e->b, variable);
    switch (operand->file) {
    case FILE_UNIFORM:
        return load_uniform(e, operand);
    case FILE_TABLE:
        return load_table(e, operand->index[0]);
    case FILE_THIS:
        return load_class_instance(e, operand->index[0]);
    case FILE_INPUT:
    case FILE_OUTPUT_CONTROL_POINT:
    case FILE_PATCH_CONSTANT:
        return load_input(e, operand);
    default:
        return load_system_file(e, operand->file);
    }
}

static struct val load_components(struct emitter *e, const struct operand *operand, enum kind kind, unsigned mask)
{
    uint8_t components[4] = {};
    uint32_t bits[4] = {};
    unsigned count = 0;
    FOR_EACH_BIT (i, mask) {
        bits[count] = operand->immediate[operand->swizzle[i]];
        components[count++] = operand->swizzle[i];
    }
    if (operand->file == FILE_IMMEDIATE)
        return sb_bitcast(e->b, sb_constant_vector(e->b, kind == KIND_DOUBLE ? KIND_UINT : kind, bits, count), kind);
    return sb_bitcast(e->b, sb_swizzle(e->b, load_register(e, operand), components, count), kind);
}

static struct val apply_legacy_modifiers(struct emitter *e, const struct operand *operand, struct val value)
{
    struct sb *b = e->b;
    if (operand->modifiers & MODIFIER_CLAMP)
        value = sb_clamp(b, value, sb_float(-1), sb_float(1));
    if (operand->modifiers & (MODIFIER_OVER_Z | MODIFIER_OVER_W))
        value = legacy_divide(b, value,
                              load_components(e, operand, KIND_FLOAT, operand->modifiers & MODIFIER_OVER_Z ? 4 : 8));
    if (operand->modifiers & MODIFIER_COMPLEMENT)
        value = sb_sub(b, sb_float(1), value);
    if (operand->modifiers & MODIFIER_BIAS)
        value = sb_sub(b, value, sb_float(0.5f));
    if (operand->modifiers & MODIFIER_DOUBLE)
        value = sb_add(b, value, value);
    return value;
}

struct val load_operand(struct emitter *e, const struct operand *operand, enum kind kind, unsigned mask)
{
    struct val value = load_components(e, operand, kind, mask);
    if (kind == KIND_FLOAT)
        value = apply_legacy_modifiers(e, operand, value);
    if (operand->modifiers & MODIFIER_ABS)
        value = sb_abs(e->b, value);
    return operand->modifiers & MODIFIER_NEGATE ? sb_negate(e->b, value) : value;
}

static struct val apply_predicate(struct emitter *e, struct place place, unsigned mask, struct val value)
{
    struct sb *b = e->b;
    const struct operand *predicate = &e->program->operands.items[e->instruction->predicate - 1];
    struct val is_clear = sb_is(b, load_operand(e, predicate, KIND_UINT, mask), 0);
    struct val old = sb_masked(b, sb_load(b, place), mask);
    return e->instruction->if_zero ? sb_select(b, is_clear, value, old) : sb_select(b, is_clear, old, value);
}

void store_operand(struct emitter *e, const struct operand *operand, struct val value)
{
    struct sb *b = e->b;
    const struct instruction *instruction = e->instruction;
    if (operand->file == FILE_NULL || !operand->mask)
        return;
    if (value.count == 4)
        value = sb_masked(b, value, operand->mask);
    if (instruction->shift && value.kind == KIND_FLOAT)
        value = sb_mul(b, value, sb_float((float)(1 << (8 + instruction->shift)) / 256));
    if (instruction->saturate && (value.kind == KIND_FLOAT || value.kind == KIND_DOUBLE))
        value = sb_saturate(b, value);
    value = sb_bitcast(b, value, KIND_FLOAT);

    struct place place = variable_register(e, operand);
    if (!place.id) {
        store_system_file(e, operand->file, sb_x(b, value));
        return;
    }
    if (instruction->predicate)
        value = apply_predicate(e, place, operand->mask, value);
    sb_store_masked(b, place, operand->mask, value);
}
