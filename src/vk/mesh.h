/* Vertex and index bindings. A buffer is a range of a large block, so a new mesh seldom needs a Vulkan call: the block
 * stays bound, and the draw moves its first index and base vertex. Reads past a buffer must give zeros and not its
 * neighbour, so indices are cut to their buffer, and vertices are placed this way only if the draw stays inside its
 * own.
 */
#pragma once

#include "vk/executor.h"

enum { DIRTY_VERTICES = DIRTY_VERTEX_BUFFERS | DIRTY_VERTEX_SLICES, DIRTY_MESH = DIRTY_VERTICES | DIRTY_INDEX_BUFFER };

constexpr uint64_t UNKNOWN_VERTICES = UINT64_MAX;

/* `vertices` is one past the last that the draw reads. */
void mesh_bind_vertices(struct executor *ex, uint64_t vertices);
void mesh_bind_indices(struct executor *ex);

/* For an indirect draw, whose first index is on the GPU. */
void mesh_bind_indices_exactly(struct executor *ex);

/* Keeps `index_bounds` true when the buffer is written. `data` is null if only the GPU knows it. */
void mesh_note_write(struct gpu_buffer *buffer, uint32_t offset, uint32_t size, const void *data);

static inline uint64_t vertices_read(const struct executor *ex, const struct cmd_draw *cmd)
{
    uint64_t end = 0;
    for (uint32_t i = 0; i < cmd->range_count; i++) {
        const struct draw_range *range = &cmd->ranges[i];
        if (range->base_vertex < 0)
            return UNKNOWN_VERTICES;
        end = MAX(end, cmd->indexed ? (uint64_t)range->base_vertex + ex->applied.index_bound
                                    : (uint64_t)range->first + range->count);
    }
    return end;
}

/* `cmd` is null if the GPU supplies the counts. */
static inline void mesh_bind(struct executor *ex, bool indexed, const struct cmd_draw *cmd)
{
    if (indexed && (ex->dirty & DIRTY_INDEX_BUFFER))
        mesh_bind_indices(ex);
    if (!(ex->dirty & DIRTY_VERTICES) && !ex->applied.shared.slot)
        return;
    uint64_t vertices = cmd ? vertices_read(ex, cmd) : UNKNOWN_VERTICES;
    if ((ex->dirty & DIRTY_VERTICES) || vertices > ex->applied.shared.vertex_count)
        mesh_bind_vertices(ex, vertices);
}

/* From the game's numbers to those in the bound blocks. */
static inline struct draw_range mesh_place(const struct executor *ex, bool indexed, struct draw_range range)
{
    const struct applied *applied = &ex->applied;
    if (!indexed)
        return (struct draw_range){ range.first + applied->shared.first_vertex, range.count, 0 };
    uint32_t first = MIN(range.first, applied->index_count);
    return (struct draw_range){ applied->first_index + first, MIN(range.count, applied->index_count - first),
                                range.base_vertex + (int32_t)applied->shared.first_vertex };
}
