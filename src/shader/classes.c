/* The IFCE chunk, which says what classes a shader's interfaces accept and where its named instances keep their data.
 */
#include "shader/classes.h"

#include "shader/dxbc.h"

/* Offsets of the header's words, and the sizes of the records that it counts and points at. */
enum { INSTANCE_COUNT = 0, TYPE_COUNT = 4, GROUP_COUNT = 8, SLOT_COUNT = 12, INSTANCES = 16, TYPES = 20, GROUPS = 24 };
enum { INSTANCE_SIZE = 16, TYPE_SIZE = 12, GROUP_SIZE = 16 };

struct classes {
    uint32_t size;
    uint8_t bytes[]; /* the chunk, then a zero */
};

/* Whatever lies outside the chunk reads as zero. */
static uint32_t number_at(const struct classes *classes, uint64_t offset, size_t size)
{
    uint32_t number = 0;
    if (offset + size <= classes->size)
        memcpy(&number, classes->bytes + offset, size);
    return number;
}

static uint32_t word(const struct classes *classes, uint64_t offset)
{
    return number_at(classes, offset, 4);
}

static uint32_t half(const struct classes *classes, uint64_t offset)
{
    return number_at(classes, offset, 2);
}

static uint32_t count_at(const struct classes *classes, uint64_t offset)
{
    return MIN(word(classes, offset), classes->size);
}

struct classes *dxbc_classes(const void *code)
{
    struct chunk chunk = dxbc_find_chunk(code, "IFCE");
    if (!chunk.offset)
        return nullptr;
    struct classes *classes = allocate(sizeof(*classes) + chunk.size + 1);
    classes->size = chunk.size;
    memcpy(classes->bytes, (const uint8_t *)code + chunk.offset, chunk.size);
    return classes;
}

uint32_t classes_slot_count(const struct classes *classes)
{
    return classes ? MIN(word(classes, SLOT_COUNT), MAX_INTERFACES) : 0;
}

/* Each record begins with where its name is. Gives `count` if none has this one. */
static uint32_t find_name(const struct classes *classes, uint64_t records, uint32_t count, uint32_t size,
                          const char *name)
{
    uint32_t nth = 0;
    for (; nth < count; nth++) {
        uint32_t offset = word(classes, records + (uint64_t)nth * size);
        if (offset < classes->size && !strcmp((const char *)classes->bytes + offset, name))
            break;
    }
    return nth;
}

/* An element of an array lies past those before it by what its type takes of each kind of slot. */
static bool find_instance(const struct classes *classes, const struct class_choice *choice, struct class_ids *ids,
                          struct class_instance *out)
{
    uint32_t count = count_at(classes, INSTANCE_COUNT);
    uint32_t nth = find_name(classes, word(classes, INSTANCES), count, INSTANCE_SIZE, choice->name);
    uint64_t instance = word(classes, INSTANCES) + (uint64_t)nth * INSTANCE_SIZE;
    *ids = (struct class_ids){ nth, half(classes, instance + 4) };
    uint64_t sizes = word(classes, TYPES) + (uint64_t)ids->type * TYPE_SIZE;
    *out = (struct class_instance){
        .uniform_slot = half(classes, instance + 8),
        .first_row = half(classes, instance + 10) + choice->element * half(classes, sizes + 6),
        .first_texture = half(classes, instance + 12) + choice->element * half(classes, sizes + 8),
        .first_sampler = half(classes, instance + 14) + choice->element * half(classes, sizes + 10),
    };
    return nth < count;
}

/* A group is a run of slots, with a list of the types that they accept and a list of those types' function tables. */
static bool find_table(const struct classes *classes, uint32_t slot, uint32_t type, uint16_t *table)
{
    uint64_t group = word(classes, GROUPS);
    for (uint32_t left = count_at(classes, GROUP_COUNT); left && slot >= word(classes, group); left--) {
        slot -= word(classes, group);
        group += GROUP_SIZE;
    }
    for (uint64_t i = 0; i < count_at(classes, group + 4); i++) {
        if (half(classes, word(classes, group + 8) + 2 * i) == type) {
            *table = word(classes, word(classes, group + 12) + 4 * i);
            return true;
        }
    }
    return false;
}

const char *classes_resolve(const struct classes *classes, uint32_t slot, const struct class_choice *choice,
                            struct class_instance *out, struct class_ids *ids)
{
    if (choice->names_type) {
        ids->instance = 0;
        ids->type = find_name(classes, word(classes, TYPES), count_at(classes, TYPE_COUNT), TYPE_SIZE, choice->name);
        *out = choice->data;
    } else if (!find_instance(classes, choice, ids, out)) {
        return "the shader has no instance of that name";
    }
    return find_table(classes, slot, ids->type, &out->function_table) ? nullptr
                                                                      : "its class does not implement the interface";
}
