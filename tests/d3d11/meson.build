executable('test-d3d11', dependencies: harness, sources: [
  'no_driver.c',
  'sharing.c',
  'viewport.c',
  'tools.c',
  'contexts.c',
  'objects.c',
  'pipeline.c',
  'swap_chain.c',
  'transfers.c',
  'class_linkage.c', 'shader_stages.c', '../shader/assembler.c',
])
