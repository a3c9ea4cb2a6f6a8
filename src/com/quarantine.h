/* Delays freeing the memory of destroyed objects, so that a late Release finds a count of zero. Thread-safe. */
#pragma once

#include "com/com.h"

void quarantine_add(struct com_object *object);

/* Frees the oldest objects beyond a fixed budget. Only creation calls it, so a game that releases everything twice as
 * it exits is safe however many objects it had. */
void quarantine_trim(void);
