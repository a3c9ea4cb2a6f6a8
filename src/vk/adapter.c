#include "vk/adapter.h"

#include <stdio.h>
#include <strings.h>

#include "util/file.h"
#include "util/log.h"
#include "util/options.h"
#include "util/thread.h"
#include "vk/examine.h"
#include "vk/format.h"
#include "vk/presenter.h"

/* volk keeps the instance's functions in globals, so a DLL has one instance at a time. */
static struct mutex lock;
static struct gpu_instance shared;
static uint32_t users;

/* Another DLL's instance, whose handle `shared` uses. */
static struct {
    const struct gpu_lender *lender;
    struct gpu_instance *instance;
} borrowed;

static bool is_chosen(const struct gpu_adapter *adapter)
{
    const char *wanted = option_text(OPTION_GPU);
    size_t length = strlen(wanted);
    for (const char *name = adapter->properties.deviceName; *name && length; name++) {
        if (!strncasecmp(name, wanted, length))
            return true;
    }
    return false;
}

static int rank(const struct gpu_adapter *adapter)
{
    if (is_chosen(adapter))
        return 0;
    switch (adapter->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 1;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 4;
    default:
        return 3;
    }
}

/* Equals keep the driver's order, which the user may have set. */
static void insert_by_rank(struct gpu_instance *instance, const struct gpu_adapter *adapter)
{
    uint32_t position = instance->adapter_count++;
    for (; position && rank(&instance->adapters[position - 1]) > rank(adapter); position--)
        instance->adapters[position] = instance->adapters[position - 1];
    instance->adapters[position] = *adapter;
}

void gpu_instance_list_adapters(struct gpu_instance *instance)
{
    VkPhysicalDevice handles[32];
    uint32_t count = COUNT_OF(handles);
    if (vkEnumeratePhysicalDevices(instance->handle, &count, handles) < 0)
        count = 0;

    char complaint[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE + 64] = "";
    instance->adapter_count = 0;
    instance->adapters = reallocate(instance->adapters, count * sizeof(*instance->adapters));
    for (uint32_t i = 0; i < count; i++) {
        struct gpu_adapter adapter = { .handle = handles[i], .instance = instance };
        const char *missing = gpu_examine(&adapter, i);
        if (!missing)
            insert_by_rank(instance, &adapter);
        else if (!*complaint)
            snprintf(complaint, sizeof(complaint), "%s lacks %s", adapter.properties.deviceName, missing);
    }

    if (!instance->adapter_count)
        log_error("no usable GPU: %s", *complaint ? complaint : "no Vulkan driver found one");
    else if (*option_text(OPTION_GPU) && !is_chosen(&instance->adapters[0]))
        log_warn("the setting GPU is \"%s\", but no usable GPU has that in its name", option_text(OPTION_GPU));
    else if (*complaint)
        log_warn("leaving out a GPU: %s", complaint);
}

/* Mesa's drivers round point samples as Direct3D 10 does only for an engine name that matches the regular expression
 * "DXVK". Direct3D 9 needs their default rounding. */
static const char d3d9_engine_name[] = "Decant";
static const char dxgi_engine_name[] = "Decant, with DXVK's driver settings";

static VkInstance create_instance(const char *engine_name)
{
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1) {
        log_error("no usable GPU: the Vulkan loader or its driver is missing, or lacks Vulkan 1.3");
        return VK_NULL_HANDLE;
    }
    const char *const extensions[] = { VK_KHR_SURFACE_EXTENSION_NAME, PRESENTER_SURFACE_EXTENSION };
    char *program_path = file_program_path(); /* its file name selects the driver's workarounds for the game */
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){ .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                  .pApplicationName = file_name(program_path),
                                                  .pEngineName = engine_name,
                                                  .apiVersion = VK_API_VERSION_1_3 },
        .enabledExtensionCount = COUNT_OF(extensions),
        .ppEnabledExtensionNames = extensions,
    };
    VkInstance handle;
    VkResult result = vkCreateInstance(&info, nullptr, &handle);
    free(program_path);
    if (result < 0)
        log_error("no usable GPU: no %d-bit Vulkan driver that can draw to a window is installed (error %d)",
                  IS_32_BIT ? 32 : 64, result);
    return result < 0 ? VK_NULL_HANDLE : handle;
}

static void copy_adapters(const struct gpu_instance *from)
{
    shared.adapter_count = from->adapter_count;
    shared.adapters = allocate(from->adapter_count * sizeof(*shared.adapters));
    for (uint32_t i = 0; i < from->adapter_count; i++) {
        shared.adapters[i] = from->adapters[i];
        shared.adapters[i].instance = &shared;
    }
}

static void open_instance(const struct gpu_lender *lender, const char *engine_name)
{
    options_load();
    if (volkInitialize() < 0) {
        log_error("no usable GPU: the Vulkan loader is not installed");
        return;
    }
    borrowed.lender = lender;
    borrowed.instance = lender ? lender->acquire() : nullptr;
    shared.handle = borrowed.instance ? borrowed.instance->handle : create_instance(engine_name);
    if (!shared.handle)
        return;
    volkLoadInstanceOnly(shared.handle);
    if (borrowed.instance && lender->adapter_size == sizeof(struct gpu_adapter))
        copy_adapters(borrowed.instance);
    else
        gpu_instance_list_adapters(&shared);
}

static struct gpu_instance *acquire_instance(const struct gpu_lender *lender, const char *engine_name)
{
    mutex_lock(&lock);
    if (!users++)
        open_instance(lender, engine_name);
    mutex_unlock(&lock);
    return &shared;
}

struct gpu_instance *gpu_instance_borrow(const struct gpu_lender *lender)
{
    return acquire_instance(lender, dxgi_engine_name);
}

struct gpu_instance *gpu_instance_acquire(void)
{
    return acquire_instance(nullptr, d3d9_engine_name);
}

struct gpu_instance *gpu_instance_acquire_for_dxgi(void)
{
    return acquire_instance(nullptr, dxgi_engine_name);
}

void gpu_instance_release(struct gpu_instance *released)
{
    mutex_lock(&lock);
    if (released && !--users) {
        if (borrowed.instance)
            borrowed.lender->release(borrowed.instance);
        else if (shared.handle)
            vkDestroyInstance(shared.handle, nullptr);
        free(shared.adapters);
        shared = (struct gpu_instance){};
        borrowed.instance = nullptr;
    }
    mutex_unlock(&lock);
}

uint32_t gpu_reported_vendor(const struct gpu_adapter *adapter)
{
    return *option_text(OPTION_VENDOR_ID) ? (uint32_t)option_integer(OPTION_VENDOR_ID) : adapter->properties.vendorID;
}

uint32_t gpu_reported_device(const struct gpu_adapter *adapter)
{
    return *option_text(OPTION_DEVICE_ID) ? (uint32_t)option_integer(OPTION_DEVICE_ID) : adapter->properties.deviceID;
}

uint64_t gpu_reported_memory(uint64_t bytes)
{
    uint64_t most = (uint64_t)option_integer(OPTION_VIDEO_MEMORY) * MIB;
    return most ? MIN(bytes, most) : bytes;
}

uint64_t gpu_get_memory_budget(const struct gpu_adapter *adapter, bool is_video_memory)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budgets = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT
    };
    if (adapter->has[GPU_MEMORY_BUDGET])
        vkGetPhysicalDeviceMemoryProperties2(
            adapter->handle, &(VkPhysicalDeviceMemoryProperties2){
                                 .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budgets });
    uint64_t total = 0;
    for (uint32_t i = 0; i < adapter->memory.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &adapter->memory.memoryHeaps[i];
        /* The desktop and the driver need some of each heap, whatever the driver reports. */
        uint64_t limit = heap->size - heap->size / 10;
        if (!!(heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == is_video_memory)
            total += budgets.heapBudget[i] ? MIN(budgets.heapBudget[i], limit) : limit;
    }
    return total;
}

VkFormatProperties gpu_format_features(const struct gpu_adapter *adapter, VkFormat format)
{
    VkFormatProperties properties = {};
    if (format)
        vkGetPhysicalDeviceFormatProperties(adapter->handle, format, &properties);
    return properties;
}

VkSampleCountFlags gpu_format_samples(const struct gpu_adapter *adapter, VkFormat format)
{
    VkImageFormatProperties properties;
    VkImageUsageFlags usage = gpu_format_info(format).aspects == VK_IMAGE_ASPECT_COLOR_BIT
                                  ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                  : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (!format || vkGetPhysicalDeviceImageFormatProperties(adapter->handle, format, VK_IMAGE_TYPE_2D,
                                                            VK_IMAGE_TILING_OPTIMAL, usage, 0, &properties) < 0)
        return 0;
    return properties.sampleCounts;
}
