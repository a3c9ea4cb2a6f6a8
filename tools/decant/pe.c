#include "pe.h"

/* Offsets from the "PE" signature. */
enum { MACHINE = 4, SECTION_COUNT = 6, OPTIONAL_SIZE = 20, CHARACTERISTICS = 22, OPTIONAL = 24 };
enum { DIRECTORY_COUNT = OPTIONAL + 92, CLR_DIRECTORY = OPTIONAL + 96 + 14 * 8 };

enum { SECTION_ADDRESS = 12, SECTION_RAW_SIZE = 16, SECTION_RAW_OFFSET = 20, SECTION_SIZE = 40 };
enum { SIGNATURE_POINTER = 0x3c, CLR_FLAGS = 16 };
enum { MACHINE_X86 = 0x14c, MACHINE_X64 = 0x8664, IS_DLL = 0x2000, IL_ONLY = 1, NEEDS_32_BITS = 2 };

/* Little-endian; zero past the end. */
static uint32_t number(const uint8_t *start, size_t size, uint64_t offset, uint32_t width)
{
    uint32_t value = 0;
    if (offset + width <= MIN(size, PE_HEADER_LIMIT))
        memcpy(&value, start + offset, width);
    return value;
}

const char *pe_bits(const uint8_t *start, size_t size, int *bits)
{
    if (number(start, size, 0, 2) != ('M' | 'Z' << 8))
        return "not a Windows program";
    uint64_t header = number(start, size, SIGNATURE_POINTER, 4);
    if (number(start, size, header, 4) != ('P' | 'E' << 8) || !number(start, size, header + OPTIONAL, 2))
        return "a DOS or 16-bit program, or damaged";
    if (number(start, size, header + CHARACTERISTICS, 2) & IS_DLL)
        return "a DLL, not a program";
    uint32_t machine = number(start, size, header + MACHINE, 2);
    if (machine != MACHINE_X86 && machine != MACHINE_X64)
        return "not a program for x86 or x86-64";
    *bits = machine == MACHINE_X86 ? 32 : 64;
    return nullptr;
}

uint64_t pe_managed_flags_offset(const uint8_t *start, size_t size)
{
    uint64_t header = number(start, size, SIGNATURE_POINTER, 4);
    uint32_t address = number(start, size, header + CLR_DIRECTORY, 4);
    if (number(start, size, header + MACHINE, 2) != MACHINE_X86 ||
        number(start, size, header + DIRECTORY_COUNT, 4) <= 14 || !address)
        return 0;
    uint64_t section = header + OPTIONAL + number(start, size, header + OPTIONAL_SIZE, 2);
    for (uint32_t left = number(start, size, header + SECTION_COUNT, 2); left; left--, section += SECTION_SIZE) {
        uint32_t within = address - number(start, size, section + SECTION_ADDRESS, 4);
        if (within < number(start, size, section + SECTION_RAW_SIZE, 4))
            return (uint64_t)number(start, size, section + SECTION_RAW_OFFSET, 4) + within + CLR_FLAGS;
    }
    return 0;
}

bool pe_managed_runs_in_64_bits(uint32_t flags)
{
    return (flags & (IL_ONLY | NEEDS_32_BITS)) == IL_ONLY;
}
