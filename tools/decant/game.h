/* The program that the user has named. */
#pragma once

#include "util/base.h"

struct game {
    const char *folder; /* absolute, and free of links */
    const char *name;   /* null if the user named a whole folder */
};

/* The program itself need not exist any more. If it is a link, the DLLs go beside the link, where Wine looks. */
struct game game_locate(const char *path);

/* 32 or 64. Fails unless the game is a program that Decant can serve. */
int game_bits(const struct game *game);

/* Steam runs its games in prefixes of its own. */
bool game_is_from_steam(const struct game *game);
