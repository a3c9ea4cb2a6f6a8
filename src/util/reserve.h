/* What keeps a game alive at the end of its address space.
 *
 * Our own bookkeeping cannot fail: when the C heap refuses allocate(), it frees a piece of a reserve and tries again.
 * From the first piece on, calls that make something give E_OUTOFMEMORY. With the last, devices are lost, which stops
 * the rest of their allocations. Both end as soon as the reserve can be taken again.
 */
#pragma once

#include "util/base.h"

/* Ask before making something for the game. `bytes` is the most that allocate() will be asked for on its account, or 0
 * if that is little. The first call takes the reserve. */
bool memory_is_available(size_t bytes);

/* For work that cannot be refused, and may use the reserve. */
bool memory_would_last(size_t bytes);

/* True while none of the reserve is left. */
bool memory_is_exhausted(void);
