/* The pipeline log. The input is one record, as if its checksum were right, and also a whole file. What needs a driver
 * is in tests/core/pipeline_log.c. */
#include "core/released_log.h"
#include "fuzz.h"
#include "variants.h"
#include "vk/pipeline_record.h"

static void emit_fixed_function(const struct pipeline_facts *facts, enum stage stage)
{
    struct program *program = program_fixed_function(stage);
    /* In a block of exactly its size, so that the sanitizer sees any read past it. */
    size_t size = program_key_size(program);
    void *key = memcpy(allocate(size), facts->shader_keys[stage], size);
    struct emit_options options = { .key = key };
    if (stage == STAGE_PIXEL) {
        options.link.dual_source = blend_is_dual_source(&facts->blend);
        options.link.alpha_in_red = facts->formats.alpha_in_red;
    }
    if (program_key_is_valid(program, key))
        expect_valid_variant(program, &options);
    free(key);
    program_free(program);
}

static bool read_record(const void *record, size_t size)
{
    struct pipeline_facts facts;
    if (size > JOURNAL_LONGEST_RECORD || !pipeline_record_read(record, size, &facts))
        return false;
    emit_fixed_function(&facts, STAGE_VERTEX);
    emit_fixed_function(&facts, STAGE_PIXEL);
    emit_fixed_function(&facts, STAGE_GEOMETRY);
    return true;
}

static void visit_record(void *context, const void *record, size_t size)
{
    EXPECT(size <= JOURNAL_LONGEST_RECORD);
    read_record(record, size);
}

static bool run(const uint8_t *data, size_t size)
{
    journal_parse((const char *)data, size, visit_record, nullptr);
    return read_record(data, size);
}

static void visit_released(void *context, const void *record, size_t size)
{
    (*(seed_visitor **)context)(record, size);
}

/* A record leaves out the zeros at the end of each part, so this one has keys that go on to their last byte. */
static void visit_long_keys(seed_visitor *visit)
{
    struct fixed_vertex_key vertex = { .lighting = 1, .light_count = 1, .passed_semantics[LEGACY_OUTPUTS - 1] = 1 };
    struct fixed_pixel_key pixel = { .stage_count = 2, .stages[LEGACY_STAGES - 1].result = 1 };
    struct fixed_geometry_key wrap = { .location_count = 3, .components[LEGACY_LOCATIONS - 1] = 1 };
    const void *keys[] = { [STAGE_VERTEX] = &vertex, [STAGE_PIXEL] = &pixel, [STAGE_GEOMETRY] = &wrap };
    size_t sizes[] = { [STAGE_VERTEX] = sizeof(vertex),
                       [STAGE_PIXEL] = sizeof(pixel),
                       [STAGE_GEOMETRY] = sizeof(wrap) };
    struct gpu_program programs[COUNT_OF(keys)];
    struct gpu_shader shaders[COUNT_OF(keys)];
    struct pipeline_key key = { .input = &(struct vertex_input){},
                                .formats = &(struct target_formats){ .samples = 1, .alpha_in_red = 1 } };
    for (size_t stage = 0; stage < COUNT_OF(keys); stage++) {
        programs[stage] = (struct gpu_program){ .hash = 1, .key_size = sizes[stage] };
        shaders[stage] = (struct gpu_shader){ .program = &programs[stage], .key = keys[stage] };
        key.shaders[stage] = &shaders[stage];
    }
    char record[JOURNAL_LONGEST_RECORD];
    visit(record, pipeline_record_write(&key, record));
}

static void visit_seeds(seed_visitor *visit)
{
    journal_parse(released_log, sizeof(released_log) - 1, visit_released, (void *)&visit);
    visit_long_keys(visit);
}

const struct fuzz_target fuzz_pipeline_log = { .name = "pipeline_log", .run = run, .visit_seeds = visit_seeds };
