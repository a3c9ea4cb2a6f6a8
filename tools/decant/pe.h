/* The headers of a Windows program. A pure function. */
#pragma once

#include "util/base.h"

/* The headers must lie this near the file's start, and no more of it need be read. */
constexpr size_t PE_HEADER_LIMIT = 64 * KIB;

/* Sets `bits` to 32 or 64 and returns null, or else returns what the file is instead: "a DOS program". */
const char *pe_bits(const uint8_t *start, size_t size, int *bits);

/* A .NET program built for any CPU has a 32-bit header, but runs in 64 bits. Its flags lie further on: this gives
 * their place in the file, or 0 for other programs. */
uint64_t pe_managed_flags_offset(const uint8_t *start, size_t size);
bool pe_managed_runs_in_64_bits(uint32_t flags);
