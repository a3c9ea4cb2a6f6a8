#include "game.h"

#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include "disk.h"
#include "message.h"
#include "pe.h"

struct game game_locate(const char *path)
{
    bool is_folder = disk_has_folder(path);
    struct game game = { .folder = realpath(is_folder ? path : dirname(strdup(path)), nullptr) };
    if (!game.folder || !*path)
        fail_on("find", path);
    game.name = is_folder ? nullptr : basename(strdup(path));
    return game;
}

static bool windows_can_name(const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at < ' ' || *at == '\\')
            return false;
    }
    return unicode_is_valid(name);
}

int game_bits(const struct game *game)
{
    static uint8_t start[PE_HEADER_LIMIT];
    if (!game->name)
        fail("%s is a folder. Name the game's .exe file, or use --prefix for a Wine prefix", game->folder);
    const char *path = path_join(game->folder, game->name);
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : pread(file, start, sizeof(start), 0);
    if (size < 0)
        fail_on("read", path);
    if (!windows_can_name(game->name))
        fail("the name of %s is not UTF-8, or has a backslash or a control character. Rename it", path);

    int bits;
    const char *instead = pe_bits(start, size, &bits);
    if (instead)
        fail("%s is %s", path, instead);
    uint32_t flags;
    uint64_t offset = pe_managed_flags_offset(start, size);
    if (offset && pread(file, &flags, sizeof(flags), offset) == sizeof(flags) && pe_managed_runs_in_64_bits(flags))
        bits = 64;
    close(file);
    return bits;
}

bool game_is_from_steam(const struct game *game)
{
    return strcasestr(game->folder, "/steamapps/");
}
