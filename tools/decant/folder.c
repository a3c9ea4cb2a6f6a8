#include "folder.h"

#include <dirent.h>
#include <stdio.h>
#include <strings.h>

#include "disk.h"
#include "message.h"
#include "release.h"

#define KEPT_SUFFIX ".before-decant"
constexpr size_t LARGEST_DLL = 256 * (size_t)MIB;

/* The fields of "dll" rows, and of "kept" rows. */
enum { NAME = 1, FINGERPRINT, DLL_VERSION, KEPT_AS = DLL_VERSION };

enum origin {
    ORIGINAL, /* was there before Decant, and is yet to be moved aside or has been put back */
    OURS,
    CHANGED, /* came after Decant */
};

struct found {
    const char *name, *path, *fingerprint;
    enum origin origin;
};

struct findings {
    ARRAY(struct found) files;
};

/* A record can come with a downloaded game, so it may not name anything but DLLs beside it. */
static bool is_dll_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && !strcasecmp(extension, ".dll") && !strchr(name, '/');
}

struct folder folder_open(const char *path)
{
    disk_lock(path);
    struct folder folder = { path, ledger_open(path, FOLDER_RECORD) };
    bool is_sound = true;
    FOR_EACH_ROW (row, &folder.ledger.record, "dll")
        is_sound &= is_dll_name(row->fields[NAME]);
    FOR_EACH_ROW (row, &folder.ledger.record, "kept") {
        const char *kept_as = row->fields[KEPT_AS];
        is_sound &= is_dll_name(row->fields[NAME]) && !strchr(kept_as, '/') && strstr(kept_as, KEPT_SUFFIX);
    }
    if (!is_sound)
        fail("cannot use %s: it names a file that Decant would not touch", folder.ledger.path);
    return folder;
}

static char *kept_path(const struct folder *folder, const struct row *kept)
{
    return path_join(folder->path, kept->fields[KEPT_AS]);
}

/* The original comes first, because it can be a copy of Decant that the user made. */
static enum origin origin_of(const struct folder *folder, const char *dll, const struct found *file)
{
    const struct record *record = &folder->ledger.record;
    const struct row *kept = record_find(record, FIELDS("kept", file->name, file->fingerprint));
    if ((kept && !disk_has(kept_path(folder, kept))) || !record_find(record, FIELDS("dll", dll)))
        return ORIGINAL;
    return record_find(record, FIELDS("dll", file->name, file->fingerprint)) ? OURS : CHANGED;
}

/* Every file that Wine could take for this DLL. */
static struct findings find_spellings(const struct folder *folder, const char *dll)
{
    struct findings findings = {};
    DIR *listing = opendir(folder->path);
    if (!listing)
        fail_on("read", folder->path);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcasecmp(entry->d_name, dll) != 0)
            continue;
        struct found file = { .name = strdup(entry->d_name), .path = path_join(folder->path, entry->d_name) };
        file.fingerprint = disk_fingerprint(file.path);
        file.origin = origin_of(folder, dll, &file);
        ARRAY_PUSH(findings.files, file);
    }
    closedir(listing);
    return findings;
}

struct placement {
    const char *name, *path, *fingerprint;
    struct bytes content;
    struct findings findings;
    bool needs_copy;
};

static void plan_keeping(struct folder *folder, const struct found *file)
{
    if (record_find(&folder->ledger.record, FIELDS("kept", file->name, file->fingerprint)))
        return;
    const char *kept_as = text_format("%s" KEPT_SUFFIX, file->name);
    for (int number = 2; disk_has(path_join(folder->path, kept_as)); number++)
        kept_as = text_format("%s" KEPT_SUFFIX "-%d", file->name, number);
    record_add(&folder->ledger.record, FIELDS("kept", file->name, file->fingerprint, kept_as));
}

static bool plan(struct folder *folder, const char *source, const char *name, struct placement *placement)
{
    *placement = (struct placement){ .name = name,
                                     .path = path_join(folder->path, name),
                                     .content = disk_read(path_join(source, name), LARGEST_DLL),
                                     .findings = find_spellings(folder, name),
                                     .needs_copy = true };
    placement->fingerprint = bytes_fingerprint(placement->content);
    FOR_EACH_ITEM (file, placement->findings.files) {
        if (file->origin == CHANGED) {
            note("%s has changed since Decant was installed, and is left alone", file->path);
            return false;
        }
    }
    FOR_EACH_ITEM (file, placement->findings.files) {
        if (file->origin == ORIGINAL)
            plan_keeping(folder, file);
        else if (!strcmp(file->fingerprint, placement->fingerprint))
            placement->needs_copy = false;
    }
    record_add(&folder->ledger.record, FIELDS("dll", name, placement->fingerprint))->fields[DLL_VERSION] =
        strdup(DECANT_VERSION);
    return true;
}

static void carry_out(struct folder *folder, const struct placement *placement)
{
    FOR_EACH_ITEM (file, placement->findings.files) {
        if (file->origin != ORIGINAL)
            continue;
        const struct row *kept = record_find(&folder->ledger.record, FIELDS("kept", file->name, file->fingerprint));
        disk_move(file->path, kept_path(folder, kept));
        note("kept %s as %s", file->path, kept->fields[KEPT_AS]);
    }
    if (placement->needs_copy)
        disk_commit(placement->path);
    else
        disk_unstage(placement->path);
    FOR_EACH_ROW (row, &folder->ledger.record, "dll", placement->name)
        row->is_dropped = strcmp(row->fields[FINGERPRINT], placement->fingerprint) != 0;
}

bool folder_install(struct folder *folder, int bits)
{
    const char *source = release_require(bits);
    ARRAY(struct placement) placements = {};
    bool is_whole = true;
    FOR_EACH_DLL (name) {
        struct placement placement;
        if (plan(folder, source, text_format("%s.dll", *name), &placement))
            ARRAY_PUSH(placements, placement);
        else
            is_whole = false;
    }
    ledger_save(&folder->ledger);

    /* All the copying comes first, so that a full disk leaves the game with the set of DLLs that it had. */
    FOR_EACH_ITEM (placement, placements) {
        if (placement->needs_copy)
            disk_stage(placement->path, placement->content);
    }
    FOR_EACH_ITEM (placement, placements)
        carry_out(folder, placement);
    ledger_save(&folder->ledger);
    return is_whole;
}

static void put_back(const struct folder *folder, const struct row *kept)
{
    const char *path = path_join(folder->path, kept->fields[NAME]);
    const char *aside = kept_path(folder, kept);
    if (!disk_has(aside)) {
        if (!disk_has(path))
            note("cannot put back %s: %s has gone", path, kept->fields[KEPT_AS]);
    } else if (!disk_has(path)) {
        disk_move(aside, path);
        printf("Put back %s.\n", path);
    } else if (!disk_has_folder(aside) && !strcmp(disk_fingerprint(path), disk_fingerprint(aside))) {
        disk_remove(aside); /* a store's repair has already put a copy back */
    } else {
        note("the earlier %s stays as %s", kept->fields[NAME], aside);
    }
}

void folder_restore(const struct folder *folder)
{
    const struct record *record = &folder->ledger.record;
    FOR_EACH_ROW (row, record, "dll") {
        if (row != record_find(record, FIELDS("dll", row->fields[NAME])))
            continue; /* an unfinished upgrade has two rows for a name */
        disk_unstage(path_join(folder->path, row->fields[NAME]));
        struct findings findings = find_spellings(folder, row->fields[NAME]);
        FOR_EACH_ITEM (file, findings.files) {
            if (file->origin == OURS)
                disk_remove(file->path);
            else if (file->origin == CHANGED)
                note("%s has changed since Decant was installed, and is left alone", file->path);
        }
    }
    FOR_EACH_ROW (kept, record, "kept")
        put_back(folder, kept);
}

bool folder_has_dlls(const struct folder *folder)
{
    return record_find(&folder->ledger.record, FIELDS("dll"));
}

static bool show_dll(const struct folder *folder, const char *name)
{
    const struct record *record = &folder->ledger.record;
    struct findings findings = find_spellings(folder, name);
    const char *state = "missing";
    bool is_ours = false;
    FOR_EACH_ITEM (file, findings.files) {
        if (!(is_ours = file->origin == OURS)) {
            state = file->origin == CHANGED ? "changed since it was installed" : "not Decant's";
            break;
        }
        state =
            text_format("Decant %s", record_find(record, FIELDS("dll", name, file->fingerprint))->fields[DLL_VERSION]);
    }
    printf("  %-14s %s", name, state);
    FOR_EACH_ROW (kept, record, "kept") {
        if (!strcasecmp(kept->fields[NAME], name) && disk_has(kept_path(folder, kept)))
            printf("; the earlier file is %s", kept->fields[KEPT_AS]);
    }
    putchar('\n');
    return is_ours;
}

bool folder_show(const struct folder *folder)
{
    bool is_whole = true;
    printf("DLLs in %s:\n", folder->path);
    FOR_EACH_DLL (name)
        is_whole &= show_dll(folder, text_format("%s.dll", *name));
    return is_whole;
}
