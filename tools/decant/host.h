/* What this Linux system has for 32-bit programs, and what it calls the packages that it lacks. A 64-bit process
 * cannot load those libraries, so we look for their files. */
#pragma once

#include <volk.h>

#include "util/base.h"

enum wine_32_bit {
    WINE_32_NOT_FOUND,
    WINE_32_CLASSIC, /* runs in 32-bit processes, on 32-bit drivers */
    WINE_32_WOW64,   /* runs on the 64-bit drivers */
};

enum wine_32_bit host_wine_32_bit(const char *wine);
bool host_has_32_bit_library(const char *name);

/* Null for a driver that we do not know. */
const char *host_driver_library(VkDriverId driver);

enum package {
    PACKAGE_WINE,
    PACKAGE_WINE_32,
    PACKAGE_LOADER,
    PACKAGE_LOADER_32,
    PACKAGE_MESA,
    PACKAGE_MESA_32,
    PACKAGE_NVIDIA_32,
    PACKAGE_COUNT
};

/* The command that installs it here, or null on a system that we do not know. */
const char *host_install_command(enum package package);
