/* What each of the six shader stages has bound. */
#include "d3d11/context.h"

enum { CONSTANT_BYTES = 16, CONSTANT_ALIGNMENT = 16 };

static void record_compute_shader(struct context *context)
{
    const struct shader *shader = context->state.stages[STAGE_COMPUTE].shader;
    RECORD(context->stream, set_shader, .stage = STAGE_COMPUTE, .shader = shader ? shader->gpu : nullptr);
}

static void record_classes(struct context *context, enum stage stage)
{
    const struct class_binding *classes = context->state.stages[stage].classes;
    RECORD(context->stream, set_uniform, .stage = stage, .slot = UNIFORM_KEY,
           .size = classes ? classes->count * sizeof(struct class_instance) : 0,
           .buffer = classes ? classes->table->buffer : nullptr);
}

/* False if the call is to be dropped. */
static bool set_classes(struct context *context, enum stage stage, struct shader *shader,
                        ID3D11ClassInstance *const *instances, UINT count)
{
    struct class_binding *classes = nullptr;
    if (shader && classes_slot_count(shader->classes) && !(classes = class_binding_create(shader, instances, count)))
        return false;
    com_hold(&context->holder, classes);
    com_drop(classes);
    context->state.stages[stage].classes = classes;
    record_classes(context, stage);
    return true;
}

ALWAYS_INLINE void set_shader(void *iface, enum stage stage, struct shader *shader,
                              ID3D11ClassInstance *const *instances, UINT count)
{
    ENTER_CONTEXT(iface);
    bool is_new = context->state.stages[stage].shader != shader;
    if (is_new && ((shader && shader->stage != stage) || !context_hold(context, shader)))
        return;
    bool involves_classes = (shader && shader->classes) || context->state.stages[stage].classes;
    if (involves_classes && !set_classes(context, stage, shader, instances, count))
        return;
    if (!is_new)
        return;
    context->state.stages[stage].shader = shader;
    if (stage == STAGE_COMPUTE)
        record_compute_shader(context);
    else
        context->pending |= PENDING_SHADERS;
}

ALWAYS_INLINE void record_uniform(struct context *context, enum stage stage, UINT slot, struct uniform_binding binding)
{
    uint32_t total = binding.buffer ? binding.buffer->desc.extent.width / CONSTANT_BYTES : 0;
    uint32_t count = binding.first < total ? MIN(binding.count, total - binding.first) : 0;
    RECORD(context->stream, set_uniform, .stage = stage, .slot = slot,
           .offset = count ? binding.first * CONSTANT_BYTES : 0, .size = count * CONSTANT_BYTES,
           .buffer = count ? binding.buffer->buffer : nullptr);
}

static bool ranges_are_valid(UINT count, const UINT *firsts, const UINT *counts)
{
    bool valid = firsts && counts;
    for (UINT i = 0; valid && i < count; i++)
        valid = !((firsts[i] | counts[i]) % CONSTANT_ALIGNMENT) && counts[i] <= WHOLE_UNIFORM;
    return valid || REJECT(false, "a range of constants starts and ends at multiples of 16, and holds at most 4096");
}

ALWAYS_INLINE void set_uniforms(void *iface, enum stage stage, UINT first, UINT count, ID3D11Buffer *const *buffers,
                                const UINT *firsts, const UINT *counts)
{
    ENTER_CONTEXT(iface);
    if (!slots_fit(first, count, UNIFORM_SLOTS) || ((firsts || counts) && !ranges_are_valid(count, firsts, counts)))
        return;
    for (UINT i = 0; i < count; i++) {
        struct uniform_binding *bound = &context->state.stages[stage].uniforms[first + i];
        struct uniform_binding binding = { .buffer = buffer_bindable(buffers ? buffers[i] : nullptr,
                                                                     D3D11_BIND_CONSTANT_BUFFER) };
        if (binding.buffer) {
            binding.first = firsts ? firsts[i] : 0;
            binding.count = firsts ? counts[i] : WHOLE_UNIFORM;
        }
        if (bound->buffer == binding.buffer && bound->first == binding.first && bound->count == binding.count)
            continue;
        if (!context_hold(context, binding.buffer))
            continue;
        *bound = binding;
        record_uniform(context, stage, first + i, binding);
    }
}

ALWAYS_INLINE void bind_texture(struct context *context, enum stage stage, UINT slot, struct view *view)
{
    struct stage_state *state = &context->state.stages[stage];
    state->textures[slot] = view;
    context_track_view_type(context, &state->texture_types[slot], view);
    set_bits(&state->clashing_textures[slot / 32], 1u << slot % 32, view && view->may_clash);
    RECORD(context->stream, set_texture, .stage = stage, .slot = slot, .view = gpu_view_of(view));
}

ALWAYS_INLINE void set_textures(void *iface, enum stage stage, UINT first, UINT count,
                                ID3D11ShaderResourceView *const *views)
{
    ENTER_CONTEXT(iface);
    if (!slots_fit(first, count, MAX_TEXTURES))
        return;
    for (UINT i = 0; i < count; i++) {
        struct view *view = views ? (struct view *)views[i] : nullptr;
        if (context->state.stages[stage].textures[first + i] == view)
            continue;
        if (view && view->may_clash) {
            if (view->has_window)
                context_expect_windows(context, stage);
            view = context_is_writing(context, &view->span) ? nullptr : view;
        }
        if (context_hold(context, view))
            bind_texture(context, stage, first + i, view);
    }
}

void context_unbind_textures(struct context *context, const struct span *span)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct stage_state *state = &context->state.stages[stage];
        for (UINT word = 0; word < COUNT_OF(state->clashing_textures); word++) {
            FOR_EACH_BIT (bit, state->clashing_textures[word]) {
                if (spans_overlap(&state->textures[word * 32 + bit]->span, span))
                    bind_texture(context, stage, word * 32 + bit, nullptr);
            }
        }
    }
}

ALWAYS_INLINE void bind_sampler(struct context *context, enum stage stage, UINT slot, struct sampler *sampler)
{
    context->state.stages[stage].samplers[slot] = sampler;
    RECORD(context->stream, set_sampler, .stage = stage, .slot = slot, .sampler = sampler ? sampler->gpu : nullptr);
}

ALWAYS_INLINE void set_samplers(void *iface, enum stage stage, UINT first, UINT count,
                                ID3D11SamplerState *const *samplers)
{
    ENTER_CONTEXT(iface);
    if (!slots_fit(first, count, MAX_SAMPLERS))
        return;
    for (UINT i = 0; i < count; i++) {
        struct sampler *sampler = samplers ? (struct sampler *)samplers[i] : nullptr;
        if (context->state.stages[stage].samplers[first + i] != sampler && context_hold(context, sampler))
            bind_sampler(context, stage, first + i, sampler);
    }
}

void context_record_stages(struct context *context)
{
    record_compute_shader(context);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct stage_state *state = &context->state.stages[stage];
        if (state->classes)
            record_classes(context, stage);
        for (UINT slot = 0; slot < MAX_TEXTURES; slot++) {
            if (slot < UNIFORM_SLOTS && state->uniforms[slot].buffer)
                record_uniform(context, stage, slot, state->uniforms[slot]);
            if (slot < MAX_SAMPLERS && state->samplers[slot])
                bind_sampler(context, stage, slot, state->samplers[slot]);
            if (state->textures[slot])
                bind_texture(context, stage, slot, state->textures[slot]);
        }
    }
}

static void get_shader(void *iface, enum stage stage, void **shader, ID3D11ClassInstance **instances, UINT *count)
{
    ENTER_CONTEXT(iface);
    GIVE(shader, com_share(context->state.stages[stage].shader));
    const struct class_binding *classes = context->state.stages[stage].classes;
    UINT bound = classes ? classes->count : 0;
    for (UINT i = 0; instances && count && i < MIN(*count, bound); i++)
        instances[i] = com_share(classes->instances[i]);
    GIVE(count, bound);
}

static void get_uniforms(void *iface, enum stage stage, UINT first, UINT count, ID3D11Buffer **buffers, UINT *firsts,
                         UINT *counts)
{
    ENTER_CONTEXT(iface);
    for (UINT i = 0; i < count; i++) {
        struct uniform_binding binding = {};
        if ((uint64_t)first + i < UNIFORM_SLOTS)
            binding = context->state.stages[stage].uniforms[first + i];
        if (buffers)
            buffers[i] = com_share(binding.buffer);
        if (firsts)
            firsts[i] = binding.first;
        if (counts)
            counts[i] = binding.buffer ? binding.count : WHOLE_UNIFORM;
    }
}

void context_get_slots(void *iface, const void *slots, UINT total, UINT first, UINT count, void *out)
{
    ENTER_CONTEXT(iface);
    for (UINT i = 0; out && i < count; i++)
        ((void **)out)[i] = (uint64_t)first + i < total ? com_share(((void *const *)slots)[first + i]) : nullptr;
}

#define STAGES(X)                         \
    X(VS, STAGE_VERTEX, VertexShader)     \
    X(PS, STAGE_PIXEL, PixelShader)       \
    X(GS, STAGE_GEOMETRY, GeometryShader) \
    X(HS, STAGE_HULL, HullShader)         \
    X(DS, STAGE_DOMAIN, DomainShader)     \
    X(CS, STAGE_COMPUTE, ComputeShader)

#define METHOD(name, ...) static void WINAPI context_##name(ID3D11DeviceContext4 *iface, __VA_ARGS__)

#define DEFINE_METHODS(prefix, stage, type)                                                                            \
    METHOD(prefix##SetShader, ID3D11##type *shader, ID3D11ClassInstance *const *instances, UINT count)                 \
    {                                                                                                                  \
        set_shader(iface, stage, (struct shader *)shader, instances, count);                                           \
    }                                                                                                                  \
    METHOD(prefix##GetShader, ID3D11##type **shader, ID3D11ClassInstance **instances, UINT *count)                     \
    {                                                                                                                  \
        get_shader(iface, stage, (void **)shader, instances, count);                                                   \
    }                                                                                                                  \
    METHOD(prefix##SetConstantBuffers, UINT first, UINT count, ID3D11Buffer *const *buffers)                           \
    {                                                                                                                  \
        set_uniforms(iface, stage, first, count, buffers, nullptr, nullptr);                                           \
    }                                                                                                                  \
    METHOD(prefix##SetConstantBuffers1, UINT first, UINT count, ID3D11Buffer *const *buffers, const UINT *firsts,      \
           const UINT *counts)                                                                                         \
    {                                                                                                                  \
        set_uniforms(iface, stage, first, count, buffers, firsts, counts);                                             \
    }                                                                                                                  \
    METHOD(prefix##GetConstantBuffers, UINT first, UINT count, ID3D11Buffer **buffers)                                 \
    {                                                                                                                  \
        get_uniforms(iface, stage, first, count, buffers, nullptr, nullptr);                                           \
    }                                                                                                                  \
    METHOD(prefix##GetConstantBuffers1, UINT first, UINT count, ID3D11Buffer **buffers, UINT *firsts, UINT *counts)    \
    {                                                                                                                  \
        get_uniforms(iface, stage, first, count, buffers, firsts, counts);                                             \
    }                                                                                                                  \
    METHOD(prefix##SetShaderResources, UINT first, UINT count, ID3D11ShaderResourceView *const *views)                 \
    {                                                                                                                  \
        set_textures(iface, stage, first, count, views);                                                               \
    }                                                                                                                  \
    METHOD(prefix##GetShaderResources, UINT first, UINT count, ID3D11ShaderResourceView **views)                       \
    {                                                                                                                  \
        context_get_slots(iface, (void *)((struct context *)iface)->state.stages[stage].textures, MAX_TEXTURES, first, \
                          count, (void *)views);                                                                       \
    }                                                                                                                  \
    METHOD(prefix##SetSamplers, UINT first, UINT count, ID3D11SamplerState *const *samplers)                           \
    {                                                                                                                  \
        set_samplers(iface, stage, first, count, samplers);                                                            \
    }                                                                                                                  \
    METHOD(prefix##GetSamplers, UINT first, UINT count, ID3D11SamplerState **samplers)                                 \
    {                                                                                                                  \
        context_get_slots(iface, (void *)((struct context *)iface)->state.stages[stage].samplers, MAX_SAMPLERS, first, \
                          count, (void *)samplers);                                                                    \
    }

STAGES(DEFINE_METHODS)

#define ADD_METHODS(prefix, stage, type)         \
    CONTEXT_METHOD(prefix##SetShader);           \
    CONTEXT_METHOD(prefix##GetShader);           \
    CONTEXT_METHOD(prefix##SetConstantBuffers);  \
    CONTEXT_METHOD(prefix##SetConstantBuffers1); \
    CONTEXT_METHOD(prefix##GetConstantBuffers);  \
    CONTEXT_METHOD(prefix##GetConstantBuffers1); \
    CONTEXT_METHOD(prefix##SetShaderResources);  \
    CONTEXT_METHOD(prefix##GetShaderResources);  \
    CONTEXT_METHOD(prefix##SetSamplers);         \
    CONTEXT_METHOD(prefix##GetSamplers);

void stages_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    STAGES(ADD_METHODS)
}
