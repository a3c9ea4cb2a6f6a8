/* The device's vtable, and the methods that belong to no larger subject. */
#include "d3d8/handles.h"
#include "d3d8/layer.h"
#include "util/options.h"

static HRESULT WINAPI device_8_ResourceManagerDiscardBytes(struct device *device, DWORD bytes)
{
    return DEVICE_9(EvictManagedResources, device);
}

static HRESULT WINAPI device_8_GetDeviceCaps(struct device *device, D3DCAPS8 *out)
{
    D3DCAPS9 caps;
    HRESULT result = out ? DEVICE_9(GetDeviceCaps, device, &caps) : INVALID("the output is NULL");
    if (SUCCEEDED(result))
        caps_to_8(caps, out);
    return result;
}

/* The first four ids are DirectDraw's. Of the rest, S_FALSE says that the driver has no answer, and games read
 * `info` all the same. */
static HRESULT WINAPI device_8_GetInfo(struct device *device, DWORD id, void *info, DWORD size)
{
    if (id < 4)
        return E_FAIL;
    if (info)
        memset(info, 0, size);
    return S_FALSE;
}

/* Unlike Direct3D 9, it has nothing against any filter. */
static HRESULT WINAPI device_8_ValidateDevice(struct device *device, DWORD *passes)
{
    if (!passes)
        return INVALID("the output is NULL");
    *passes = 1;
    return D3D_OK;
}

static HRESULT WINAPI device_8_DrawIndexedPrimitive(struct device *device, D3DPRIMITIVETYPE primitive,
                                                    UINT lowest_index, UINT vertices, UINT first, UINT count)
{
    return device_DrawIndexedPrimitive((void *)device, primitive, (INT)device->state.base_vertex, lowest_index,
                                       vertices, first, count);
}

static HRESULT WINAPI device_8_ProcessVertices(struct device *device, UINT first, UINT first_written, UINT count,
                                               void *target, DWORD flags)
{
    return DEVICE_9(ProcessVertices, device, first, first_written, count, target, nullptr, flags);
}

static HRESULT check_targets(const struct device *device, const struct surface *color, const struct surface *depth)
{
    if (!(color->resource.usage & D3DUSAGE_RENDERTARGET) || color->resource.device != device)
        return INVALID("the surface is not a render target of this device");
    if (depth && (depth->extent.width < color->extent.width || depth->extent.height < color->extent.height))
        return INVALID("the depth buffer is smaller than the render target");
    /* Where the player forces MSAA, a mismatch is not the game's doing. */
    if (depth && depth->storage->samples != color->storage->samples && option_choice(OPTION_MSAA) == MSAA_GAME)
        return INVALID("the depth buffer and the render target are multisampled differently");
    return D3D_OK;
}

/* No target keeps the one that is set, and the viewport. No depth buffer means none. */
static HRESULT WINAPI device_8_SetRenderTarget(struct device *iface, struct surface *color, struct surface *depth)
{
    LOCKED(device, iface);
    HRESULT result = check_targets(device, color ? color : device->targets[0], depth);
    if (SUCCEEDED(result))
        result = DEVICE_9(SetDepthStencilSurface, device, (void *)depth);
    return SUCCEEDED(result) && color ? DEVICE_9(SetRenderTarget, device, 0, (void *)color) : result;
}

static HRESULT WINAPI device_8_GetRenderTarget(struct device *iface, void *out)
{
    LOCKED(device, iface);
    surface_adopt(device->targets[0]);
    return DEVICE_9(GetRenderTarget, device, 0, out);
}

static HRESULT WINAPI device_8_GetDepthStencilSurface(struct device *iface, void *out)
{
    LOCKED(device, iface);
    surface_adopt(device->depth_stencil);
    return DEVICE_9(GetDepthStencilSurface, device, out);
}

static void add_shared_methods(IDirect3DDevice8Vtbl *methods, const IDirect3DDevice9ExVtbl *methods_9)
{
#define SHARE_AS(name, name_9) (methods->name = (void *)methods_9->name_9)
#define SHARE(name) SHARE_AS(name, name)
#define SHARE_ACCESSORS(name) (SHARE(Set##name), SHARE(Get##name))
    SHARE(TestCooperativeLevel);
    SHARE(GetAvailableTextureMem);
    SHARE(GetDirect3D);
    SHARE(GetCreationParameters);
    SHARE(SetCursorProperties);
    SHARE(SetCursorPosition);
    SHARE(ShowCursor);
    SHARE(UpdateTexture);
    SHARE(BeginScene);
    SHARE(EndScene);
    SHARE(Clear);
    SHARE_ACCESSORS(Transform);
    SHARE(MultiplyTransform);
    SHARE(GetViewport);
    SHARE_ACCESSORS(Material);
    SHARE_ACCESSORS(Light);
    SHARE(LightEnable);
    SHARE(GetLightEnable);
    SHARE_ACCESSORS(ClipPlane);
    SHARE_ACCESSORS(RenderState);
    SHARE(BeginStateBlock);
    SHARE_ACCESSORS(ClipStatus);
    SHARE_ACCESSORS(Texture);
    SHARE_ACCESSORS(PaletteEntries);
    SHARE_ACCESSORS(CurrentTexturePalette);
    SHARE(DrawPrimitive);
    SHARE(DrawPrimitiveUP);
    SHARE(DrawIndexedPrimitiveUP);
    SHARE_AS(SetVertexShaderConstant, SetVertexShaderConstantF);
    SHARE_AS(GetVertexShaderConstant, GetVertexShaderConstantF);
    SHARE_AS(SetPixelShaderConstant, SetPixelShaderConstantF);
    SHARE_AS(GetPixelShaderConstant, GetPixelShaderConstantF);
    SHARE(DrawRectPatch);
    SHARE(DrawTriPatch);
    SHARE(DeletePatch);
}

static IDirect3DDevice8Vtbl device_methods = { UNKNOWN_METHODS_8 };

static BOOL CALLBACK fill_methods(INIT_ONCE *once, void *device, void **context)
{
    IDirect3DDevice8Vtbl *methods = &device_methods;
    add_shared_methods(methods, METHODS_9(IDirect3DDevice9Ex, device));
    ADD_METHOD_8(ResourceManagerDiscardBytes);
    ADD_METHOD_8(GetDeviceCaps);
    ADD_METHOD_8(GetInfo);
    ADD_METHOD_8(ValidateDevice);
    ADD_METHOD_8(DrawIndexedPrimitive);
    ADD_METHOD_8(ProcessVertices);
    ADD_ACCESSORS_8(RenderTarget);
    ADD_METHOD_8(GetDepthStencilSurface);
    copy_add_methods_8(methods);
    presenting_add_methods_8(methods);
    resources_add_methods_8(methods);
    shaders_add_methods_8(methods);
    state_add_methods_8(methods);
    com_create_entry_points(methods, sizeof(*methods));
    return TRUE;
}

bool device_adopt(struct device *device)
{
    static INIT_ONCE once;
    InitOnceExecuteOnce(&once, fill_methods, device, nullptr);
    device->com.iface.vtbl = &device_methods;
    device->handles = handles_create();
    return device->handles;
}
