#include "harness/d3d11_fixture.h"
#include "shader/assembler.h"

/* The one interface has two classes. Plain gives the colour in its constant, and Inverse that colour's opposite. */
static const char code[] = "ps_5_0; dcl_constant_buffer cb0[4]; dcl_constant_buffer cb1[4]; dcl_output o0\n"
                           "dcl_function_table 0, 1, 0; dcl_function_table 1, 1, 1; dcl_interface 0, 1, 0x10002, 0, 1\n"
                           "mov r1, this[0]; mov r0, cb[r1.x + 0][r1.y + 0]; fcall 0, fp0[0]; mov o0, r0; ret\n"
                           "label fb0; ret\n"
                           "label fb1; add r0, l(1.0), -r0; ret";

#define AT(member) offsetof(struct interface_chunk, member)

struct interface_chunk {
    uint32_t instance_count, type_count, group_count, slot_count, instances_at, types_at, groups_at;
    struct {
        uint32_t slots, count, types_at, tables_at;
    } group;
    struct {
        uint32_t name_at;
        uint16_t id, rows, textures, samplers;
    } types[3];
    struct {
        uint32_t name_at;
        uint16_t type, count, buffer, row, texture, sampler;
    } instance;
    uint16_t group_types[2];
    uint32_t group_tables[2];
    char names[4][12];
};

/* The shader also has `Plain paints[2]` from row 1 of cb1, and a class Stranger that lacks the interface. */
static const struct interface_chunk interfaces = {
    1,
    3,
    1,
    1,
    AT(instance),
    AT(types),
    AT(group),
    .group = { 1, 2, AT(group_types), AT(group_tables) },
    .types = { { AT(names[0]), .rows = 1 }, { AT(names[1]), .rows = 1 }, { AT(names[2]), .rows = 1 } },
    .instance = { AT(names[3]), .type = 1, .count = 2, .buffer = 1, .row = 1 },
    .group_types = { 1, 0 },
    .group_tables = { 0, 1 },
    .names = { "Inverse", "Plain", "Stranger", "paints" },
};

struct scene {
    ID3D11ClassLinkage *linkage;
    ID3D11PixelShader *shader;
};

static struct scene create_scene(struct d3d11_fixture *t)
{
    enum { TOTAL_SIZE = 6, PATCH_SIGNATURE = 11 }; /* A pixel shader can spare that entry in the list of chunks. */
    struct assembled *container = assemble(code);
    uint32_t *chunk = container->words + container->size / 4;
    memcpy(chunk, "IFCE", 4);
    chunk[1] = sizeof(interfaces);
    memcpy(chunk + 2, &interfaces, sizeof(interfaces));
    container->words[PATCH_SIGNATURE] = container->size;
    container->words[TOTAL_SIZE] = container->size += 8 + sizeof(interfaces);
    sign_container(container);

    struct scene scene;
    REQUIRE_OK(ID3D11Device_CreateClassLinkage(t->device, &scene.linkage));
    REQUIRE_OK(ID3D11Device_CreatePixelShader(t->device, container->words, container->size, KEEP(scene.linkage),
                                              &scene.shader));
    static const float colors[2][4][4] = { { { 0 }, { 0 }, { 0 }, { 0, 0, 1 } }, { { 0 }, { 1, 0, 0 }, { 0, 1, 0 } } };
    for (UINT slot = 0; slot < 2; slot++) {
        ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_CONSTANT_BUFFER, colors[slot], sizeof(colors[slot]));
        ID3D11DeviceContext_PSSetConstantBuffers(t->context, slot, 1, &buffer);
    }
    const struct assembled *cover =
        assemble("vs_5_0; dcl_immediate_constants -1.0, 1.0, 0, 1.0, 3.0, 1.0, 0, 1.0, -1.0, -3.0, 0, 1.0\n"
                 "dcl_input_sgv v0.x, 6; dcl_output_siv o0, 1; mov o0, icb[v0.x + 0]; ret");
    ID3D11VertexShader *vertex;
    REQUIRE_OK(ID3D11Device_CreateVertexShader(t->device, cover->words, cover->size, nullptr, &vertex));
    ID3D11DeviceContext_VSSetShader(t->context, KEEP(vertex), nullptr, 0);
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    scene.shader = KEEP(scene.shader);
    return scene;
}

static ID3D11ClassInstance *named(const struct scene *scene, const char *name, UINT element)
{
    ID3D11ClassInstance *instance;
    REQUIRE_OK(ID3D11ClassLinkage_GetClassInstance(scene->linkage, name, element, &instance));
    return KEEP(instance);
}

static ID3D11ClassInstance *created(const struct scene *scene, const char *type, UINT buffer, UINT row)
{
    ID3D11ClassInstance *instance;
    REQUIRE_OK(ID3D11ClassLinkage_CreateClassInstance(scene->linkage, type, buffer, row, 0, 0, &instance));
    return KEEP(instance);
}

static void draw_with(struct d3d11_fixture *t, const struct scene *scene, ID3D11ClassInstance *instance)
{
    clear(t, BLACK);
    ID3D11DeviceContext_PSSetShader(t->context, scene->shader, &instance, instance != nullptr);
    ID3D11DeviceContext_Draw(t->context, 3, 0);
}

TEST(the_instance_chooses_the_method_and_its_data)
{
    struct scene scene = create_scene(t);
    draw_with(t, &scene, named(&scene, "paints", 0));
    EXPECT_RGB(t, WHOLE, RED);
    draw_with(t, &scene, named(&scene, "paints", 1));
    EXPECT_RGB(t, WHOLE, GREEN);
    draw_with(t, &scene, created(&scene, "Plain", 0, 3));
    EXPECT_RGB(t, WHOLE, BLUE);
    draw_with(t, &scene, created(&scene, "Inverse", 0, 3));
    EXPECT_RGB(t, WHOLE, YELLOW);
}

TEST(instances_that_do_not_suit_the_shader_drop_the_call)
{
    struct scene scene = create_scene(t);
    ID3D11ClassInstance *good = named(&scene, "paints", 1);
    draw_with(t, &scene, good);
    ID3D11ClassInstance *const bad[] = { nullptr, named(&scene, "absent", 0), created(&scene, "Stranger", 0, 3),
                                         created(&scene, "Absent", 0, 3) };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        draw_with(t, &scene, bad[i]);
        EXPECT_RGB(t, WHOLE, GREEN);
    }
    ID3D11ClassInstance *bound[2] = {};
    UINT count = COUNT_OF(bound);
    ID3D11DeviceContext_PSGetShader(t->context, nullptr, bound, &count);
    EXPECT(count == 1 && KEEP(bound[0]) == good);
}

TEST(instances_outlast_a_command_list_that_restores_the_state)
{
    struct scene scene = create_scene(t);
    draw_with(t, &scene, created(&scene, "Inverse", 0, 3));
    ID3D11DeviceContext *deferred;
    ID3D11CommandList *list;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(t->device, 0, &deferred));
    REQUIRE_OK(ID3D11DeviceContext_FinishCommandList(deferred, FALSE, &list));
    ID3D11DeviceContext_Release(deferred);
    ID3D11DeviceContext_ExecuteCommandList(t->context, KEEP(list), TRUE);
    ID3D11DeviceContext_Flush(t->context);
    clear(t, BLACK);
    ID3D11DeviceContext_Draw(t->context, 3, 0);
    EXPECT_RGB(t, WHOLE, YELLOW);
}

TEST(an_instance_describes_itself)
{
    struct scene scene = create_scene(t);
    ID3D11ClassInstance *instance = created(&scene, "Plain", 1, 2);
    D3D11_CLASS_INSTANCE_DESC desc;
    ID3D11ClassInstance_GetDesc(instance, &desc);
    EXPECT(desc.Created && desc.ConstantBuffer == 1 && desc.BaseConstantBufferOffset == 2);
    char name[4];
    SIZE_T length = sizeof(name);
    ID3D11ClassInstance_GetTypeName(instance, name, &length);
    EXPECT(!strcmp(name, "Pla") && length == sizeof("Plain"));
    EXPECT_HR(ID3D11ClassLinkage_CreateClassInstance(scene.linkage, "Plain", 14, 0, 0, 0, &instance), E_INVALIDARG);
}

TEST(binding_an_instance_completes_its_description)
{
    struct scene scene = create_scene(t);
    ID3D11ClassInstance *instance = named(&scene, "paints", 1);
    D3D11_CLASS_INSTANCE_DESC desc;
    draw_with(t, &scene, instance);
    ID3D11ClassInstance_GetDesc(instance, &desc);
    EXPECT_EQ(desc.TypeId, 1);
    EXPECT_EQ(desc.InstanceIndex, 1);
    EXPECT_EQ(desc.ConstantBuffer, 1);
    EXPECT_EQ(desc.BaseConstantBufferOffset, 2);
}
