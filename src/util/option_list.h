/* Every setting. The variables, decant.conf, `decant options` and the table in docs/settings.md follow from this. */
#pragma once

/* X(name, type, default, help, and the .choices or the .low and .high that the type needs) */
#define OPTIONS(X)                                                                                                    \
    X(GPU, TEXT, "", "Lists first the GPU that has this in its name. Otherwise discrete GPUs come first.")            \
    X(FRAME_LIMIT, NUMBER, "0", "The most frames a second. 0 is no limit.", .high = 1000)                             \
    X(VSYNC, CHOICE, "game", "Whether frames wait for the monitor.", .choices = "game on off")                        \
    X(FRAME_LATENCY, INTEGER, "0", "The most frames that may be queued for the GPU. 0 leaves it to the game.",        \
      .high = 16)                                                                                                     \
    X(ANISOTROPY, INTEGER, "0", "Anisotropic filtering of smooth, mipmapped textures. 0 leaves it to the game.",      \
      .high = 16)                                                                                                     \
    X(LOD_BIAS, NUMBER, "0", "Added to the mip level of smooth, mipmapped textures. Below 0 is sharper.", .low = -8,  \
      .high = 8)                                                                                                      \
    X(MSAA, CHOICE, "game", "Multisampling of Direct3D 8 and 9 back buffers.", .choices = "game off 2 4 8")           \
    X(SCALING, CHOICE, "game", "How the picture fills a window of another size.",                                     \
      .choices = "game stretch fit integer")                                                                          \
    X(SCALING_FILTER, CHOICE, "linear", "How a scaled picture is filtered.", .choices = "linear nearest")             \
    X(HUD, SWITCH, "off", "Shows the overlay from the start.")                                                        \
    X(HUD_KEY, KEY, "Shift+F11", "Shows and hides the overlay.")                                                      \
    X(SCREENSHOT_KEY, KEY, "Shift+F12", "Saves a screenshot as a PNG file.")                                          \
    X(SCREENSHOT_DIR, PATH, "", "The folder for screenshots. Empty means the game's folder.")                         \
    X(FRAME_LOG_DIR, PATH, "", "Logs every frame to a new CSV file in this folder.")                                  \
    X(VENDOR_ID, VENDOR, "", "The GPU vendor that the game is told.")                                                 \
    X(DEVICE_ID, ID, "", "The GPU model that the game is told.")                                                      \
    X(VIDEO_MEMORY, INTEGER, "0", "The most video memory that the game is told of, in MiB. 0 is all of it.",          \
      .high = 1048576)                                                                                                \
    X(DEVICE_LOSS, SWITCH, "on", "Whether a fullscreen Direct3D 8 or 9 game loses its device with the focus.")        \
    X(KEEP_MAPPED, SWITCH, "off", "Never unmaps what a 32-bit Direct3D 8 or 9 game has locked. Costs address space.") \
    X(CACHE, SWITCH, "on", "Keeps a record of pipelines on disk, to compile them early at the next start.")           \
    X(CACHE_DIR, PATH, "", "The folder for that record. Empty means the default folder.")                             \
    X(LOG_LEVEL, CHOICE, "warn", "What is logged to standard error. info names the GPU and the settings in use.",     \
      .choices = "none error warn info")                                                                              \
    X(LOG_FILE, PATH, "", "Also adds the log to the end of this file.")                                               \
    X(SHADER_DUMP_DIR, PATH, "", "Saves each shader's bytecode and SPIR-V in this folder.")                           \
    X(SHADER_FORM, CHOICE, "auto", "Keeps Direct3D 8 and 9 to one form of shader, to narrow down a fault.",           \
      .choices = "auto generic specialised")                                                                          \
    X(SOFTWARE_TUNING, SWITCH, "on", "Off drives a software renderer just as it would a GPU, for testing.")           \
    X(HIDE_EXTENSIONS, TEXT, "", "Hides these optional Vulkan extensions and features, or all extensions.")

/* The positions of the choices. */
enum vsync { VSYNC_GAME, VSYNC_ON, VSYNC_OFF };
enum msaa { MSAA_GAME, MSAA_OFF, MSAA_2, MSAA_4, MSAA_8 };
enum scaling { SCALING_GAME, SCALING_STRETCH, SCALING_FIT, SCALING_INTEGER };
enum scaling_filter { SCALING_LINEAR, SCALING_NEAREST };
enum shader_form { SHADER_FORM_AUTO, SHADER_FORM_GENERIC, SHADER_FORM_SPECIALISED };
