#include "assembler.h"

#include <ctype.h>
#include <stdio.h>

#include "d3d11/checksum.h"
#include "harness/test.h"
#include "shader/opcodes.h"

enum { TYPE_INPUT = 1, TYPE_OUTPUT, TYPE_IMMEDIATE = 4, TYPE_IMMEDIATE_64, TYPE_STORAGE = 30, TYPE_SHARED };
enum { CUSTOM_DATA = 53, EXTENDED = 1u << 31 };

static const struct mnemonic {
    const char *name;
    uint32_t number;
    const char *operands; /* null for a declaration */
} mnemonics[] = {
#define X(name, number, operands, ...) { #name, number, operands },
    OPCODES(X)
#undef X
        { "DCL_IMMEDIATE_CONSTANTS", CUSTOM_DATA | 3 << 11, nullptr },
    { "DCL_RESOURCE", 88, nullptr },
    { "DCL_CONSTANT_BUFFER", 89, nullptr },
    { "DCL_SAMPLER", 90, nullptr },
    { "DCL_OUTPUT_TOPOLOGY", 92, nullptr },
    { "DCL_INPUT_PRIMITIVE", 93, nullptr },
    { "DCL_MAX_VERTICES", 94, nullptr },
    { "DCL_INPUT", 95, nullptr },
    { "DCL_INPUT_SGV", 96, nullptr },
    { "DCL_INPUT_SIV", 97, nullptr },
    { "DCL_INPUT_PS", 98, nullptr },
    { "DCL_INPUT_PS_SGV", 99, nullptr },
    { "DCL_INPUT_PS_SIV", 100, nullptr },
    { "DCL_OUTPUT", 101, nullptr },
    { "DCL_OUTPUT_SIV", 103, nullptr },
    { "DCL_TEMPS", 104, nullptr },
    { "DCL_INDEXABLE_TEMP", 105, nullptr },
    { "HS_DECLS", 113, nullptr },
    { "DCL_STREAM", 143, nullptr },
    { "DCL_FUNCTION_TABLE", 145, nullptr },
    { "DCL_INTERFACE", 146, nullptr },
    { "DCL_INPUT_CONTROL_POINTS", 147, nullptr },
    { "DCL_OUTPUT_CONTROL_POINTS", 148, nullptr },
    { "DCL_DOMAIN", 149, nullptr },
    { "DCL_PARTITIONING", 150, nullptr },
    { "DCL_TESSELLATOR_OUTPUT", 151, nullptr },
    { "DCL_FORK_INSTANCES", 153, nullptr },
    { "DCL_THREAD_GROUP", 155, nullptr },
    { "DCL_UAV_TYPED", 156, nullptr },
    { "DCL_UAV_RAW", 157, nullptr },
    { "DCL_UAV_STRUCTURED", 158, nullptr },
    { "DCL_TGSM_RAW", 159, nullptr },
    { "DCL_TGSM_STRUCTURED", 160, nullptr },
    { "DCL_RESOURCE_STRUCTURED", 162, nullptr },
    { "DCL_GS_INSTANCES", 206, nullptr },
};

/* By operand type. */
static const char *const register_names[] = {
    "r",
    "v",
    "o",
    "x",
    "l",
    "d",
    "s",
    "t",
    "cb",
    "icb",
    "label",
    "vPrim",
    "oDepth",
    "null",
    "rasterizer",
    "oMask",
    "m",
    "fb",
    "ft",
    "fp",
    "",
    "",
    "vOutputControlPointID",
    "vForkInstanceID",
    "vJoinInstanceID",
    "vicp",
    "vocp",
    "vpc",
    "vDomain",
    "this",
    "u",
    "g",
    "vThreadID",
    "vThreadGroupID",
    "vThreadIDInGroup",
    "vCoverage",
    "vThreadIDInGroupFlattened",
    "vGSInstanceID",
};

enum signature { INPUTS, OUTPUTS, PATCH_CONSTANTS, SIGNATURE_COUNT };

struct assembler {
    const char *at;
    struct assembled *out;
    bool in_patch_phase;
    uint8_t masks[SIGNATURE_COUNT][32], system_values[SIGNATURE_COUNT][32];
};

static uint32_t *put(struct assembler *a, uint32_t word)
{
    REQUIRE(a->out->size < sizeof(a->out->words));
    uint32_t *place = &a->out->words[a->out->size / 4];
    *place = word;
    a->out->size += 4;
    return place;
}

static uint32_t words_since(const struct assembler *a, const uint32_t *start)
{
    return a->out->words + a->out->size / 4 - start;
}

static bool take(struct assembler *a, char wanted)
{
    a->at += strspn(a->at, " ");
    bool found = *a->at == wanted;
    a->at += found;
    return found;
}

static void require(const struct assembler *a, bool is_right)
{
    if (!EXPECT_THAT(is_right, "cannot assemble at: %.40s", a->at))
        test_abandon();
}

static bool at_number(struct assembler *a)
{
    a->at += strspn(a->at, " ");
    return isdigit(a->at[*a->at == '-']);
}

/* A float has a point, or is inf or nan. */
static uint32_t read_number(struct assembler *a)
{
    char *end;
    uint32_t bits = (uint32_t)strtoll(a->at, &end, 0);
    if (end == a->at || (*end == '.' && isdigit(end[1])))
        bits = float_bits(strtof(a->at, &end));
    require(a, end != a->at);
    a->at = end;
    return bits;
}

static void put_double(struct assembler *a)
{
    char *end;
    double value = strtod(a->at, &end);
    a->at = end;
    uint32_t halves[2];
    memcpy(halves, &value, sizeof(halves));
    put(a, halves[0]);
    put(a, halves[1]);
}

static uint32_t read_immediate(struct assembler *a, uint32_t type)
{
    unsigned count = 0;
    require(a, take(a, '('));
    do {
        if (type == TYPE_IMMEDIATE_64)
            put_double(a);
        else
            put(a, read_number(a));
        count++;
    } while (take(a, ','));
    require(a, take(a, ')'));
    return count == 1 ? 1 : 2;
}

static uint32_t read_components(struct assembler *a, bool as_mask)
{
    if (!take(a, '.'))
        return as_mask ? 2 | 15 << 4 : 2 | 1 << 2 | 0xe4 << 4;
    uint32_t mask = 0;
    uint32_t swizzle = 0;
    uint32_t last = 0;
    for (unsigned i = 0; i < 4; i++) {
        if (*a->at >= 'w' && *a->at <= 'z')
            last = (uint32_t)(*a->at++ - 'x') & 3;
        mask |= 1 << last;
        swizzle |= last << 2 * i;
    }
    return as_mask ? 2 | mask << 4 : 2 | 1 << 2 | swizzle << 4;
}

static uint32_t read_register_type(struct assembler *a)
{
    size_t length = 0;
    while (isalpha(a->at[length]))
        length++;
    uint32_t type = 0;
    while (strlen(register_names[type]) != length || strncmp(register_names[type], a->at, length) != 0)
        require(a, ++type < COUNT_OF(register_names));
    a->at += length;
    return type;
}

static void read_operand(struct assembler *a, bool as_mask)
{
    enum { NUMBER_PLUS_REGISTER = 3 };
    uint32_t modifiers = take(a, '-');
    modifiers |= take(a, '|') << 1;
    uint32_t type = read_register_type(a);
    uint32_t *token = put(a, type << 12 | (modifiers ? EXTENDED : 0));
    if (modifiers)
        put(a, 1 | modifiers << 6);

    uint32_t dimensions = 0;
    if (isdigit(*a->at)) {
        put(a, read_number(a));
        dimensions++;
    }
    for (; take(a, '['); dimensions++) {
        uint32_t *offset = put(a, 0);
        if (!at_number(a)) {
            *token |= NUMBER_PLUS_REGISTER << (22 + 3 * dimensions);
            read_operand(a, false);
            require(a, take(a, '+'));
        }
        *offset = read_number(a);
        require(a, take(a, ']'));
    }
    bool is_immediate = type == TYPE_IMMEDIATE || type == TYPE_IMMEDIATE_64;
    *token |= dimensions << 20 | (is_immediate ? read_immediate(a, type) : read_components(a, as_mask));
    if (!strcmp(register_names[type], "null"))
        *token &= ~0xfffu;
    take(a, '|');
}

static bool take_suffix(char *name, const char *suffix)
{
    size_t length = strlen(name);
    if (length < strlen(suffix) || strcmp(name + length - strlen(suffix), suffix) != 0)
        return false;
    name[length - strlen(suffix)] = 0;
    return true;
}

static const struct mnemonic *find_mnemonic(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++) {
        if (!strcmp(mnemonics[i].name, name))
            return &mnemonics[i];
    }
    return nullptr;
}

static void note_signature(struct assembler *a, const uint32_t *declaration)
{
    enum { FIRST = 95, LAST = 103, HS_FORK = 115, HS_JOIN, FIRST_FACTOR = 11 };
    enum { TYPE_INPUT_CONTROL_POINT = 25, TYPE_PATCH_CONSTANT = 27 };
    /* A declaration names each tessellation factor, a signature only its kind. */
    static const uint8_t factor_kinds[] = { 11, 11, 11, 11, 12, 12, 13, 13, 13, 14, 15, 16 };
    uint32_t number = declaration[0] & 0x7ff;
    a->in_patch_phase |= number == HS_FORK || number == HS_JOIN;
    if (number < FIRST || number > LAST)
        return;
    uint32_t type = declaration[1] >> 12 & 255;
    uint32_t dimensions = declaration[1] >> 20 & 3;
    if (type != TYPE_INPUT && type != TYPE_OUTPUT && type != TYPE_INPUT_CONTROL_POINT && type != TYPE_PATCH_CONSTANT)
        return;
    uint32_t reg = declaration[1 + dimensions] % 32;
    enum signature which = type == TYPE_OUTPUT ? OUTPUTS : INPUTS;
    if (type == TYPE_PATCH_CONSTANT || (type == TYPE_OUTPUT && a->in_patch_phase))
        which = PATCH_CONSTANTS;
    a->masks[which][reg] |= declaration[1] >> 4 & 15;
    if (words_since(a, declaration) > 2 + dimensions) {
        uint32_t value = declaration[2 + dimensions];
        a->system_values[which][reg] = value < FIRST_FACTOR ? value : factor_kinds[value - FIRST_FACTOR];
    }
}

static void read_instruction(struct assembler *a)
{
    char name[32] = {};
    for (size_t i = 0; i + 1 < sizeof(name) && (isalnum(*a->at) || *a->at == '_'); i++)
        name[i] = (char)toupper(*a->at++);
    uint32_t flags = take_suffix(name, "_NZ") << 18 | take_suffix(name, "_SAT") << 13;
    if (!find_mnemonic(name))
        take_suffix(name, "_Z");
    const struct mnemonic *mnemonic = find_mnemonic(name);
    require(a, mnemonic);
    if (take(a, '(')) {
        flags |= read_number(a) << 11;
        require(a, take(a, ')'));
    }

    uint32_t *token = put(a, mnemonic->number | flags);
    uint32_t *custom_length = (mnemonic->number & 0x7ff) == CUSTOM_DATA ? put(a, 0) : nullptr;
    a->at += strspn(a->at, " ");
    for (size_t i = 0; !strchr(";\n", *a->at) && (!i || take(a, ',')); i++) {
        const char *letters = mnemonic->operands;
        if (at_number(a))
            put(a, read_number(a));
        else
            read_operand(a, !letters || isupper(letters[i]) || (!i && letters[0] == 'r'));
    }
    if (custom_length)
        *custom_length = words_since(a, token);
    else
        *token |= words_since(a, token) << 24;
    note_signature(a, token);
}

/* Returns where its size goes. */
static uint32_t *begin_chunk(struct assembler *a, uint32_t *offset, const char *tag)
{
    *offset = a->out->size;
    memcpy(put(a, 0), tag, 4);
    return put(a, 0);
}

static void put_signature(struct assembler *a, uint32_t *offset, enum signature which)
{
    enum { FIRST_ELEMENT = 8, ELEMENT_WORDS = 6, FLOATS = 3 };
    uint32_t *size = begin_chunk(a, offset, (const char *[]){ "ISGN", "OSGN", "PCSG" }[which]);
    uint32_t *count = put(a, 0);
    put(a, FIRST_ELEMENT);
    for (uint32_t reg = 0; reg < 32; reg++) {
        uint32_t element[] = { 0, reg, a->system_values[which][reg], FLOATS, reg, a->masks[which][reg] };
        for (size_t i = 0; a->masks[which][reg] && i < COUNT_OF(element); i++)
            put(a, element[i]);
        *count += !!a->masks[which][reg];
    }
    /* The name comes last, as Microsoft's compiler has it: some readers take the elements' place for granted. */
    for (uint32_t i = 0; i < *count; i++)
        count[FIRST_ELEMENT / 4 + i * ELEMENT_WORDS] = 4 * words_since(a, count);
    memcpy(put(a, 0), "REG", 4);
    *size = 4 * words_since(a, count);
}

struct assembled *assemble(const char *text)
{
    enum { TOTAL_SIZE = 6, CHUNK_OFFSETS = 8, CHUNK_COUNT = 1 + SIGNATURE_COUNT };
    static const char stages[] = "pvghdc";
    static struct assembled out;
    out = (struct assembled){ .words = { [5] = 1, [7] = CHUNK_COUNT }, .size = 4 * (CHUNK_OFFSETS + CHUNK_COUNT) };
    memcpy(out.words, "DXBC", 4);
    struct assembler a = { .at = text + strlen("ps_5_0"), .out = &out };

    uint32_t *size = begin_chunk(&a, &out.words[CHUNK_OFFSETS], "SHEX");
    uint32_t *version = put(&a, (strchr(stages, text[0]) - stages) << 16 | (text[3] - '0') << 4 | (text[5] - '0'));
    uint32_t *length = put(&a, 0);
    while (*(a.at += strspn(a.at, " ;\n")))
        read_instruction(&a);
    *length = words_since(&a, version);
    *size = 4 * *length;

    for (enum signature which = INPUTS; which < SIGNATURE_COUNT; which++)
        put_signature(&a, &out.words[CHUNK_OFFSETS + 1 + which], which);
    out.words[TOTAL_SIZE] = out.size;
    sign_container(&out);
    return &out;
}

void sign_container(struct assembled *container)
{
#ifdef _WIN32
    dxbc_checksum(container->words, &container->words[DXBC_CHECKSUM_AT / 4]);
#endif
}
