kit_needs = [util]
foreach name : ['dxguid', 'd3dcompiler_47']
  kit_needs += compiler.find_library(name)
endforeach
kit_root = include_directories('..')
kit = declare_dependency(
  link_with: static_library('kit', 'app9.c', 'app11.c', 'geometry.c', 'system.c',
                            include_directories: kit_root, dependencies: kit_needs),
  include_directories: kit_root, dependencies: kit_needs)
