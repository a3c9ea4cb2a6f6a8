direct2d = []
foreach name : ['d2d1', 'dwrite']
  direct2d += compiler.find_library(name)
endforeach
executable('test-d3d10', 'device.c', 'direct2d.c', 'settings.c', dependencies: [harness, direct2d])
