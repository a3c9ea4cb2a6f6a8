/* Each of these goes wrong on purpose. The runner passes notices_FAULT only if it sees that very fault. */
#include <unistd.h>
#include <volk.h>

#include "harness/test.h"
#include "util/thread.h"
#ifdef _WIN32
#include "harness/picture.h"
#endif

static VkDevice open_device(void)
{
    REQUIRE(volkInitialize() == VK_SUCCESS);
    VkApplicationInfo application = { .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3 };
    VkInstanceCreateInfo instance_info = { .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application };
    VkInstance instance;
    REQUIRE(vkCreateInstance(&instance_info, nullptr, &instance) == VK_SUCCESS);
    volkLoadInstance(instance);
    VkPhysicalDevice adapter;
    REQUIRE(vkEnumeratePhysicalDevices(instance, &(uint32_t){ 1 }, &adapter) >= VK_SUCCESS);
    VkDeviceQueueCreateInfo queue = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &(float){ 1 } };
    VkDeviceCreateInfo info = { .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue };
    VkDevice device;
    REQUIRE(vkCreateDevice(adapter, &info, nullptr, &device) == VK_SUCCESS);
    return device;
}

static VkBuffer make_buffer(VkDevice device, VkBufferUsageFlags usage)
{
    VkBufferCreateInfo info = { .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 256, .usage = usage };
    VkBuffer buffer;
    REQUIRE(vkCreateBuffer(device, &info, nullptr, &buffer) == VK_SUCCESS);
    return buffer;
}

TEST(notices_validation)
{
    make_buffer(open_device(), 0);
}

TEST(notices_hazard)
{
    VkDevice device = open_device();
    VkBuffer buffer = make_buffer(device, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkMemoryAllocateInfo memory_info = { .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = 4096 };
    VkDeviceMemory memory;
    vkAllocateMemory(device, &memory_info, nullptr, &memory);
    vkBindBufferMemory(device, buffer, memory, 0);

    VkCommandPoolCreateInfo pool_info = { .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO };
    VkCommandBufferAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandBufferCount = 1 };
    VkCommandBuffer commands;
    vkCreateCommandPool(device, &pool_info, nullptr, &info.commandPool);
    vkAllocateCommandBuffers(device, &info, &commands);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO });
    vkCmdFillBuffer(commands, buffer, 0, 256, 1);
    vkCmdFillBuffer(commands, buffer, 0, 256, 2);
}

TEST(notices_expectation)
{
    EXPECT_EQ(1 + 1, 3);
}

TEST(notices_crash)
{
    __builtin_trap();
}

TEST(notices_hang)
{
    sleep(60);
}

#ifdef _WIN32
TEST(notices_expectation_of_one_wrong_pixel)
{
    static const struct picture picture = { .pixels[TARGET_SIZE - 1][TARGET_SIZE - 1] = 2 };
    picture_expect_only(&picture, LEFT_HALF, BLACK, BLACK, __FILE__, __LINE__);
}
#else
TEST(notices_sanitizer)
{
    volatile int largest = INT32_MAX;
    largest++;
    (void)largest;
}
#endif

#ifdef __SANITIZE_THREAD__
static void count_up(void *count)
{
    ++*(volatile int *)count;
}

TEST(notices_race)
{
    static int count;
    struct thread thread;
    REQUIRE(thread_start(&thread, THREAD_NORMAL, count_up, &count));
    usleep(100000); /* the sanitizer can miss two accesses at the same instant */
    count_up(&count);
    thread_join(&thread);
}
#endif
