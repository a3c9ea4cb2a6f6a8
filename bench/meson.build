floor_shaders = []
foreach name, source : {'floor_vertex': 'floor.vert', 'floor_fragment': 'floor.frag'}
  floor_shaders += custom_target(input: source, output: name + '.h',
                                 command: [glslang, '--quiet', '-V', '--vn', name, '-o', '@OUTPUT@', '@INPUT@'])
endforeach

game = static_library('game', 'game9.c', 'game11.c', 'measure.c', 'variants.c', 'workload.c',
                      '../src/d3d11/checksum.c', dependencies: kit)

executable('decant-bench', link_with: game, dependencies: kit, sources: [
  'main.c', 'survey.c', 'threads.c',
  'draws8.c',
  'draws9.c', 'features9.c', 'probes9.c',
  'draws11.c', 'features11.c', 'probes11.c',
  'floor_assets.c', 'floor_device.c', 'floor_draws.c', floor_shaders, links / 'volk.c',
])

executable('decant-corpus', 'corpus/main.c', 'corpus/containers.c', 'corpus/middle_stages.c', 'corpus/tokens.c',
           '../tests/shader/assembler.c', '../tests/harness/test.c', include_directories: '../tests', link_with: game,
           dependencies: kit)
