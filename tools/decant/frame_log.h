/* A frame log in MangoHud's layout, as a game wrote it or as a spreadsheet saved it again. A pure function. */
#pragma once

#include "unicode.h"

constexpr size_t FRAME_LOG_SIZE_LIMIT = 512 * (size_t)MIB;
constexpr int FRAME_LOG_FRAME_LIMIT = 10000000;
constexpr int FRAME_LOG_COLUMN_LIMIT = 64; /* further ones are not looked at */

struct frame_log {
    ARRAY(float) times; /* in milliseconds; the caller frees them */
    bool is_cut_off;    /* and its last row is left out */
    bool has_gaps;      /* its clock shows frames that it lacks */
    bool is_summary;    /* the file that MangoHud writes beside a log */
    char problem[160];
};

/* On failure, `problem` says why. */
bool frame_log_parse(struct bytes text, struct frame_log *log);
