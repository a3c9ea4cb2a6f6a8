/* The pipelines that earlier runs of this program needed. Each starts to compile as soon as the game has created its
 * shaders, which is usually long before it draws with them. Safe on any thread. */
#pragma once

#include "util/journal.h"
#include "util/map.h"
#include "util/thread.h"

struct gpu_device;
struct gpu_program;
struct pipeline_key;

struct pipeline_log {
    bool is_open;
    bool replays;
    struct mutex lock;
    struct journal journal;
    struct map records; /* from a record's bytes to a struct logged */
    struct map waiting; /* from a program's hash to the records that name it */
};

void pipeline_log_open(struct gpu_device *device);

/* The compiler must have stopped. */
void pipeline_log_close(struct gpu_device *device);

/* Takes a new program, before any other thread can reach it. */
void pipeline_log_meet(struct gpu_device *device, struct gpu_program *program);

/* The pipeline that the log has started for this key, or null. */
struct whole_pipeline *pipeline_log_find(struct gpu_device *device, const struct pipeline_key *key);

void pipeline_log_add(struct gpu_device *device, const struct pipeline_key *key);
