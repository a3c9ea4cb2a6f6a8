/* The files that the player's frames go to. */
#pragma once

#include <stdio.h>

/* Makes FOLDER/GAME_DATE_TIME.EXTENSION, with a number added if that is taken, and logs its name. Logs the cause and
 * returns null if it cannot. */
FILE *output_create(const char *folder, const char *extension);
