/* One Direct3D 11 scene through several viewports: ordinary, fractional, partly off the window, and huge. */
#include "show.h"

static const char source[] =
    "cbuffer object : register(b0) { float4x4 world; float4x4 camera; float3 eye; float4 tint; };"
    "Texture2D sheet : register(t0);"
    "static const float3 haze = float3(0.14, 0.16, 0.21);"
    "struct varyings { float4 position : SV_Position; float3 at : AT; float3 normal : NORMAL; };"
    "varyings model_vertex(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {"
    "    varyings result;"
    "    result.at = mul(position, world).xyz;"
    "    result.position = mul(float4(result.at, 1), camera);"
    "    result.normal = mul(float4(normal, 0), world).xyz;"
    "    return result;"
    "}"
    "float4 model_pixel(varyings input) : SV_Target {"
    "    float3 normal = normalize(input.normal);"
    "    float3 light = normalize(float3(-0.5, 0.8, -0.4));"
    "    float3 to_eye = normalize(eye - input.at);"
    "    float3 color = tint.rgb * (0.3 + 0.1 * normal.y + 0.7 * saturate(dot(normal, light)));"
    "    color += 0.7 * pow(saturate(dot(normal, normalize(light + to_eye))), 70);"
    "    color += float3(0.2, 0.3, 0.45) * pow(1 - saturate(dot(normal, to_eye)), 3);"
    "    float2 edge = abs(frac(input.at.xz * 2) - 0.5) / (fwidth(input.at.xz * 2) + 0.01);"
    "    float3 ground = tint.rgb * (1.35 - 0.35 * saturate(min(edge.x, edge.y)));"
    "    ground *= 0.45 + 0.55 * smoothstep(0.1, 1.2, length(input.at.xz));"
    "    ground = lerp(ground, haze, smoothstep(1.5, 5.5, length(input.at.xz)));"
    "    return float4(lerp(color, ground, tint.a), 1);"
    "}"
    "float4 sheet_vertex(uint id : SV_VertexID) : SV_Position {"
    "    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);"
    "}"
    "float4 sheet_pixel(float4 position : SV_Position) : SV_Target { return sheet.Load(int3(position.xy, 0)); }";

struct constants {
    D3DMATRIX world, camera;
    D3DVECTOR eye;
    float unused;
    D3DVECTOR tint;
    float is_ground;
};

static const struct view {
    RECT area; /* the scissor rectangle */
    D3D11_VIEWPORT viewport;
    D3DVECTOR eye;
    float zoom;
    const char *title, *detail;
} views[] = {
    { { 0, 0, 854, 480 }, { 0, 0, 854, 480, 0, 1 }, { 2.6f, 2.4f, -4.4f }, 3.2f, "Perspective", "854 x 480 at (0, 0)" },
    { { 854, 0, 1280, 240 },
      { 854.25f, 0.75f, 425.5f, 239.25f, 0, 1 },
      { 0, 12, -2 },
      4.2f,
      "Fractional origin and size",
      "425.5 x 239.25 at (854.25, 0.75)" },
    { { 854, 240, 1280, 480 },
      { 854, 240, 426, 240, 0.5f, 0.9f },
      { 0, 1, -12 },
      7.5f,
      "Narrow depth range",
      "MinDepth 0.5, MaxDepth 0.9" },
    { { 0, 480, 427, 720 },
      { -427, 340, 854, 480, 0, 1 },
      { 2.6f, 2.4f, -4.4f },
      3.2f,
      "Negative origin",
      "854 x 480 at (-427, 340), scissored" },
    { { 427, 480, 854, 720 },
      { 427, 480, 427, 184, 0, 1 },
      { -3.5f, 0.4f, 3.5f },
      3.6f,
      "From behind",
      "427 x 184 at (427, 480)" },
    { { 854, 480, 1280, 720 },
      { -28933, -29420, 60000, 60000, 0, 1 },
      { 2.6f, 2.4f, -4.4f },
      0.045f,
      "Beyond the device limit",
      "60000 x 60000 at (-28933, -29420), scissored" },
};

static struct app11 app;
static ID3D11DeviceContext *context;
static ID3D11Buffer *constant_buffer;
static ID3D11InputLayout *layout;
static ID3D11VertexShader *model_vertex, *sheet_vertex;
static ID3D11PixelShader *model_pixel, *sheet_pixel;
static ID3D11RasterizerState *scissored;
static ID3D11BlendState *over;
static struct model11 ground, knot, sphere, torus;

static void draw_model(const struct model11 *model, struct constants constants, D3DMATRIX world, D3DVECTOR tint)
{
    constants.world = world;
    constants.tint = tint;
    constants.is_ground = model == &ground;
    app11_rewrite(context, constant_buffer, &constants, sizeof(constants));
    app11_bind_model(context, model);
    ID3D11DeviceContext_DrawIndexed(context, model->index_count, 0, 0);
}

static void draw_view(const struct view *view, float time)
{
    D3DMATRIX lens = matrix_perspective(view->zoom, view->viewport.Width / view->viewport.Height, 0.5f, 40);
    struct constants constants = { .camera = matrix_multiply(matrix_look(view->eye, VECTOR(0, 0.55f, 0)), lens),
                                   .eye = view->eye };
    ID3D11DeviceContext_RSSetViewports(context, 1, &view->viewport);
    ID3D11DeviceContext_RSSetScissorRects(context, 1, &view->area);

    draw_model(&ground, constants, matrix_place(6, 0, 0, 0), VECTOR(0.3f, 0.34f, 0.42f));
    draw_model(&knot, constants, matrix_multiply(matrix_rotate(1, time * 0.4f - 1), matrix_place(0.85f, 0, 0.95f, 0)),
               VECTOR(0.95f, 0.25f, 0.3f));
    for (int i = 0; i < 10; i++) {
        float angle = i * TURN / 10;
        D3DMATRIX orbit = matrix_multiply(matrix_place(0.28f, 1.75f, 0.3f, 0), matrix_rotate(1, angle + time * 0.2f));
        D3DVECTOR tint = { 0.6f + 0.4f * cosf(angle), 0.6f + 0.4f * cosf(angle + 2.1f),
                           0.6f + 0.4f * cosf(angle + 4.2f) };
        draw_model(i % 2 ? &sphere : &torus, constants, matrix_multiply(matrix_rotate(0, time + angle), orbit), tint);
    }
}

static void draw_sheet(void)
{
    const D3D11_VIEWPORT viewport = { 0, 0, WIDTH, HEIGHT, 0, 1 };
    ID3D11DeviceContext_RSSetState(context, nullptr);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
    ID3D11DeviceContext_OMSetBlendState(context, over, nullptr, ~0u);
    ID3D11DeviceContext_IASetInputLayout(context, nullptr);
    ID3D11DeviceContext_VSSetShader(context, sheet_vertex, nullptr, 0);
    ID3D11DeviceContext_PSSetShader(context, sheet_pixel, nullptr, 0);
    ID3D11DeviceContext_Draw(context, 3, 0);
}

static void frame(float time, const char *path)
{
    const float haze[] = { 0.14f, 0.16f, 0.21f, 1 };
    ID3D11DeviceContext_ClearRenderTargetView(context, app.target, haze);
    ID3D11DeviceContext_ClearDepthStencilView(context, app.depth, D3D11_CLEAR_DEPTH, 1, 0);
    ID3D11DeviceContext_RSSetState(context, scissored);
    ID3D11DeviceContext_OMSetBlendState(context, nullptr, nullptr, ~0u);
    ID3D11DeviceContext_IASetInputLayout(context, layout);
    ID3D11DeviceContext_VSSetShader(context, model_vertex, nullptr, 0);
    ID3D11DeviceContext_PSSetShader(context, model_pixel, nullptr, 0);
    for (size_t i = 0; i < COUNT_OF(views); i++)
        draw_view(&views[i], time);
    draw_sheet();
    if (path)
        app11_save(&app, path);
    CHECK(IDXGISwapChain_Present(app.swap_chain, 1, 0));
}

int main(int count, char **arguments)
{
    app = app11_open(open_window("Direct3D 11 viewports", WIDTH, HEIGHT), 4);
    context = app.context;
    ground = app11_model(&app, mesh_make(shape_floor, 8, 8));
    knot = app11_model(&app, mesh_make(shape_knot, 240, 32));
    sphere = app11_model(&app, mesh_make(shape_sphere, 40, 20));
    torus = app11_model(&app, mesh_make(shape_torus, 40, 20));

    struct bytecode code = compile_hlsl(source, "model_vertex", "vs_4_0", nullptr);
    layout = app11_mesh_layout(&app, code);
    model_vertex = app11_vertex_shader(&app, code);
    model_pixel = app11_pixel_shader(&app, compile_hlsl(source, "model_pixel", "ps_4_0", nullptr));
    sheet_vertex = app11_vertex_shader(&app, compile_hlsl(source, "sheet_vertex", "vs_4_0", nullptr));
    sheet_pixel = app11_pixel_shader(&app, compile_hlsl(source, "sheet_pixel", "ps_4_0", nullptr));

    D3D11_RASTERIZER_DESC rasterizer = { D3D11_FILL_SOLID, D3D11_CULL_BACK, .DepthClipEnable = TRUE,
                                         .ScissorEnable = TRUE };
    D3D11_BLEND_DESC blend = { .RenderTarget[0] = { TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                                                    D3D11_BLEND_OP_ADD, D3D11_BLEND_ZERO, D3D11_BLEND_ONE,
                                                    D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL } };
    CHECK(ID3D11Device_CreateRasterizerState(app.device, &rasterizer, &scissored));
    CHECK(ID3D11Device_CreateBlendState(app.device, &blend, &over));

    for (size_t i = 0; i < COUNT_OF(views); i++)
        sheet_label(views[i].area, views[i].title, views[i].detail);
    ID3D11ShaderResourceView *labels = app11_texture(&app, WIDTH, *sheet);
    constant_buffer = app11_buffer(&app, D3D11_BIND_CONSTANT_BUFFER, nullptr, sizeof(struct constants));
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &labels);
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &constant_buffer);
    ID3D11DeviceContext_PSSetConstantBuffers(context, 0, 1, &constant_buffer);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &app.target, app.depth);
    return show_run(count, arguments, app.window, frame);
}
