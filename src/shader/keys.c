/* What a key may hold, and what of that the generic variant can do. */
#include "shader/program.h"

static bool fixed_vertex_key_is_valid(const struct fixed_vertex_key *key)
{
    for (unsigned stage = 0; stage < LEGACY_STAGES; stage++) {
        if (key->coordinates[stage].components > 4 || (key->coordinates[stage].transform & ~FIXED_PROJECTED) > 4)
            return false;
    }
    return key->light_count <= LEGACY_LIGHTS || key->light_count == FIXED_LIGHT_LIST;
}

static bool pixel_key_is_valid(const struct legacy_pixel_key *key)
{
    for (unsigned i = 0; i < LEGACY_PIXEL_INPUTS; i++) {
        if (key->input_locations[i] >= LEGACY_LOCATIONS && key->input_locations[i] != LEGACY_NO_LOCATION)
            return false;
    }
    return true;
}

/* Only counts and positions can do harm. The generic variant reads the rest as it runs, so any value has a meaning. */
bool program_key_is_valid(const struct program *program, const void *key)
{
    const struct legacy_vertex_key *vertex = key;
    const struct fixed_pixel_key *pixel = key;
    const struct fixed_geometry_key *wrap = key;
    bool is_fixed = program->is_fixed_function;
    if (!program_key_size(program))
        return true;
    if (program->info.stage == STAGE_VERTEX)
        return vertex->clip_plane_count <= LEGACY_CLIP_PLANES && (!is_fixed || fixed_vertex_key_is_valid(key));
    if (program->info.stage == STAGE_PIXEL)
        return pixel_key_is_valid(key) && (!is_fixed || pixel->stage_count <= LEGACY_STAGES);
    return wrap->clip_plane_count <= LEGACY_CLIP_PLANES && wrap->location_count <= LEGACY_LOCATIONS;
}

static bool samplers_suit_generic(const struct program *program, const uint8_t *samplers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned form = samplers[i] & ~LEGACY_SAMPLER_PROJECTED;
        if (form && !legacy_generic_samples(form, program->legacy.sampler_kinds[i]))
            return false;
    }
    return true;
}

bool program_key_suits_generic(const struct program *program, const void *key)
{
    if (!program_key_size(program))
        return true;
    if (program->info.stage == STAGE_GEOMETRY)
        return false;
    if (program->info.stage == STAGE_VERTEX) {
        const struct legacy_vertex_key *vertex = key;
        const struct fixed_vertex_key *fixed = key;
        if (vertex->packed_triples)
            return false;
        if (program->is_fixed_function)
            return same_words(fixed->passed_semantics, (const uint32_t[LEGACY_OUTPUTS / 4]){}, LEGACY_OUTPUTS);
        return samplers_suit_generic(program, vertex->samplers, COUNT_OF(vertex->samplers));
    }
    const struct legacy_pixel_key *pixel = key;
    return !pixel->flat_colors &&
           !memcmp(pixel->input_locations, program->legacy.other_locations, sizeof(pixel->input_locations)) &&
           samplers_suit_generic(program, pixel->samplers, COUNT_OF(pixel->samplers));
}
