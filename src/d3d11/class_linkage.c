/* Class linkage. An instance is only a name until it is bound: the shader that it is bound with gives it meaning. */
#include "d3d11/context.h"
#include "shader/classes.h"

struct instance {
    struct child child;
    struct child *linkage;
    char *name;
    D3D11_CLASS_INSTANCE_DESC desc;
};

static void WINAPI instance_GetClassLinkage(ID3D11ClassInstance *iface, ID3D11ClassLinkage **out)
{
    GIVE(out, com_share(((struct instance *)iface)->linkage));
}

static void WINAPI instance_GetDesc(ID3D11ClassInstance *iface, D3D11_CLASS_INSTANCE_DESC *desc)
{
    GIVE(desc, ((struct instance *)iface)->desc);
}

/* The length counts the final zero. */
static void give_name(const char *name, char *out, SIZE_T *length)
{
    if (!length)
        return;
    if (out && *length) {
        size_t kept = MIN(strlen(name), *length - 1);
        memcpy(out, name, kept);
        out[kept] = 0;
    }
    *length = strlen(name) + 1;
}

static void WINAPI instance_GetInstanceName(ID3D11ClassInstance *iface, char *name, SIZE_T *length)
{
    const struct instance *instance = (struct instance *)iface;
    give_name(instance->desc.Created ? "" : instance->name, name, length);
}

static void WINAPI instance_GetTypeName(ID3D11ClassInstance *iface, char *name, SIZE_T *length)
{
    const struct instance *instance = (struct instance *)iface;
    give_name(instance->desc.Created ? instance->name : "", name, length);
}

static void instance_finish(struct com_object *object)
{
    struct instance *instance = (struct instance *)object;
    com_drop(instance->linkage);
    free(instance->name);
}

static ID3D11ClassInstanceVtbl instance_vtbl = { CHILD_METHODS, .GetClassLinkage = instance_GetClassLinkage,
                                                 .GetDesc = instance_GetDesc,
                                                 .GetInstanceName = instance_GetInstanceName,
                                                 .GetTypeName = instance_GetTypeName };
COM_ENTRY_POINTS(instance_vtbl)

static const struct com_class instance_class = {
    .vtbl = &instance_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11ClassInstance),
    .size = sizeof(struct instance),
    .finish = instance_finish,
};

static HRESULT instance_create(void *linkage, const char *name, D3D11_CLASS_INSTANCE_DESC desc,
                               ID3D11ClassInstance **out)
{
    GIVE(out, nullptr);
    if (!name || !out)
        return REJECT(E_INVALIDARG, "a class instance needs a name and somewhere to go");
    if (desc.ConstantBuffer >= UNIFORM_SLOTS || desc.BaseConstantBufferOffset >= WHOLE_UNIFORM ||
        desc.BaseTexture >= MAX_TEXTURES || desc.BaseSampler >= MAX_SAMPLERS)
        return REJECT(E_INVALIDARG, "a class instance's slot or offset is out of range");
    struct instance *instance = com_new(&instance_class, &child_device(linkage)->com);
    if (instance) {
        instance->linkage = com_keep(linkage);
        instance->name = duplicate(name, strlen(name) + 1);
        instance->desc = desc;
    }
    return child_hand_over(instance, instance && instance->name ? S_OK : E_OUTOFMEMORY, (void *)out);
}

static HRESULT WINAPI linkage_GetClassInstance(ID3D11ClassLinkage *iface, const char *name, UINT index,
                                               ID3D11ClassInstance **out)
{
    return instance_create(iface, name, (D3D11_CLASS_INSTANCE_DESC){ .InstanceIndex = index }, out);
}

static HRESULT WINAPI linkage_CreateClassInstance(ID3D11ClassLinkage *iface, const char *type, UINT buffer, UINT vector,
                                                  UINT texture, UINT sampler, ID3D11ClassInstance **out)
{
    D3D11_CLASS_INSTANCE_DESC desc = { .ConstantBuffer = buffer,
                                       .BaseConstantBufferOffset = vector,
                                       .BaseTexture = texture,
                                       .BaseSampler = sampler,
                                       .Created = TRUE };
    return instance_create(iface, type, desc, out);
}

static ID3D11ClassLinkageVtbl linkage_vtbl = { CHILD_METHODS, .GetClassInstance = linkage_GetClassInstance,
                                               .CreateClassInstance = linkage_CreateClassInstance };
COM_ENTRY_POINTS(linkage_vtbl)

static const struct com_class linkage_class = {
    .vtbl = &linkage_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11ClassLinkage),
    .size = sizeof(struct child),
};

static HRESULT WINAPI device_CreateClassLinkage(ID3D11Device5 *iface, ID3D11ClassLinkage **out)
{
    return child_hand_over(com_new(&linkage_class, com_owner(iface)), S_OK, (void *)out);
}

void class_linkage_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateClassLinkage);
}

/* Also completes the description, which on Windows too is whole only once the instance has been bound. */
static const char *resolve(const struct shader *shader, UINT slot, struct instance *instance,
                           struct class_instance *out)
{
    if (!instance || child_device(instance) != child_device(shader))
        return "it is missing, or of another device";
    D3D11_CLASS_INSTANCE_DESC *desc = &instance->desc;
    struct class_choice choice = {
        .name = instance->name,
        .names_type = desc->Created,
        .element = desc->InstanceIndex,
        .data = { desc->ConstantBuffer, 0, desc->BaseConstantBufferOffset, desc->BaseTexture, desc->BaseSampler },
    };
    struct class_ids ids;
    const char *fault = classes_resolve(shader->classes, slot, &choice, out, &ids);
    if (!fault)
        *desc = (D3D11_CLASS_INSTANCE_DESC){ ids.instance,   desc->InstanceIndex, ids.type,           out->uniform_slot,
                                             out->first_row, out->first_texture,  out->first_sampler, desc->Created };
    return fault;
}

/* Games switch among a few combinations, so each gets a buffer that lasts as long as the shader. */
static struct resource **find_table_buffer(struct shader *shader, const struct class_instance *table, UINT size)
{
    mutex_lock(&shader->lock);
    struct resource **known = map_find(&shader->class_tables, table, size);
    D3D11_BUFFER_DESC desc = { .ByteWidth = size,
                               .Usage = D3D11_USAGE_IMMUTABLE,
                               .BindFlags = D3D11_BIND_CONSTANT_BUFFER };
    D3D11_SUBRESOURCE_DATA data = { .pSysMem = table };
    ID3D11Buffer *buffer;
    if (!known &&
        SUCCEEDED(device_methods.CreateBuffer((ID3D11Device5 *)child_device(shader), &desc, &data, &buffer))) {
        known = map_add(&shader->class_tables, table, size, sizeof(void *));
        *known = com_keep(buffer);
        com_release(buffer);
    }
    mutex_unlock(&shader->lock);
    return known;
}

static void binding_finish(struct com_object *object)
{
    struct class_binding *binding = (struct class_binding *)object;
    for (UINT i = 0; i < binding->count; i++)
        com_drop(binding->instances[i]);
    com_drop(binding->table);
}

static const struct com_class binding_class = { .size = sizeof(struct class_binding), .finish = binding_finish };

struct class_binding *class_binding_create(struct shader *shader, ID3D11ClassInstance *const *instances, UINT count)
{
    if (count != classes_slot_count(shader->classes) || !instances)
        return REJECT(nullptr, "the shader needs %u class instances, not %u", classes_slot_count(shader->classes),
                      count);
    struct class_instance table[MAX_INTERFACES];
    for (UINT slot = 0; slot < count; slot++) {
        const char *fault = resolve(shader, slot, (struct instance *)instances[slot], &table[slot]);
        if (fault)
            return REJECT(nullptr, "class instance %u: %s", slot, fault);
    }
    struct resource **buffer = find_table_buffer(shader, table, count * sizeof(*table));
    struct class_binding *binding = buffer ? com_new_hidden(&binding_class, shader->child.com.parent) : nullptr;
    if (!binding)
        return REJECT(nullptr, "there is no memory for the class instances");
    binding->table = com_keep(*buffer);
    binding->rows = map_key((void *)buffer);
    for (; binding->count < count; binding->count++)
        binding->instances[binding->count] = com_keep(instances[binding->count]);
    return binding;
}
