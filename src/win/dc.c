#include "win/dc.h"

/* D3DKMT_CREATEDCFROMMEMORY, which is in the driver kit's headers and not in MinGW's. */
struct create_arguments {
    void *pixels;
    UINT format, width, height, pitch;
    HDC device_dc;
    PALETTEENTRY *palette;
    struct memory_dc result;
};

static bool call_gdi(const char *name, void *arguments)
{
    LONG(WINAPI * function)(void *) = (void *)GetProcAddress(GetModuleHandleW(L"gdi32.dll"), name);
    return function && function(arguments) >= 0;
}

bool memory_dc_create(struct memory_dc *dc, void *pixels, enum dc_format format, uint32_t width, uint32_t height,
                      uint32_t pitch)
{
    struct create_arguments arguments = { pixels,  format, width, height, pitch, CreateCompatibleDC(nullptr),
                                          nullptr, { 0 } };
    bool created = call_gdi("D3DKMTCreateDCFromMemory", &arguments);
    DeleteDC(arguments.device_dc);
    *dc = created ? arguments.result : (struct memory_dc){};
    return created;
}

void memory_dc_destroy(struct memory_dc *dc)
{
    if (dc->dc)
        call_gdi("D3DKMTDestroyDCFromMemory", dc);
    *dc = (struct memory_dc){};
}
