#include "d3d11/sharing.h"

#include "d3d11/ticket.h"

struct share {
    struct list link;
    uint32_t id;
    struct resource_desc desc;
    struct list members;
    struct gpu_pixels latest; /* no data until a member has published */

    struct share_member *holder; /* of the keyed mutex */
    UINT64 key;
    bool is_abandoned;
};

struct share_member {
    struct list link;
    struct share *share;
    struct resource *texture;
    uint64_t known_write; /* the image's write stamp when it last matched `latest` */
    struct com_interface keyed_mutex;
};

static SRWLOCK lock;
static CONDITION_VARIABLE mutex_released;
static struct list shares = { &shares, &shares };

static void add_member(struct share *share, struct resource *texture)
{
    texture->shared = allocate(sizeof(*texture->shared));
    texture->shared->share = share;
    texture->shared->texture = texture;
    list_append(&share->members, &texture->shared->link);
    child_device(texture)->shared_count++;
}

/* The texture's place in its share, which is made on first use. Null if it cannot be shared. */
static struct share_member *membership(struct resource *texture)
{
    const struct resource_desc *desc = &texture->desc;
    if (desc->dimension != D3D11_RESOURCE_DIMENSION_TEXTURE2D || desc->usage != D3D11_USAGE_DEFAULT ||
        desc->levels * desc->layers * desc->samples.Count != 1 ||
        texture->image->format.aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        return REJECT(nullptr, "only a 2D texture of one subresource and one sample, with no stencil, can be shared");
    AcquireSRWLockExclusive(&lock);
    if (!texture->shared) {
        struct share *share = allocate(sizeof(*share));
        share->id = ticket_new_id();
        share->desc = *desc;
        list_init(&share->members);
        list_append(&shares, &share->link);
        add_member(share, texture);
    }
    ReleaseSRWLockExclusive(&lock);
    return texture->shared;
}

static void receive(struct share_member *member)
{
    struct gpu_image *image = member->texture->image;
    if (member->share->latest.data &&
        gpu_image_replace(child_device(member->texture)->gpu, image, &member->share->latest) < 0)
        WARN_ONCE("there is no memory to update a shared texture");
    member->known_write = image->hazard.written;
}

/* The device's stream must be idle. */
static void publish(struct share_member *member)
{
    struct share *share = member->share;
    struct gpu_device *gpu = child_device(member->texture)->gpu;
    struct gpu_image *image = member->texture->image;
    if (image->hazard.written == member->known_write)
        return;
    struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, 0, image->desc.extent);
    packed.data = share->latest.data ? share->latest.data : calloc(1, packed.slice_pitch);
    share->latest = packed;
    struct gpu_buffer *buffer;
    if (!packed.data || gpu_buffer_create(gpu, GPU_BUFFER_HOST, packed.slice_pitch, nullptr, &buffer) < 0) {
        WARN_ONCE("there is no memory to read a shared texture");
        return;
    }
    struct stream *stream = gpu_device_stream(gpu);
    stream_copy_from_image(stream, &(struct gpu_footprint){ buffer, 0, packed.row_pitch, packed.slice_pitch }, image,
                           &(struct gpu_region){ .extent = image->desc.extent });
    stream_wait(stream, buffer->busy_until);
    memcpy(packed.data, buffer->data, packed.slice_pitch);
    gpu_destroy(gpu, buffer);

    member->known_write = image->hazard.written;
    FOR_EACH_NODE (struct share_member, other, &share->members) {
        if (other != member)
            receive(other);
    }
}

void sharing_publish(struct device *device)
{
    if (!device->shared_count)
        return;
    context_wait_idle(device->immediate);
    AcquireSRWLockExclusive(&lock);
    FOR_EACH_NODE (struct share, share, &shares) {
        FOR_EACH_NODE (struct share_member, member, &share->members) {
            if (child_device(member->texture) == device)
                publish(member);
        }
    }
    ReleaseSRWLockExclusive(&lock);
}

static void enter_and_publish(struct resource *texture)
{
    ENTER_CONTEXT(child_device(texture)->immediate);
    sharing_publish(child_device(context));
}

void sharing_leave(struct resource *resource)
{
    struct share_member *member = resource->shared;
    if (!member)
        return;
    struct share *share = member->share;
    AcquireSRWLockExclusive(&lock);
    child_device(resource)->shared_count--;
    list_remove(&member->link);
    share->is_abandoned |= share->holder == member;
    if (list_is_empty(&share->members)) {
        list_remove(&share->link);
        free(share->latest.data);
        free(share);
    }
    ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&mutex_released);
    free(member);
}

/* Handles. Whatever was drawn before one is given out is there for whoever opens it. */

static bool has_flag(const struct resource *resource, UINT flags)
{
    return resource->desc.misc_flags & flags;
}

/* Like Windows', these have low bits that no NT handle has. */
static HANDLE plain_handle(uint32_t id)
{
    return UlongToHandle(0x40000002 | id << 2);
}

HRESULT WINAPI sharing_GetSharedHandle(IDXGIResource1 *iface, HANDLE *handle)
{
    struct resource *resource = com_owner(iface);
    GIVE(handle, nullptr);
    if (!handle || has_flag(resource, D3D11_RESOURCE_MISC_SHARED_NTHANDLE))
        return REJECT(E_INVALIDARG, "there is nowhere to put the handle, or the resource takes NT handles");
    if (!has_flag(resource, D3D11_RESOURCE_MISC_SHARED | D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX))
        return S_OK;
    if (!membership(resource))
        return E_INVALIDARG;
    enter_and_publish(resource);
    *handle = plain_handle(resource->shared->share->id);
    return S_OK;
}

HRESULT WINAPI sharing_CreateSharedHandle(IDXGIResource1 *iface, const SECURITY_ATTRIBUTES *attributes, DWORD access,
                                          const WCHAR *name, HANDLE *handle)
{
    struct resource *resource = com_owner(iface);
    GIVE(handle, nullptr);
    if (!handle || !has_flag(resource, D3D11_RESOURCE_MISC_SHARED_NTHANDLE) || !membership(resource))
        return REJECT(E_INVALIDARG, "there is nowhere to put the handle, or the resource takes no NT handles");
    enter_and_publish(resource);
    return ticket_create(resource->shared->share->id, attributes, name, handle);
}

static HRESULT WINAPI device_OpenSharedResource(ID3D11Device5 *iface, HANDLE handle, REFIID iid, void **out)
{
    GIVE(out, nullptr);
    struct resource *texture = nullptr;
    HRESULT result = E_INVALIDARG;
    AcquireSRWLockExclusive(&lock);
    FOR_EACH_NODE (struct share, share, &shares) {
        if (!out || plain_handle(share->id) != handle)
            continue;
        result = texture_create(device_from(iface), share->desc, nullptr, (void *)&texture);
        if (SUCCEEDED(result)) {
            add_member(share, texture);
            receive(texture->shared);
        }
    }
    ReleaseSRWLockExclusive(&lock);
    if (FAILED(result))
        return REJECT(result, "the handle is of no live texture in this process that the device can hold");
    return object_convert(texture, iid, out);
}

static HRESULT WINAPI device_OpenSharedResource1(ID3D11Device5 *iface, HANDLE section, REFIID iid, void **out)
{
    return device_OpenSharedResource(iface, plain_handle(ticket_read(section)), iid, out);
}

static HRESULT WINAPI device_OpenSharedResourceByName(ID3D11Device5 *iface, const WCHAR *name, DWORD access, REFIID iid,
                                                      void **out)
{
    HANDLE section = OpenFileMappingW(FILE_MAP_READ, FALSE, name);
    HRESULT result = device_OpenSharedResource1(iface, section, iid, out);
    if (section)
        CloseHandle(section);
    return result;
}

void sharing_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(OpenSharedResource);
    DEVICE_METHOD(OpenSharedResource1);
    DEVICE_METHOD(OpenSharedResourceByName);
}

/* The keyed mutex. */

static HRESULT WINAPI keyed_mutex_AcquireSync(IDXGIKeyedMutex *iface, UINT64 key, DWORD milliseconds)
{
    struct share_member *member = ((struct resource *)com_owner(iface))->shared;
    struct share *share = member->share;
    ULONGLONG deadline = GetTickCount64() + milliseconds;
    AcquireSRWLockExclusive(&lock);
    HRESULT result = share->holder == member ? REJECT(DXGI_ERROR_INVALID_CALL, "the mutex is held already") : S_OK;
    while (result == S_OK && (share->holder || share->key != key)) {
        ULONGLONG now = GetTickCount64();
        if (share->is_abandoned)
            result = WAIT_ABANDONED;
        else if (milliseconds != INFINITE && now >= deadline)
            result = WAIT_TIMEOUT;
        else
            SleepConditionVariableSRW(&mutex_released, &lock, milliseconds == INFINITE ? INFINITE : deadline - now, 0);
    }
    if (result == S_OK)
        share->holder = member;
    ReleaseSRWLockExclusive(&lock);
    return result;
}

static HRESULT WINAPI keyed_mutex_ReleaseSync(IDXGIKeyedMutex *iface, UINT64 key)
{
    struct resource *texture = com_owner(iface);
    struct share *share = texture->shared->share;
    enter_and_publish(texture);
    AcquireSRWLockExclusive(&lock);
    bool was_ours = share->holder == texture->shared;
    if (was_ours) {
        share->holder = nullptr;
        share->key = key;
    }
    ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&mutex_released);
    return was_ours ? S_OK : REJECT(DXGI_ERROR_INVALID_CALL, "the mutex is not held");
}

static IDXGIKeyedMutexVtbl keyed_mutex_vtbl = {
    DXGI_METHODS,
    .GetDevice = (void *)object_GetParent,
    .AcquireSync = keyed_mutex_AcquireSync,
    .ReleaseSync = keyed_mutex_ReleaseSync,
};
COM_ENTRY_POINTS(keyed_mutex_vtbl)

void *sharing_find_interface(struct resource *resource, REFIID iid)
{
    if (!IsEqualIID(iid, &IID_IDXGIKeyedMutex) || !has_flag(resource, D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX) ||
        !membership(resource))
        return nullptr;
    return com_attach(&resource->shared->keyed_mutex, &keyed_mutex_vtbl, resource);
}
