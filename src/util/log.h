/* Messages go to standard error and to the log file, one line each. */
#pragma once

#include <stdatomic.h>

#ifdef __clang__
#define LOG_FORMAT printf
#else
#define LOG_FORMAT gnu_printf /* to MinGW, plain "printf" means the old Microsoft one */
#endif

enum log_level { LOG_NONE, LOG_ERROR, LOG_WARN, LOG_INFO };

[[gnu::format(LOG_FORMAT, 2, 3)]] void log_line(enum log_level level, const char *format, ...);

#define log_error(...) log_line(LOG_ERROR, __VA_ARGS__)
#define log_warn(...) log_line(LOG_WARN, __VA_ARGS__)
#define log_info(...) log_line(LOG_INFO, __VA_ARGS__)

/* Games repeat their mistakes every frame, so each place speaks once. */
#define WARN_ONCE(format, ...)                                            \
    ({                                                                    \
        static atomic_bool said;                                          \
        if (!atomic_exchange(&said, true))                                \
            log_warn("%s: " format, __func__ __VA_OPT__(, ) __VA_ARGS__); \
    })

/* Gives `result`, and logs why. */
#define REJECT(result, ...) (WARN_ONCE(__VA_ARGS__), (result))
