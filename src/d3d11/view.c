/* The COM side of views. */
#include "d3d10/interfaces.h"
#include "d3d11/resource.h"
#include "d3d11/view_mismatch.h"

static void WINAPI view_GetResource(void *iface, ID3D11Resource **resource)
{
    *resource = com_share(((struct view *)iface)->span.resource);
}

/* Each description but a depth view's is the start of a view_desc, and each DESC1 is one word longer. */
#define GET_DESC(name, type)                                       \
    static void WINAPI name(void *iface, type *desc)               \
    {                                                              \
        memcpy(desc, &((struct view *)iface)->desc, sizeof(type)); \
    }

GET_DESC(shader_view_GetDesc, D3D11_SHADER_RESOURCE_VIEW_DESC)
GET_DESC(shader_view_GetDesc1, D3D11_SHADER_RESOURCE_VIEW_DESC1)
GET_DESC(color_view_GetDesc, D3D11_RENDER_TARGET_VIEW_DESC)
GET_DESC(color_view_GetDesc1, D3D11_RENDER_TARGET_VIEW_DESC1)
GET_DESC(storage_view_GetDesc, D3D11_UNORDERED_ACCESS_VIEW_DESC)
GET_DESC(storage_view_GetDesc1, D3D11_UNORDERED_ACCESS_VIEW_DESC1)

static void WINAPI depth_view_GetDesc(ID3D11DepthStencilView *iface, D3D11_DEPTH_STENCIL_VIEW_DESC *desc)
{
    const struct view *view = (struct view *)iface;
    *desc = (D3D11_DEPTH_STENCIL_VIEW_DESC){ view->desc.format, view->desc.dimension - 1, view->depth_flags,
                                             .Texture2DArray = { view->desc.words[0], view->desc.words[1],
                                                                 view->desc.words[2] } };
}

static void view_finish(struct com_object *object)
{
    struct view *view = (struct view *)object;
    if (view->link.next) {
        mutex_lock(&child_device(view)->states_lock);
        list_remove(&view->link);
        mutex_unlock(&child_device(view)->states_lock);
    }
    gpu_destroy(child_device(view)->gpu, view->gpu);
    gpu_destroy(child_device(view)->gpu, view->counter);
    com_drop(view->span.resource);
}

bool back_buffer_is_held(struct resource *buffer)
{
    bool is_held = atomic_load(&buffer->child.com.app_refs);
    mutex_lock(&child_device(buffer)->states_lock);
    for (struct list *link = buffer->views.next; link != &buffer->views; link = link->next)
        is_held |= atomic_load(&CONTAINER_OF(link, struct view, link)->child.com.app_refs) != 0;
    mutex_unlock(&child_device(buffer)->states_lock);
    return is_held;
}

#define VIEW_METHODS CHILD_METHODS, .GetResource = (void *)view_GetResource
#define BOTH_DESCS(kind) .GetDesc = (void *)kind##_GetDesc, .GetDesc1 = (void *)kind##_GetDesc1
#define VIEW_CLASS(methods, ...)                        \
    { .vtbl = methods,                                  \
      .iids = CHILD_IIDS(__VA_ARGS__, &IID_ID3D11View), \
      .size = sizeof(struct view),                      \
      .find_interface = d3d10_find_child,               \
      .finish = view_finish }

static ID3D11ShaderResourceView1Vtbl shader_view_vtbl = { VIEW_METHODS, BOTH_DESCS(shader_view) };
COM_ENTRY_POINTS(shader_view_vtbl)
static ID3D11RenderTargetView1Vtbl color_view_vtbl = { VIEW_METHODS, BOTH_DESCS(color_view) };
COM_ENTRY_POINTS(color_view_vtbl)
static ID3D11DepthStencilViewVtbl depth_view_vtbl = { VIEW_METHODS, .GetDesc = depth_view_GetDesc };
COM_ENTRY_POINTS(depth_view_vtbl)
static ID3D11UnorderedAccessView1Vtbl storage_view_vtbl = { VIEW_METHODS, BOTH_DESCS(storage_view) };
COM_ENTRY_POINTS(storage_view_vtbl)

static const struct com_class view_classes[] = {
    [VIEW_SHADER] = VIEW_CLASS(&shader_view_vtbl, &IID_ID3D11ShaderResourceView, &IID_ID3D11ShaderResourceView1),
    [VIEW_COLOR] = VIEW_CLASS(&color_view_vtbl, &IID_ID3D11RenderTargetView, &IID_ID3D11RenderTargetView1),
    [VIEW_DEPTH] = VIEW_CLASS(&depth_view_vtbl, &IID_ID3D11DepthStencilView),
    [VIEW_STORAGE] = VIEW_CLASS(&storage_view_vtbl, &IID_ID3D11UnorderedAccessView, &IID_ID3D11UnorderedAccessView1),
};

static HRESULT view_init(struct view *view, const struct view_desc *given)
{
    struct gpu_device *gpu = child_device(view)->gpu;
    struct gpu_view_desc desc;
    const char *fault = view_describe(view, given, &desc);
    if (fault)
        return REJECT(E_INVALIDARG, "%s", fault);
    if (view->span.resource->desc.swap_chain_usage) {
        mutex_lock(&child_device(view)->states_lock);
        list_append(&view->span.resource->views, &view->link);
        mutex_unlock(&child_device(view)->states_lock);
    }

    VkResult result = VK_SUCCESS;
    if (desc.buffer && view->kind == VIEW_STORAGE &&
        view->desc.words[2] & (D3D11_BUFFER_UAV_FLAG_APPEND | D3D11_BUFFER_UAV_FLAG_COUNTER))
        result = gpu_buffer_create(gpu, GPU_BUFFER_DEVICE, sizeof(UINT), nullptr, &view->counter);
    desc.counter = view->counter;
    if (result >= 0)
        result = gpu_view_create(gpu, &desc, &view->gpu);
    if (result >= 0)
        view->type = view_get_type(view->gpu);
    return hresult_from_vk(result);
}

static HRESULT view_create(void *device, enum view_kind kind, ID3D11Resource *resource, const struct view_desc *given,
                           UINT depth_flags, void *out)
{
    struct view *view = com_new(&view_classes[kind], device);
    if (!view)
        return child_hand_over(nullptr, E_OUTOFMEMORY, out);
    view->kind = kind;
    view->depth_flags = depth_flags;
    view->span = span_of_first(com_keep(resource));
    return child_hand_over(view, view_init(view, given), out);
}

/* The word that a DESC1 adds picks a plane of a video format, so it is never read. */
#define CREATE_VIEW(name, kind, type)                                                                         \
    static HRESULT WINAPI name(ID3D11Device5 *iface, ID3D11Resource *resource, const type *given, void **out) \
    {                                                                                                         \
        struct view_desc desc = {};                                                                           \
        if (given)                                                                                            \
            memcpy(&desc, given, sizeof(type));                                                               \
        return view_create(iface, kind, resource, given ? &desc : nullptr, 0, (void *)out);                   \
    }

CREATE_VIEW(create_shader_view, VIEW_SHADER, D3D11_SHADER_RESOURCE_VIEW_DESC)
CREATE_VIEW(create_color_view, VIEW_COLOR, D3D11_RENDER_TARGET_VIEW_DESC)
CREATE_VIEW(create_storage_view, VIEW_STORAGE, D3D11_UNORDERED_ACCESS_VIEW_DESC)

static HRESULT WINAPI device_CreateDepthStencilView(ID3D11Device5 *iface, ID3D11Resource *resource,
                                                    const D3D11_DEPTH_STENCIL_VIEW_DESC *given,
                                                    ID3D11DepthStencilView **out)
{
    if (!given)
        return view_create(iface, VIEW_DEPTH, resource, nullptr, 0, (void *)out);
    const D3D11_TEX2D_ARRAY_DSV *words = &given->Texture2DArray;
    struct view_desc desc = { given->Format,
                              given->ViewDimension + 1,
                              { words->MipSlice, words->FirstArraySlice, words->ArraySize } };
    return view_create(iface, VIEW_DEPTH, resource, &desc, given->Flags, (void *)out);
}

void view_add_methods(ID3D11Device5Vtbl *vtbl)
{
    vtbl->CreateShaderResourceView = (void *)create_shader_view;
    vtbl->CreateShaderResourceView1 = (void *)create_shader_view;
    vtbl->CreateRenderTargetView = (void *)create_color_view;
    vtbl->CreateRenderTargetView1 = (void *)create_color_view;
    vtbl->CreateUnorderedAccessView = (void *)create_storage_view;
    vtbl->CreateUnorderedAccessView1 = (void *)create_storage_view;
    DEVICE_METHOD(CreateDepthStencilView);
}
