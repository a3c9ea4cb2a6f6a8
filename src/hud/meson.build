# The part that needs no Windows, so that the native tests reach it.
hud_files = declare_dependency(
  link_with: static_library('hud_files', 'frame_log.c', 'output.c', dependencies: util), dependencies: util)

if windows
  hud = declare_dependency(
    link_with: static_library('hud', 'hud.c', 'limiter.c', 'machine.c', 'overlay.c', 'picture.c', 'screenshot.c',
                              c_args: '-DVERSION="' + meson.project_version() + '"', dependencies: [hud_files, vk]),
    dependencies: [hud_files, vk])
endif
