#include "host.h"

#include <elf.h>
#include <libgen.h>
#include <stdio.h>

#include "disk.h"
#include "message.h"

/* Under the folder that holds Wine's bin/. */
static bool wine_has(const char *top, const char *file)
{
    static const char *const folders[] = {
        "lib", "lib32", "lib64", "lib/i386-linux-gnu", "lib/x86_64-linux-gnu", "lib/wine", "lib64/wine"
    };
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (disk_has(text_format("%s/%s/wine/%s", top, folders[i], file)))
            return true;
    }
    return false;
}

enum wine_32_bit host_wine_32_bit(const char *wine)
{
    char *real = realpath(wine, nullptr);
    const char *top = real ? dirname(dirname(real)) : "/usr";
    if (wine_has(top, "i386-unix/ntdll.so"))
        return WINE_32_CLASSIC;
    return wine_has(top, "i386-windows/ntdll.dll") ? WINE_32_WOW64 : WINE_32_NOT_FOUND;
}

static bool is_32_bit_library(const char *path)
{
    unsigned char start[EI_NIDENT] = {};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool is_read = fread(start, sizeof(start), 1, file);
    fclose(file);
    return is_read && !memcmp(start, ELFMAG, SELFMAG) && start[EI_CLASS] == ELFCLASS32;
}

bool host_has_32_bit_library(const char *name)
{
    const char *further = getenv("LD_LIBRARY_PATH");
    char *folders =
        text_format("/usr/lib/i386-linux-gnu:/usr/lib32:/usr/lib:/run/opengl-driver-32/lib:%s", further ? further : "");
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        if (is_32_bit_library(path_join(folder, name)))
            return true;
    }
    return false;
}

const char *host_driver_library(VkDriverId driver)
{
    enum { MESA_NVK = 24 }; /* later than the oldest headers that we build with */
    switch ((int)driver) {
    case VK_DRIVER_ID_MESA_RADV:
        return "libvulkan_radeon.so";
    case VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA:
        return "libvulkan_intel.so";
    case VK_DRIVER_ID_MESA_LLVMPIPE:
        return "libvulkan_lvp.so";
    case MESA_NVK:
        return "libvulkan_nouveau.so";
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
        return "libGLX_nvidia.so.0";
    default:
        return nullptr;
    }
}

#define ADD_I386 "sudo dpkg --add-architecture i386 && sudo apt update && "

/* In the order of enum package. */
static const struct {
    const char *manager;
    const char *commands[PACKAGE_COUNT];
} systems[] = {
    { "/usr/bin/apt",
      { "sudo apt install wine wine64", ADD_I386 "sudo apt install wine32:i386", "sudo apt install libvulkan1",
        ADD_I386 "sudo apt install libvulkan1:i386", "sudo apt install mesa-vulkan-drivers",
        ADD_I386 "sudo apt install mesa-vulkan-drivers:i386",
        ADD_I386 "sudo apt install nvidia-driver-libs:i386 (on Ubuntu, libnvidia-gl-VERSION:i386)" } },
    { "/usr/bin/dnf",
      { "sudo dnf install wine", "sudo dnf install wine", "sudo dnf install vulkan-loader",
        "sudo dnf install vulkan-loader.i686", "sudo dnf install mesa-vulkan-drivers",
        "sudo dnf install mesa-vulkan-drivers.i686", "sudo dnf install xorg-x11-drv-nvidia-libs.i686" } },
    { "/usr/bin/pacman",
      { "sudo pacman -S wine", "sudo pacman -S wine", "sudo pacman -S vulkan-icd-loader",
        "sudo pacman -S lib32-vulkan-icd-loader", "sudo pacman -S vulkan-driver", "sudo pacman -S lib32-vulkan-driver",
        "sudo pacman -S lib32-nvidia-utils" } },
};

const char *host_install_command(enum package package)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        if (disk_has(systems[i].manager))
            return systems[i].commands[package];
    }
    return nullptr;
}
