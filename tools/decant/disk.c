#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "message.h"

#define STAGED "%s.decant-new"
constexpr size_t LARGEST_DLL = 1024 * (size_t)MIB;

char *path_join(const char *folder, const char *name)
{
    return text_format("%s/%s", strcmp(folder, "/") != 0 ? folder : "", name);
}

char *path_absolute(const char *path)
{
    if (*path == '/')
        return strdup(path);
    char *here = getcwd(nullptr, 0);
    if (!here)
        fail_on("find", "the current folder");
    return path_join(here, path);
}

bool disk_has(const char *path)
{
    struct stat status;
    if (!lstat(path, &status))
        return true;
    if (errno != ENOENT && errno != ENOTDIR)
        fail_on("look at", path);
    return false;
}

bool disk_has_folder(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

struct bytes disk_read(const char *path, size_t limit)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status))
        fail_on("read", path);

    /* A pipe has no size to go by. */
    ARRAY(char) content = {};
    for (ssize_t count = 1; count; content.count += count) {
        if (MAX((size_t)status.st_size, content.count) > limit)
            fail("%s is larger than the limit of %zu MiB", path, limit / MIB);
        ARRAY_RESERVE(content, 64 * KIB);
        if ((count = read(file, content.items + content.count, 64 * (size_t)KIB)) < 0)
            fail_on("read", path);
    }
    close(file);
    content.items[content.count] = 0;
    return (struct bytes){ content.items, content.count };
}

/* Some file systems cannot sync a folder, and say so. */
static void sync_folder_of(const char *path)
{
    const char *name = dirname(strdup(path));
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || (fsync(folder) && errno != EINVAL && errno != ENOTSUP))
        fail_on("write", name);
    close(folder);
}

static bool write_whole(int file, struct bytes content)
{
    for (ssize_t count; content.size; content.data += count, content.size -= count) {
        if ((count = write(file, content.data, content.size)) < 0)
            return false;
    }
    return !fsync(file) && !close(file);
}

void disk_stage(const char *path, struct bytes content)
{
    const char *staged = text_format(STAGED, path);
    disk_remove(staged);
    int file = open(staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 || !write_whole(file, content)) {
        int reason = errno;
        unlink(staged);
        errno = reason;
        fail_on("write", path);
    }
}

void disk_commit(const char *path)
{
    if (rename(text_format(STAGED, path), path))
        fail_on("write", path);
    sync_folder_of(path);
}

void disk_unstage(const char *path)
{
    disk_remove(text_format(STAGED, path));
}

void disk_write(const char *path, struct bytes content)
{
    disk_stage(path, content);
    disk_commit(path);
}

/* NTFS and network drives, where games often live, lack RENAME_NOREPLACE. */
void disk_move(const char *from, const char *to)
{
    if (disk_has(to))
        fail("cannot rename %s: %s is in the way", from, to);
    if (rename(from, to))
        fail_on("rename", from);
    sync_folder_of(to);
}

void disk_remove(const char *path)
{
    if (!disk_has(path))
        return;
    if (unlink(path))
        fail_on("remove", path);
    sync_folder_of(path);
}

/* Where the file system has no locks, we go on without. */
void disk_lock(const char *folder)
{
    static ARRAY(struct stat) held;
    struct stat status;
    int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status))
        fail_on("open", folder);
    FOR_EACH_ITEM (lock, held) {
        if (lock->st_dev == status.st_dev && lock->st_ino == status.st_ino) {
            close(file);
            return;
        }
    }
    ARRAY_PUSH(held, status);
    if (flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
        note("waiting for another decant to finish in %s", folder);
        flock(file, LOCK_EX);
    }
}

char *bytes_fingerprint(struct bytes content)
{
    XXH128_hash_t hash = XXH3_128bits(content.data, content.size);
    return text_format("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

char *disk_fingerprint(const char *path)
{
    struct stat status;
    if (lstat(path, &status))
        fail_on("look at", path);
    if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX];
        ssize_t size = readlink(path, target, sizeof(target));
        if (size < 0)
            fail_on("read", path);
        return text_format("link-%s", bytes_fingerprint((struct bytes){ target, size }));
    }
    if (!S_ISREG(status.st_mode))
        return strdup("other");
    struct bytes content = disk_read(path, LARGEST_DLL);
    char *fingerprint = bytes_fingerprint(content);
    free(content.data);
    return fingerprint;
}
