/* The ways in which Direct3D 9 games draw. */
#include "game9.h"

static struct fixed_material {
    D3DMATERIAL9 lighting;
    D3DMATRIX texture_matrix;
} *materials;
static IDirect3DVertexBuffer9 *ring;

static void bind_texture_of(const struct draw *draw, int sampler)
{
    game9_bind_texture(sampler, game9.textures[workload.materials[draw->material].textures[sampler]]);
}

static void prepare_fixed_function(void)
{
    game9_load_lights();
    materials = allocate(workload.set.materials * sizeof(*materials));
    for (int i = 0; i < workload.set.materials; i++) {
        const float *color = workload.materials[i].color;
        materials[i].lighting.Diffuse = (D3DCOLORVALUE){ color[0], color[1], color[2], color[3] };
        materials[i].texture_matrix = (D3DMATRIX){ ._11 = 1, ._22 = 1, ._31 = color[0], ._32 = color[1] };
    }
    CHECK(IDirect3DDevice9_SetTextureStageState(device9, 0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2));
}

static void draw_fixed_function(struct frame frame)
{
    /* Twelve combinations, as the small working set has twelve shader pairs. */
    static const DWORD operations[] = { D3DTOP_MODULATE, D3DTOP_MODULATE2X, D3DTOP_ADDSIGNED };
    static const DWORD sources[] = { D3DTSS_TCI_PASSTHRU, D3DTSS_TCI_CAMERASPACEPOSITION, D3DTSS_TCI_CAMERASPACENORMAL,
                                     D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR };
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        if (i % 24 == 0) {
            IDirect3DDevice9_SetTextureStageState(device9, 0, D3DTSS_COLOROP, operations[draw->shaders % 3]);
            IDirect3DDevice9_SetTextureStageState(device9, 0, D3DTSS_TEXCOORDINDEX, sources[draw->shaders / 3 % 4]);
        }
        if (i % 3 == 0) {
            IDirect3DDevice9_SetMaterial(device9, &materials[draw->material].lighting);
            bind_texture_of(draw, 0);
            IDirect3DDevice9_SetTransform(device9, D3DTS_TEXTURE0, &materials[draw->material].texture_matrix);
        }
        IDirect3DDevice9_SetTransform(device9, D3DTS_WORLD, &draw->constants.world);
        game9_bind_mesh(draw->mesh);
        game9_draw_mesh(draw->mesh);
    }
}

static void draw_shaders(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        if (i % 20 == 0)
            game9_bind_shaders(draw->shaders);
        if (i % 2 == 0) {
            bind_texture_of(draw, 0);
            bind_texture_of(draw, 1);
        }
        IDirect3DDevice9_SetVertexShaderConstantF(device9, 0, (const float *)&draw->constants, 8);
        game9_bind_mesh(draw->mesh);
        game9_draw_mesh(draw->mesh);
    }
}

static void prepare_sprites(void)
{
    CHECK(IDirect3DDevice9_SetFVF(device9, SPRITE_FVF));
    CHECK(IDirect3DDevice9_SetRenderState(device9, D3DRS_LIGHTING, FALSE));
    CHECK(IDirect3DDevice9_SetRenderState(device9, D3DRS_ZENABLE, D3DZB_FALSE));
}

static void draw_user_pointer(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        if (i % 5 == 0)
            bind_texture_of(&frame.draws[i], 0);
        CHECK(IDirect3DDevice9_DrawPrimitiveUP(device9, D3DPT_TRIANGLESTRIP, 2, frame.sprites[i],
                                               sizeof(struct sprite_vertex)));
    }
}

static void make_ring(UINT slot_size)
{
    CHECK(IDirect3DDevice9_CreateVertexBuffer(device9, RING_DRAWS * slot_size, D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY, 0,
                                              D3DPOOL_DEFAULT, &ring, nullptr));
}

/* Returns the slot that it has filled. */
static inline UINT append_to_ring(const void *data, UINT size)
{
    static UINT appended;
    UINT slot = appended++ % RING_DRAWS;
    void *locked;
    CHECK(IDirect3DVertexBuffer9_Lock(ring, slot * size, size, &locked, slot ? D3DLOCK_NOOVERWRITE : D3DLOCK_DISCARD));
    memcpy(locked, data, size);
    IDirect3DVertexBuffer9_Unlock(ring);
    return slot;
}

static void prepare_ring(void)
{
    prepare_sprites();
    make_ring(sizeof(*workload.sprites));
    CHECK(IDirect3DDevice9_SetStreamSource(device9, 0, ring, 0, sizeof(struct sprite_vertex)));
}

static void draw_ring(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        if (i % 3 == 0)
            bind_texture_of(&frame.draws[i], 0);
        UINT slot = append_to_ring(frame.sprites[i], sizeof(*frame.sprites));
        CHECK(IDirect3DDevice9_DrawPrimitive(device9, D3DPT_TRIANGLESTRIP, 4 * slot, 2));
    }
}

static void prepare_instancing(void)
{
    static const D3DVERTEXELEMENT9 elements[] = {
        { 0, 0, D3DDECLTYPE_FLOAT3, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_POSITION, 0 },
        { 0, 12, D3DDECLTYPE_FLOAT3, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_NORMAL, 0 },
        { 0, 24, D3DDECLTYPE_FLOAT2, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_TEXCOORD, 0 },
        { 1, 0, D3DDECLTYPE_FLOAT4, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_TEXCOORD, 1 },
        D3DDECL_END(),
    };
    IDirect3DVertexDeclaration9 *declaration;
    IDirect3DVertexShader9 *shader;
    game9_load_shaders();
    make_ring(sizeof(instance_offsets));
    struct bytecode code = shader_variant(game9_compile("instanced", "vs_3_0"), 1);
    CHECK(IDirect3DDevice9_CreateVertexShader(device9, code.data, &shader));
    CHECK(IDirect3DDevice9_SetVertexShader(device9, shader));
    CHECK(IDirect3DDevice9_CreateVertexDeclaration(device9, elements, &declaration));
    CHECK(IDirect3DDevice9_SetVertexDeclaration(device9, declaration));
    CHECK(IDirect3DDevice9_SetStreamSourceFreq(device9, 1, D3DSTREAMSOURCE_INSTANCEDATA | 1));
}

static void draw_instances(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        UINT slot = append_to_ring(instance_offsets, sizeof(instance_offsets));
        IDirect3DDevice9_SetStreamSource(device9, 1, ring, slot * sizeof(instance_offsets), sizeof(*instance_offsets));
        IDirect3DDevice9_SetStreamSourceFreq(device9, 0, D3DSTREAMSOURCE_INDEXEDDATA | (1 + i % INSTANCES));
        IDirect3DDevice9_SetVertexShaderConstantF(device9, 0, (const float *)&draw->constants, 8);
        game9_bind_mesh(draw->mesh);
        game9_draw_mesh(draw->mesh);
    }
}

const struct scene draws9[] = {
    { "d3d9-fixed-function", prepare_fixed_function, draw_fixed_function, SCENE_LARGE_TOO,
      .floor = "vulkan-materials" },
    { "d3d9-shaders", game9_load_shaders, draw_shaders, SCENE_LARGE_TOO, .floor = "vulkan-materials" },
    { "d3d9-user-pointer", prepare_sprites, draw_user_pointer, .floor = "vulkan-sprites" },
    { "d3d9-dynamic-ring", prepare_ring, draw_ring, SCENE_LARGE_TOO, .floor = "vulkan-sprites" },
    { "d3d9-instancing", prepare_instancing, .draw = draw_instances },
    { 0 },
};
