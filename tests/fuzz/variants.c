#include "variants.h"

#include "fuzz.h"
#include "shader/compiling.h"
#include "util/map.h"

/* Most damage falls on bytes that change no code, and the validator takes nearly all of the time. */
static uint64_t validate_if_new(const struct spirv *spirv)
{
    static uint64_t seen[1 << 18];
    uint64_t hash = hash_stably(spirv->words.items, 4 * spirv->words.count);
    if (seen[hash % COUNT_OF(seen)] != hash && expect_valid(spirv))
        seen[hash % COUNT_OF(seen)] = hash;
    return hash;
}

void expect_valid_variant(const struct program *program, const struct emit_options *options)
{
    struct spirv spirv;
    program_emit(program, options, &spirv);
    validate_if_new(&spirv);
    spirv_free(&spirv);
}

union key {
    struct legacy_vertex_key vertex;
    struct legacy_pixel_key pixel;
    struct window_key windows;
    uint8_t bytes[sizeof(struct legacy_pixel_key)];
};

static union key choose_key(const struct program_info *info, uint64_t *state)
{
    union key key;
    for (size_t i = 0; i < sizeof(key.bytes); i++)
        key.bytes[i] = roll(state, 2) ? roll(state, 256) : 0;
    if (!info->legacy) {
        key.windows.first_row = roll(state, 254);
        key.windows.clamps_levels = roll(state, 2);
    } else if (info->stage == STAGE_VERTEX) {
        key.vertex.clip_plane_count %= LEGACY_CLIP_PLANES + 1;
    } else {
        for (size_t i = 0; i < LEGACY_PIXEL_INPUTS; i++) {
            unsigned location = LEGACY_OTHER_LOCATION + roll(state, LEGACY_OUTPUTS);
            key.pixel.input_locations[i] = roll(state, 4) ? location : LEGACY_NO_LOCATION;
        }
    }
    return key;
}

static struct shader_link choose_link(enum stage stage, const struct spirv *plain, uint64_t *state)
{
    struct shader_link link = {};
    if (stage != STAGE_VERTEX && roll(state, 2))
        link.missing_inputs = plain->inputs & roll(state, UINT32_MAX);
    if (stage == STAGE_PIXEL) {
        link.dual_source = !roll(state, 4);
        link.alpha_in_red = roll(state, 256);
        link.input_cuts[roll(state, 4)] = roll(state, 4);
    }
    link.makes_no_points = stage != STAGE_PIXEL && roll(state, 2);
    link.feeds_another_stage =
        stage == STAGE_HULL || ((stage == STAGE_VERTEX || stage == STAGE_DOMAIN) && !roll(state, 3));
    return link;
}

/* Each buffer takes the stream of its own number, or all take the first. */
static void choose_stream_output(const struct program_info *info, struct stream_output *captured, uint64_t *state)
{
    bool has_streams = info->stage == STAGE_GEOMETRY && roll(state, 2);
    captured->count = 1 + roll(state, 6);
    captured->rasterized_stream = (int)roll(state, has_streams ? 5 : 2) - 1;
    for (uint32_t i = 0; i < captured->count; i++) {
        struct stream_output_entry *entry = &captured->entries[i];
        entry->buffer = roll(state, 4);
        entry->stream = has_streams ? entry->buffer : 0;
        entry->output = roll(state, 1u << roll(state, 9)); /* a signature can name any */
        entry->first = roll(state, 4);
        entry->component_count = 1 + roll(state, 4 - entry->first);
        entry->offset = captured->strides[entry->buffer];
        captured->strides[entry->buffer] += 4 * entry->component_count;
    }
}

void expect_valid_variants(const struct program *program)
{
    const struct program_info *info = program_info(program);
    struct spirv plain;
    program_emit(program, &(struct emit_options){}, &plain);
    uint64_t state = validate_if_new(&plain);

    union key key = choose_key(info, &state);
    struct emit_options options = { .key = roll(&state, 4) ? &key : nullptr };
    options.link = choose_link(info->stage, &plain, &state);
    struct stream_output captured = {};
    bool is_last = info->stage != STAGE_PIXEL && info->stage != STAGE_COMPUTE && !options.link.feeds_another_stage;
    if (is_last && !roll(&state, 3)) {
        choose_stream_output(info, &captured, &state);
        options.stream_output = &captured;
    }
    expect_valid_variant(program, &options);
    spirv_free(&plain);
}
