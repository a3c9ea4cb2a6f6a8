#include "wine.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "disk.h"
#include "message.h"

static const char *variable(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

const char *wine_chosen(void)
{
    const char *wine = variable("WINE", "");
    return strchr(wine, '/') ? path_absolute(wine) : wine;
}

static bool can_run(const char *path)
{
    return !access(path, X_OK) && !disk_has_folder(path);
}

const char *wine_find(void)
{
    const char *wine = *wine_chosen() ? wine_chosen() : "wine";
    if (*wine == '/')
        return can_run(wine) ? wine : nullptr;
    char *folders = strdup(variable("PATH", "/usr/bin"));
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        if (*folder && can_run(path_join(folder, wine)))
            return path_absolute(path_join(folder, wine));
    }
    return nullptr;
}

const char *wine_require(void)
{
    const char *wine = wine_find();
    if (!wine && *wine_chosen())
        fail("WINE is %s, which is not a program", wine_chosen());
    if (!wine)
        fail("cannot find wine. Install it, or set WINE to its path");
    return wine;
}

const char *prefix_default(void)
{
    const char *prefix = variable("WINEPREFIX", nullptr);
    return prefix ? path_absolute(prefix) : path_join(variable("HOME", "/"), ".wine");
}

/* The registry's files can come seconds later, when Wine's server first saves them. */
bool prefix_exists(const char *prefix)
{
    return disk_has_folder(path_join(prefix, "dosdevices")) &&
           disk_has_folder(path_join(prefix, "drive_c/windows/system32"));
}

void prefix_check_not_protons(const char *prefix)
{
    bool is_protons = disk_has(path_join(prefix, "../tracked_files")) || disk_has(path_join(prefix, "tracked_files"));
    if (is_protons && !*wine_chosen())
        fail("%s belongs to Proton, which renews its DLLs by itself. Use: decant install --no-overrides GAME.exe",
             prefix);
}

const char *prefix_provide(const char *prefix)
{
    if (!prefix_exists(prefix)) {
        note("making a Wine prefix in %s", prefix);
        wine_insist(prefix, ARGUMENTS("wineboot"));
    }
    const char *real = realpath(prefix, nullptr);
    if (!real)
        fail_on("find", prefix);
    return real;
}

static char *const *command_line(const char *program, const char *const *arguments)
{
    ARRAY(const char *) words = {};
    ARRAY_PUSH(words, wine_require());
    if (program)
        ARRAY_PUSH(words, program);
    for (; *arguments; arguments++)
        ARRAY_PUSH(words, *arguments);
    ARRAY_PUSH(words, nullptr);
    return (char *const *)words.items;
}

bool wine_call(const char *prefix, const char *const *arguments, const char **output)
{
    char *const *words = command_line(nullptr, arguments);
    if (prefix)
        setenv("WINEPREFIX", prefix, true);

    /* Not a pipe: Wine's server inherits it, and lives on. */
    int printed = memfd_create("wine", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, printed, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, printed, STDERR_FILENO);
    pid_t child;
    int status;
    if (printed < 0 || (errno = posix_spawn(&child, words[0], &actions, nullptr, words, environ)) ||
        waitpid(child, &status, 0) < 0)
        fail_on("run", words[0]);

    char *text = allocate(4 * (size_t)KIB + 1);
    *output = pread(printed, text, 4 * (size_t)KIB, 0) < 0 ? "" : text;
    close(printed);
    return WIFEXITED(status) && !WEXITSTATUS(status);
}

void wine_insist(const char *prefix, const char *const *arguments)
{
    const char *output;
    if (wine_call(prefix, arguments, &output))
        return;
    fputs(output, stderr);
    fail("'%s %s' failed in %s", wine_require(), arguments[0], prefix);
}

void wine_become(const char *folder, const char *program, const char *const *arguments)
{
    char *const *words = command_line(program, arguments);
    setenv("WINEPREFIX", prefix_default(), true);
    if (chdir(folder))
        fail_on("enter", folder);
    setenv("PWD", folder, true);
    fflush(stdout);
    execv(words[0], words);
    fail_on("run", words[0]);
}
