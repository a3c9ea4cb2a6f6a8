/* Preloaded into `decant`, this counts the steps that change something, and strikes at step MISHAP_AT.
 * MISHAP=kill ends the process there. MISHAP=full fills the disk from there on. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static long steps_left;
static bool kills;

[[gnu::constructor]] static void begin(void)
{
    steps_left = strtol(getenv("MISHAP_AT"), nullptr, 10);
    kills = !strcmp(getenv("MISHAP"), "kill");
    unsetenv("LD_PRELOAD"); /* Wine is spared */
}

/* Returns whether the disk is full. */
static bool step(void)
{
    if (--steps_left > 0)
        return false;
    if (kills)
        raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

int open(const char *file, int oflag, ...)
{
    va_list arguments;
    va_start(arguments, oflag);
    int mode = oflag & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return oflag & O_CREAT && step() ? -1 : syscall(SYS_openat, AT_FDCWD, file, oflag, mode);
}

/* The write before the mishap is a short one, so that the mishap finds half a file. */
ssize_t write(int fd, const void *buf, size_t n)
{
    return step() ? -1 : syscall(SYS_write, fd, buf, steps_left == 1 ? (n + 1) / 2 : n);
}

/* A full disk can show first here. A kill here is the same as one at the next step. */
int fsync(int fd)
{
    return !kills && step() ? -1 : 0;
}

int rename(const char *old, const char *new)
{
    return step() ? -1 : syscall(SYS_renameat, AT_FDCWD, old, AT_FDCWD, new);
}

int unlink(const char *name)
{
    if (kills)
        step();
    return syscall(SYS_unlinkat, AT_FDCWD, name, 0);
}

/* Just after Wine has done its part. */
pid_t waitpid(pid_t pid, int *stat_loc, int options)
{
    pid_t ended = syscall(SYS_wait4, pid, stat_loc, options, nullptr);
    if (kills)
        step();
    return ended;
}
