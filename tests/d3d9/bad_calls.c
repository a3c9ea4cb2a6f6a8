/* Seeded sequences of calls, valid and not. The runner catches crashes, hangs and validation messages. Pointers are
 * always null or sound, and draws are short: Windows does not survive the others either. */
#include <stdio.h>

#include "harness/dice.h"
#include "objects.h"

enum kind { TEXTURE, SURFACE, VERTICES, INDICES, DECLARATION, VERTEX_SHADER, PIXEL_SHADER, BLOCK, QUERY, CHAIN, KINDS };
enum { POOL_SIZE = 6, LONGEST_STRIDE = 256 };

static void *pools[KINDS][POOL_SIZE];
static float floats[16 * KIB]; /* serve as vertices, matrices, constants and lights */
static struct bytecode vertex_code[3], pixel_code[4];

/* What sets one round apart. Without favourites, objects would seldom match well enough to be copied to each other.
 * Leaving some rows out and stressing others reaches states that an even mix would undo too soon. */
static struct {
    D3DFORMAT formats[2];
    UINT edge;
    uint8_t stress[128];
} theme;

#define INVOKE(object, method, ...) (object)->lpVtbl->method(object __VA_OPT__(, ) __VA_ARGS__)
#define DUE(percent) (chance((percent) * theme.stress[__LINE__ % COUNT_OF(theme.stress)]) && TRACE)
#define TRACE (!getenv("TEST_TRACE") || fprintf(stderr, "call on line %d\n", __LINE__))

/* Rows of the tables of calls, each with its chance in a step. */
#define MAYBE(percent, object, method, ...) \
    ((object) && DUE(percent) ? INVOKE(object, method __VA_OPT__(, ) __VA_ARGS__) : E_ABORT)
#define MAKE(percent, kind, object, method, ...) adopt(kind, MAYBE(percent, object, method, __VA_ARGS__))

static void *made;

#define MADE ((void *)&made)
#define PICKED(kind) PICK(pools[kind])
#define FLOATS ((const void *)(floats + test_random_below(COUNT_OF(floats) / 2)))
#define CORNER (LONG) mostly(ONE_OF(0, 0, 1, 4))
#define REACH (chance(1) ? INT_MAX : (LONG)mostly(ONE_OF(2, 4, 8, theme.edge)))
#define AN_AREA (&(RECT){ CORNER, CORNER, REACH, REACH })
#define AREA_OR_NULL (chance(50) ? AN_AREA : nullptr)
#define FEW test_random_below(8)
#define POOL (chance(50) ? D3DPOOL_DEFAULT : below(4))
#define FORMAT (chance(30) ? any_format() : PICK(theme.formats))
#define SAMPLES ONE_OF(0, 0, 4, below(17))
#define SAMPLER (chance(12) ? D3DDMAPSAMPLER + below(5) : below(3))
#define LOCK_FLAGS ONE_OF(0, 0, D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE, D3DLOCK_READONLY, test_random())
#define FVF ONE_OF(COLORED | D3DFVF_TEX2, D3DFVF_XYZRHW | D3DFVF_TEX1, D3DFVF_XYZB2 | D3DFVF_NORMAL, test_random())

/* These two are never so large, yet allowed, that they only measure the machine's memory. */
#define EDGE (chance(50) ? theme.edge : chance(10) ? ONE_OF(0, 1 << 21, INT_MAX, -1u) : ONE_OF(1, 3, 4, 6, 12, 32, 64))
#define BYTES ONE_OF(0, 1, 30, 256, 1024, 1024, 4096, 100000, 0x80000000, -1u)

static D3DFORMAT any_format(void)
{
    if (chance(50))
        return ONE_OF(D3DFMT_A8R8G8B8, D3DFMT_A8R8G8B8, D3DFMT_D24S8, D3DFMT_DXT1);
    if (chance(40))
        return below(120);
    return ONE_OF(D3DFMT_X8R8G8B8, D3DFMT_R5G6B5, D3DFMT_R8G8B8, D3DFMT_P8, D3DFMT_D16, D3DFMT_D16_LOCKABLE,
                  D3DFMT_DXT5, D3DFMT_R32F, D3DFMT_A16B16G16R16F, D3DFMT_YUY2, FOURCC("YV12"), FOURCC("NV12"),
                  FOURCC("INTZ"), FOURCC("DF24"), FOURCC("NULL"), FOURCC("ATI2"));
}

static DWORD any_usage(void)
{
    return ONE_OF(0, 0, 0, 0, 0, D3DUSAGE_RENDERTARGET, D3DUSAGE_DEPTHSTENCIL, D3DUSAGE_DYNAMIC, D3DUSAGE_DYNAMIC,
                  D3DUSAGE_AUTOGENMIPMAP, D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET, below(0x800));
}

static D3DPRESENT_PARAMETERS any_presentation(struct d3d9_fixture *t)
{
    D3DPRESENT_PARAMETERS present = t->present;
    present.BackBufferWidth = EDGE;
    present.BackBufferHeight = EDGE;
    present.BackBufferFormat = chance(20) ? FORMAT : D3DFMT_A8R8G8B8;
    present.BackBufferCount = below(3);
    present.MultiSampleType = SAMPLES;
    present.SwapEffect = chance(25) ? below(6) : D3DSWAPEFFECT_DISCARD;
    present.EnableAutoDepthStencil = chance(70);
    present.AutoDepthStencilFormat = chance(20) ? FORMAT : D3DFMT_D24S8;
    present.Flags = below(4);
    return present;
}

/* Releases the object that was there, wherever it is still bound. */
static void replace(void **place, void *object)
{
    if (*place)
        IUnknown_Release((IUnknown *)*place);
    *place = object;
}

static void adopt(enum kind kind, HRESULT result)
{
    if (SUCCEEDED(result))
        replace(&PICKED(kind), made);
    made = nullptr;
}

static void release_all(void)
{
    for (size_t i = 0; i < KINDS * POOL_SIZE; i++)
        replace(&pools[i / POOL_SIZE][i % POOL_SIZE], nullptr);
}

static void create(IDirect3DDevice9 *d)
{
    D3DVERTEXELEMENT9 elements[40];
    uint32_t count = test_random_below(chance(10) ? COUNT_OF(elements) : 5);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = (D3DVERTEXELEMENT9){ below(2), below(8) * 4, below(17), below(1), i ? below(14) : 0, below(2) };
    elements[count] = (D3DVERTEXELEMENT9)D3DDECL_END();

    MAKE(20, TEXTURE, d, CreateTexture, EDGE, EDGE, below(3), any_usage(), FORMAT, POOL, MADE, nullptr);
    MAKE(8, TEXTURE, d, CreateCubeTexture, EDGE, below(3), any_usage(), FORMAT, POOL, MADE, nullptr);
    MAKE(8, TEXTURE, d, CreateVolumeTexture, EDGE, EDGE, EDGE, below(3), any_usage(), FORMAT, POOL, MADE, nullptr);
    MAKE(8, SURFACE, d, CreateRenderTarget, EDGE, EDGE, FORMAT, SAMPLES, below(1), chance(30), MADE, nullptr);
    MAKE(8, SURFACE, d, CreateDepthStencilSurface, EDGE, EDGE, FORMAT, SAMPLES, below(1), below(2), MADE, nullptr);
    MAKE(15, SURFACE, d, CreateOffscreenPlainSurface, EDGE, EDGE, FORMAT, POOL, MADE, nullptr);
    MAKE(2, SURFACE, d, GetBackBuffer, below(1), below(2), below(1), MADE);
    MAKE(2, SURFACE, d, GetRenderTarget, below(2), MADE);
    MAKE(2, SURFACE, d, GetDepthStencilSurface, MADE);
    MAKE(2, TEXTURE, d, GetTexture, SAMPLER, MADE);
    MAKE(8, VERTICES, d, CreateVertexBuffer, BYTES, any_usage(), FVF, POOL, MADE, nullptr);
    MAKE(8, INDICES, d, CreateIndexBuffer, BYTES, any_usage(), D3DFMT_INDEX16 + below(2), POOL, MADE, nullptr);
    MAKE(8, DECLARATION, d, CreateVertexDeclaration, elements, MADE);
    MAKE(2, VERTEX_SHADER, d, CreateVertexShader, PICK(vertex_code).data, MADE);
    MAKE(2, PIXEL_SHADER, d, CreatePixelShader, PICK(pixel_code).data, MADE);
    MAKE(4, QUERY, d, CreateQuery, D3DQUERYTYPE_EVENT + below(6), MADE);
    MAKE(2, BLOCK, d, CreateStateBlock, below(4), MADE);
    if (chance(30))
        adopt(BLOCK, INVOKE(d, EndStateBlock, MADE));
    MAYBE(2, d, BeginStateBlock);
    if (DUE(10))
        replace(&PICKED(test_random_below(KINDS)), nullptr);
}

static void set_state(IDirect3DDevice9 *d)
{
    D3DLIGHT9 light = *(const D3DLIGHT9 *)FLOATS;
    light.Type = below(4);
    for (int i = 0; i < 4; i++) {
        MAYBE(60, d, SetRenderState, below(210), any_state());
        MAYBE(15, d, SetTextureStageState, below(3), below(33), any_state());
        MAYBE(10, d, SetSamplerState, SAMPLER, below(14), chance(5) ? FOURCC("GET4") : any_state());
    }
    MAYBE(4, d, SetRenderState, ONE_OF(D3DRS_POINTSIZE, D3DRS_ADAPTIVETESS_X, D3DRS_ADAPTIVETESS_Y),
          ONE_OF(0x7fa05000, FOURCC("A2M1"), FOURCC("NVDB"), FOURCC("ATOC")));
    MAYBE(25, d, SetTexture, SAMPLER, PICKED(TEXTURE));
    MAYBE(15, d, SetRenderTarget, below(ONE_OF(1, 4)), PICKED(SURFACE));
    MAYBE(12, d, SetDepthStencilSurface, PICKED(SURFACE));
    MAYBE(15, d, SetStreamSource, below(2), PICKED(VERTICES), CORNER, ONE_OF(32, 32, below(64), below(70000)));
    MAYBE(4, d, SetStreamSourceFreq, below(2), test_random_below(4) | test_random_below(4) << 30);
    MAYBE(8, d, SetIndices, PICKED(INDICES));
    MAYBE(6, d, SetFVF, FVF);
    MAYBE(4, d, SetVertexDeclaration, PICKED(DECLARATION));
    MAYBE(4, d, SetVertexShader, PICKED(VERTEX_SHADER));
    MAYBE(4, d, SetPixelShader, PICKED(PIXEL_SHADER));
    MAYBE(4, d, SetVertexShaderConstantF, below(ONE_OF(8, 260, 8200)), FLOATS, below(16));
    MAYBE(4, d, SetPixelShaderConstantF, below(ONE_OF(8, 230)), FLOATS, below(16));
    MAYBE(2, d, SetVertexShaderConstantI, below(ONE_OF(1, 18)), FLOATS, below(4));
    MAYBE(2, d, SetPixelShaderConstantB, below(ONE_OF(1, 18)), FLOATS, below(4));
    MAYBE(4, d, SetTransform, below(ONE_OF(24, 520)), FLOATS);
    MAYBE(2, d, SetMaterial, FLOATS);
    MAYBE(4, d, SetLight, below(12), &light);
    MAYBE(6, d, LightEnable, below(12), below(4));
    MAYBE(2, d, SetClipPlane, below(8), FLOATS);
    MAYBE(2, d, SetPaletteEntries, below(4), FLOATS);
    MAYBE(2, d, SetCurrentTexturePalette, below(4));
    MAYBE(2, d, SetSoftwareVertexProcessing, below(2));
    MAYBE(6, d, SetViewport, (&(D3DVIEWPORT9){ below(8), below(8), below(80), below(80), real(1), real(1) }));
    MAYBE(4, d, SetScissorRect, AN_AREA);
}

/* An index buffer has the same methods. */
static void use_buffer(IDirect3DVertexBuffer9 *buffer)
{
    D3DVERTEXBUFFER_DESC desc;
    UINT offset = below(64);
    BYTE *data;
    if (SUCCEEDED(MAYBE(15, buffer, Lock, offset, below(256), (void **)&data, LOCK_FLAGS))) {
        INVOKE(buffer, GetDesc, &desc);
        for (UINT i = 0; offset < desc.Size && i < MIN(desc.Size - offset, KIB); i++)
            data[i] = desc.Type == D3DRTYPE_VERTEXBUFFER ? ((BYTE *)floats)[i] : below(i % 2 ? 1 : 8);
        MAYBE(90, buffer, Unlock);
    }
    MAYBE(4, buffer, Unlock);
    if (buffer && DUE(2))
        INVOKE(buffer, PreLoad);
}

static void use_surface(IDirect3DSurface9 *surface)
{
    D3DLOCKED_RECT locked;
    HDC dc;
    const RECT *area = AREA_OR_NULL;
    if (SUCCEEDED(MAYBE(15, surface, LockRect, &locked, area, LOCK_FLAGS)) && !area)
        *(BYTE *)locked.pBits = test_random();
    MAYBE(80, surface, UnlockRect);
    if (SUCCEEDED(MAYBE(2, surface, GetDC, &dc)))
        MAYBE(90, surface, ReleaseDC, dc);
}

static void use_texture(IDirect3DBaseTexture9 *texture)
{
    D3DRESOURCETYPE type = texture ? INVOKE(texture, GetType) : 0;
    IDirect3DTexture9 *flat = type == D3DRTYPE_TEXTURE ? (void *)texture : nullptr;
    IDirect3DCubeTexture9 *cube = type == D3DRTYPE_CUBETEXTURE ? (void *)texture : nullptr;
    IDirect3DVolumeTexture9 *volume = type == D3DRTYPE_VOLUMETEXTURE ? (void *)texture : nullptr;
    D3DBOX box = { CORNER, CORNER, REACH, REACH, CORNER, REACH };
    if (texture && DUE(5))
        INVOKE(texture, SetLOD, below(4));
    MAYBE(5, texture, SetAutoGenFilterType, below(4));
    if (texture && DUE(10))
        chance(50) ? INVOKE(texture, GenerateMipSubLevels) : INVOKE(texture, PreLoad);
    MAYBE(10, flat, AddDirtyRect, AREA_OR_NULL);
    MAYBE(10, cube, AddDirtyRect, below(6), AREA_OR_NULL);
    MAYBE(10, volume, AddDirtyBox, &box);
    MAYBE(30, volume, LockBox, below(2), &(D3DLOCKED_BOX){}, chance(50) ? &box : nullptr, LOCK_FLAGS);
    MAYBE(60, volume, UnlockBox, below(2));
    MAKE(20, SURFACE, flat, GetSurfaceLevel, below(3), MADE);
    MAKE(20, SURFACE, cube, GetCubeMapSurface, below(6), below(3), MADE);
}

static void copy(IDirect3DDevice9 *d)
{
    MAYBE(40, d, StretchRect, PICKED(SURFACE), AREA_OR_NULL, PICKED(SURFACE), AREA_OR_NULL, below(3));
    MAYBE(10, d, ColorFill, PICKED(SURFACE), AREA_OR_NULL, test_random());
    MAYBE(60, d, UpdateSurface, PICKED(SURFACE), AREA_OR_NULL, PICKED(SURFACE), (const POINT *)AREA_OR_NULL);
    MAYBE(60, d, UpdateTexture, PICKED(TEXTURE), PICKED(TEXTURE));
    MAYBE(60, d, GetRenderTargetData, PICKED(SURFACE), PICKED(SURFACE));
    MAYBE(2, d, GetFrontBufferData, below(1), PICKED(SURFACE));
    MAYBE(2, d, SetCursorProperties, below(4), below(4), PICKED(SURFACE));
    MAYBE(2, d, EvictManagedResources);
}

static void draw(IDirect3DDevice9 *d)
{
    IDirect3DQuery9 *query = PICKED(QUERY);
    IDirect3DStateBlock9 *block = PICKED(BLOCK);
    uint32_t indices[32];
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = below(8);
    MAYBE(4, block, Apply);
    MAYBE(4, block, Capture);
    MAYBE(15, query, Issue, below(4));
    MAYBE(5, query, GetData, &(UINT64){}, test_random_below(9), below(2));
    MAYBE(4, d, BeginScene);
    MAYBE(12, d, Clear, test_random_below(2), (const D3DRECT *)AREA_OR_NULL, below(8), below(256), real(1), below(256));
    MAYBE(8, d, DrawPrimitive, below(7), below(8), test_random_below(40));
    MAYBE(8, d, DrawIndexedPrimitive, below(7), below(4) - 1, below(4), below(16), below(8), below(8));
    MAYBE(6, d, DrawPrimitiveUP, below(7), FEW, FLOATS, test_random_below(LONGEST_STRIDE));
    MAYBE(4, d, DrawIndexedPrimitiveUP, below(7), FEW, FEW, FEW, indices, D3DFMT_INDEX16 + below(2), FLOATS,
          test_random_below(LONGEST_STRIDE));
    MAYBE(3, d, ProcessVertices, below(4), below(4), below(8), PICKED(VERTICES), PICKED(DECLARATION), below(2));
    MAYBE(2, d, ValidateDevice, &(DWORD){});
    MAYBE(4, d, EndScene);
}

/* A reset fails while the default pool has objects, and the calls then go on with a device that is not reset. */
static void present(struct d3d9_fixture *t)
{
    D3DPRESENT_PARAMETERS parameters = any_presentation(t);
    IDirect3DSwapChain9 *chain = PICKED(CHAIN);
    MAYBE(4, t->device, Present, AREA_OR_NULL, AREA_OR_NULL, nullptr, nullptr);
    MAYBE(4, chain, Present, AREA_OR_NULL, AREA_OR_NULL, nullptr, nullptr, below(4));
    MAKE(4, SURFACE, chain, GetBackBuffer, below(2), below(1), MADE);
    MAKE(1, CHAIN, t->device, CreateAdditionalSwapChain, &parameters, MADE);
    MAKE(1, CHAIN, t->device, GetSwapChain, below(1), MADE);
    if (DUE(1)) {
        if (chance(70))
            release_all();
        INVOKE(t->device, Reset, &parameters);
    }
}

static void assemble_shaders(void)
{
    vertex_code[0] = assemble_shader("vs_1_1\n dcl_position v0\n mov a0.x, v0.x\n add oPos, v0, c[a0.x]\n mov oT0, v0");
    vertex_code[1] = assemble_shader("vs_2_0\n dcl_position v0\n dcl_color v1\n mov r0, v0\n rep i0\n add r0, r0, c1\n"
                                     "endrep\n mov oPos, r0\n mov oD0, v1\n mov oPts, c0.x");
    vertex_code[2] = assemble_shader("vs_3_0\n dcl_position v0\n dcl_2d s0\n dcl_position o0\n dcl_texcoord o1\n"
                                     "texldl r0, v0, s0\n add o0, v0, r0\n mov o1, v0");
    pixel_code[0] = assemble_shader("ps_1_1\n tex t0\n texbem t1, t0\n mul r0, t1, v0");
    pixel_code[1] = assemble_shader("ps_1_4\n texld r0, t0\n texld r2, t1\n add r0, r0, r2");
    pixel_code[2] = assemble_shader("ps_2_0\n dcl t0\n dcl_cube s0\n texld r0, t0, s0\n mov oC0, r0\n mov oC1, c0\n"
                                    "mov oDepth, r0.x");
    pixel_code[3] = assemble_shader("ps_3_0\n dcl_texcoord v0\n dcl_2d s0\n dcl_volume s1\n texldp r0, v0, s0\n"
                                    "if b0\n texld r0, v0, s1\n endif\n mov oC0, r0");
}

/* The stranger's objects lie among the device's own, and each device is given the other's. */
static void play_round(struct d3d9_fixture *t, IDirect3DDevice9 *stranger, uint32_t steps)
{
    theme.formats[0] = any_format();
    theme.formats[1] = any_format();
    theme.edge = ONE_OF(4, 6, 16, 64);
    for (size_t i = 0; i < COUNT_OF(theme.stress); i++)
        theme.stress[i] = ONE_OF(0, 1, 1, 1, 1, 3);
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        floats[i] = real(3) - 1;
    for (uint32_t step = 0; step < steps; step++) {
        create(t->device);
        if (chance(10)) {
            create(stranger);
            set_state(stranger);
            copy(stranger);
        }
        set_state(t->device);
        use_buffer(PICKED(ONE_OF(VERTICES, INDICES)));
        use_surface(PICKED(SURFACE));
        use_texture(PICKED(TEXTURE));
        copy(t->device);
        draw(t->device);
        present(t);
    }
}

/* Direct3D 9Ex keeps its state through a reset, hence the block. */
static void expect_to_draw(struct d3d9_fixture *t, IDirect3DStateBlock9 *first_state)
{
    adopt(BLOCK, INVOKE(t->device, EndStateBlock, MADE));
    INVOKE(t->device, EndScene);
    release_all();
    DEVICE(t, Reset, &t->present);
    REQUIRE_OK(IDirect3DStateBlock9_Apply(first_state));
    clear(t, BLACK);
    draw_quad(t, LEFT_HALF, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

static void survive_random_calls(struct d3d9_fixture *t)
{
    IDirect3DDevice9 *stranger = create_device(t, FIXTURE_BEHAVIOR);
    for (uint32_t i = 0; i < test_length(1, 12); i++) {
        IDirect3DStateBlock9 *first_state;
        recreate_device(t, D3DCREATE_FPU_PRESERVE |
                               ONE_OF(D3DCREATE_HARDWARE_VERTEXPROCESSING, D3DCREATE_MIXED_VERTEXPROCESSING,
                                      D3DCREATE_SOFTWARE_VERTEXPROCESSING));
        assemble_shaders();
        DEVICE(t, CreateStateBlock, D3DSBT_ALL, &first_state);
        KEEP(first_state);
        for (int round = 0; round < 4; round++) {
            test_context("device %u, round %d", i, round);
            play_round(t, stranger, test_length(80, 250));
            expect_to_draw(t, first_state);
        }
    }
    KEEP(stranger);
}

TEST(the_device_still_draws_after_random_calls)
{
    survive_random_calls(t);
}

TEST(an_extended_device_still_draws_after_random_calls)
{
    IDirect3D9_Release(t->direct3d);
    REQUIRE_OK(Direct3DCreate9Ex(D3D_SDK_VERSION, (IDirect3D9Ex **)&t->direct3d));
    survive_random_calls(t);
}

TEST(another_devices_objects_are_refused_and_change_nothing)
{
    struct d3d9_fixture *other = &(struct d3d9_fixture){ .device = KEEP(create_device(t, FIXTURE_BEHAVIOR)) };
    IDirect3DTexture9 *texture = create_texture(other, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ RED });
    IDirect3DPixelShader9 *shader;
    IDirect3DStateBlock9 *block;
    use_pixel_shader(other, "ps_1_1\n mov r0, c0");
    DEVICE(other, GetPixelShader, &shader);
    KEEP(shader);
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ GREEN }));
    REFUSED(t, SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    REFUSED(t, SetStreamSource, 0, new_vertex_buffer(other, 64, 0, D3DPOOL_DEFAULT), 0, 16);
    REFUSED(t, SetPixelShader, shader);
    DEVICE(t, BeginStateBlock);
    REFUSED(t, SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    DEVICE(t, EndStateBlock, &block);
    KEEP(block);
    REQUIRE_OK(IDirect3DStateBlock9_Apply(block));
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
}
