/* What Direct3D 9's fixed state does to any shader, generated or translated. */
#pragma once

#include "shader/builder.h"
#include "shader/legacy.h"

/* A byte of the key: known in a specialised variant, read when it runs in the generic one. */
struct val key_byte(struct sb *b, size_t offset, struct val index, size_t stride);
#define KEY(b, type, member) key_byte(b, offsetof(struct type, member), sb_uint(0), 0)
#define KEY_AT(b, type, member, index, stride) key_byte(b, offsetof(struct type, member), index, stride)
#define KEY_ON(b, type, member) sb_has(b, KEY(b, type, member), UINT32_MAX)

/* A count that makes SB_FOR unroll in a specialised variant and loop in the generic one. */
struct val key_loop_count(struct sb *b, uint32_t count);

/* Up to four floats of a uniform block. */
struct val uniform_field(struct sb *b, unsigned slot, size_t offset, size_t size, struct val index, size_t stride);
#define FIELD_AT(b, slot, type, member, index, stride) \
    uniform_field(b, slot, offsetof(struct type, member), sizeof(((struct type *)0)->member), index, stride)
#define FIELD(b, slot, type, member) FIELD_AT(b, slot, type, member, sb_uint(0), 0)
#define VERTEX_STATE(b, member) FIELD(b, LEGACY_UNIFORM_STATE, legacy_vertex_state, member)
#define PIXEL_STATE(b, member) FIELD(b, LEGACY_UNIFORM_STATE, legacy_pixel_state, member)
#define STAGE_STATE(b, member, stage) \
    FIELD_AT(b, LEGACY_UNIFORM_STATE, legacy_pixel_state, stages[0].member, stage, sizeof(struct legacy_stage_state))

/* Zero times anything is zero, even infinity and NaN. `addend` is optional. */
struct val legacy_multiply(struct sb *b, struct val left, struct val right, struct val addend);
struct val legacy_power(struct sb *b, struct val base, struct val exponent);
struct val legacy_normalize(struct sb *b, struct val vector);
struct val legacy_divide(struct sb *b, struct val vector, struct val divisor);

/* One of enum legacy_fog's three formulas: the share of the colour that fog leaves. */
struct val legacy_fog_factor(struct sb *b, struct val mode, struct val distance, struct val end_scale_density);

void legacy_output_clip_distances(struct sb *b, struct val position);
void legacy_output_point_size(struct sb *b, struct place size); /* after the position */
void legacy_capture_outputs(struct sb *b, struct val position); /* after all others */

struct val legacy_pixel_input(struct sb *b, unsigned location, bool centroid);
struct val legacy_project(struct sb *b, struct val sampler, struct val coordinates); /* if the key says so */
struct val legacy_bump(struct sb *b, struct val stage, struct val coordinates, struct val bump);
struct val legacy_luminance(struct sb *b, struct val stage, struct val bump);

/* The key decides `sampling.image` and whether to compare or gather. */
struct val legacy_sample(struct sb *b, struct sb_sampling sampling, enum legacy_texture declared);

/* Writes target 0, after the alpha test and any fog. */
void legacy_output_color(struct sb *b, struct val color, bool takes_fog);

void fixed_vertex_emit(struct sb *b);
void fixed_pixel_emit(struct sb *b);
void fixed_geometry_emit(struct sb *b);
