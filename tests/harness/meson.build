harness_needs = [util, compiler.find_library('m')]
harness_files = files('faults.c', 'main.c', 'test.c')
if windows
  harness_files += files('desktop.c', 'entry_trap.c', 'exhaustion.c', 'footprint.c', 'picture.c', 'player.c')
  foreach name : ['dxguid', 'd3dcompiler_47', 'd3d9', 'd3d11', 'dxgi']
    harness_needs += compiler.find_library(name)
  endforeach
  shared_library('plugin', 'plugin.c', name_prefix: '')
endif

# Gives a program named test-SUITE its main(); ./dev test finds it by that name.
harness_base = declare_dependency(
  link_with: static_library('harness', harness_files, include_directories: tests_root, dependencies: harness_needs),
  include_directories: tests_root, dependencies: harness_needs)

executable('test-harness', 'canary.c', links / 'volk.c', dependencies: harness_base)
