/* Vulkan swap chains, one for each window that a device has presented to. Games never see their images: a present
 * copies the back buffer into one. */
#pragma once

#include "vk/executor.h"

/* The native build has no windows, and presents to nothing in order to be tested. */
#ifdef _WIN32
#define PRESENTER_SURFACE_EXTENSION VK_KHR_WIN32_SURFACE_EXTENSION_NAME
#else
#define PRESENTER_SURFACE_EXTENSION VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME
#endif

/* What the open submission has to signal, if it holds a present. */
VkSemaphore presenter_semaphore(const struct executor *ex);

/* Called after each submission. */
void presenter_show(struct executor *ex);

/* Both need an idle worker. */
void presenter_release(struct executor *ex, void *window);
void presenters_finish(struct executor *ex);
