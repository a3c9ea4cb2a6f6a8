/* The DLLs that came with this command. */
#pragma once

#define FOR_EACH_DLL(name) for (const char *const *name = dll_names; *name; name++)

/* Without ".dll". */
extern const char *const dll_names[];

/* The folder that holds all of them in 32 or 64 bits, or null. */
const char *release_find(int bits);

/* The same, but fails without one. */
const char *release_require(int bits);
