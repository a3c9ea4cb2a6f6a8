#include "harness/entry_trap.h"

enum { BREAKPOINT_OPCODE = 0xcc };

static struct {
    uint8_t *entry;
    uint8_t original_byte;
    void *handler;
    volatile bool was_entered;
} trap;

static void write_entry(uint8_t byte)
{
    DWORD protection;
    VirtualProtect(trap.entry, 1, PAGE_EXECUTE_READWRITE, &protection);
    *trap.entry = byte;
    VirtualProtect(trap.entry, 1, protection, &protection);
    FlushInstructionCache(GetCurrentProcess(), trap.entry, 1);
}

static LONG CALLBACK handle_breakpoint(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionAddress != trap.entry)
        return EXCEPTION_CONTINUE_SEARCH;
    trap.was_entered = true;
    write_entry(trap.original_byte);
#ifdef __i386__
    exception->ContextRecord->Eip = (uintptr_t)trap.entry;
#else
    exception->ContextRecord->Rip = (uintptr_t)trap.entry;
#endif
    return EXCEPTION_CONTINUE_EXECUTION;
}

void set_entry_trap(void *function)
{
    trap.entry = function;
    trap.original_byte = *trap.entry;
    trap.was_entered = false;
    trap.handler = AddVectoredExceptionHandler(TRUE, handle_breakpoint);
    write_entry(BREAKPOINT_OPCODE);
}

bool clear_entry_trap(void)
{
    write_entry(trap.original_byte);
    RemoveVectoredExceptionHandler(trap.handler);
    return trap.was_entered;
}
