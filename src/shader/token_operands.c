/* The registers of shader models 1 to 3, and their declarations. */
#include "shader/token_layout.h"
#include "shader/tokens.h"

enum register_type {
    REGISTER_TEMP,
    REGISTER_INPUT,
    REGISTER_FLOAT,
    REGISTER_ADDRESS_OR_TEXTURE,
    REGISTER_RASTER_OUT,
    REGISTER_COLOR_OUT,
    REGISTER_OUTPUT,
    REGISTER_INTEGER,
    REGISTER_TARGET,
    REGISTER_DEPTH,
    REGISTER_SAMPLER,
    REGISTER_FLOAT_2,
    REGISTER_FLOAT_3,
    REGISTER_FLOAT_4,
    REGISTER_BOOLEAN,
    REGISTER_LOOP,
    REGISTER_MISCELLANEOUS = 17,
    REGISTER_LABEL,
    REGISTER_PREDICATE,
};

enum { FLOATS_PER_TYPE = 2048, MAX_FLOATS = 4 * FLOATS_PER_TYPE };
enum { OUTPUT_RASTER = 0, OUTPUT_COLOR = 3, OUTPUT_TEXTURE = 5 }; /* before vs_3_0 */

uint32_t token_next(struct token_decoder *d)
{
    if (d->end - d->at < 4 || shader_is_refused(d->error))
        return TOKEN_REFUSE(d, "the code is cut short");
    d->at += 4;
    return word_at_byte(d->bytes, d->at - 4);
}

static enum register_type register_type(uint32_t token)
{
    return BITS(token, 28, 3) | BITS(token, 11, 2) << 3;
}

/* Gives 0 after a refusal. */
static uint32_t below(struct token_decoder *d, uint32_t number, uint32_t count)
{
    return number < count ? number : TOKEN_REFUSE(d, "this shader model has no such register number %u", number);
}

static void note_semantic(struct token_decoder *d, const struct port *port)
{
    struct legacy_info *info = &d->program->legacy;
    bool is_other = legacy_location(port->semantic) == LEGACY_NO_LOCATION;
    if (port->file == FILE_INPUT && !port->system_value) {
        if (is_other || info->input_semantics[port->reg] == UINT16_MAX)
            info->input_semantics[port->reg] = port->semantic;
        info->input_count = MAX(info->input_count, port->reg + 1);
    } else if (port->file == FILE_OUTPUT && d->is_pixel) {
        info->color_outputs |= 1 << port->reg;
    } else if (port->file == FILE_OUTPUT) {
        info->output_locations |= is_other ? 0 : 1u << legacy_location(port->semantic);
        info->writes_point_size |= port->semantic == LEGACY_SEMANTIC(USAGE_POINT_SIZE, 0);
        if (d->version >= 0x30 && (is_other || info->output_semantics[port->reg] == UINT16_MAX))
            info->output_semantics[port->reg] = port->semantic;
    }
}

static struct operand add_port(struct token_decoder *d, struct port port)
{
    if (port.mask) {
        note_semantic(d, &port);
        program_add_port(d->program, port);
    }
    return whole_register(port.file, port.reg);
}

/* Before ps_3_0 the register says what an input means. Its declaration, if any, has come first. */
static struct operand implied_input(struct token_decoder *d, uint32_t reg, unsigned semantic, bool centroid)
{
    if (d->program->legacy.input_semantics[reg] != UINT16_MAX)
        return whole_register(FILE_INPUT, reg);
    struct port port = { .file = FILE_INPUT, .reg = reg, .mask = ALL_COMPONENTS, .semantic = semantic };
    port.interpolation = centroid ? INTERPOLATE_CENTROID : INTERPOLATE_LINEAR;
    return add_port(d, port);
}

static bool declares_centroid(const struct token_decoder *d)
{
    return BITS(d->token, 0, 16) == SIO_DCL && BITS(d->destination_token, 22, 1);
}

struct operand token_coordinates(struct token_decoder *d, uint32_t stage)
{
    stage = below(d, stage, LEGACY_STAGES);
    return implied_input(d, INPUT_TEXTURE + stage, LEGACY_SEMANTIC(USAGE_TEXCOORD, stage), declares_centroid(d));
}

struct operand token_sampler(struct token_decoder *d, uint32_t number)
{
    uint32_t count = !d->is_pixel ? 4 : d->version < 0x20 ? LEGACY_STAGES : MAX_SAMPLERS;
    number = below(d, number, count);
    d->program->legacy.samplers |= 1 << number;
    return whole_register(FILE_SAMPLER, number);
}

static struct operand input_register(struct token_decoder *d, uint32_t number)
{
    /* Direct3D 8 declares no inputs in the code. */
    if (!d->is_pixel && d->version < 0x20 && BITS(d->token, 0, 16) != SIO_DCL) {
        number = below(d, number, 16);
        return implied_input(d, number, token_layout_semantics[number], false);
    }
    if (!d->is_pixel || d->version >= 0x30)
        return whole_register(FILE_INPUT, below(d, number, d->is_pixel ? LEGACY_PIXEL_INPUTS : 16));
    number = below(d, number, 2);
    return implied_input(d, number, LEGACY_SEMANTIC(USAGE_COLOR, number), declares_centroid(d));
}

static struct operand output_register_of(struct token_decoder *d, enum register_type type, uint32_t number,
                                         unsigned mask)
{
    static const uint16_t raster_semantics[] = { LEGACY_SEMANTIC(USAGE_POSITION, 0), LEGACY_SEMANTIC(USAGE_FOG, 0),
                                                 LEGACY_SEMANTIC(USAGE_POINT_SIZE, 0) };
    struct port port = { .file = FILE_OUTPUT, .mask = mask };
    if (d->is_pixel != (type == REGISTER_TARGET) || (!d->is_pixel && d->version >= 0x30 && type != REGISTER_OUTPUT))
        return temp(TOKEN_REFUSE(d, "this shader model has no registers of type %u", type));
    if (type == REGISTER_TARGET) {
        port.reg = below(d, number, 4);
    } else if (d->version >= 0x30) {
        return whole_register(FILE_OUTPUT, below(d, number, LEGACY_OUTPUTS));
    } else if (type == REGISTER_RASTER_OUT) {
        port.reg = OUTPUT_RASTER + below(d, number, COUNT_OF(raster_semantics));
        port.semantic = raster_semantics[port.reg - OUTPUT_RASTER];
    } else if (type == REGISTER_COLOR_OUT) {
        port.reg = OUTPUT_COLOR + below(d, number, 2);
        port.semantic = LEGACY_SEMANTIC(USAGE_COLOR, port.reg - OUTPUT_COLOR);
    } else {
        port.reg = OUTPUT_TEXTURE + below(d, number, LEGACY_STAGES);
        port.semantic = LEGACY_SEMANTIC(USAGE_TEXCOORD, port.reg - OUTPUT_TEXTURE);
    }
    return add_port(d, port);
}

uint32_t token_note_float(struct token_decoder *d, uint32_t number)
{
    number = below(d, number, !d->is_pixel ? MAX_FLOATS : d->version < 0x20 ? 8 : d->version < 0x30 ? 32 : 224);
    d->program->legacy.float_registers = MAX(d->program->legacy.float_registers, number + 1);
    return number;
}

/* token_place_constants later says where it is. */
static struct operand float_register(struct token_decoder *d, uint32_t number)
{
    struct operand operand = whole_register(FILE_UNIFORM, LEGACY_UNIFORM_CONSTANTS);
    operand.index[1].offset = token_note_float(d, number);
    operand.modifiers = d->is_pixel && d->version < 0x20 ? MODIFIER_CLAMP : 0;
    return operand;
}

static struct operand switches_row(size_t offset)
{
    struct operand operand = whole_register(FILE_UNIFORM, LEGACY_UNIFORM_SWITCHES);
    operand.index[1].offset = offset / 16;
    return operand;
}

/* The operand's file is FILE_IMMEDIATE once defi or defb has defined the register. */
static struct operand *get_switch_definition(struct token_decoder *d, bool is_boolean, uint32_t number)
{
    auto definitions = is_boolean ? &d->booleans : &d->integers;
    number = below(d, number, d->is_pixel ? LEGACY_HARDWARE_SWITCHES : LEGACY_SOFTWARE_SWITCHES);
    d->program->legacy.switch_registers = MAX(d->program->legacy.switch_registers, number + 1);
    ARRAY_REACH(*definitions, number);
    return &definitions->items[number];
}

static struct operand integer_register(struct token_decoder *d, uint32_t number)
{
    const struct operand *definition = get_switch_definition(d, false, number);
    if (definition->file == FILE_IMMEDIATE)
        return *definition;
    d->program->legacy.integer_count = MAX(d->program->legacy.integer_count, number + 1);
    return switches_row(offsetof(struct legacy_switches, integers) + (size_t)16 * number);
}

static struct operand boolean_register(struct token_decoder *d, uint32_t number)
{
    const struct operand *definition = get_switch_definition(d, true, number);
    if (definition->file == FILE_IMMEDIATE)
        return *definition;
    d->program->legacy.boolean_count = MAX(d->program->legacy.boolean_count, number + 1);
    struct operand row = switches_row(offsetof(struct legacy_switches, booleans) + number / 8);
    struct operand word = component(row, number / 32 % 4);
    token_step(d, OP_AND, OPERANDS(temp(TEMP_SCRATCH), word, number_operand(1u << number % 32)));
    return temp(TEMP_SCRATCH);
}

static struct operand miscellaneous_register(struct token_decoder *d, uint32_t number)
{
    number = below(d, number, d->is_pixel ? 2 : 0);
    struct port port = { .file = FILE_INPUT, .reg = INPUT_POSITION + number, .mask = ALL_COMPONENTS };
    port.system_value = number ? SYSTEM_FRONT_FACE : SYSTEM_POSITION;
    return add_port(d, port);
}

static struct operand find_register(struct token_decoder *d, uint32_t token, unsigned written)
{
    enum register_type type = register_type(token);
    uint32_t number = BITS(token, 0, 11);
    switch (type) {
    case REGISTER_TEMP:
        return temp(below(d, number, TEMP_COUNT));
    case REGISTER_INPUT:
        return input_register(d, number);
    case REGISTER_FLOAT:
        return float_register(d, number);
    case REGISTER_FLOAT_2 ... REGISTER_FLOAT_4:
        return float_register(d, number + (type - REGISTER_FLOAT_2 + 1) * FLOATS_PER_TYPE);
    case REGISTER_ADDRESS_OR_TEXTURE:
        if (!d->is_pixel)
            return temp(TEMP_ADDRESS + below(d, number, 1));
        return d->version < 0x14 ? temp(TEMP_TEXTURE + below(d, number, LEGACY_STAGES))
                                 : token_coordinates(d, below(d, number, d->version < 0x30 ? LEGACY_STAGES : 0));
    case REGISTER_RASTER_OUT ... REGISTER_OUTPUT:
    case REGISTER_TARGET:
        return output_register_of(d, type, number, written);
    case REGISTER_INTEGER:
        return integer_register(d, number);
    case REGISTER_BOOLEAN:
        return boolean_register(d, number);
    case REGISTER_DEPTH:
        return whole_register(FILE_DEPTH, 0);
    case REGISTER_SAMPLER:
        return token_sampler(d, number);
    case REGISTER_LOOP:
        return temp(TEMP_LOOP);
    case REGISTER_MISCELLANEOUS:
        return miscellaneous_register(d, number);
    case REGISTER_LABEL:
        return whole_register(FILE_LABEL, number);
    case REGISTER_PREDICATE:
        return temp(TEMP_PREDICATE);
    default:
        return temp(TOKEN_REFUSE(d, "there are no registers of type %u", type));
    }
}

static struct operand read_register(struct token_decoder *d, uint32_t token, unsigned written)
{
    struct operand operand = find_register(d, token, written);
    if (!BITS(token, 13, 1))
        return operand;
    uint32_t added = d->version >= 0x20 ? token_next(d) : 0;
    struct operand address = temp(register_type(added) == REGISTER_LOOP ? TEMP_LOOP : TEMP_ADDRESS);
    ARRAY_PUSH(d->program->operands, component(address, BITS(added, 16, 2)));

    bool is_float = operand.file == FILE_UNIFORM && operand.index[0].offset == LEGACY_UNIFORM_CONSTANTS;
    if (is_float || operand.file == FILE_INPUT || operand.file == FILE_OUTPUT)
        operand.index[is_float].relative = d->program->operands.count;
    else
        TOKEN_REFUSE(d, "this register cannot be indexed");
    d->program->legacy.relative_addressing |= is_float;
    return operand;
}

void token_read_destination(struct token_decoder *d)
{
    uint32_t token = token_next(d);
    d->destination_token = token;
    d->destination = with_mask(read_register(d, token, BITS(token, 16, 4)), BITS(token, 16, 4));
    d->result.saturate = BITS(token, 20, 1);
    d->result.shift = (int8_t)((int)(BITS(token, 24, 4) ^ 8) - 8);
}

struct operand token_read_source(struct token_decoder *d)
{
    static const uint8_t modifiers[] = {
        0,
        MODIFIER_NEGATE,
        MODIFIER_BIAS,
        MODIFIER_BIAS | MODIFIER_NEGATE,
        MODIFIER_BIAS | MODIFIER_DOUBLE,
        MODIFIER_BIAS | MODIFIER_DOUBLE | MODIFIER_NEGATE,
        MODIFIER_COMPLEMENT,
        MODIFIER_DOUBLE,
        MODIFIER_DOUBLE | MODIFIER_NEGATE,
        MODIFIER_OVER_Z,
        MODIFIER_OVER_W,
        MODIFIER_ABS,
        MODIFIER_ABS | MODIFIER_NEGATE,
        MODIFIER_COMPLEMENT, /* "not", of a boolean or predicate */
    };
    uint32_t token = token_next(d);
    struct operand operand = read_register(d, token, 0);
    for (unsigned i = 0; i < 4; i++)
        operand.swizzle[i] = BITS(token, 16 + 2 * i, 2);
    if (BITS(token, 24, 4) < COUNT_OF(modifiers))
        operand.modifiers |= modifiers[BITS(token, 24, 4)];
    else
        TOKEN_REFUSE(d, "source modifier %u is unknown", BITS(token, 24, 4));
    return operand;
}

void token_declare(struct token_decoder *d)
{
    enum { DECLARED_2D = 2, DECLARED_VOLUME = 4 };
    uint32_t meaning = token_next(d);
    token_read_destination(d);
    const struct operand *declared = &d->destination;
    uint32_t number = declared->index[0].offset;
    if (declared->file == FILE_SAMPLER) {
        unsigned kind = BITS(meaning, 27, 4);
        bool is_known = kind >= DECLARED_2D && kind <= DECLARED_VOLUME;
        d->program->legacy.sampler_kinds[number] = LEGACY_TEXTURE_2D + (is_known ? kind - DECLARED_2D : 0);
        return;
    }
    bool is_input = register_type(d->destination_token) == REGISTER_INPUT;
    bool is_output = declared->file == FILE_OUTPUT && !d->is_pixel;
    if (shader_is_refused(d->error) || (d->version >= 0x30 ? !is_input && !is_output : !is_input || d->is_pixel))
        return;
    struct port port = { .file = declared->file, .reg = number, .mask = declared->mask };
    port.semantic = LEGACY_SEMANTIC(BITS(meaning, 0, 4), BITS(meaning, 16, 4));
    port.interpolation = declares_centroid(d) ? INTERPOLATE_CENTROID : INTERPOLATE_LINEAR;
    if (d->is_pixel && port.semantic == LEGACY_SEMANTIC(USAGE_POSITION, 0))
        TOKEN_REFUSE(d, "a pixel shader cannot read position 0");
    add_port(d, port);
}

void token_define(struct token_decoder *d, enum token_opcode opcode)
{
    uint32_t token = token_next(d);
    struct operand value = whole_register(FILE_IMMEDIATE, 0);
    for (unsigned i = 0; i < 4; i++)
        value.immediate[i] = i && opcode == SIO_DEFB ? value.immediate[0] : token_next(d);
    if (opcode != SIO_DEF) {
        *get_switch_definition(d, opcode == SIO_DEFB, BITS(token, 0, 11)) = value;
        return;
    }
    struct operand defined = find_register(d, token, 0);
    if (defined.file != FILE_UNIFORM || defined.index[0].offset != LEGACY_UNIFORM_CONSTANTS)
        TOKEN_REFUSE(d, "def names no float register");
    struct legacy_definition definition = { .reg = defined.index[1].offset };
    memcpy(definition.value, value.immediate, sizeof(definition.value));
    ARRAY_PUSH(d->program->legacy.definitions, definition);
}

static bool is_float_register(const struct operand *operand)
{
    return operand->file == FILE_UNIFORM && operand->index[0].offset == LEGACY_UNIFORM_CONSTANTS;
}

/* The last definition of a register counts. */
static void apply_definitions(struct program *program)
{
    const struct legacy_info *info = &program->legacy;
    uint32_t *latest = allocate(MAX_FLOATS * sizeof(*latest)); /* one more than its position */
    for (size_t i = 0; i < info->definitions.count; i++)
        latest[info->definitions.items[i].reg] = i + 1;
    FOR_EACH_ITEM (operand, program->operands) {
        uint32_t nth = is_float_register(operand) && !operand->index[1].relative ? latest[operand->index[1].offset] : 0;
        if (nth) {
            operand->file = FILE_IMMEDIATE;
            memcpy(operand->immediate, info->definitions.items[nth - 1].value, sizeof(operand->immediate));
        }
    }
    free(latest);
}

/* Fills `rows`, which is nonzero for each register in use, with where it is packed. */
static void pack_runs(struct legacy_info *info, uint16_t *rows, uint32_t count)
{
    enum { WIDEST_GAP = 2 }; /* Copying a few more registers costs less than starting another copy. */
    for (uint32_t reg = 0; reg < count; reg++) {
        if (!rows[reg])
            continue;
        struct legacy_run *run =
            info->constant_runs.count ? &info->constant_runs.items[info->constant_runs.count - 1] : nullptr;
        uint32_t added = run ? reg + 1 - (run->first + run->count) : 0;
        if (run && added <= WIDEST_GAP + 1) {
            run->count += added;
        } else {
            ARRAY_PUSH(info->constant_runs, (struct legacy_run){ reg, 1 });
            added = 1;
        }
        info->constant_count += added;
        rows[reg] = info->constant_count - 1;
    }
}

void token_place_constants(struct program *program)
{
    struct legacy_info *info = &program->legacy;
    uint16_t *rows = allocate(MAX_FLOATS * sizeof(*rows));
    uint32_t count = 0;
    apply_definitions(program);
    FOR_EACH_ITEM (operand, program->operands) {
        if (is_float_register(operand)) {
            rows[operand->index[1].offset] = true;
            count = MAX(count, operand->index[1].offset + 1);
        }
    }
    if (info->relative_addressing) {
        info->constant_count = count;
    } else {
        pack_runs(info, rows, count);
        FOR_EACH_ITEM (operand, program->operands) {
            if (is_float_register(operand))
                operand->index[1].offset = rows[operand->index[1].offset];
        }
    }
    free(rows);
}
