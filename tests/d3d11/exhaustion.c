/* A 32-bit game at the end of its address space. */
#include "harness/exhaustion.h"

#include "d3d11/tools.h"

static void expect_drawing_to_work(struct d3d11_fixture *t)
{
    clear(t, BLACK);
    draw_quad(t, LEFT_HALF, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

TEST(with_no_memory_left_the_game_draws_on_and_can_create_again_once_it_frees_some)
{
    struct bytecode code = compile_hlsl("float4 main() : SV_Target { return 1; }", "ps_4_0");
    D3D11_TEXTURE2D_DESC image = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    D3D11_BUFFER_DESC buffer = { .ByteWidth = 16, .BindFlags = D3D11_BIND_CONSTANT_BUFFER };
    void *made;
    expect_drawing_to_work(t);
    exhaust_memory();

    /* A new pipeline and new chunks of records, neither of which can be refused. */
    for (int i = 0; i < 5000; i++) {
        ID3D11DeviceContext_IASetPrimitiveTopology(t->context, i % 2 ? D3D11_PRIMITIVE_TOPOLOGY_POINTLIST
                                                                     : D3D11_PRIMITIVE_TOPOLOGY_LINELIST);
        ID3D11DeviceContext_Draw(t->context, 1, 0);
    }
    ID3D11DeviceContext_Flush(t->context);
    EXPECT_HR(ID3D11Device_CreateTexture2D(t->device, &image, nullptr, (ID3D11Texture2D **)&made), E_OUTOFMEMORY);
    EXPECT_HR(ID3D11Device_CreateBuffer(t->device, &buffer, nullptr, (ID3D11Buffer **)&made), E_OUTOFMEMORY);
    EXPECT_HR(ID3D11Device_CreatePixelShader(t->device, code.data, code.size, nullptr, (ID3D11PixelShader **)&made),
              E_OUTOFMEMORY);
    EXPECT_HR(ID3D11Device_CreateDeferredContext(t->device, 0, (ID3D11DeviceContext **)&made), E_OUTOFMEMORY);

    return_memory();
    EXPECT_HR(ID3D11Device_GetDeviceRemovedReason(t->device), S_OK);
    expect_drawing_to_work(t);
}

TEST(a_command_list_that_outgrows_memory_removes_the_device_and_a_new_one_draws)
{
    const float black[4] = {};
    ID3D11DeviceContext *deferred;
    ID3D11CommandList *list;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(t->device, 0, &deferred));
    KEEP(deferred);
    exhaust_memory();
    for (int i = 0; i < 1000000; i++)
        ID3D11DeviceContext_ClearRenderTargetView(deferred, t->target_view, black);
    EXPECT_HR(ID3D11Device_GetDeviceRemovedReason(t->device), DXGI_ERROR_DEVICE_REMOVED);
    EXPECT(FAILED(ID3D11DeviceContext_FinishCommandList(deferred, FALSE, &list)));
    return_memory();
    use_feature_level(t, t->level);
    expect_drawing_to_work(t);
}
