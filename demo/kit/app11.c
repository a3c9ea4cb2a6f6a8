#include "kit/app.h"

static D3D11_TEXTURE2D_DESC describe_back_buffer(const struct app11 *app)
{
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc((ID3D11Texture2D *)app->back_buffer, &desc);
    desc.MiscFlags = 0;
    return desc;
}

static ID3D11Resource *create_texture(const struct app11 *app, const D3D11_TEXTURE2D_DESC *desc,
                                      const D3D11_SUBRESOURCE_DATA *data)
{
    ID3D11Texture2D *texture;
    CHECK(ID3D11Device_CreateTexture2D(app->device, desc, data, &texture));
    return (ID3D11Resource *)texture;
}

struct app11 app11_open(HWND window, UINT samples)
{
    struct app11 app = { .window = window };
    DXGI_SWAP_CHAIN_DESC chain = {
        .BufferDesc.Format = DXGI_FORMAT_B8G8R8A8_UNORM,
        .SampleDesc.Count = samples,
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = 1,
        .OutputWindow = app.window,
        .Windowed = TRUE,
    };
    CHECK(IMPORT("d3d11.dll", D3D11CreateDeviceAndSwapChain)(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                                             D3D11_SDK_VERSION, &chain, &app.swap_chain, &app.device,
                                                             nullptr, &app.context));
    CHECK(IDXGISwapChain_GetBuffer(app.swap_chain, 0, &IID_ID3D11Texture2D, (void **)&app.back_buffer));
    CHECK(ID3D11Device_CreateRenderTargetView(app.device, app.back_buffer, nullptr, &app.target));

    D3D11_TEXTURE2D_DESC desc = describe_back_buffer(&app);
    desc.Format = DXGI_FORMAT_D24_UNORM_S8_UINT;
    desc.BindFlags = D3D11_BIND_DEPTH_STENCIL;
    CHECK(ID3D11Device_CreateDepthStencilView(app.device, create_texture(&app, &desc, nullptr), nullptr, &app.depth));
    return app;
}

void app11_save(const struct app11 *app, const char *path)
{
    D3D11_TEXTURE2D_DESC desc = describe_back_buffer(app);
    bool multisampled = desc.SampleDesc.Count > 1;
    desc.SampleDesc.Count = 1;
    ID3D11Resource *resolved = create_texture(app, &desc, nullptr);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = 0;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Resource *staging = create_texture(app, &desc, nullptr);
    if (multisampled)
        ID3D11DeviceContext_ResolveSubresource(app->context, resolved, 0, app->back_buffer, 0, desc.Format);
    ID3D11DeviceContext_CopyResource(app->context, staging, multisampled ? resolved : app->back_buffer);

    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK(ID3D11DeviceContext_Map(app->context, staging, 0, D3D11_MAP_READ, 0, &mapped));
    save_png(path, mapped.pData, desc.Width, desc.Height, mapped.RowPitch);
    ID3D11DeviceContext_Unmap(app->context, staging, 0);
    ID3D11Resource_Release(staging);
    ID3D11Resource_Release(resolved);
}

ID3D11Buffer *app11_buffer(const struct app11 *app, UINT bind_flags, const void *data, UINT size)
{
    D3D11_BUFFER_DESC desc = { .ByteWidth = size,
                               .Usage = data ? D3D11_USAGE_IMMUTABLE : D3D11_USAGE_DYNAMIC,
                               .BindFlags = bind_flags,
                               .CPUAccessFlags = data ? 0 : D3D11_CPU_ACCESS_WRITE };
    D3D11_SUBRESOURCE_DATA contents = { .pSysMem = data };
    ID3D11Buffer *buffer;
    CHECK(ID3D11Device_CreateBuffer(app->device, &desc, data ? &contents : nullptr, &buffer));
    return buffer;
}

void app11_rewrite(ID3D11DeviceContext *context, ID3D11Buffer *buffer, const void *data, size_t size)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK(ID3D11DeviceContext_Map(context, (ID3D11Resource *)buffer, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped));
    memcpy(mapped.pData, data, size);
    ID3D11DeviceContext_Unmap(context, (ID3D11Resource *)buffer, 0);
}

ID3D11ShaderResourceView *app11_texture(const struct app11 *app, int edge, const uint32_t *texels)
{
    D3D11_TEXTURE2D_DESC desc = { .Width = edge,
                                  .Height = edge,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                  .SampleDesc.Count = 1,
                                  .Usage = D3D11_USAGE_IMMUTABLE,
                                  .BindFlags = D3D11_BIND_SHADER_RESOURCE };
    D3D11_SUBRESOURCE_DATA contents = { .pSysMem = texels, .SysMemPitch = edge * sizeof(*texels) };
    ID3D11ShaderResourceView *view;
    ID3D11Resource *texture = create_texture(app, &desc, &contents);
    CHECK(ID3D11Device_CreateShaderResourceView(app->device, texture, nullptr, &view));
    ID3D11Resource_Release(texture);
    return view;
}

ID3D11VertexShader *app11_vertex_shader(const struct app11 *app, struct bytecode code)
{
    ID3D11VertexShader *shader;
    CHECK(ID3D11Device_CreateVertexShader(app->device, code.data, code.size, nullptr, &shader));
    return shader;
}

ID3D11PixelShader *app11_pixel_shader(const struct app11 *app, struct bytecode code)
{
    ID3D11PixelShader *shader;
    CHECK(ID3D11Device_CreatePixelShader(app->device, code.data, code.size, nullptr, &shader));
    return shader;
}

ID3D11InputLayout *app11_mesh_layout(const struct app11 *app, struct bytecode code)
{
    static const D3D11_INPUT_ELEMENT_DESC elements[] = {
        { .SemanticName = "POSITION", .Format = DXGI_FORMAT_R32G32B32_FLOAT },
        { .SemanticName = "NORMAL", .Format = DXGI_FORMAT_R32G32B32_FLOAT, .AlignedByteOffset = 12 },
        { .SemanticName = "TEXCOORD", .Format = DXGI_FORMAT_R32G32_FLOAT, .AlignedByteOffset = 24 },
    };
    ID3D11InputLayout *layout;
    CHECK(ID3D11Device_CreateInputLayout(app->device, elements, COUNT_OF(elements), code.data, code.size, &layout));
    return layout;
}

struct model11 app11_model(const struct app11 *app, struct mesh mesh)
{
    return (struct model11){
        app11_buffer(app, D3D11_BIND_VERTEX_BUFFER, mesh.vertices, mesh.vertex_count * sizeof(*mesh.vertices)),
        app11_buffer(app, D3D11_BIND_INDEX_BUFFER, mesh.indices, mesh.index_count * sizeof(*mesh.indices)),
        mesh.index_count,
    };
}

void app11_bind_model(ID3D11DeviceContext *context, const struct model11 *model)
{
    static const UINT stride = sizeof(struct mesh_vertex);
    static const UINT offset = 0;
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &model->vertices, &stride, &offset);
    ID3D11DeviceContext_IASetIndexBuffer(context, model->indices, DXGI_FORMAT_R16_UINT, 0);
}
