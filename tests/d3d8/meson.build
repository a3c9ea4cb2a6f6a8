executable('test-d3d8', dependencies: harness, sources: [
  'bad_calls.c', 'copies.c', 'faults.c', 'interfaces.c', 'presenting.c', 'shaders.c', 'state.c',
])
