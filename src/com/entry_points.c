#include "com/entry_points.h"

#include <assert.h>
#include <stdatomic.h>

/* The thunks are in the DLL's own code, because overlays look up the module that a method is in. */
#define THUNK_COUNT 1280
#define THUNK_SIZE 32
#define STRINGIFY(value) #value
#define TO_STRING(macro) STRINGIFY(macro)

/* A hook replaces at least five bytes, and some hook libraries follow a leading jump. So five bytes of no-ops come
 * first, in the forms that Microsoft's compiler emits. */
#ifdef _WIN64
#define THUNK_CODE ".byte 0x0f, 0x1f, 0x44, 0, 0; jmp *com_thunk_targets + 8 * .Lthunk_index(%rip);"
#else
#define THUNK_CODE ".byte 0x8b, 0xff, 0x8d, 0x49, 0; jmp *com_thunk_targets + 4 * .Lthunk_index;"
#endif

[[gnu::used]] static void *thunk_targets[THUNK_COUNT] __asm__("com_thunk_targets");
extern const char com_thunks[THUNK_COUNT][THUNK_SIZE] __asm__("com_thunks");

/* clang-format off */
__asm__(".text; .globl com_thunks; .balign " TO_STRING(THUNK_SIZE) "; com_thunks:;"
        ".set .Lthunk_index, 0;"
        ".rept " TO_STRING(THUNK_COUNT) ";"
        THUNK_CODE
        ".balign " TO_STRING(THUNK_SIZE) ", 0xcc;"
        ".set .Lthunk_index, .Lthunk_index + 1;"
        ".endr");
/* clang-format on */

void com_create_entry_points(void *vtbl, size_t size)
{
    static atomic_size_t used_count;
    void **slots = (void **)vtbl;
    size_t slot_count = size / sizeof(*slots);
    size_t first_index = atomic_fetch_add(&used_count, slot_count);
    assert(first_index + slot_count <= THUNK_COUNT);
    for (size_t i = 0; i < slot_count; i++) {
        thunk_targets[first_index + i] = slots[i];
        /* An omitted slot stays null, where the tests find it. */
        slots[i] = slots[i] ? (void *)com_thunks[first_index + i] : nullptr;
    }
}
