#include "harness/d3d11_fixture.h"

void d3d11_fixture_open(struct d3d11_fixture *t)
{
    if (!t->level)
        t->level = D3D_FEATURE_LEVEL_11_0;
    REQUIRE_OK(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, &t->level, 1, D3D11_SDK_VERSION,
                                 &t->device, nullptr, &t->context));
    KEEP(t->context);
    t->target = create_texture(t, DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    REQUIRE_OK(ID3D11Device_CreateRenderTargetView(t->device, (ID3D11Resource *)t->target, nullptr, &t->target_view));
    KEEP(t->target_view);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    D3D11_VIEWPORT viewport = { 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 };
    ID3D11DeviceContext_RSSetViewports(t->context, 1, &viewport);
    clear(t, BLACK);
}

void d3d11_fixture_close(struct d3d11_fixture *t)
{
    release_kept_objects();
    EXPECT_EQ(ID3D11Device_Release(t->device), 0);
}

void use_feature_level(struct d3d11_fixture *t, D3D_FEATURE_LEVEL level)
{
    d3d11_fixture_close(t);
    *t = (struct d3d11_fixture){ .level = level };
    d3d11_fixture_open(t);
}

void read_texels(struct d3d11_fixture *t, ID3D11Texture2D *texture, void *texels)
{
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc(texture, &desc);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = 0;
    desc.MiscFlags = 0;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Resource *copy;
    D3D11_MAPPED_SUBRESOURCE mapped;
    REQUIRE_OK(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, (ID3D11Texture2D **)&copy));
    ID3D11DeviceContext_CopyResource(t->context, copy, (ID3D11Resource *)texture);
    REQUIRE_OK(ID3D11DeviceContext_Map(t->context, copy, 0, D3D11_MAP_READ, 0, &mapped));
    size_t row = TARGET_SIZE * sizeof(uint32_t);
    for (int y = 0; y < TARGET_SIZE; y++)
        memcpy((char *)texels + y * row, (char *)mapped.pData + y * mapped.RowPitch, row);
    ID3D11DeviceContext_Unmap(t->context, copy, 0);
    ID3D11Resource_Release(copy);
}

const struct picture *read_picture(struct d3d11_fixture *t)
{
    read_texels(t, t->target, t->picture.pixels);
    for (int y = 0; y < TARGET_SIZE; y++) {
        for (int x = 0; x < TARGET_SIZE; x++) {
            uint32_t *pixel = &t->picture.pixels[y][x];
            *pixel = (*pixel & 0xff00ff00) | (*pixel & 0xff) << 16 | (*pixel >> 16 & 0xff);
        }
    }
    return &t->picture;
}

void clear(struct d3d11_fixture *t, uint32_t color)
{
    float rgba[4];
    color_to_floats(color, rgba);
    ID3D11DeviceContext_ClearRenderTargetView(t->context, t->target_view, rgba);
}

ID3D11Texture2D *create_texture(struct d3d11_fixture *t, DXGI_FORMAT format, UINT bind_flags)
{
    D3D11_TEXTURE2D_DESC desc = { .Width = TARGET_SIZE,
                                  .Height = TARGET_SIZE,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = format,
                                  .SampleDesc.Count = 1,
                                  .BindFlags = bind_flags };
    ID3D11Texture2D *texture;
    REQUIRE_OK(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, &texture));
    return KEEP(texture);
}

ID3D11Buffer *create_buffer(struct d3d11_fixture *t, UINT bind_flags, const void *data, UINT size)
{
    D3D11_BUFFER_DESC desc = { .ByteWidth = size, .BindFlags = bind_flags };
    D3D11_SUBRESOURCE_DATA contents = { .pSysMem = data };
    ID3D11Buffer *buffer;
    REQUIRE_OK(ID3D11Device_CreateBuffer(t->device, &desc, data ? &contents : nullptr, &buffer));
    return KEEP(buffer);
}

static struct bytecode compile_vertex_shader(struct d3d11_fixture *t, const char *source)
{
    return compile_hlsl(source, t->level < D3D_FEATURE_LEVEL_10_0 ? "vs_4_0_level_9_1" : "vs_4_0");
}

ID3D11VertexShader *create_vertex_shader(struct d3d11_fixture *t, const char *source)
{
    struct bytecode code = compile_vertex_shader(t, source);
    ID3D11VertexShader *shader;
    REQUIRE_OK(ID3D11Device_CreateVertexShader(t->device, code.data, code.size, nullptr, &shader));
    return KEEP(shader);
}

ID3D11PixelShader *create_pixel_shader(struct d3d11_fixture *t, const char *source)
{
    struct bytecode code = compile_hlsl(source, t->level < D3D_FEATURE_LEVEL_10_0 ? "ps_4_0_level_9_1" : "ps_4_0");
    ID3D11PixelShader *shader;
    REQUIRE_OK(ID3D11Device_CreatePixelShader(t->device, code.data, code.size, nullptr, &shader));
    return KEEP(shader);
}

static void prepare_quads(struct d3d11_fixture *t)
{
    static const char vertex_source[] =
        "void main(float4 p : POSITION, float4 c : COLOR, out float4 position : SV_Position, out float4 color : COLOR)"
        "{ position = p; color = c; }";
    static const char pixel_source[] =
        "float4 main(float4 position : SV_Position, float4 color : COLOR) : SV_Target { return color; }";
    static const D3D11_INPUT_ELEMENT_DESC elements[] = {
        { .SemanticName = "POSITION", .Format = DXGI_FORMAT_R32G32B32A32_FLOAT },
        { .SemanticName = "COLOR", .Format = DXGI_FORMAT_R32G32B32A32_FLOAT, .AlignedByteOffset = 16 },
    };
    if (!t->quad_layout) {
        struct bytecode code = compile_vertex_shader(t, vertex_source);
        REQUIRE_OK(ID3D11Device_CreateInputLayout(t->device, elements, 2, code.data, code.size, &t->quad_layout));
        KEEP(t->quad_layout);
        t->quad_vertex_shader = create_vertex_shader(t, vertex_source);
    }
    if (!t->quad_pixel_shader)
        t->quad_pixel_shader = create_pixel_shader(t, pixel_source);
}

void draw_strip(struct d3d11_fixture *t, const struct quad_vertex vertices[4])
{
    prepare_quads(t);
    UINT stride = sizeof(*vertices);
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_VERTEX_BUFFER, vertices, 4 * stride);
    ID3D11DeviceContext_IASetInputLayout(t->context, t->quad_layout);
    ID3D11DeviceContext_IASetVertexBuffers(t->context, 0, 1, &buffer, &stride, &(UINT){});
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    ID3D11DeviceContext_VSSetShader(t->context, t->quad_vertex_shader, nullptr, 0);
    ID3D11DeviceContext_PSSetShader(t->context, t->quad_pixel_shader, nullptr, 0);
    ID3D11DeviceContext_Draw(t->context, 4, 0);
}

void draw_quad(struct d3d11_fixture *t, RECT area, uint32_t color)
{
    struct quad_vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        float x = i & 1 ? area.right : area.left;
        float y = i & 2 ? area.bottom : area.top;
        vertices[i] = (struct quad_vertex){ .position = { 2 * x / TARGET_SIZE - 1, 1 - 2 * y / TARGET_SIZE, 0.5f, 1 } };
        color_to_floats(color, vertices[i].color);
    }
    draw_strip(t, vertices);
}
