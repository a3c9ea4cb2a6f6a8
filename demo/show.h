/* What the demos share: their command line, their clock, and a sheet of labels to lay over the picture. */
#pragma once

#include "kit/app.h"

enum { WIDTH = 1280, HEIGHT = 720 };

/* The command line is [PICTURE.png [SECONDS]]: save the frame at a fixed time, then animate for that long or until
 * the window is closed. `frame` draws, saves if it is given a path, and presents. */
int show_run(int count, char **arguments, HWND window, void (*frame)(float time, const char *path));

/* A square texture whose top rows cover the window; clear where nothing has been drawn. */
extern uint32_t sheet[WIDTH][WIDTH];

/* Frames an area of the window, and writes two lines at its foot. */
void sheet_label(RECT area, const char *title, const char *detail);
