// A Vulkan driver that passes every call to Mesa's lavapipe, until one of them has been made FAULT_AFTER times.
// Then FAULT says what happens: "wait" and "submit" lose the device, and "dispatch" silently skips one launch.
// Every handle is a pointer here, which spares the test Vulkan's headers.

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_LOST = -4 };

typedef void *(*Finder)(void *, const char *);

static Finder find_for_device;
static int (*real_wait)(void *, const void *, uint64_t);
static int (*real_submit)(void *, uint32_t, const void *, void *);
static void (*real_dispatch)(void *, uint32_t, uint32_t, uint32_t);

static void *lavapipe(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

static int is_due(const char *call) {
    static int calls;
    return strcmp(getenv("FAULT"), call) == 0 && calls++ == atoi(getenv("FAULT_AFTER"));
}

// The work is let finish first, since a lost device no longer touches its buffers.
static int faulty_wait(void *device, const void *semaphores, uint64_t timeout) {
    int result = real_wait(device, semaphores, timeout);
    return is_due("wait") ? DEVICE_LOST : result;
}

static int faulty_submit(void *queue, uint32_t count, const void *submissions, void *fence) {
    return is_due("submit") ? DEVICE_LOST : real_submit(queue, count, submissions, fence);
}

static void faulty_dispatch(void *commands, uint32_t x, uint32_t y, uint32_t z) {
    if (!is_due("dispatch")) real_dispatch(commands, x, y, z);
}

static void *faulty_for_device(void *device, const char *name) {
    void *real = find_for_device(device, name);
    if (real && strstr(name, "vkWaitSemaphores")) return real_wait = real, faulty_wait;
    if (strcmp(name, "vkQueueSubmit") == 0) return real_submit = real, faulty_submit;
    if (strcmp(name, "vkCmdDispatch") == 0) return real_dispatch = real, faulty_dispatch;
    return real;
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    void *real = ((Finder)lavapipe("vk_icdGetInstanceProcAddr"))(instance, name);
    if (real && strcmp(name, "vkGetDeviceProcAddr") == 0) return find_for_device = real, faulty_for_device;
    return real;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int (*)(uint32_t *))lavapipe("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}
