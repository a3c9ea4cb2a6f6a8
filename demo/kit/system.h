/* What a program needs around any version of Direct3D: a window, a clock, a compiler and pictures. */
#pragma once

#include <windows.h>

#include <d3dcommon.h>

#include "util/base.h"

/* Ends the program if a call fails. */
#define CHECK(call) check_result(call, #call)
void check_result(HRESULT result, const char *call);

/* Loads a DLL on demand, so that a program runs with any subset of a layer's files. */
#define IMPORT(dll, name) ((typeof(&name))import_function(dll, #name))
void *import_function(const char *dll, const char *name);

HWND open_window(const char *title, int width, int height);

/* Handles the window's messages. False once it has been closed, or Escape pressed. */
bool window_is_open(HWND window);

double seconds_now(void);

/* `defines` may be null. The code is never freed. */
struct bytecode {
    const void *data;
    SIZE_T size;
} compile_hlsl(const char *source, const char *entry, const char *profile, const D3D_SHADER_MACRO *defines);

/* Rows of B8G8R8X8 pixels. */
void save_png(const char *path, const void *pixels, int width, int height, int pitch);
