tests_root = include_directories('.')

subdir('harness')
subdir('command')
if not windows
  subdir('layer')
  subdir('faults')
endif
foreach suite : windows ? ['d3d8', 'd3d9', 'd3d10', 'd3d11'] : ['core', 'shader', 'fuzz']
  # The fixtures use the same names, so a suite links only its own.
  harness = declare_dependency(dependencies: harness_base,
                               sources: windows ? files('harness' / suite + '_fixture.c') : [])
  if fs.exists(suite / 'meson.build')
    subdir(suite)
  endif
endforeach
