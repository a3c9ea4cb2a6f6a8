/* Decant in place of a prefix's system DLLs. */
#include <stdio.h>

#include "commands.h"
#include "disk.h"
#include "folder.h"
#include "message.h"
#include "overrides.h"
#include "release.h"
#include "wine.h"

struct system {
    const char *prefix;
    int count;
    struct folder folders[2];
    int bits[2];
};

static struct system system_open(const char *path)
{
    struct system system = { .prefix = realpath(path, nullptr) };
    if (!system.prefix)
        fail_on("find", path);
    if (!prefix_exists(system.prefix))
        fail("%s is not a Wine prefix. To make one: WINEPREFIX=%s wineboot", path, shell_quoted(system.prefix));
    const char *wow64 = path_join(system.prefix, "drive_c/windows/syswow64");
    bool is_64_bit = disk_has_folder(wow64);
    system.bits[system.count] = is_64_bit ? 64 : 32;
    system.folders[system.count++] = folder_open(path_join(system.prefix, "drive_c/windows/system32"));
    if (is_64_bit) {
        system.bits[system.count] = 32;
        system.folders[system.count++] = folder_open(wow64);
    }
    return system;
}

int prefix_install(const struct request *request)
{
    wine_require();
    prefix_check_not_protons(request->prefix);
    struct system system = system_open(request->prefix);
    for (int i = 0; i < system.count; i++)
        release_require(system.bits[i]);

    advise_on_failure(text_format("nothing is lost. Try again, or undo with: decant uninstall --prefix %s",
                                  shell_quoted(system.prefix)));
    bool is_whole = true;
    for (int i = 0; i < system.count; i++)
        is_whole &= folder_install(&system.folders[i], system.bits[i]);
    overrides_claim(system.prefix, nullptr);
    printf("%s Decant " DECANT_VERSION " for every program in %s.\n"
           "Direct3D 12 no longer works in this prefix, because it needs the dxgi.dll that Decant's has replaced.\n"
           "To keep it, uninstall, and install for each game instead.\n",
           is_whole ? "Installed" : "Installed part of", system.prefix);
    return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

int prefix_uninstall(const struct request *request)
{
    struct system system = system_open(request->prefix);
    bool was_installed = folder_has_dlls(&system.folders[0]);
    advise_on_failure("nothing is lost. Run this command again once that is mended");
    for (int i = 0; i < system.count; i++)
        folder_restore(&system.folders[i]);
    overrides_release(system.prefix, nullptr);
    for (int i = system.count - 1; i >= 0; i--)
        ledger_remove(&system.folders[i].ledger);
    printf(was_installed ? "Uninstalled Decant from %s.\n" : "Decant is not installed for the whole of %s.\n",
           system.prefix);
    return EXIT_SUCCESS;
}

int prefix_status(const struct request *request)
{
    struct system system = system_open(request->prefix);
    if (!folder_has_dlls(&system.folders[0])) {
        printf("Decant is not installed for the whole of %s.\n", system.prefix);
        return EXIT_FAILURE;
    }
    printf("Decant is installed for every program in %s.\n", system.prefix);
    bool is_whole = overrides_show(system.prefix, nullptr);
    for (int i = 0; i < system.count; i++)
        is_whole &= folder_show(&system.folders[i]);
    return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
