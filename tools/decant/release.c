#include "release.h"

#include <libgen.h>

#include "disk.h"
#include "message.h"

const char *const dll_names[] = { "d3d8", "d3d9", "d3d10core", "d3d11", "dxgi", nullptr };

static const char *architecture(int bits)
{
    return bits == 32 ? "x32" : "x64";
}

/* The folder above bin/, even if a link on the PATH led here. */
static const char *top_folder(void)
{
    char *program = realpath("/proc/self/exe", nullptr);
    if (!program)
        fail_on("find", "this program's file");
    return dirname(dirname(program));
}

static bool is_whole(const char *folder)
{
    FOR_EACH_DLL (name) {
        if (!disk_has(text_format("%s/%s.dll", folder, *name)))
            return false;
    }
    return true;
}

const char *release_find(int bits)
{
    const char *packaged = path_join(top_folder(), architecture(bits));
    const char *installed = path_join(path_join(top_folder(), "lib/decant"), architecture(bits));
    if (is_whole(packaged))
        return packaged;
    return is_whole(installed) ? installed : nullptr;
}

const char *release_require(int bits)
{
    const char *folder = release_find(bits);
    if (!folder)
        fail("Decant's %d-bit DLLs are missing from %s. Keep the package together, and link to bin/decant rather than "
             "copying it",
             bits, path_join(top_folder(), architecture(bits)));
    return folder;
}
