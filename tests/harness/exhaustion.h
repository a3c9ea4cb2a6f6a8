/* Puts a 32-bit process where a large game ends up: with no address space left, and a full heap. */
#pragma once

void exhaust_memory(void);

/* Reserves all but `free_mebibytes` of a 32-bit address space. */
void limit_address_space(unsigned free_mebibytes);

/* Undoes either. */
void return_memory(void);
