/* The SVG that compares runs. */
#pragma once

#include "statistics.h"
#include "unicode.h"

constexpr int CHART_RUN_LIMIT = 8;

/* Every chart has this, and it tells one from a file of the user's. */
#define CHART_MARK "<desc>Written by decant report</desc>"

struct bytes chart_draw(const struct run *runs, size_t count);
