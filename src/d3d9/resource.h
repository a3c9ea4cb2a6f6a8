/* What all resources share, and textures, surfaces and volumes. */
#pragma once

#include "d3d9/backing.h"
#include "d3d9/format.h"
#include "d3d9/recovery.h"
#include "shader/legacy.h"
#include "win/dc.h"

struct device;

/* resource.c: what they share. */

/* The first member of each. */
struct resource {
    struct com_object com;
    struct device *device;
    D3DRESOURCETYPE type;
    D3DPOOL pool;
    DWORD usage, priority;
    struct list link;     /* in the device's list of the default or the managed pool */
    uint64_t video_bytes; /* counted against GetAvailableTextureMem */
};

/* Once type, pool and usage are set. */
void resource_enlist(struct resource *resource, uint64_t bytes);
void resource_finish(struct resource *resource);
HRESULT resource_check_pool(const struct device *device, D3DPOOL pool, DWORD usage);
HRESULT hresult_from_vk(VkResult result);

HRESULT WINAPI child_GetDevice(struct com_object *child, IDirect3DDevice9 **device);
HRESULT WINAPI resource_SetPrivateData(struct resource *resource, REFGUID guid, const void *data, DWORD size,
                                       DWORD flags);
HRESULT WINAPI resource_GetPrivateData(struct resource *resource, REFGUID guid, void *data, DWORD *size);
HRESULT WINAPI resource_FreePrivateData(struct resource *resource, REFGUID guid);
DWORD WINAPI resource_SetPriority(struct resource *resource, DWORD priority);
DWORD WINAPI resource_GetPriority(struct resource *resource);
void WINAPI resource_PreLoad(struct resource *resource);
D3DRESOURCETYPE WINAPI resource_GetType(struct resource *resource);

#define CHILD_METHODS UNKNOWN_METHODS, .GetDevice = (void *)child_GetDevice
#define PRIVATE_DATA_METHODS                                          \
    CHILD_METHODS, .SetPrivateData = (void *)resource_SetPrivateData, \
        .GetPrivateData = (void *)resource_GetPrivateData, .FreePrivateData = (void *)resource_FreePrivateData
#define RESOURCE_METHODS                                                                                            \
    PRIVATE_DATA_METHODS, .SetPriority = (void *)resource_SetPriority, .GetPriority = (void *)resource_GetPriority, \
        .PreLoad = (void *)resource_PreLoad, .GetType = (void *)resource_GetType

/* storage.c: the pixels of a texture or of a lone surface, on the CPU, the GPU or both. */

struct storage_desc {
    D3DRESOURCETYPE type; /* of a texture, or D3DRTYPE_SURFACE */
    D3DFORMAT format;
    D3DPOOL pool;
    DWORD usage;
    VkExtent3D extent;
    uint32_t levels; /* 0 for all */
    D3DMULTISAMPLE_TYPE multisample;
    DWORD quality;
    bool lockable;
    HANDLE *shared;
};

/* What of a texture decides its sampler and the shader's key. */
enum {
    TRAIT_KIND = 7, /* enum legacy_texture and LEGACY_SAMPLER_SHADOW */
    TRAIT_GATHERS = 8,
    TRAIT_UNFILTERED = 16,
    TRAIT_SHADER_SRGB = 32,
    TRAIT_LOD_SHIFT = 8,
};

struct storage {
    struct gpu_view *views[2]; /* for sampling: plain and as sRGB, made when first needed */
    uint32_t traits;
    bool is_stale; /* storage_refresh has work to do */
    bool has_stale_mips;
    bool has_unmarked_writes; /* by a lock with NO_DIRTY_UPDATE */
    struct resource *owner;
    struct storage_desc desc;
    const struct format *format;
    VkFormat srgb; /* the image's own format if it has no such twin */
    bool writes_srgb;
    uint32_t layers, samples;
    struct gpu_image *image; /* null outside the default and managed pools, and for the null format */
    struct backing memory;   /* in the default pool, made at the first lock */
    uint64_t memory_bytes;
    struct surface *surfaces; /* at layer * levels + level */
    uint32_t locks;
    struct surface *dc_owner;
    uint32_t palette_version;
    D3DTEXTUREFILTERTYPE mip_filter;
    struct gpu_user user;
};

enum surface_view { VIEW_TARGET, VIEW_SRGB_TARGET, VIEW_SOURCE, SURFACE_VIEW_COUNT };

/* One level of one face: a surface, or a volume. */
struct surface {
    struct resource resource;
    struct storage *storage;
    struct com_object *container; /* a texture or swap chain, or null */
    uint32_t level, layer;
    VkExtent3D extent;
    size_t offset;                   /* in storage->memory */
    uint32_t row_pitch, slice_pitch; /* as a lock reports them */
    struct gpu_view *views[SURFACE_VIEW_COUNT];
    D3DBOX dirty;                /* changed in memory since it was last uploaded; Right is 0 for nothing */
    bool gpu_is_newer;           /* than the memory */
    struct gpu_buffer *readback; /* on its way to the memory */
    bool is_locked;
    struct memory_dc dc;
    struct surface *owed_front; /* a front buffer that must get this picture before it changes */
    struct surface *auxiliary;  /* see surface_get_auxiliary */
};

struct texture {
    struct resource resource;
    struct storage storage;
    struct surface surfaces[];
};

uint32_t storage_count_layers(const struct storage_desc *desc);
uint32_t storage_count_levels(const struct storage_desc *desc); /* that the application can reach */

/* Checks `desc` by Direct3D's rules. The owner then provides the surfaces, and calls storage_create. */
HRESULT storage_plan(struct storage *storage, struct resource *owner, struct device *device,
                     const struct storage_desc *desc);
HRESULT storage_create(struct storage *storage, struct surface *surfaces);
void storage_finish(struct storage *storage);

static inline uint32_t storage_surface_count(const struct storage *storage)
{
    return storage->layers * storage->desc.levels;
}

/* Whether a blit may filter it. A shadow map filters only what it has compared. */
static inline bool storage_filters(const struct storage *storage)
{
    return !(storage->traits & (TRAIT_UNFILTERED | LEGACY_SAMPLER_SHADOW));
}

/* Null if there is no image, or no memory. */
struct gpu_view *storage_view(struct storage *storage, bool srgb);
struct gpu_view *surface_view(struct surface *surface, enum surface_view kind);

/* transfer.c: moving pixels between the two sides. */

static inline D3DBOX surface_box(const struct surface *surface)
{
    return (D3DBOX){ 0, 0, surface->extent.width, surface->extent.height, 0, surface->extent.depth };
}

static inline D3DBOX box_from_rect(const RECT *rect)
{
    return (D3DBOX){ rect->left, rect->top, rect->right, rect->bottom, 0, 1 };
}

struct gpu_region surface_region(const struct surface *surface, const D3DBOX *box);

/* Whether the box has volume and lies inside, and whether its sides lie between blocks or on the edge. */
bool surface_contains(const struct surface *surface, const D3DBOX *box);
bool surface_aligns(const struct surface *surface, const D3DBOX *box);

/* The surface's memory, brought up to date unless the caller will `discard` it. `data` is null on failure. */
struct gpu_pixels surface_map(struct surface *surface, bool discard);
void surface_unmap(struct surface *surface);

/* A box of the top level also marks the levels below it. */
void surface_mark_dirty(struct surface *surface, const D3DBOX *box);
void surface_note_gpu_write(struct surface *surface);

/* The next draw that samples it calls storage_refresh. */
void storage_mark_stale(struct storage *storage);

/* Uploads what is dirty, and generates mipmaps that are due. */
void storage_refresh(struct storage *storage);

/* Uploads what was locked in a default-pool surface since its last use. Call it before a copy or a clear. */
void surface_flush_locks(struct surface *surface);

/* `pixels` are from surface_map. */
struct level_pixels surface_describe_pixels(const struct surface *surface, struct gpu_pixels pixels);

/* Copies from the memory of one surface to another with the same layout: to its GPU's side, in the default pool. */
void surface_upload(struct surface *target, VkOffset3D at, struct surface *source, const D3DBOX *box);

/* Starts a copy the other way, between surfaces of one size. The next surface_map completes it. */
HRESULT surface_read_back(struct surface *target, struct surface *source);

/* surface.c */

/* A lone surface, with one reference of our own. */
HRESULT surface_create(struct device *device, const struct storage_desc *desc, struct surface **surface);

/* The same with one for the application, and a second try if memory has run out. */
HRESULT surface_create_for_application(struct device *device, const struct storage_desc *desc, struct surface **out);
void surface_init_part(struct surface *surface, struct texture *texture);
HRESULT WINAPI surface_GetDesc(struct surface *surface, D3DSURFACE_DESC *desc);
HRESULT WINAPI surface_LockRect(struct surface *surface, D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags);
HRESULT WINAPI volume_GetDesc(struct surface *volume, D3DVOLUME_DESC *desc);
HRESULT WINAPI volume_LockBox(struct surface *volume, D3DLOCKED_BOX *locked, const D3DBOX *box, DWORD flags);
HRESULT WINAPI surface_Unlock(struct surface *surface);

/* texture.c */

HRESULT texture_create(IDirect3DDevice9Ex *iface, const struct storage_desc *desc, void **out);

/* Null if there is no such level. */
struct surface *texture_find_level(const struct texture *texture, UINT face, UINT level);
DWORD WINAPI texture_GetLOD(struct texture *texture);
DWORD WINAPI texture_SetLOD(struct texture *texture, DWORD lod);
DWORD WINAPI texture_GetLevelCount(struct texture *texture);
HRESULT WINAPI texture_GetLevel(struct texture *texture, UINT level, void **out);
HRESULT WINAPI texture_LockRect(struct texture *texture, UINT level, D3DLOCKED_RECT *locked, const RECT *rect,
                                DWORD flags);
HRESULT WINAPI texture_LockBox(struct texture *texture, UINT level, D3DLOCKED_BOX *locked, const D3DBOX *box,
                               DWORD flags);
HRESULT WINAPI texture_Unlock(struct texture *texture, UINT level);
HRESULT WINAPI texture_AddDirtyRect(struct texture *texture, const RECT *rect);
HRESULT WINAPI texture_AddDirtyBox(struct texture *texture, const D3DBOX *box);
HRESULT WINAPI cube_GetCubeMapSurface(struct texture *texture, UINT face, UINT level, void **out);
HRESULT WINAPI cube_AddDirtyRect(struct texture *texture, UINT face, const RECT *rect);

/* present.c */

void surface_pay_front(struct surface *surface, bool is_replaced);

/* Comes before any use of the image that may write it. `is_replaced` promises that every pixel will be written. */
static inline void surface_prepare_write(struct surface *surface, bool is_replaced)
{
    if (surface->owed_front)
        surface_pay_front(surface, is_replaced);
}

/* copy.c */

/* Whether the formats are equal, and neither surface is locked. */
HRESULT surface_check_copy(const struct surface *target, const struct surface *source);

/* Scales, converts or resolves on the GPU. Null rectangles mean everything. */
HRESULT surface_blit(struct surface *target, const RECT *to, struct surface *source, const RECT *from, bool linear);
void surface_clear(struct surface *surface, VkRect2D area, D3DCOLOR color, bool srgb);
