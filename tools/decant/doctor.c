/* `decant doctor`: whether games can run here, and if not, what to install. */
#include <stdio.h>

#include "commands.h"
#include "host.h"
#include "message.h"
#include "release.h"
#include "vk/examine.h"
#include "wine.h"

struct checkup {
    ARRAY(const char *) remedies;
    ARRAY(VkDriverId) drivers; /* of the usable GPUs that are real */
    bool has_software_renderer;
};

static void show(const char *topic, const char *finding)
{
    printf("%-9s%s\n", topic, finding);
}

static void prescribe(struct checkup *checkup, const char *what, enum package package)
{
    const char *command = host_install_command(package);
    ARRAY_PUSH(checkup->remedies,
               command ? text_format("Install %s:\n    %s", what, command) : text_format("Install %s.", what));
}

static void check_dlls(struct checkup *checkup)
{
    show("Decant", DECANT_VERSION);
    for (int bits = 64; bits >= 32; bits -= 32) {
        const char *folder = release_find(bits);
        show("", folder ? text_format("%d-bit DLLs in %s", bits, folder) : text_format("no %d-bit DLLs", bits));
    }
    if (!release_find(64) || !release_find(32))
        ARRAY_PUSH(checkup->remedies, "Keep Decant's package together, and link to bin/decant rather than copying it.");
}

/* As the DLLs do, but for the extensions that draw to a window. */
static VkInstance open_vulkan(void)
{
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){ .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                  .pEngineName = "Decant",
                                                  .apiVersion = VK_API_VERSION_1_3 },
    };
    VkInstance instance;
    if (vkCreateInstance(&info, nullptr, &instance) < 0)
        return VK_NULL_HANDLE;
    volkLoadInstanceOnly(instance);
    return instance;
}

static VkDriverId show_driver(const struct gpu_adapter *adapter)
{
    uint32_t version = adapter->properties.apiVersion;
    VkPhysicalDeviceDriverProperties driver = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                                .driverName = "a driver" };
    VkPhysicalDeviceProperties2 properties = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                               .pNext = &driver };
    if (version >= VK_API_VERSION_1_2)
        vkGetPhysicalDeviceProperties2(adapter->handle, &properties);
    show("", text_format("%s %s, Vulkan %u.%u.%u", driver.driverName, driver.driverInfo, VK_API_VERSION_MAJOR(version),
                         VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)));
    return driver.driverID;
}

static void check_gpu(struct checkup *checkup, VkPhysicalDevice handle, uint32_t index)
{
    struct gpu_adapter adapter = { .handle = handle };
    const char *missing = gpu_examine(&adapter, index);
    bool is_software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    show("GPU", text_format("%s%s", adapter.properties.deviceName, is_software ? ", a software renderer" : ""));
    VkDriverId driver = show_driver(&adapter);
    if (missing) {
        show("", text_format("not usable: it lacks %s", missing));
        return;
    }
    uint32_t level = gpu_feature_level(&adapter);
    show("", text_format("Direct3D 8 and 9, and feature level %u_%u", level >> 12, level >> 8 & 0xf));
    if (!adapter.has[GPU_PIPELINE_LIBRARY])
        show("", "no fast VK_EXT_graphics_pipeline_library, so games stutter at new shaders");
    checkup->has_software_renderer |= is_software;
    if (!is_software)
        ARRAY_PUSH(checkup->drivers, driver);
}

static void check_vulkan(struct checkup *checkup)
{
    if (volkInitialize() < 0) {
        show("GPU", "unknown: there is no Vulkan loader");
        prescribe(checkup, "the Vulkan loader", PACKAGE_LOADER);
        return;
    }
    VkInstance instance = open_vulkan();
    VkPhysicalDevice handles[32];
    uint32_t count = COUNT_OF(handles);
    if (!instance || vkEnumeratePhysicalDevices(instance, &count, handles) < 0)
        count = 0;
    if (!count)
        show("GPU", "no Vulkan driver found one");
    for (uint32_t i = 0; i < count; i++)
        check_gpu(checkup, handles[i], i);
    if (instance)
        vkDestroyInstance(instance, nullptr);
    if (!checkup->drivers.count && checkup->has_software_renderer)
        ARRAY_PUSH(checkup->remedies, "Only the CPU can draw here, so games will be very slow.");
    if (!checkup->drivers.count)
        prescribe(checkup, "a Vulkan 1.3 driver for your GPU: NVIDIA's own, or else a recent Mesa", PACKAGE_MESA);
}

static void check_32_bit_driver(struct checkup *checkup, VkDriverId driver)
{
    const char *library = host_driver_library(driver);
    if (!library) {
        show("", "cannot tell whether this driver has a 32-bit build");
        return;
    }
    bool is_there = host_has_32_bit_library(library);
    show("", text_format("%s 32-bit %s", is_there ? "has" : "lacks", library));
    if (!is_there)
        prescribe(checkup, "the 32-bit Vulkan driver",
                  driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY ? PACKAGE_NVIDIA_32 : PACKAGE_MESA_32);
}

static void check_32_bit(struct checkup *checkup, const char *wine)
{
    enum wine_32_bit kind = host_wine_32_bit(wine);
    if (kind == WINE_32_WOW64) {
        show("32-bit", "this Wine runs 32-bit games on the 64-bit driver");
        return;
    }
    show("32-bit", kind == WINE_32_CLASSIC ? "has Wine's 32-bit part" : "cannot find Wine's 32-bit part");
    if (kind == WINE_32_NOT_FOUND)
        prescribe(checkup, "32-bit Wine, which most older games need", PACKAGE_WINE_32);
    bool has_loader = host_has_32_bit_library("libvulkan.so.1");
    show("", has_loader ? "has the 32-bit Vulkan loader" : "lacks the 32-bit Vulkan loader");
    if (!has_loader)
        prescribe(checkup, "the 32-bit Vulkan loader", PACKAGE_LOADER_32);
    FOR_EACH_ITEM (driver, checkup->drivers)
        check_32_bit_driver(checkup, *driver);
    if (!checkup->drivers.count && checkup->has_software_renderer)
        check_32_bit_driver(checkup, VK_DRIVER_ID_MESA_LLVMPIPE);
}

static void check_wine(struct checkup *checkup)
{
    const char *wine = wine_find();
    const char *output;
    if (!wine || !wine_call(nullptr, ARGUMENTS("--version"), &output)) {
        show("Wine",
             text_format("%s %s", *wine_chosen() ? wine_chosen() : "wine", wine ? "does not run" : "not found"));
        prescribe(checkup, "Wine, unless only Steam will run your games", PACKAGE_WINE);
        return;
    }

    /* Advice from a distribution's wrapper can come first. */
    const char *last_line = strstr(output, "\nwine-");
    const char *version = last_line ? last_line + 1 : output;
    show("Wine", text_format("%.*s at %s", (int)strcspn(version, "\n"), version, wine));
    show("", text_format("prefix %s%s", prefix_default(), prefix_exists(prefix_default()) ? "" : ", not made yet"));
    check_32_bit(checkup, wine);
}

int doctor(const struct request *request)
{
    struct checkup checkup = {};
    check_dlls(&checkup);
    check_vulkan(&checkup);
    check_wine(&checkup);
    putchar('\n');
    FOR_EACH_ITEM (remedy, checkup.remedies)
        puts(*remedy);
    if (!checkup.remedies.count)
        puts("Ready for 32-bit and 64-bit games.");
    return checkup.remedies.count ? EXIT_FAILURE : EXIT_SUCCESS;
}
