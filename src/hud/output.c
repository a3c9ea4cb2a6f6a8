#include "hud/output.h"

#include <errno.h>
#include <time.h>

#include "util/file.h"
#include "util/text.h"

FILE *output_create(const char *folder, const char *extension)
{
    char moment[32];
    struct tm local = {};
#ifdef _WIN32
    _localtime64_s(&local, &(__time64_t){ _time64(nullptr) });
#else
    localtime_r(&(time_t){ time(nullptr) }, &local);
#endif
    strftime(moment, sizeof(moment), "%Y-%m-%d_%H-%M-%S", &local);
    char *game = file_program_name();
    FILE *file = nullptr;
    for (int number = 1, cause = EEXIST; cause == EEXIST; number++) {
        char *path = number == 1 ? text_format("%s/%s_%s.%s", folder, game, moment, extension)
                                 : text_format("%s/%s_%s_%d.%s", folder, game, moment, number, extension);
        file_make_folders(path);
        file = file_create(path);
        cause = file ? 0 : errno;
        if (file)
            log_info("writing %s", path);
        else if (cause != EEXIST)
            log_error("cannot make %s: %s", path, strerror(cause));
        free(path);
    }
    free(game);
    return file;
}
