/* Descriptor sets. Each holds just what one shader reads. Most never change, and are found again by their contents. */
#pragma once

#include "vk/executor.h"
#include "vk/layout.h"

/* Brings `set` up to date with the state of the shader's stage, and returns whether it has to be bound again.
 * With `uniforms_only`, nothing else has changed since the last call. The handle is null if there is no memory. */
bool descriptors_update(struct executor *ex, const struct gpu_shader *shader, const struct set_layout *layout,
                        bool uniforms_only, struct bound_set *set);

/* Names every buffer and storage image of the shader to the recorder, for a command that may write memory. */
void descriptors_use(struct executor *ex, const struct gpu_shader *shader, VkPipelineStageFlags2 stages);

/* Fills the stale copies that the shader compares with (stand_in.h). That ends the pass. */
void descriptors_refresh_copies(struct executor *ex, const struct gpu_shader *shader);

/* Empties the cache. */
void descriptors_forget(struct executor *ex);

/* Does so if it has grown too large or stale. Call it before each submission's first draw. */
void descriptors_trim(struct executor *ex, uint32_t destroyed_objects);
