/* Decant beside one game. Games in one folder share its DLLs, which go when the last game does. */
#include <libgen.h>
#include <stdio.h>

#include "commands.h"
#include "disk.h"
#include "folder.h"
#include "game.h"
#include "message.h"
#include "overrides.h"
#include "release.h"
#include "wine.h"

/* The fields of "game" rows, and of "overrides" rows. */
enum { NAME = 1, BITS, PREFIX = BITS, OWNER };

static const char *game_path(const struct game *game)
{
    return game->name ? path_join(game->folder, game->name) : game->folder;
}

static bool is_about(const struct row *row, const struct game *game)
{
    return !game->name || names_match(row->fields[NAME], game->name);
}

static void enrol(struct folder *folder, const struct game *game, int bits)
{
    struct record *record = &folder->ledger.record;
    const char *width = text_format("%d", bits);
    FOR_EACH_ROW (row, record, "game") {
        if (!is_about(row, game) && strcmp(row->fields[BITS], width) != 0)
            fail(
                "%s is %d-bit, but this folder has Decant's %s-bit DLLs for %s. Uninstall that first, or use --prefix, "
                "which serves both",
                game->name, bits, row->fields[BITS], row->fields[NAME]);
    }
    record_add(record, FIELDS("game", game->name))->fields[BITS] = strdup(width);
    advise_on_failure(
        text_format("nothing is lost. Try again, or undo with: decant uninstall %s", shell_quoted(game_path(game))));
}

static bool prefix_is_chosen(void)
{
    const char *prefix = getenv("WINEPREFIX");
    return prefix && *prefix;
}

/* A game inside a prefix of its own, as launchers arrange, would not work in ~/.wine. */
static void check_prefix_choice(const struct game *game)
{
    const char *drive = strstr(path_join(game->folder, ""), "/drive_c/");
    if (prefix_is_chosen() || !drive)
        return;
    const char *around = strndup(game->folder, strlen(game->folder) + 1 - strlen(drive));
    const char *usual = realpath(prefix_default(), nullptr);
    if (prefix_exists(around) && (!usual || strcmp(around, usual) != 0))
        fail("%s is inside a prefix. Set WINEPREFIX=%s, and WINE to the Wine that it uses", game->name,
             shell_quoted(around));
}

int game_run(const struct request *request)
{
    struct game game = game_locate(request->operands[0]);
    int bits = game_bits(&game);
    wine_require();
    check_prefix_choice(&game);
    prefix_check_not_protons(prefix_default());
    release_require(bits);
    struct folder folder = folder_open(game.folder);
    bool is_new = !folder_has_dlls(&folder);
    enrol(&folder, &game, bits);
    folder_install(&folder, bits);
    if (is_new)
        note("put the %d-bit DLLs beside the game. To undo: decant uninstall %s", bits, shell_quoted(game_path(&game)));

    /* Unlike the registry, the variable reaches whatever a launcher starts. The stars outrank those of winetricks. */
    const char *earlier = getenv("WINEDLLOVERRIDES");
    const char *ours = text_format("%s;%s", overrides_as_variable(""), overrides_as_variable("*"));
    setenv("WINEDLLOVERRIDES", earlier && *earlier ? text_format("%s;%s", earlier, ours) : ours, true);
    wine_become(game.folder, game_path(&game), request->operands + 1);
}

int game_install(const struct request *request)
{
    struct game game = game_locate(request->operands[0]);
    int bits = game_bits(&game);
    release_require(bits);
    const char *prefix = nullptr;
    if (!request->no_overrides && (prefix_is_chosen() || !game_is_from_steam(&game))) {
        advise_on_failure("if Steam or another launcher starts this game, add --no-overrides");
        wine_require();
        check_prefix_choice(&game);
        prefix_check_not_protons(prefix_default());
        prefix = prefix_provide(prefix_default());
        advise_on_failure(nullptr);
    }

    struct folder folder = folder_open(game.folder);
    enrol(&folder, &game, bits);
    if (prefix)
        record_add(&folder.ledger.record, FIELDS("overrides", game.name, prefix, game_path(&game)));
    bool is_whole = folder_install(&folder, bits);
    if (prefix)
        overrides_claim(prefix, game_path(&game));

    printf("%s Decant " DECANT_VERSION " (%d-bit) beside %s.\n", is_whole ? "Installed" : "Installed part of", bits,
           game_path(&game));
    if (prefix)
        printf("Set its overrides in %s.\n", prefix);
    printf("%s\n  WINEDLLOVERRIDES=\"%s\" %%command%%\n",
           prefix ? "Steam has prefixes of its own. There, give the game this launch option:"
                  : "No overrides were set. In Steam, give the game this launch option:",
           overrides_as_variable(""));
    return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A copy of a game's folder has a copy of the record, but the overrides still belong to the first. */
static bool belongs_to_another_copy(const struct row *overrides, const struct game *game)
{
    const char *first = realpath(dirname(strdup(overrides->fields[OWNER])), nullptr);
    return first && strcmp(first, game->folder) != 0 && disk_has(path_join(first, FOLDER_RECORD));
}

static void release_overrides(const struct row *overrides)
{
    const char *prefix = overrides->fields[PREFIX];
    if (!prefix_exists(prefix)) {
        note("the prefix %s has gone; looking for the overrides in %s", prefix, prefix_default());
        prefix = prefix_default();
    }
    if (prefix_exists(prefix))
        overrides_release(prefix, overrides->fields[OWNER]);
}

int game_uninstall(const struct request *request)
{
    struct game game = game_locate(request->operands[0]);
    struct folder folder = folder_open(game.folder);
    struct record *record = &folder.ledger.record;
    bool was_installed = false;
    FOR_EACH_ROW (row, record, "game")
        was_installed |= row->is_dropped = is_about(row, &game);
    const struct row *other = record_find(record, FIELDS("game"));
    if (!was_installed) {
        disk_unstage(folder.ledger.path);
        printf("Decant is not installed for %s.\n", game_path(&game));
        if (other)
            printf("The DLLs in that folder are for %s.\n", other->fields[NAME]);
        return EXIT_SUCCESS;
    }

    /* The files go first, which on a full disk makes room for the rest. */
    advise_on_failure("nothing is lost. Run this command again once that is mended");
    if (!other)
        folder_restore(&folder);
    FOR_EACH_ROW (row, record, "overrides") {
        if ((row->is_dropped = is_about(row, &game)) && !belongs_to_another_copy(row, &game))
            release_overrides(row);
    }
    if (other)
        ledger_save(&folder.ledger);
    else
        ledger_remove(&folder.ledger);
    printf("Uninstalled Decant for %s.\n", game_path(&game));
    if (other)
        printf("The DLLs stay, because %s uses them too.\n", other->fields[NAME]);
    return EXIT_SUCCESS;
}

static bool show_overrides(const struct record *record, const char *name)
{
    bool are_set = true;
    FOR_EACH_ROW (row, record, "overrides", name) {
        if (prefix_exists(row->fields[PREFIX]))
            are_set &= overrides_show(row->fields[PREFIX], row->fields[OWNER]);
        else
            printf("The prefix %s has gone.\n", row->fields[PREFIX]);
    }
    if (!record_find(record, FIELDS("overrides", name)))
        printf("No overrides are stored. Start it with decant run, or with WINEDLLOVERRIDES=\"%s\".\n",
               overrides_as_variable(""));
    return are_set;
}

int game_status(const struct request *request)
{
    struct game game = game_locate(request->operands[0]);
    struct folder folder = folder_open(game.folder);
    bool is_installed = false;
    bool is_whole = true;
    FOR_EACH_ROW (row, &folder.ledger.record, "game") {
        if (!is_about(row, &game))
            continue;
        is_installed = true;
        printf("Decant is installed for %s (%s-bit).\n", row->fields[NAME], row->fields[BITS]);
        is_whole &= show_overrides(&folder.ledger.record, row->fields[NAME]);
    }
    if (!is_installed)
        printf("Decant is not installed for %s.\n", game_path(&game));
    return is_installed && folder_show(&folder) && is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
