/* Views of another type than the shader declares. */
#include "tools.h"

static void bind_view(struct d3d11_fixture *t, void *resource, const D3D11_SHADER_RESOURCE_VIEW_DESC *desc)
{
    ID3D11ShaderResourceView *view = shader_view(t, resource, desc);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
}

static void expect_shaded(struct d3d11_fixture *t, const char *declarations, const char *expression, uint32_t expected)
{
    test_context("%s %s", declarations, expression);
    shade_with(t, declarations, expression);
    draw_quad(t, WHOLE, RED);
    EXPECT_RGBA(t, WHOLE, expected);
}

static ID3D11Texture2D *create_green_texture(struct d3d11_fixture *t, UINT sample_count)
{
    D3D11_TEXTURE2D_DESC desc =
        texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE);
    desc.SampleDesc.Count = sample_count;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11DeviceContext_ClearRenderTargetView(t->context, color_view(t, texture, nullptr), ((float[]){ 0, 1, 0, 1 }));
    return texture;
}

TEST(loads_work_with_either_sample_count_in_either_declaration)
{
    for (UINT sample_count = 1; sample_count <= 4; sample_count *= 4) {
        bind_view(t, create_green_texture(t, sample_count), nullptr);
        expect_shaded(t, "Texture2DMS<float4, 4> image;", "image.Load(int2(1, 1), 0)", GREEN);
        expect_shaded(t, "Texture2D image;", "image.Load(int3(1, 1, 0))", GREEN);
    }
    expect_shaded(t, "Texture2D image; SamplerState s;", "image.Sample(s, 0.5)", 0);
}

TEST(a_shader_follows_each_change_of_the_view_type)
{
    D3D11_TEXTURE1D_DESC desc = { 1, 1, 1, DXGI_FORMAT_B8G8R8A8_UNORM, .BindFlags = D3D11_BIND_SHADER_RESOURCE };
    ID3D11Texture1D *row;
    REQUIRE_OK(ID3D11Device_CreateTexture1D(t->device, &desc,
                                            &(D3D11_SUBRESOURCE_DATA){ .pSysMem = &(uint32_t){ BLUE } }, &row));
    ID3D11Texture2D *green = create_green_texture(t, 1);
    bind_view(t, green, nullptr);
    expect_shaded(t, "Texture2D image; SamplerState s;", "image.Sample(s, position.xy)", GREEN);
    bind_view(t, KEEP(row), nullptr);
    ID3D11DeviceContext_Draw(t->context, 4, 0);
    EXPECT_RGBA(t, WHOLE, BLUE);
    bind_view(t, green, nullptr);
    ID3D11DeviceContext_Draw(t->context, 4, 0);
    EXPECT_RGBA(t, WHOLE, GREEN);
    expect_shaded(t, "Texture1D image;", "image.Load(int2(63, 0))", GREEN);
    expect_shaded(t, "Texture3D image; SamplerState s;", "image.Sample(s, position.xyz)", GREEN);
}

TEST(cube_faces_and_array_layers_are_interchangeable)
{
    static const uint32_t faces[6] = { GREEN, RED, BLUE, RED, RED, RED };
    D3D11_SUBRESOURCE_DATA data[6];
    for (size_t i = 0; i < COUNT_OF(data); i++)
        data[i] = (D3D11_SUBRESOURCE_DATA){ &faces[i], 4, 0 };
    D3D11_TEXTURE2D_DESC desc = { 1,
                                  1,
                                  1,
                                  6,
                                  DXGI_FORMAT_B8G8R8A8_UNORM,
                                  { 1, 0 },
                                  .BindFlags = D3D11_BIND_SHADER_RESOURCE,
                                  .MiscFlags = D3D11_RESOURCE_MISC_TEXTURECUBE };
    ID3D11Texture2D *cube = make_texture(t, desc, data);
    bind_view(t, cube, nullptr);
    expect_shaded(t, "Texture2D image;", "image.Load(0)", GREEN);
    expect_shaded(t, "Texture2DArray image;", "image.Load(int4(0, 0, 2, 0))", BLUE);
    bind_view(t, cube,
              &(D3D11_SHADER_RESOURCE_VIEW_DESC){ desc.Format, D3D11_SRV_DIMENSION_TEXTURE2DARRAY,
                                                  .Texture2DArray = { 0, 1, 0, 6 } });
    expect_shaded(t, "TextureCube image; SamplerState s;", "image.Sample(s, float3(0, 1, 0))", BLUE);
}

TEST(a_view_of_another_number_kind_returns_its_bits)
{
    bind_view(t, create_green_texture(t, 1), nullptr);
    expect_shaded(t, "Texture2D<uint4> image;", "asfloat(image.Load(0))", GREEN);
    D3D11_TEXTURE2D_DESC desc = { 1, 1, 1, 1, DXGI_FORMAT_R8_UINT, { 1, 0 }, .BindFlags = D3D11_BIND_SHADER_RESOURCE };
    bind_view(t, make_texture(t, desc, &(D3D11_SUBRESOURCE_DATA){ &(uint8_t){ 7 }, 1, 0 }), nullptr);
    expect_shaded(t, "Texture2D<int> image;", "image.Load(0) == 7", WHITE);
    expect_shaded(t, "Texture2D<float> image;", "asuint(image.Load(0)) == 7", WHITE);
}

TEST(a_dispatch_stores_bits_to_a_view_of_another_number_kind)
{
    use_compute_shader(t, "RWTexture2D<float> image; [numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] = 2; }");
    static const DXGI_FORMAT formats[] = { DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R32_FLOAT };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        ID3D11Texture2D *texture = create_texture(t, formats[i], D3D11_BIND_UNORDERED_ACCESS);
        ID3D11UnorderedAccessView *view = storage_view(t, texture, nullptr);
        ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
        ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
        EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), float_bits(2));
    }
}

TEST(a_typed_declaration_reads_the_words_of_a_structured_view)
{
    D3D11_BUFFER_DESC desc = { 16, .BindFlags = D3D11_BIND_SHADER_RESOURCE,
                               .MiscFlags = D3D11_RESOURCE_MISC_BUFFER_STRUCTURED, .StructureByteStride = 4 };
    bind_view(t, make_buffer(t, desc, (float[]){ 0, 0, 1, 0 }), nullptr);
    expect_shaded(t, "Buffer<float> words;", "words.Load(2)", WHITE);
    expect_shaded(t, "Buffer<uint> words;", "asfloat(words.Load(2))", WHITE);
}

TEST(a_buffer_view_with_an_unused_byte_is_opaque)
{
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_SHADER_RESOURCE, &(uint32_t){ 0x4000ff00 }, 4);
    bind_view(t, buffer,
              &(D3D11_SHADER_RESOURCE_VIEW_DESC){ DXGI_FORMAT_B8G8R8X8_UNORM, D3D11_SRV_DIMENSION_BUFFER,
                                                  .Buffer.NumElements = 1 });
    expect_shaded(t, "Buffer<float4> texels;", "texels.Load(0)", GREEN);
}
