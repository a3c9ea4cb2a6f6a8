/* The ways in which Direct3D 11 games draw. */
#include "game11.h"

static struct recorder {
    ID3D11DeviceContext *context;
    ID3D11CommandList *list;
} recorders[2];
static ID3D11Buffer *updated_constants, *ring;

static void record_materials(ID3D11DeviceContext *context, struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        if (i % 20 == 0)
            game11_bind_shaders(context, draw->shaders);
        if (i % 2 == 0)
            game11_bind_material(context, draw->material);
        app11_bind_model(context, &game11.models[draw->mesh]);
        game11_draw_object(context, &draw->constants, &game11.models[draw->mesh]);
    }
}

static void draw_materials(struct frame frame)
{
    record_materials(context11, frame);
}

static void prepare_deferred(void)
{
    for (size_t i = 0; i < COUNT_OF(recorders); i++)
        CHECK(ID3D11Device_CreateDeferredContext(device11, 0, &recorders[i].context));
}

static void record_list(struct recorder *recorder, struct frame frame)
{
    game11_bind_all(recorder->context);
    record_materials(recorder->context, frame);
    CHECK(ID3D11DeviceContext_FinishCommandList(recorder->context, FALSE, &recorder->list));
}

static void record_first(struct frame frame)
{
    record_list(&recorders[0], frame);
}

static void record_second(struct frame frame)
{
    record_list(&recorders[1], frame);
}

static void execute_list(const struct recorder *recorder)
{
    ID3D11DeviceContext_ExecuteCommandList(context11, recorder->list, FALSE);
    ID3D11CommandList_Release(recorder->list);
}

static void draw_deferred(struct frame frame)
{
    record_first(frame);
    execute_list(&recorders[0]);
}

static void draw_on_two_threads(struct frame frame)
{
    int half = frame.count / 2;
    run_on_two_threads(record_first, frame_part(frame, 0, half), record_second, frame_part(frame, half, frame.count));
    execute_list(&recorders[0]);
    execute_list(&recorders[1]);
}

static void prepare_viewports(void)
{
    const struct object_constants constants = viewport_constants();
    app11_rewrite(context11, game11.object_constants, &constants, sizeof(constants));
}

static void draw_viewports(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        D3D11_VIEWPORT viewport = { frame.draws[i].x, frame.draws[i].y, VIEWPORT_WIDTH, VIEWPORT_HEIGHT, 0, 1 };
        ID3D11DeviceContext_RSSetViewports(context11, 1, &viewport);
        ID3D11DeviceContext_DrawIndexed(context11, game11.models->index_count, 0, 0);
    }
}

static void prepare_updates(void)
{
    D3D11_BUFFER_DESC desc = { sizeof(struct object_constants), .BindFlags = D3D11_BIND_CONSTANT_BUFFER };
    CHECK(ID3D11Device_CreateBuffer(device11, &desc, nullptr, &updated_constants));
    ID3D11DeviceContext_VSSetConstantBuffers(context11, 0, 1, &updated_constants);
}

static void draw_updates(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        ID3D11DeviceContext_UpdateSubresource(context11, (ID3D11Resource *)updated_constants, 0, nullptr,
                                              &frame.draws[i].constants, 0, 0);
        ID3D11DeviceContext_DrawIndexed(context11, game11.models->index_count, 0, 0);
    }
}

static void prepare_instancing(void)
{
    static const D3D11_INPUT_ELEMENT_DESC elements[] = {
        { "POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0 },
        { "NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12, D3D11_INPUT_PER_VERTEX_DATA, 0 },
        { "TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, 24, D3D11_INPUT_PER_VERTEX_DATA, 0 },
        { "OFFSET", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 1, 0, D3D11_INPUT_PER_INSTANCE_DATA, 1 },
    };
    const UINT stride = sizeof(*instance_offsets);
    const UINT offset = 0;
    struct bytecode code = shader_variant(game11_compile("instanced", "vs_5_0"), 1);
    ID3D11VertexShader *shader = app11_vertex_shader(&game11.app, code);
    ID3D11InputLayout *layout;
    CHECK(ID3D11Device_CreateInputLayout(device11, elements, COUNT_OF(elements), code.data, code.size, &layout));
    ring = app11_buffer(&game11.app, D3D11_BIND_VERTEX_BUFFER, nullptr, RING_DRAWS * sizeof(instance_offsets));
    ID3D11DeviceContext_IASetInputLayout(context11, layout);
    ID3D11DeviceContext_IASetVertexBuffers(context11, 1, 1, &ring, &stride, &offset);
    ID3D11DeviceContext_VSSetShader(context11, shader, nullptr, 0);
}

static void draw_instances(struct frame frame)
{
    static UINT appended;
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        UINT slot = appended++ % RING_DRAWS;
        D3D11_MAPPED_SUBRESOURCE mapped;
        CHECK(ID3D11DeviceContext_Map(context11, (ID3D11Resource *)ring, 0,
                                      slot ? D3D11_MAP_WRITE_NO_OVERWRITE : D3D11_MAP_WRITE_DISCARD, 0, &mapped));
        memcpy((char *)mapped.pData + slot * sizeof(instance_offsets), instance_offsets, sizeof(instance_offsets));
        ID3D11DeviceContext_Unmap(context11, (ID3D11Resource *)ring, 0);
        app11_rewrite(context11, game11.object_constants, &draw->constants, sizeof(draw->constants));
        app11_bind_model(context11, &game11.models[draw->mesh]);
        ID3D11DeviceContext_DrawIndexedInstanced(context11, game11.models[draw->mesh].index_count, 1 + i % INSTANCES, 0,
                                                 0, slot * INSTANCES);
    }
}

const struct scene draws11[] = {
    { "d3d11-discard", .draw = game11_draw_objects, .floor = "vulkan-constants" },
    { "d3d11-materials", .draw = draw_materials, SCENE_LARGE_TOO, .floor = "vulkan-materials" },
    { "d3d11-deferred", prepare_deferred, draw_deferred, SCENE_LARGE_TOO, .floor = "vulkan-materials" },
    { "d3d11-viewports", prepare_viewports, draw_viewports, .floor = "vulkan-viewports" },
    { "d3d11-two-threads", prepare_deferred, draw_on_two_threads, .floor = "vulkan-materials" },
    { "d3d11-update-subresource", prepare_updates, draw_updates, .floor = "vulkan-constants" },
    { "d3d11-instancing", prepare_instancing, .draw = draw_instances },
    { 0 },
};
