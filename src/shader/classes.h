/* Class linkage: from the names that an application gives to what a shader with interfaces reads. */
#pragma once

#include "shader/shader.h"

enum { MAX_INTERFACES = 253 };

/* Either an element of one of the shader's own instances, or a class whose data is where `data` says. */
struct class_choice {
    const char *name;
    bool names_type;
    uint32_t element;
    struct class_instance data;
};

/* Positions in the shader's own lists. A class that is named by its type has no instance there, and gets 0. */
struct class_ids {
    uint32_t instance, type;
};

/* Of a container that program_decode_dxbc has accepted; null if it has no interfaces. Free it afterwards. */
struct classes *dxbc_classes(const void *code);
uint32_t classes_slot_count(const struct classes *classes);

/* Returns what is wrong with the choice for that interface slot, or null. */
const char *classes_resolve(const struct classes *classes, uint32_t slot, const struct class_choice *choice,
                            struct class_instance *out, struct class_ids *ids);
