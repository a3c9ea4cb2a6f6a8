#include "vk/presenter.h"

#ifdef _WIN32
#include <windows.h>
#endif

#include "util/reserve.h"
#include "vk/compose.h"
#include "vk/device.h"
#include "vk/pass.h"

enum { MOST_IMAGES = 16, SWAPCHAIN_ROOM = 4 * MIB };

static const uint64_t longest_wait = 1000000000; /* a hidden window may never hand an image back */

struct frame {
    struct gpu_image image;
    struct gpu_view *view;
    VkSemaphore drawn;
};

struct presenter {
    struct presenter *next;
    void *window;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkExtent2D window_size; /* that the swap chain was made for */
    bool vsync;
    VkExtent2D surface_size; /* as the driver gave it then */
    bool is_stale, has_been_optimal;
    uint32_t frame_count, current;
    struct frame frames[MOST_IMAGES];
};

/* A process may have several devices on one window, but a window takes one swap chain. The newest presenter takes it
 * over, and the others make a new surface when their turn comes again. */
static struct mutex owners_lock;
static struct map owners; /* from a window to the presenter that last drew to it */

static bool take_window(struct presenter *presenter)
{
    mutex_lock(&owners_lock);
    struct presenter **owner = map_find(&owners, &presenter->window, sizeof(void *));
    if (!owner)
        owner = map_add(&owners, &presenter->window, sizeof(void *), sizeof(void *));
    bool was_ours = *owner == presenter;
    *owner = presenter;
    mutex_unlock(&owners_lock);
    return was_ours;
}

static void leave_window(struct presenter *presenter)
{
    mutex_lock(&owners_lock);
    struct presenter **owner = map_find(&owners, &presenter->window, sizeof(void *));
    if (owner && *owner == presenter)
        map_remove(&owners, owner);
    if (!owners.count)
        map_clear(&owners);
    mutex_unlock(&owners_lock);
}

static VkResult make_surface(const struct gpu_adapter *adapter, struct presenter *presenter)
{
    VkSurfaceKHR surface;
#ifdef _WIN32
    VkWin32SurfaceCreateInfoKHR info = { VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR, nullptr, 0,
                                         (HINSTANCE)GetWindowLongPtrW(presenter->window, GWLP_HINSTANCE),
                                         presenter->window };
    if (!info.hinstance)
        info.hinstance = GetModuleHandleW(nullptr);
    if (!IsWindow(info.hwnd))
        return VK_ERROR_SURFACE_LOST_KHR;
    TRY(vkCreateWin32SurfaceKHR(adapter->instance->handle, &info, nullptr, &surface));
#else
    VkHeadlessSurfaceCreateInfoEXT info = { .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT };
    TRY(vkCreateHeadlessSurfaceEXT(adapter->instance->handle, &info, nullptr, &surface));
#endif
    presenter->surface = surface;
    VkBool32 supported = VK_FALSE;
    TRY(vkGetPhysicalDeviceSurfaceSupportKHR(adapter->handle, adapter->queue_family, presenter->surface, &supported));
    return supported ? VK_SUCCESS : VK_ERROR_SURFACE_LOST_KHR;
}

static void drop_swapchain(struct gpu_device *device, struct presenter *presenter)
{
    if (!presenter->swapchain)
        return;
    /* Core Vulkan has no better way to learn that the last present is done with its semaphore. */
    mutex_lock(&device->queue_lock);
    device->vk.vkQueueWaitIdle(device->queue);
    mutex_unlock(&device->queue_lock);
    for (uint32_t i = 0; i < presenter->frame_count; i++) {
        struct frame *frame = &presenter->frames[i];
        if (frame->view)
            frame->view->object.release(device, &frame->view->object);
        device->vk.vkDestroySemaphore(device->handle, frame->drawn, nullptr);
    }
    memset(presenter->frames, 0, sizeof(presenter->frames));
    device->vk.vkDestroySwapchainKHR(device->handle, presenter->swapchain, nullptr);
    presenter->swapchain = VK_NULL_HANDLE;
}

static void drop_surface(struct gpu_device *device, struct presenter *presenter)
{
    drop_swapchain(device, presenter);
    if (presenter->surface)
        vkDestroySurfaceKHR(device->instance->handle, presenter->surface, nullptr);
    presenter->surface = VK_NULL_HANDLE;
}

/* Back buffers hold what the monitor should get, so the format must not encode again. */
static VkSurfaceFormatKHR choose_format(const struct gpu_adapter *adapter, VkSurfaceKHR surface)
{
    VkSurfaceFormatKHR formats[128] = {};
    uint32_t count = COUNT_OF(formats);
    if (vkGetPhysicalDeviceSurfaceFormatsKHR(adapter->handle, surface, &count, formats) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM || formats[i].format == VK_FORMAT_R8G8B8A8_UNORM))
            return formats[i];
    }
    return formats[0];
}

static VkPresentModeKHR choose_mode(const struct gpu_adapter *adapter, VkSurfaceKHR surface, bool vsync)
{
    VkPresentModeKHR modes[16];
    uint32_t count = COUNT_OF(modes);
    VkPresentModeKHR best = VK_PRESENT_MODE_FIFO_KHR;
    if (vsync || vkGetPhysicalDeviceSurfacePresentModesKHR(adapter->handle, surface, &count, modes) < 0)
        return best;
    /* Immediate, mailbox and FIFO are numbered in the order that we like them. */
    for (uint32_t i = 0; i < count; i++)
        best = MIN(best, modes[i]);
    return best;
}

/* A back buffer's alpha means nothing to the window. */
static VkCompositeAlphaFlagBitsKHR choose_alpha(VkCompositeAlphaFlagsKHR offered)
{
    VkCompositeAlphaFlagsKHR solid = offered & (VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR);
    return solid ? solid & -solid : offered & -offered;
}

static VkResult make_frames(struct gpu_device *device, struct presenter *presenter,
                            const VkSwapchainCreateInfoKHR *info)
{
    VkImage handles[MOST_IMAGES];
    uint32_t count = MOST_IMAGES;
    if (device->vk.vkGetSwapchainImagesKHR(device->handle, presenter->swapchain, &count, handles))
        return VK_ERROR_INITIALIZATION_FAILED;
    presenter->frame_count = count;
    for (uint32_t i = 0; i < presenter->frame_count; i++) {
        struct frame *frame = &presenter->frames[i];
        frame->image = (struct gpu_image){
            .desc = { .type = VK_IMAGE_TYPE_2D,
                      .format = info->imageFormat,
                      .extent = { info->imageExtent.width, info->imageExtent.height, 1 },
                      .levels = 1,
                      .layers = 1,
                      .samples = 1,
                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT },
            .format = gpu_format_info(info->imageFormat),
            .handle = handles[i],
            .takes_no_copies = !(info->imageUsage & VK_IMAGE_USAGE_TRANSFER_DST_BIT),
            .resting_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        };
        struct gpu_view_desc view = { .use = GPU_VIEW_TARGET,
                                      .shape = SHAPE_2D,
                                      .format = info->imageFormat,
                                      .image = &frame->image,
                                      .level_count = 1,
                                      .layer_count = 1,
                                      .swizzle.a = VK_COMPONENT_SWIZZLE_ONE };
        TRY(gpu_view_create(device, &view, &frame->view));
        VkSemaphoreCreateInfo semaphore = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO };
        TRY(CREATE(device, vkCreateSemaphore, &semaphore, &frame->drawn));
    }
    return VK_SUCCESS;
}

/* VK_NOT_READY while the window has no area. */
static VkResult make_swapchain(struct gpu_device *device, struct presenter *presenter)
{
    const struct gpu_adapter *adapter = device->adapter;
    /* A driver may crash here, rather than fail, when it has no address space to map the images in. */
    if (!memory_is_available(SWAPCHAIN_ROOM))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!presenter->surface)
        TRY(make_surface(adapter, presenter));
    VkSurfaceFormatKHR format = choose_format(adapter, presenter->surface);
    VkPresentModeKHR mode = choose_mode(adapter, presenter->surface, presenter->vsync);
    /* The size comes last, since the game may resize its window at any moment. */
    VkSurfaceCapabilitiesKHR can;
    TRY(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter->handle, presenter->surface, &can));
    VkExtent2D size = can.currentExtent;
    if (size.width == UINT32_MAX) {
        size.width = CLAMP(presenter->window_size.width, can.minImageExtent.width, can.maxImageExtent.width);
        size.height = CLAMP(presenter->window_size.height, can.minImageExtent.height, can.maxImageExtent.height);
    }
    if (!size.width || !size.height)
        return VK_NOT_READY;
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    if (size.width > limits->maxFramebufferWidth || size.height > limits->maxFramebufferHeight)
        return REJECT(VK_NOT_READY, "nothing is shown in a window that is larger than the GPU can draw");

    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = presenter->surface,
        .minImageCount = MIN(MAX(can.minImageCount, 3), can.maxImageCount ? can.maxImageCount : UINT32_MAX),
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT),
        .preTransform = can.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                            ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                            : can.currentTransform,
        .compositeAlpha = choose_alpha(can.supportedCompositeAlpha),
        .presentMode = mode,
        .clipped = VK_TRUE,
    };
    if (!format.format)
        return VK_ERROR_SURFACE_LOST_KHR;
    VkSwapchainKHR swapchain;
    TRY(device->vk.vkCreateSwapchainKHR(device->handle, &info, nullptr, &swapchain));
    presenter->swapchain = swapchain;
    presenter->surface_size = can.currentExtent;
    presenter->is_stale = false;
    presenter->has_been_optimal = false;
    return make_frames(device, presenter, &info);
}

/* Some surfaces, such as rotated ones, find every swap chain suboptimal. A new one at each frame would not help. */
static bool could_be_better(const struct gpu_device *device, const struct presenter *presenter)
{
    VkSurfaceCapabilitiesKHR can;
    return presenter->has_been_optimal ||
           vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->adapter->handle, presenter->surface, &can) < 0 ||
           !same_words(&can.currentExtent, &presenter->surface_size, sizeof(VkExtent2D));
}

/* A program that exits destroys its window while frames are still queued. DestroyWindow hides the window first. */
static bool is_window_visible(void *window)
{
#ifdef _WIN32
    return IsWindowVisible(window);
#else
    return true;
#endif
}

/* Notes what has to be made again. */
static void handle_result(struct gpu_device *device, struct presenter *presenter, VkResult result)
{
    if ((result == VK_SUBOPTIMAL_KHR && could_be_better(device, presenter)) || result == VK_ERROR_OUT_OF_DATE_KHR) {
        presenter->is_stale = true;
    } else if (result == VK_ERROR_DEVICE_LOST) {
        device_check(device, result, "presenting");
    } else if (result < 0) {
        if (is_window_visible(presenter->window))
            WARN_ONCE("cannot present to a window (error %d); trying again at each frame", result);
        drop_surface(device, presenter);
    }
}

static bool acquire(struct gpu_device *device, struct presenter *presenter)
{
    /* A window that is being resized can outdate a swap chain before its first use. */
    for (int attempt = 0; attempt < 3; attempt++) {
        if (presenter->is_stale)
            drop_swapchain(device, presenter);
        VkResult result = presenter->swapchain ? VK_SUCCESS : make_swapchain(device, presenter);
        if (result == VK_SUCCESS)
            result =
                device->vk.vkAcquireNextImageKHR(device->handle, presenter->swapchain, longest_wait,
                                                 device->timeline.open->acquired, VK_NULL_HANDLE, &presenter->current);
        handle_result(device, presenter, result);
        if (result != VK_ERROR_OUT_OF_DATE_KHR)
            return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
    }
    return false;
}

static struct presenter **find_presenter(struct executor *ex, void *window)
{
    struct presenter **link = &ex->presenters;
    while (*link && (*link)->window != window)
        link = &(*link)->next;
    return link;
}

static void draw_to_window(struct executor *ex, const struct gpu_present *present)
{
    if (!present->window_size.width || !present->window_size.height)
        return;
    struct presenter **link = find_presenter(ex, present->window);
    if (!*link) {
        *link = allocate(sizeof(**link));
        (*link)->window = present->window;
    }
    struct presenter *presenter = *link;
    if (!take_window(presenter))
        drop_surface(ex->device, presenter);
    bool vsync = present->interval != 0;
    presenter->is_stale |=
        vsync != presenter->vsync || !same_words(&present->window_size, &presenter->window_size, sizeof(VkExtent2D));
    presenter->vsync = vsync;
    presenter->window_size = present->window_size;
    if (!acquire(ex->device, presenter))
        return;
    ex->presenting = presenter;
    compose_window(ex, presenter->frames[presenter->current].view, present);
}

void run_present(struct executor *ex, const struct cmd_present *cmd)
{
    if (!cmd->is_repeat) {
        pass_settle(ex);
        ex->device->frame_draws = ex->draws;
        ex->device->frame_passes = ex->passes;
        if (cmd->present.snapshot)
            compose_snapshot(ex, &cmd->present);
    }
    draw_to_window(ex, &cmd->present);
    ex->draws = 0;
    ex->passes = 0;
}

struct gpu_activity gpu_device_activity(const struct gpu_device *device)
{
    return (struct gpu_activity){ device->frame_draws, device->frame_passes, device->compiles };
}

void gpu_await_presents(struct gpu_device *device)
{
    worker_wait_submitted(device, device->present_serial);
}

VkSemaphore presenter_semaphore(const struct executor *ex)
{
    return ex->presenting ? ex->presenting->frames[ex->presenting->current].drawn : VK_NULL_HANDLE;
}

void presenter_show(struct executor *ex)
{
    struct gpu_device *device = ex->device;
    struct presenter *presenter = ex->presenting;
    VkSemaphore drawn = presenter_semaphore(ex);
    ex->presenting = nullptr;
    if (!presenter || device->lost)
        return;
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &drawn,
        .swapchainCount = 1,
        .pSwapchains = &presenter->swapchain,
        .pImageIndices = &presenter->current,
    };
    mutex_lock(&device->queue_lock);
    VkResult result = device->vk.vkQueuePresentKHR(device->queue, &info);
    mutex_unlock(&device->queue_lock);
    presenter->has_been_optimal |= result == VK_SUCCESS;
    handle_result(device, presenter, result);
}

void presenter_release(struct executor *ex, void *window)
{
    struct presenter **link = find_presenter(ex, window);
    struct presenter *presenter = *link;
    if (!presenter)
        return;
    *link = presenter->next;
    drop_surface(ex->device, presenter);
    leave_window(presenter);
    free(presenter);
}

void presenters_finish(struct executor *ex)
{
    while (ex->presenters)
        presenter_release(ex, ex->presenters->window);
}
