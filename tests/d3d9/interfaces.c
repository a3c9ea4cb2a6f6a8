#include "objects.h"

static void expect_full(const void *object, size_t vtable_size, const char *name)
{
    REQUIRE(object);
    void *const *slots = *(void *const *const *)object;
    for (size_t i = 0; i < vtable_size / sizeof(void *); i++)
        EXPECT_THAT(slots[i], "slot %d of %s is empty", (int)i, name);
}

#define EXPECT_FULL(object, type) expect_full(object, sizeof(type##Vtbl), #type)
#define EXPECT_MADE_FULL(t, type, method, ...)                         \
    do {                                                               \
        type *made = nullptr; /* NOLINT(bugprone-macro-parentheses) */ \
        DEVICE(t, method, __VA_ARGS__);                                \
        EXPECT_FULL(KEEP(made), type);                                 \
    } while (0)

TEST(no_vtable_slot_is_empty)
{
    EXPECT_FULL(t->direct3d, IDirect3D9Ex);
    EXPECT_FULL(t->device, IDirect3DDevice9Ex);
    EXPECT_FULL(back_buffer(t, 0), IDirect3DSurface9);
    EXPECT_FULL(new_texture(t, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED), IDirect3DTexture9);
    EXPECT_FULL(new_vertex_buffer(t, 4, 0, D3DPOOL_MANAGED), IDirect3DVertexBuffer9);
    EXPECT_MADE_FULL(t, IDirect3DSwapChain9Ex, GetSwapChain, 0, (IDirect3DSwapChain9 **)&made);
    EXPECT_MADE_FULL(t, IDirect3DCubeTexture9, CreateCubeTexture, 4, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &made, nullptr);
    EXPECT_MADE_FULL(t, IDirect3DIndexBuffer9, CreateIndexBuffer, 4, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, &made,
                     nullptr);
    EXPECT_MADE_FULL(t, IDirect3DStateBlock9, CreateStateBlock, D3DSBT_ALL, &made);
    EXPECT_MADE_FULL(t, IDirect3DQuery9, CreateQuery, D3DQUERYTYPE_EVENT, &made);
    EXPECT_MADE_FULL(t, IDirect3DVertexShader9, CreateVertexShader, assemble_shader("vs_1_1\nmov oPos, c0").data,
                     &made);
    EXPECT_MADE_FULL(t, IDirect3DPixelShader9, CreatePixelShader, assemble_shader("ps_1_1\nmov r0, c0").data, &made);
    DEVICE(t, SetFVF, COLORED);
    EXPECT_MADE_FULL(t, IDirect3DVertexDeclaration9, GetVertexDeclaration, &made);

    IDirect3DVolumeTexture9 *texture;
    IDirect3DVolume9 *volume;
    DEVICE(t, CreateVolumeTexture, 4, 4, 4, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &texture, nullptr);
    KEEP(texture);
    REQUIRE_OK(IDirect3DVolumeTexture9_GetVolumeLevel(texture, 0, &volume));
    EXPECT_FULL(texture, IDirect3DVolumeTexture9);
    EXPECT_FULL(KEEP(volume), IDirect3DVolume9);
}

TEST(exports_have_the_ordinals_of_windows)
{
    HMODULE module = GetModuleHandleA("d3d9.dll");
    EXPECT(GetProcAddress(module, MAKEINTRESOURCEA(37)) == GetProcAddress(module, "Direct3DCreate9"));
    EXPECT(GetProcAddress(module, MAKEINTRESOURCEA(38)) == GetProcAddress(module, "Direct3DCreate9Ex"));
    int depth = D3DPERF_BeginEvent(RED, L"outer");
    EXPECT_EQ(D3DPERF_BeginEvent(RED, L"inner"), depth + 1);
    EXPECT_EQ(D3DPERF_EndEvent(), depth + 1);
    EXPECT_EQ(D3DPERF_EndEvent(), depth);
}

TEST(a_level_shares_the_count_of_its_texture_and_binding_adds_nothing)
{
    IDirect3DTexture9 *texture = new_texture(t, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    IDirect3DSurface9 *level = level_of(texture, 0);
    set_texture(t, 0, texture);
    EXPECT_EQ(IDirect3DSurface9_AddRef(level), 3);
    EXPECT_EQ(IDirect3DTexture9_Release(texture), 2);
}

TEST(a_released_texture_lives_while_it_is_bound)
{
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ GREEN }));
    release_kept_objects();
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(a_new_texture_at_the_address_of_a_freed_one_is_not_taken_for_it)
{
    for (D3DCOLOR color = BLACK; color < BLACK + 200; color += 10) {
        set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &color));
        draw_quad(t, WHOLE, WHITE);
        EXPECT_RGB(t, WHOLE, color);
        set_texture(t, 0, nullptr);
        release_kept_objects();
        DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    }
}

TEST(a_bad_call_changes_nothing_and_is_logged_once)
{
    UINT frequency;
    test_capture_log();
    REFUSED(t, SetStreamSourceFreq, 0, D3DSTREAMSOURCE_INSTANCEDATA | 2);
    REFUSED(t, SetStreamSourceFreq, 0, 0);
    const char *first = strstr(test_captured_log(), "SetStreamSourceFreq");
    EXPECT(first && !strstr(first + 1, "SetStreamSourceFreq"));
    DEVICE(t, GetStreamSourceFreq, 0, &frequency);
    EXPECT_EQ(frequency, 1);
}

TEST(only_an_extended_object_answers_for_the_extended_interfaces)
{
    IDirect3D9Ex *extended;
    IDirect3DDevice9Ex *device;
    IDirect3DTexture9 *texture;
    void *found;
    EXPECT_HR(IDirect3DDevice9_QueryInterface(t->device, &IID_IDirect3DDevice9Ex, &found), E_NOINTERFACE);
    REQUIRE_OK(Direct3DCreate9Ex(D3D_SDK_VERSION, &extended));
    KEEP(extended);
    REQUIRE_OK(IDirect3D9Ex_CreateDeviceEx(extended, 0, D3DDEVTYPE_HAL, t->window,
                                           D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &t->present,
                                           nullptr, &device));
    KEEP(device);
    REQUIRE_OK(IDirect3DDevice9Ex_QueryInterface(device, &IID_IDirect3DDevice9Ex, &found));
    KEEP(found);
    EXPECT_HR(IDirect3DDevice9Ex_CreateTexture(device, 4, 4, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &texture, nullptr),
              D3DERR_INVALIDCALL);
}

static uint16_t x87_precision(void)
{
    uint16_t word = 0;
    __asm__ volatile("fnstcw %0" : "=m"(word));
    return word & 0x300;
}

TEST(a_device_sets_single_precision_unless_told_not_to)
{
    uint16_t before = x87_precision();
    EXPECT(before != 0);
    recreate_device(t, D3DCREATE_HARDWARE_VERTEXPROCESSING);
    EXPECT_EQ(x87_precision(), 0);
    __asm__ volatile("fninit");
}

static DWORD WINAPI churn_textures(void *device)
{
    for (int i = 0; i < 200; i++) {
        IDirect3DTexture9 *texture;
        if (FAILED(IDirect3DDevice9_CreateTexture((IDirect3DDevice9 *)device, 8, 8, 0, 0, D3DFMT_L8, D3DPOOL_MANAGED,
                                                  &texture, nullptr)))
            return 1;
        IDirect3DTexture9_PreLoad(texture);
        IDirect3DTexture9_Release(texture);
    }
    return 0;
}

TEST(a_multithreaded_device_draws_while_another_thread_loads)
{
    recreate_device(t, D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED | D3DCREATE_FPU_PRESERVE);
    HANDLE thread = CreateThread(nullptr, 0, churn_textures, t->device, 0, nullptr);
    while (WaitForSingleObject(thread, 1) == WAIT_TIMEOUT)
        draw_quad(t, PIXEL(1, 1), RED);
    DWORD failures;
    EXPECT(GetExitCodeThread(thread, &failures) && !failures);
    CloseHandle(thread);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
}
