/* Files and folders. Every path is UTF-8, and the caller frees the ones returned. */
#pragma once

#include <stdio.h>

#include "util/base.h"

/* As fopen. Child processes do not inherit the file. */
FILE *file_open(const char *path, const char *mode);

/* Opens a new file for writing bytes. Null, with errno EEXIST, if the name is taken. */
FILE *file_create(const char *path);

/* Makes a path that a user typed absolute on Windows, where games change the working folder. It starts from the
 * program's folder, or with ~ from the user's home. */
char *file_resolve(const char *typed);

/* Makes the folders that `path` lies in, as far as it can. */
void file_make_folders(const char *path);

/* The running program's file. */
char *file_program_path(void);

/* Its name, without the folder or ".exe". */
char *file_program_name(void);

/* Where this user's programs keep caches, or null. */
char *file_user_cache(void);

/* The part of a path after its last separator. */
static inline const char *file_name(const char *path)
{
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\')
            path = at + 1;
    }
    return path;
}
