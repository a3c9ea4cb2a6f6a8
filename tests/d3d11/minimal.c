/* On a GPU with the least that Vulkan allows. */
#include "d3d11/tools.h"
#include "harness/player.h"

static void open_highest_level(struct d3d11_fixture *t)
{
    *t = (struct d3d11_fixture){};
    REQUIRE(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, nullptr,
                              &t->level, nullptr) == S_FALSE);
    d3d11_fixture_open(t);
}

PLAIN_TEST(the_feature_level_follows_the_limits_and_draws)
{
    static struct d3d11_fixture t;
    open_highest_level(&t);
    EXPECT_EQ(t.level, D3D_FEATURE_LEVEL_9_3);
    draw_quad(&t, LEFT_HALF, GREEN);
    EXPECT_ONLY(&t, LEFT_HALF, GREEN, BLACK);
    d3d11_fixture_close(&t);
}

PLAIN_TEST(what_goes_past_a_limit_is_refused)
{
    static const char *const too_much[] = {
        ("Texture2D a[17]; float4 main() : SV_Target { float4 sum = 1;"
         "[unroll] for (int i = 0; i < 17; i++) sum += a[i].Load(0); return sum; }"),
        "float4 main(float4 inputs[17] : TEXCOORD) : SV_Target { return inputs[16]; }",
        "float4 main() : SV_Target4 { return 1; }",
    };
    static struct d3d11_fixture t;
    open_highest_level(&t);
    void *made;
    for (size_t i = 0; i < COUNT_OF(too_much); i++) {
        test_context("shader %zu", i);
        struct bytecode code = compile_hlsl(too_much[i], "ps_4_0");
        test_capture_log();
        EXPECT_HR(ID3D11Device_CreatePixelShader(t.device, code.data, code.size, nullptr, (ID3D11PixelShader **)&made),
                  E_INVALIDARG);
        const char *log = test_captured_log();
        EXPECT(i || strstr(log, "maxPerStageDescriptorSampledImages"));
    }
    test_context("other objects");
    struct bytecode vertex = compile_hlsl("float4 main(float4 p : P) : SV_Position { return p; }", "vs_4_0");
    D3D11_INPUT_ELEMENT_DESC far_slot = { .SemanticName = "P", .Format = DXGI_FORMAT_R32_FLOAT, .InputSlot = 16 };
    EXPECT_HR(
        ID3D11Device_CreateInputLayout(t.device, &far_slot, 1, vertex.data, vertex.size, (ID3D11InputLayout **)&made),
        E_INVALIDARG);
    D3D11_TEXTURE2D_DESC absent = texture_desc(DXGI_FORMAT_R16G16_UNORM, D3D11_BIND_SHADER_RESOURCE);
    EXPECT_HR(ID3D11Device_CreateTexture2D(t.device, &absent, nullptr, (ID3D11Texture2D **)&made), E_INVALIDARG);
    d3d11_fixture_close(&t);
}

PLAIN_TEST(state_that_the_gpu_lacks_is_refused_or_dropped)
{
    static struct d3d11_fixture t;
    set_variables("HIDE_EXTENSIONS=dualSrcBlend,geometryShader");
    open_highest_level(&t);
    clear_variables();
    D3D11_BLEND_DESC two_sources = { .RenderTarget[0] = { TRUE, D3D11_BLEND_SRC1_COLOR, D3D11_BLEND_ONE,
                                                          D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_ONE,
                                                          D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL } };
    ID3D11BlendState *blend;
    EXPECT_HR(ID3D11Device_CreateBlendState(t.device, &two_sources, &blend), E_INVALIDARG);

    D3D11_PRIMITIVE_TOPOLOGY topology;
    ID3D11DeviceContext_IASetPrimitiveTopology(t.context, D3D11_PRIMITIVE_TOPOLOGY_LINELIST_ADJ);
    ID3D11DeviceContext_IAGetPrimitiveTopology(t.context, &topology);
    EXPECT_EQ(topology, D3D11_PRIMITIVE_TOPOLOGY_UNDEFINED);

    ID3D11RenderTargetView *fifth[5] = { [4] = t.target_view };
    ID3D11DeviceContext_OMSetRenderTargets(t.context, COUNT_OF(fifth), fifth, nullptr);
    draw_quad(&t, LEFT_HALF, GREEN);
    EXPECT_ONLY(&t, LEFT_HALF, GREEN, BLACK);
    d3d11_fixture_close(&t);
}
