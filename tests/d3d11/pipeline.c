/* Clashing views, compute, stream output and indirect calls. */
#include "tools.h"

static bool is_texture_bound(struct d3d11_fixture *t)
{
    ID3D11ShaderResourceView *view;
    ID3D11DeviceContext_PSGetShaderResources(t->context, 40, 1, &view);
    return view && KEEP(view);
}

TEST(an_output_unbinds_the_inputs_that_it_overlaps_and_no_others)
{
    D3D11_TEXTURE2D_DESC desc =
        texture_desc(DXGI_FORMAT_R8_UNORM, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET);
    desc.MipLevels = 2;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11RenderTargetView *top = color_view(t, texture, nullptr);
    ID3D11ShaderResourceView *both = shader_view(t, texture, nullptr);
    ID3D11ShaderResourceView *lower = shader_view(
        t, texture,
        &(D3D11_SHADER_RESOURCE_VIEW_DESC){ .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D, .Texture2D = { 1, 1 } });
    ID3D11DeviceContext_PSSetShaderResources(t->context, 40, 1, &both);
    EXPECT(is_texture_bound(t));
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &top, nullptr);
    EXPECT(!is_texture_bound(t));
    ID3D11DeviceContext_PSSetShaderResources(t->context, 40, 1, &lower);
    EXPECT(is_texture_bound(t));
    ID3D11DeviceContext_PSSetShaderResources(t->context, 40, 1, &both);
    EXPECT(!is_texture_bound(t));
}

TEST(read_only_depth_can_be_sampled_and_is_not_written)
{
    ID3D11Texture2D *texture =
        create_texture(t, DXGI_FORMAT_R32_TYPELESS, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_DEPTH_STENCIL);
    D3D11_DEPTH_STENCIL_VIEW_DESC desc = { .Format = DXGI_FORMAT_D32_FLOAT,
                                           .ViewDimension = D3D11_DSV_DIMENSION_TEXTURE2D };
    ID3D11DeviceContext_ClearDepthStencilView(t->context, depth_view(t, texture, &desc), D3D11_CLEAR_DEPTH, 1, 0);
    desc.Flags = D3D11_DSV_READ_ONLY_DEPTH;
    ID3D11ShaderResourceView *view =
        shader_view(t, texture,
                    &(D3D11_SHADER_RESOURCE_VIEW_DESC){ DXGI_FORMAT_R32_FLOAT, D3D11_SRV_DIMENSION_TEXTURE2D,
                                                        .Texture2D = { 0, 1 } });
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, depth_view(t, texture, &desc));
    shade_with(t, "Texture2D depth;", "float4(0, depth.Load(int3(position.xy, 0)).x, 0, 1)");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, GREEN);
    EXPECT_EQ(read_texture_word(t, texture, 0, 9, 9), float_bits(1));
}

static ID3D11Buffer *make_arguments(struct d3d11_fixture *t, const UINT arguments[5])
{
    return make_buffer(t, (D3D11_BUFFER_DESC){ 20, .MiscFlags = D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS }, arguments);
}

TEST(a_dispatch_runs_the_groups_that_its_arguments_name)
{
    use_compute_shader(t, "RWTexture2D<uint> image; [numthreads(2, 1, 1)] void main(uint3 id : SV_DispatchThreadID)"
                          "{ image[id.xy] = 100 + id.x; }");
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_R32_UINT, D3D11_BIND_UNORDERED_ACCESS);
    ID3D11UnorderedAccessView *view = storage_view(t, texture, nullptr);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    ID3D11Buffer *arguments = make_arguments(t, (UINT[]){ 9, 9, 3, 1, 1 });
    ID3D11DeviceContext_DispatchIndirect(t->context, arguments, 8);
    ID3D11DeviceContext_DispatchIndirect(t->context, arguments, 12);
    EXPECT_EQ(read_texture_word(t, texture, 0, 5, 0), 105);
    EXPECT_EQ(read_texture_word(t, texture, 0, 6, 0), 0);
}

TEST(an_indirect_draw_takes_its_counts_from_a_buffer)
{
    draw_quad(t, LEFT_HALF, GREEN);
    clear(t, BLUE);
    ID3D11DeviceContext_DrawInstancedIndirect(t->context, make_arguments(t, (UINT[]){ 0, 4, 1, 0, 0 }), 4);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
}

TEST(a_counter_takes_its_initial_value_and_keeps_it_when_bound_again)
{
    ID3D11Buffer *items = make_buffer(
        t, (D3D11_BUFFER_DESC){ 64, 0, D3D11_BIND_UNORDERED_ACCESS, 0, D3D11_RESOURCE_MISC_BUFFER_STRUCTURED, 4 },
        nullptr);
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc = { .ViewDimension = D3D11_UAV_DIMENSION_BUFFER,
                                              .Buffer = { 0, 16, D3D11_BUFFER_UAV_FLAG_COUNTER } };
    ID3D11UnorderedAccessView *view = storage_view(t, items, &desc);
    ID3D11Buffer *count = create_buffer(t, 0, nullptr, 8);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, &(UINT){ 11 });
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 1, 1, &view, &(UINT){ UINT32_MAX });
    ID3D11DeviceContext_CopyStructureCount(t->context, count, 4, view);
    EXPECT_EQ(read_word(t, count, 1), 11);
}

TEST(what_a_vertex_shader_streams_out_can_be_drawn_again)
{
    /* Only the outputs of this code matter: the vertex shader that is bound does the work. */
    struct bytecode code =
        compile_hlsl("void main(out float4 p : SV_Position, out float4 c : COLOR) { p = 0; c = 0; }", "vs_4_0");
    static const D3D11_SO_DECLARATION_ENTRY entries[] = { { 0, "SV_Position", 0, 0, 4, 0 },
                                                          { 0, "COLOR", 0, 0, 4, 0 } };
    UINT stride = sizeof(struct quad_vertex);
    ID3D11GeometryShader *shader;
    REQUIRE_OK(ID3D11Device_CreateGeometryShaderWithStreamOutput(t->device, code.data, code.size, entries, 2, &stride,
                                                                 1, D3D11_SO_NO_RASTERIZED_STREAM, nullptr, &shader));
    ID3D11Buffer *captured =
        create_buffer(t, D3D11_BIND_STREAM_OUTPUT | D3D11_BIND_VERTEX_BUFFER, nullptr, 20 * stride);
    ID3D11DeviceContext_GSSetShader(t->context, KEEP(shader), nullptr, 0);
    ID3D11DeviceContext_SOSetTargets(t->context, 1, &captured, &(UINT){});
    draw_quad(t, TOP_HALF, YELLOW);
    EXPECT_RGB(t, WHOLE, BLACK);

    ID3D11DeviceContext_GSSetShader(t->context, nullptr, nullptr, 0);
    ID3D11DeviceContext_SOSetTargets(t->context, 0, nullptr, nullptr);
    ID3D11DeviceContext_IASetVertexBuffers(t->context, 0, 1, &captured, &stride, &(UINT){});
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_DrawAuto(t->context);
    EXPECT_ONLY(t, TOP_HALF, YELLOW, BLACK);
}

/* Lavapipe captures strides of up to 512 bytes, and the validation layer would report a longer one. */
TEST(a_stride_at_direct3ds_limit_leaves_the_other_buffers_working)
{
    struct bytecode code =
        compile_hlsl("void main(out float4 p : SV_Position, out float4 c : COLOR) { p = 0; c = 0; }", "vs_4_0");
    static const D3D11_SO_DECLARATION_ENTRY entries[] = { { 0, "SV_Position", 0, 0, 4, 0 },
                                                          { 0, "COLOR", 0, 0, 4, 1 } };
    ID3D11GeometryShader *shader;
    REQUIRE_OK(ID3D11Device_CreateGeometryShaderWithStreamOutput(t->device, code.data, code.size, entries, 2,
                                                                 ((UINT[]){ 2048, 16 }), 2, 0, nullptr, &shader));
    ID3D11Buffer *buffers[] = { create_buffer(t, D3D11_BIND_STREAM_OUTPUT, nullptr, 6 * 2048),
                                create_buffer(t, D3D11_BIND_STREAM_OUTPUT, nullptr, 6 * 16) };
    ID3D11DeviceContext_GSSetShader(t->context, KEEP(shader), nullptr, 0);
    ID3D11DeviceContext_SOSetTargets(t->context, 2, buffers, ((UINT[2]){}));
    draw_quad(t, WHOLE, GREEN);
    EXPECT_EQ(read_word(t, buffers[1], 5), float_bits(1));
}
