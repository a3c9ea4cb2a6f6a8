/* The device's cursor, which is Windows' own with the game's picture. */
#include "d3d9/device.h"

static HCURSOR create_cursor(struct surface *surface, UINT x, UINT y)
{
    int width = (int)surface->extent.width;
    int height = (int)surface->extent.height;
    size_t mask_bytes = align_up(width, 16) / 8 * height;
    void *mask = malloc(mask_bytes);
    struct gpu_pixels pixels = mask ? surface_map(surface, false) : (struct gpu_pixels){};
    if (!pixels.data) {
        free(mask);
        return nullptr;
    }
    /* The mask counts only where no pixel has any alpha, and then hides them all. */
    memset(mask, 0xff, mask_bytes);
    ICONINFO info = { FALSE, x, y, CreateBitmap(width, height, 1, 1, mask),
                      CreateBitmap(width, height, 1, 32, pixels.data) };
    HCURSOR cursor = CreateIconIndirect(&info);
    DeleteObject(info.hbmMask);
    DeleteObject(info.hbmColor);
    free(mask);
    surface_unmap(surface);
    return cursor;
}

static HRESULT WINAPI device_SetCursorProperties(IDirect3DDevice9Ex *iface, UINT x, UINT y, IDirect3DSurface9 *bitmap)
{
    LOCKED(device, iface);
    struct surface *surface = (struct surface *)bitmap;
    D3DDISPLAYMODE mode;
    if (!surface || surface->storage->desc.format != D3DFMT_A8R8G8B8 || surface->storage->samples > 1 ||
        FAILED(adapter_mode(device->creation.AdapterOrdinal, &mode)))
        return INVALID("a cursor needs a surface of A8R8G8B8");
    VkExtent3D size = surface->extent;
    if ((size.width & (size.width - 1)) || (size.height & (size.height - 1)) || size.width > mode.Width ||
        size.height > mode.Height)
        return INVALID("a cursor's sides must be powers of two that fit on the screen");
    HCURSOR cursor = create_cursor(surface, x, y);
    if (!cursor)
        return REJECT(E_OUTOFMEMORY, "Windows made no cursor");
    if (device->cursor.is_visible)
        SetCursor(cursor);
    if (device->cursor.handle)
        DestroyCursor(device->cursor.handle);
    device->cursor.handle = cursor;
    return D3D_OK;
}

static void WINAPI device_SetCursorPosition(IDirect3DDevice9Ex *iface, int x, int y, DWORD flags)
{
    /* Games call this for every mouse move, and a move to the same place would send them another. */
    POINT now;
    if (((struct device *)iface)->cursor.handle && (!GetCursorPos(&now) || now.x != x || now.y != y))
        SetCursorPos(x, y);
}

static BOOL WINAPI device_ShowCursor(IDirect3DDevice9Ex *iface, BOOL show)
{
    LOCKED(device, iface);
    BOOL was_visible = device->cursor.is_visible;
    if (device->cursor.handle) {
        device->cursor.is_visible = show;
        SetCursor(show ? device->cursor.handle : nullptr);
    }
    return was_visible;
}

void cursor_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(SetCursorProperties);
    ADD_METHOD(SetCursorPosition);
    ADD_METHOD(ShowCursor);
}
