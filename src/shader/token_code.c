/* Shader model 1 to 3 instructions, each lowered to one step or a few. */
#include "shader/tokens.h"
#include "util/reserve.h"

enum { MOST_REPEATS = 255 };

enum {
    WRITES = 1,   /* it has a destination */
    SCALAR = 2,   /* it reads one component of each source: w, unless a swizzle says otherwise */
    ABSOLUTE = 4, /* it ignores the sign of its source */
    FLOW = 8,     /* not before vs_2_0 and ps_2_x */
    PIXEL = 16,
    TEXTURE = 32, /* token_textures.c lowers it */
    SPECIAL = 64, /* lower_special does */
};

static const struct token_row {
    uint16_t lowered; /* enum opcode */
    uint8_t source_count, flags;
    bool exists;
} rows[SIO_COUNT] = {
#define ROW(name, lowered, source_count, flags) [SIO_##name] = { OP_##lowered, source_count, flags, true }
    ROW(NOP, NOP, 0, 0),
    ROW(MOV, MOV, 1, WRITES | SPECIAL),
    ROW(MOVA, MOV, 1, WRITES | SPECIAL),
    ROW(ADD, ADD, 2, WRITES),
    ROW(SUB, SUB, 2, WRITES),
    ROW(MAD, MAD, 3, WRITES),
    ROW(MUL, MUL, 2, WRITES),
    ROW(RCP, RCP, 1, WRITES | SCALAR),
    ROW(RSQ, RSQ, 1, WRITES | SCALAR | ABSOLUTE),
    ROW(EXP, EXP, 1, WRITES | SCALAR),
    ROW(EXPP, EXP, 1, WRITES | SCALAR | SPECIAL),
    ROW(LOG, LOG, 1, WRITES | SCALAR | ABSOLUTE),
    ROW(LOGP, LOG, 1, WRITES | SCALAR | ABSOLUTE),
    ROW(POW, POW, 2, WRITES | SCALAR),
    ROW(DP3, DP3, 2, WRITES),
    ROW(DP4, DP4, 2, WRITES),
    ROW(DP2ADD, DP2ADD, 3, WRITES),
    ROW(MIN, MIN, 2, WRITES),
    ROW(MAX, MAX, 2, WRITES),
    ROW(SLT, SLT, 2, WRITES),
    ROW(SGE, SGE, 2, WRITES),
    ROW(LIT, LIT, 1, WRITES),
    ROW(DST, DST, 2, WRITES),
    ROW(LRP, LRP, 3, WRITES),
    ROW(FRC, FRC, 1, WRITES),
    ROW(CRS, CRS, 2, WRITES),
    ROW(SGN, SGN, 1, WRITES),
    ROW(ABS, MOV, 1, WRITES | ABSOLUTE),
    ROW(NRM, NRM, 1, WRITES),
    ROW(CMP, CMP, 3, WRITES),
    ROW(CND, CND, 3, WRITES | PIXEL | SPECIAL),
    ROW(DSX, DERIV_RTX, 1, WRITES | PIXEL),
    ROW(DSY, DERIV_RTY, 1, WRITES | PIXEL),
    ROW(SINCOS, SINCOS, 1, WRITES | SCALAR | SPECIAL),
    ROW(M4X4, DP4, 2, WRITES | SPECIAL),
    ROW(M4X3, DP4, 2, WRITES | SPECIAL),
    ROW(M3X4, DP3, 2, WRITES | SPECIAL),
    ROW(M3X3, DP3, 2, WRITES | SPECIAL),
    ROW(M3X2, DP3, 2, WRITES | SPECIAL),
    ROW(SETP, NOP, 2, WRITES | FLOW | SPECIAL),
    ROW(IF, IF, 1, FLOW | SPECIAL),
    ROW(IFC, IF, 2, FLOW | SPECIAL),
    ROW(ELSE, ELSE, 0, FLOW),
    ROW(ENDIF, ENDIF, 0, FLOW),
    ROW(BREAK, BREAK, 0, FLOW),
    ROW(BREAKC, BREAKC, 2, FLOW | SPECIAL),
    ROW(BREAKP, BREAKC, 1, FLOW | SPECIAL),
    ROW(CALL, CALL, 1, FLOW),
    ROW(CALLNZ, CALLC, 2, FLOW | SPECIAL),
    ROW(RET, RET, 0, FLOW),
    ROW(LABEL, LABEL, 1, FLOW),
    ROW(LOOP, LOOP, 2, FLOW | SPECIAL),
    ROW(REP, LOOP, 1, FLOW | SPECIAL),
    ROW(ENDLOOP, ENDLOOP, 0, FLOW | SPECIAL),
    ROW(ENDREP, ENDLOOP, 0, FLOW | SPECIAL),
    ROW(TEXLDL, TEXLDL, 2, WRITES),
    ROW(TEXLDD, TEXLDD, 4, WRITES | PIXEL),
#define TEXTURE_ROW(name, source_count) ROW(name, NOP, source_count, WRITES | PIXEL | TEXTURE)
    TEXTURE_ROW(TEX, 0),
    TEXTURE_ROW(TEXCOORD, 0),
    TEXTURE_ROW(TEXKILL, 0),
    TEXTURE_ROW(TEXDEPTH, 0),
    TEXTURE_ROW(BEM, 2),
    TEXTURE_ROW(TEXBEM, 1),
    TEXTURE_ROW(TEXBEML, 1),
    TEXTURE_ROW(TEXREG2AR, 1),
    TEXTURE_ROW(TEXREG2GB, 1),
    TEXTURE_ROW(TEXREG2RGB, 1),
    TEXTURE_ROW(TEXDP3, 1),
    TEXTURE_ROW(TEXDP3TEX, 1),
    TEXTURE_ROW(TEXM3X2PAD, 1),
    TEXTURE_ROW(TEXM3X2TEX, 1),
    TEXTURE_ROW(TEXM3X2DEPTH, 1),
    TEXTURE_ROW(TEXM3X3PAD, 1),
    TEXTURE_ROW(TEXM3X3, 1),
    TEXTURE_ROW(TEXM3X3TEX, 1),
    TEXTURE_ROW(TEXM3X3SPEC, 2),
    TEXTURE_ROW(TEXM3X3VSPEC, 1),
};

static struct instruction *add(struct token_decoder *d, struct instruction instruction, const struct operand *operands)
{
    struct program *program = d->program;
    instruction.offset = d->start;
    instruction.first_operand = program->operands.count;
    for (size_t i = 0; opcode_operands(instruction.opcode)[i]; i++)
        ARRAY_PUSH(program->operands, operands[i]);
    program_add_instruction(program, instruction, d->error);
    return &program->instructions.items[program->instructions.count - 1];
}

struct instruction *token_step(struct token_decoder *d, enum opcode opcode, const struct operand *operands)
{
    return add(d, (struct instruction){ .opcode = opcode }, operands);
}

void token_last_step(struct token_decoder *d, enum opcode opcode, const struct operand *operands)
{
    d->result.opcode = opcode;
    add(d, d->result, operands);
}

static void lower_plainly(struct token_decoder *d, enum opcode opcode)
{
    token_last_step(d, opcode, OPERANDS(d->destination, d->sources[0], d->sources[1], d->sources[2], d->sources[3]));
}

static void move_scratch(struct token_decoder *d, unsigned mask)
{
    token_last_step(d, OP_MOV, OPERANDS(with_mask(d->destination, d->destination.mask & mask), temp(TEMP_SCRATCH)));
}

/* The address register holds integers: mova rounds, and the mov of vs_1_1 rounds down. */
static void lower_move(struct token_decoder *d, enum token_opcode opcode)
{
    if (d->destination.file != FILE_TEMP || d->destination.index[0].offset != TEMP_ADDRESS) {
        lower_plainly(d, OP_MOV);
        return;
    }
    struct operand scratch = temp(TEMP_SCRATCH);
    token_step(d, OP_ADD, OPERANDS(scratch, d->sources[0], number_operand(float_bits(opcode == SIO_MOVA ? 0.5f : 0))));
    token_step(d, OP_ROUND_NI, OPERANDS(scratch, scratch));
    token_last_step(d, OP_FTOI, OPERANDS(d->destination, scratch));
}

static void lower_matrix(struct token_decoder *d, enum opcode dot, unsigned row_count)
{
    struct operand row = d->sources[1];
    if (row.file == FILE_IMMEDIATE)
        TOKEN_REFUSE(d, "this register cannot hold a matrix");
    for (unsigned i = 0; i < row_count; i++) {
        if (row.file == FILE_UNIFORM)
            token_note_float(d, row.index[1].offset);
        token_step(d, dot, OPERANDS(component(temp(TEMP_SCRATCH), i), d->sources[0], row));
        row.index[row.file == FILE_UNIFORM].offset++;
    }
    move_scratch(d, (1u << row_count) - 1);
}

/* The comparison is a D3DSHADER_COMPARISON: >, ==, >=, <, != or <=. */
static void lower_comparison(struct token_decoder *d, struct operand destination)
{
    static const struct {
        enum opcode opcode;
        bool swaps;
    } comparisons[] = { { OP_LT, true },  { OP_EQ, false }, { OP_GE, false },
                        { OP_LT, false }, { OP_NE, false }, { OP_GE, true } };
    unsigned which = BITS(d->token, 16, 3) - 1;
    if (which >= COUNT_OF(comparisons)) {
        TOKEN_REFUSE(d, "the comparison is unknown");
        return;
    }
    bool swaps = comparisons[which].swaps;
    token_last_step(d, comparisons[which].opcode, OPERANDS(destination, d->sources[swaps], d->sources[!swaps]));
}

static void lower_test(struct token_decoder *d, enum opcode opcode, struct operand tested, struct operand label)
{
    token_step(d, opcode, OPERANDS(tested, label))->if_zero = tested.modifiers & MODIFIER_COMPLEMENT;
}

/* The counter holds the repeats left, the next aL, its step, and the aL of the loop outside. */
static void lower_loop(struct token_decoder *d, struct operand settings, bool sets_loop_register)
{
    if (d->loop_depth == MAX_NESTING || TEMP_COUNTERS + d->loop_count == MAX_TEMPS) {
        TOKEN_REFUSE(d, "there are too many loops");
        return;
    }
    d->open_loops[d->loop_depth++] = TEMP_COUNTERS + d->loop_count;
    struct operand counter = temp(TEMP_COUNTERS + d->loop_count++);
    struct operand left = component(counter, 0);
    struct operand test = component(temp(TEMP_SCRATCH), 0);
    token_step(d, OP_MOV, OPERANDS(counter, settings));
    token_step(d, OP_IMIN, OPERANDS(left, left, number_operand(MOST_REPEATS)));
    token_step(d, OP_MOV, OPERANDS(component(counter, 3), temp(TEMP_LOOP)));
    token_step(d, OP_LOOP, nullptr);
    token_step(d, OP_ILT, OPERANDS(test, left, number_operand(1)));
    token_step(d, OP_BREAKC, OPERANDS(test));
    token_step(d, OP_IADD, OPERANDS(left, left, number_operand(-1)));
    if (sets_loop_register) {
        token_step(d, OP_MOV, OPERANDS(temp(TEMP_LOOP), component(counter, 1)));
        token_step(d, OP_IADD, OPERANDS(component(counter, 1), counter, component(counter, 2)));
    }
}

static void lower_end_of_loop(struct token_decoder *d)
{
    token_step(d, OP_ENDLOOP, nullptr);
    if (d->loop_depth)
        token_step(d, OP_MOV, OPERANDS(temp(TEMP_LOOP), component(temp(d->open_loops[--d->loop_depth]), 3)));
}

static bool is_coissued(const struct token_decoder *d)
{
    return d->is_pixel && d->version < 0x20 && BITS(d->token, 30, 1);
}

static void lower_special(struct token_decoder *d, enum token_opcode opcode, enum opcode lowered)
{
    struct operand scratch = temp(TEMP_SCRATCH);
    switch (opcode) {
    case SIO_MOV:
    case SIO_MOVA:
        lower_move(d, opcode);
        break;
    case SIO_EXPP:
        lower_plainly(d, d->version < 0x20 ? OP_EXP_PARTS : OP_EXP);
        break;
    case SIO_CND: /* Before ps_1_4, Windows takes the test of a paired colour instruction to be true. */
        if (is_coissued(d) && d->version < 0x14 && d->destination.mask != 8)
            token_last_step(d, OP_MOV, OPERANDS(d->destination, d->sources[1]));
        else
            lower_plainly(d, OP_CND);
        break;
    case SIO_SINCOS:
        token_step(d, OP_SINCOS, OPERANDS(component(scratch, 1), component(scratch, 0), d->sources[0]));
        move_scratch(d, 3);
        break;
    case SIO_M4X4 ... SIO_M3X2:
        lower_matrix(d, lowered, opcode == SIO_M3X2 ? 2 : opcode == SIO_M4X3 || opcode == SIO_M3X3 ? 3 : 4);
        break;
    case SIO_SETP:
        lower_comparison(d, d->destination);
        break;
    case SIO_IFC:
    case SIO_BREAKC:
        lower_comparison(d, component(scratch, 0));
        token_step(d, lowered, OPERANDS(scratch));
        break;
    case SIO_CALLNZ:
        lower_test(d, lowered, d->sources[1], d->sources[0]);
        break;
    case SIO_LOOP:
    case SIO_REP:
        lower_loop(d, d->sources[opcode == SIO_LOOP], opcode == SIO_LOOP);
        break;
    case SIO_ENDLOOP:
    case SIO_ENDREP:
        lower_end_of_loop(d);
        break;
    default:
        lower_test(d, lowered, d->sources[0], scratch);
    }
}

static void read_operands(struct token_decoder *d, enum token_opcode opcode, const struct token_row *row)
{
    unsigned count = row->source_count;
    if ((opcode == SIO_TEX || opcode == SIO_TEXCOORD) && d->version >= 0x14)
        count = d->version >= 0x20 ? 2 : 1;
    if (row->flags & WRITES)
        token_read_destination(d);
    if (d->version >= 0x20 && BITS(d->token, 28, 1)) {
        struct operand predicate = token_read_source(d);
        ARRAY_PUSH(d->program->operands, predicate);
        d->result.predicate = d->program->operands.count;
        d->result.if_zero = predicate.modifiers & MODIFIER_COMPLEMENT;
    }
    for (unsigned i = 0; i < count; i++) {
        struct operand source = token_read_source(d);
        if (row->flags & ABSOLUTE)
            source.modifiers = (source.modifiers | MODIFIER_ABS) & ~MODIFIER_NEGATE;
        d->sources[i] = row->flags & SCALAR ? component(source, 3) : source;
    }
}

static void lower(struct token_decoder *d, enum token_opcode opcode, const struct token_row *row)
{
    if (row->flags & TEXTURE)
        token_lower_texture(d, opcode);
    else if (row->flags & SPECIAL)
        lower_special(d, opcode, row->lowered);
    else if (row->flags & WRITES)
        lower_plainly(d, row->lowered);
    else
        token_step(d, row->lowered, d->sources);
}

/* A pair runs at once, so the first one's result waits until the second has read its sources. */
static void lower_second_of_pair(struct token_decoder *d, enum token_opcode opcode, const struct token_row *row)
{
    struct program *program = d->program;
    const struct instruction *first = &program->instructions.items[program->instructions.count - 1];
    if (opcode_operands(first->opcode)[0] != 'F') {
        lower(d, opcode, row);
        return;
    }
    struct operand *written = &program->operands.items[first->first_operand];
    struct operand destination = *written;
    *written = with_mask(temp(TEMP_SCRATCH), destination.mask);
    lower(d, opcode, row);
    token_step(d, OP_MOV, OPERANDS(destination, temp(TEMP_SCRATCH)));
}

static void read_instruction(struct token_decoder *d, enum token_opcode opcode)
{
    const struct token_row *row = opcode < SIO_COUNT && rows[opcode].exists ? &rows[opcode] : nullptr;
    bool has_flow = d->version >= (d->is_pixel ? 0x21 : 0x20);
    if (!row || (row->flags & PIXEL && !d->is_pixel) || (row->flags & FLOW && !has_flow)) {
        TOKEN_REFUSE(d, "this shader model has no opcode %u", opcode);
        return;
    }
    d->result = (struct instruction){};
    read_operands(d, opcode, row);
    if (shader_is_refused(d->error))
        return;
    if (is_coissued(d) && d->program->instructions.count)
        lower_second_of_pair(d, opcode, row);
    else
        lower(d, opcode, row);
}

static void read_version(struct token_decoder *d)
{
    enum { VERTEX_MARK = 0xfffe, PIXEL_MARK = 0xffff, SOFTWARE = 0xff };
    struct program_info *info = &d->program->info;
    uint32_t token = token_next(d);
    d->is_pixel = token >> 16 == PIXEL_MARK;
    info->stage = d->is_pixel ? STAGE_PIXEL : STAGE_VERTEX;
    info->major = BITS(token, 8, 8);
    info->minor = BITS(token, 0, 8);
    unsigned latest_minor = info->major == 3 ? 0 : info->major == 1 && d->is_pixel ? 4 : 1;
    bool is_software = info->major > 1 && info->minor == SOFTWARE;
    d->version = info->major << 4 | (is_software ? latest_minor : info->minor);
    if ((!d->is_pixel && token >> 16 != VERTEX_MARK) || info->major < 1 || info->major > 3 ||
        (info->minor > latest_minor && !is_software))
        TOKEN_REFUSE(d, "0x%08x is not the version of a shader of model 1 to 3", token);
}

/* False at the end. Shader model 1 gives no lengths, except of comments. */
static bool read_statement(struct token_decoder *d, size_t size)
{
    d->start = d->at;
    d->end = size;
    if (d->at >= MAX_CODE_BYTES)
        return TOKEN_REFUSE(d, "the code is longer than %d MiB", MAX_CODE_BYTES / MIB);
    d->token = token_next(d);
    enum token_opcode opcode = BITS(d->token, 0, 16);
    if (opcode == SIO_END || shader_is_refused(d->error))
        return false;
    bool has_length = opcode == SIO_COMMENT || d->version >= 0x20;
    if (has_length) {
        size_t length = (size_t)4 * (opcode == SIO_COMMENT ? BITS(d->token, 16, 15) : BITS(d->token, 24, 4));
        if (length > size - d->at)
            return TOKEN_REFUSE(d, "the code is cut short");
        d->end = d->at + length;
    }
    if (opcode == SIO_DCL)
        token_declare(d);
    else if (opcode == SIO_DEF || opcode == SIO_DEFI || opcode == SIO_DEFB)
        token_define(d, opcode);
    else if (opcode != SIO_COMMENT && opcode != SIO_PHASE)
        read_instruction(d, opcode);
    if (has_length)
        d->at = d->end;
    return true;
}

static bool has_other_semantic(const struct program *program, const struct port *port)
{
    if (port->system_value || legacy_location(port->semantic) != LEGACY_NO_LOCATION)
        return false;
    if (program->info.stage == STAGE_PIXEL)
        return port->file == FILE_INPUT;
    return port->file == FILE_OUTPUT && port->semantic != LEGACY_SEMANTIC(USAGE_POSITION, 0) &&
           port->semantic != LEGACY_SEMANTIC(USAGE_POINT_SIZE, 0);
}

static bool awaits_place(const struct program *program, const struct port *port)
{
    return has_other_semantic(program, port) && !program->legacy.other_locations[port->reg];
}

/* Takes the lowest place that is free, if the preferred one is not. */
static void take_place(struct program *program, const struct port *port, unsigned preferred, uint32_t *free_places)
{
    unsigned place = *free_places >> preferred & 1 ? preferred : (unsigned)__builtin_ctz(*free_places);
    *free_places &= ~(1u << place);
    program->legacy.other_locations[port->reg] = LEGACY_OTHER_LOCATION + place;
    if (port->file == FILE_OUTPUT)
        program->legacy.output_locations |= 1u << (LEGACY_OTHER_LOCATION + place);
}

/* The stages are compiled apart, so each usual semantic has a location that both will choose. The rest take the lowest
 * that are left, as drivers pass on few more than Direct3D needs. */
static void place_other_semantics(struct program *program)
{
    static const uint16_t usual[] = { LEGACY_SEMANTIC(USAGE_NORMAL, 0), LEGACY_SEMANTIC(USAGE_TANGENT, 0),
                                      LEGACY_SEMANTIC(USAGE_BINORMAL, 0) };
    uint32_t free_places = ~0u;
    for (unsigned place = 0; place < COUNT_OF(usual); place++) {
        FOR_EACH_ITEM (port, program->ports) {
            if (awaits_place(program, port) && port->semantic == usual[place])
                take_place(program, port, place, &free_places);
        }
    }
    FOR_EACH_ITEM (port, program->ports) {
        if (awaits_place(program, port))
            take_place(program, port, 0, &free_places);
    }
}

struct program *program_decode_legacy(const void *code, size_t size, struct shader_error *error)
{
    *error = (struct shader_error){};
    size = code ? MIN(size, UINT32_MAX) : 0;
    struct program *program = allocate(sizeof(*program));
    program->info.legacy = &program->legacy;
    memset(program->legacy.input_semantics, 0xff, sizeof(program->legacy.input_semantics));
    memset(program->legacy.output_semantics, 0xff, sizeof(program->legacy.output_semantics));

    struct token_decoder d = { .program = program, .error = error, .bytes = code, .end = size };
    read_version(&d);
    for (size_t granted = size == UINT32_MAX ? 0 : size; read_statement(&d, size);) {
        if (d.at <= granted)
            continue;
        granted = 2 * (size_t)d.at;
        if (!memory_is_available(program_working_bytes(granted))) {
            error->is_out_of_memory = true;
            shader_refuse(error, d.at, "there is no memory to decode it");
            break;
        }
    }
    program->info.size = d.at;
    free(d.integers.items);
    free(d.booleans.items);

    if (d.is_pixel && d.version < 0x20) {
        program->legacy.color_outputs = 1;
        program_add_port(program, (struct port){ .file = FILE_OUTPUT, .mask = ALL_COMPONENTS });
        token_step(&d, OP_MOV, OPERANDS(whole_register(FILE_OUTPUT, 0), temp(0)));
    }
    if (!shader_is_refused(error)) {
        token_place_constants(program);
        place_other_semantics(program);
    }
    return program_checked(program, error);
}
