/* A record is a row of parts: each a 16-bit length and that many bytes. Zeros at the end of a part are left out, and so
 * are empty parts at the end of the row. A later version can thus add members and parts, and still read this one's. */
#include "vk/pipeline_record.h"

/* clang-format off */
#define WHOLE(member) { offsetof(struct pipeline_facts, member), sizeof(((struct pipeline_facts *)0)->member) }
#define FROM(member, first) { offsetof(struct pipeline_facts, first), \
    offsetof(struct pipeline_facts, member) + sizeof(((struct pipeline_facts *)0)->member) - \
    offsetof(struct pipeline_facts, first) }

static const struct part {
    uint16_t offset, size;
} parts[] = {
    WHOLE(programs),
    WHOLE(shader_keys[STAGE_VERTEX]),
    WHOLE(shader_keys[STAGE_PIXEL]),
    WHOLE(layout.count),
    WHOLE(layout.instanced),
    WHOLE(layout.divisors),
    WHOLE(layout.elements),
    WHOLE(input.strides),
    WHOLE(blend),
    WHOLE(formats),
    FROM(key, key.sample_mask),
    WHOLE(shader_keys[STAGE_GEOMETRY]),
};
/* clang-format on */

static_assert(sizeof(struct pipeline_facts) + 2 * COUNT_OF(parts) + 4 <= JOURNAL_LONGEST_RECORD, "a record fits");

static void gather(const struct pipeline_key *key, struct pipeline_facts *facts)
{
    memset(facts, 0, sizeof(*facts));
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++) {
        const struct gpu_shader *shader = key->shaders[stage];
        facts->programs[stage] = shader ? shader->program->hash : 0;
        if (shader && shader->key)
            memcpy(facts->shader_keys[stage], shader->key, shader->program->key_size);
    }
    if (key->input->layout)
        facts->layout = *key->input->layout;
    facts->input = *key->input;
    for (int slot = 0; slot < MAX_TARGETS; slot++)
        facts->blend.targets[slot].write_mask = 0xf;
    if (key->blend)
        facts->blend = *key->blend;
    facts->formats = *key->formats;
    memcpy(&facts->key, key, sizeof(*key));
}

size_t pipeline_record_write(const struct pipeline_key *key, char record[JOURNAL_LONGEST_RECORD])
{
    struct pipeline_facts facts;
    gather(key, &facts);
    memset(record, 0, JOURNAL_LONGEST_RECORD);
    size_t at = 0;
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *bytes = (const char *)&facts + parts[i].offset;
        uint16_t length = parts[i].size;
        while (length && !bytes[length - 1])
            length--;
        memcpy(record + at, &length, sizeof(length));
        memcpy(record + at + sizeof(length), bytes, length);
        at += sizeof(length) + length;
        size = length ? at : size;
    }
    return align_up(size, 4);
}

static bool has_aspect(VkFormat format, VkImageAspectFlags aspect)
{
    return gpu_format_info(format).aspects & aspect;
}

static bool layout_is_sound(const struct gpu_vertex_layout *layout)
{
    for (uint32_t i = 0; i < MAX_VERTEX_INPUTS; i++) {
        const struct gpu_vertex_element *element = &layout->elements[i];
        if (element->slot >= GPU_VERTEX_BUFFERS ||
            (i < layout->count && !has_aspect(element->format, VK_IMAGE_ASPECT_COLOR_BIT)))
            return false;
    }
    return layout->count <= MAX_VERTEX_INPUTS;
}

static bool blend_is_sound(const struct gpu_blend *blend)
{
    for (int slot = 0; slot < MAX_TARGETS; slot++) {
        const struct gpu_target_blend *target = &blend->targets[slot];
        uint8_t source = MAX(target->source, target->source_alpha);
        uint8_t destination = MAX(target->destination, target->destination_alpha);
        bool is_known = MAX(source, destination) <= VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA &&
                        MAX(target->op, target->alpha_op) <= VK_BLEND_OP_MAX;
        if (target->write_mask > 0xf || (target->enable && !is_known))
            return false;
    }
    return blend->logic_op <= VK_LOGIC_OP_SET + 1;
}

static bool formats_are_sound(const struct target_formats *formats)
{
    for (uint32_t slot = 0; slot < MAX_TARGETS; slot++) {
        VkFormat format = formats->colors[slot];
        if (format && (slot >= formats->color_count || !has_aspect(format, VK_IMAGE_ASPECT_COLOR_BIT)))
            return false;
    }
    if (formats->depth && !has_aspect(formats->depth, VK_IMAGE_ASPECT_DEPTH_BIT))
        return false;
    if (formats->stencil &&
        (formats->stencil != formats->depth || !has_aspect(formats->stencil, VK_IMAGE_ASPECT_STENCIL_BIT)))
        return false;
    return formats->color_count <= MAX_TARGETS && formats->samples <= 32 && __builtin_popcount(formats->samples) == 1;
}

static bool stages_are_sound(const struct pipeline_facts *facts)
{
    VkPrimitiveTopology topology = facts->key.topology;
    bool has_patches = topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    bool is_list = has_patches || topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ||
                   topology == VK_PRIMITIVE_TOPOLOGY_LINE_LIST || topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    return is_list && facts->programs[STAGE_VERTEX] && facts->programs[STAGE_PIXEL] &&
           has_patches == !!facts->programs[STAGE_HULL] && has_patches == !!facts->programs[STAGE_DOMAIN] &&
           has_patches == !!facts->key.control_points;
}

static bool is_sound(const struct pipeline_facts *facts)
{
    return facts->key.line_mode <= GPU_LINES_QUADRILATERAL && facts->key.no_depth_clip <= 1 &&
           stages_are_sound(facts) && layout_is_sound(&facts->layout) && blend_is_sound(&facts->blend) &&
           formats_are_sound(&facts->formats);
}

bool pipeline_record_read(const char *record, size_t size, struct pipeline_facts *facts)
{
    memset(facts, 0, sizeof(*facts));
    for (size_t at = 0, i = 0; size - at >= sizeof(uint16_t); i++) {
        uint16_t length;
        memcpy(&length, record + at, sizeof(length));
        at += sizeof(length);
        if (!length)
            continue;
        if (i >= COUNT_OF(parts) || length > parts[i].size || length > size - at)
            return false;
        memcpy((char *)facts + parts[i].offset, record + at, length);
        at += length;
    }
    facts->input.layout = &facts->layout;
    facts->key.input = &facts->input;
    facts->key.blend = &facts->blend;
    facts->key.formats = &facts->formats;
    return size % 4 == 0 && is_sound(facts);
}
