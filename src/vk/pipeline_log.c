#include "vk/pipeline_log.h"

#include "util/file.h"
#include "util/options.h"
#include "util/reserve.h"
#include "util/text.h"
#include "vk/device.h"
#include "vk/pipeline_record.h"

struct replay {
    struct whole_pipeline whole;
    struct pipeline_facts facts;
};

struct logged {
    uint32_t size;
    uint32_t missing; /* mask of the stages whose program the game has yet to create */
    struct gpu_shader *shaders[GRAPHICS_STAGE_COUNT];
    struct replay *replay;
};

typedef ARRAY(struct logged *) logged_list;

/* Another GPU may lack a format or sample count that a record names, so each has a file of its own. */
static char *log_path(const struct gpu_adapter *adapter)
{
    const char *chosen = option_text(OPTION_CACHE_DIR);
    char *usual = file_user_cache();
    char *program = file_program_path();
    char *path = nullptr;
    if (*chosen || usual)
        path = text_format("%s%s/%s-%04x-%04x.pipelines", *chosen ? chosen : usual, *chosen ? "" : "/decant",
                           file_name(program), adapter->properties.vendorID, adapter->properties.deviceID);
    free(program);
    free(usual);
    return path;
}

static void load_record(void *context, const void *record, size_t size)
{
    struct pipeline_log *log = context;
    struct pipeline_facts facts;
    uint32_t aligned[JOURNAL_LONGEST_RECORD / 4];
    memcpy(aligned, record, size);
    if (!pipeline_record_read(record, size, &facts) || map_find(&log->records, aligned, size) ||
        !memory_is_available(map_growth_bytes(&log->records)))
        return;
    struct logged *logged = map_add(&log->records, aligned, size, sizeof(*logged));
    logged->size = size;
    for (int stage = 0; log->replays && stage < GRAPHICS_STAGE_COUNT; stage++) {
        const uint64_t *hash = &facts.programs[stage];
        if (!*hash)
            continue;
        logged_list *list = map_find(&log->waiting, hash, sizeof(*hash));
        if (!list)
            list = map_add(&log->waiting, hash, sizeof(*hash), sizeof(*list));
        ARRAY_PUSH(*list, logged);
        logged->missing |= 1u << stage;
    }
}

void pipeline_log_open(struct gpu_device *device)
{
    const struct gpu_adapter *adapter = device->adapter;
    struct pipeline_log *log = &device->log;
    if (!option_is_on(OPTION_CACHE) || option_choice(OPTION_SHADER_FORM) == SHADER_FORM_GENERIC)
        return;
    char *path = log_path(adapter);
    if (!path)
        return;
    log->is_open = true;
    /* A software rasterizer does its real compiling at the draw, and libraries already spare it the rest. */
    log->replays = !device->is_software || !adapter->has[GPU_PIPELINE_LIBRARY];
    journal_open(&log->journal, path, load_record, log);
    log_info("%u pipelines are known from %s", log->records.count, path);
}

void pipeline_log_close(struct gpu_device *device)
{
    struct pipeline_log *log = &device->log;
    FOR_EACH_VALUE (struct logged, logged, &log->records) {
        if (logged->replay)
            device->vk.vkDestroyPipeline(device->handle, logged->replay->whole.pipeline.handle, nullptr);
        free(logged->replay);
    }
    FOR_EACH_VALUE (logged_list, list, &log->waiting)
        free((void *)list->items);
    map_clear(&log->records);
    map_clear(&log->waiting);
    journal_close(&log->journal);
}

static void start_replay(struct gpu_device *device, struct logged *logged)
{
    struct replay *replay = allocate(sizeof(*replay));
    pipeline_record_read(map_key(logged), logged->size, &replay->facts);
    memcpy(replay->facts.key.shaders, logged->shaders, sizeof(logged->shaders));
    if (!pipeline_record_suits(device->adapter, &replay->facts.key)) {
        free(replay);
        return;
    }
    logged->replay = replay;
    whole_pipeline_init(&replay->whole, &replay->facts.key);
    jobs_add(&device->compiler, &replay->whole.compile, JOB_PERHAPS);
}

static void supply(struct logged *logged, struct gpu_program *program)
{
    enum stage stage = program->stage;
    struct pipeline_facts facts;
    pipeline_record_read(map_key(logged), logged->size, &facts);
    if (!(logged->missing >> stage & 1) || facts.programs[stage] != program->hash)
        return;
    logged->shaders[stage] = gpu_program_variant(program, facts.shader_keys[stage]);
    logged->missing &= ~(1u << stage);
    if (!logged->missing)
        start_replay(program->device, logged);
}

void pipeline_log_meet(struct gpu_device *device, struct gpu_program *program)
{
    struct pipeline_log *log = &device->log;
    mutex_lock(&log->lock);
    const logged_list *list = map_find(&log->waiting, &program->hash, sizeof(program->hash));
    for (size_t i = 0; list && program->stage != STAGE_COMPUTE && i < list->count; i++)
        supply(list->items[i], program);
    mutex_unlock(&log->lock);
}

/* A record has no place for the variants that read misaligned views, which depend on where buffers happen to lie. */
static bool can_be_recorded(const struct pipeline_key *key)
{
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++) {
        const struct gpu_shader *shader = key->shaders[stage];
        if (shader && shader->key && !shader->program->key_size)
            return false;
    }
    return true;
}

struct whole_pipeline *pipeline_log_find(struct gpu_device *device, const struct pipeline_key *key)
{
    struct pipeline_log *log = &device->log;
    if (!log->waiting.count || !can_be_recorded(key))
        return nullptr;
    alignas(4) char record[JOURNAL_LONGEST_RECORD];
    size_t size = pipeline_record_write(key, record);
    mutex_lock(&log->lock);
    const struct logged *logged = map_find(&log->records, record, size);
    struct whole_pipeline *whole = logged && logged->replay ? &logged->replay->whole : nullptr;
    mutex_unlock(&log->lock);
    return whole;
}

void pipeline_log_add(struct gpu_device *device, const struct pipeline_key *key)
{
    struct pipeline_log *log = &device->log;
    if (!log->is_open || !can_be_recorded(key))
        return;
    alignas(4) char record[JOURNAL_LONGEST_RECORD];
    size_t size = pipeline_record_write(key, record);
    mutex_lock(&log->lock);
    if (!map_find(&log->records, record, size)) {
        map_add(&log->records, record, size, sizeof(struct logged));
        journal_append(&log->journal, record, size);
    }
    mutex_unlock(&log->lock);
}
