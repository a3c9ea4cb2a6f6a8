vk_sources = files(
  'adapter.c', 'arena.c', 'blit.c', 'buffer.c', 'clear_storage.c', 'compose.c', 'descriptors.c', 'device.c', 'draw.c',
  'dump.c', 'dynamic_state.c', 'examine.c', 'executor.c', 'extensions.c', 'format.c', 'image.c', 'lacks.c', 'layout.c',
  'list.c', 'loader.c', 'memory.c', 'mesh.c', 'mirror.c', 'pass.c', 'pipeline.c', 'pipeline_build.c',
  'pipeline_check.c', 'pipeline_log.c', 'pipeline_record.c', 'pre_raster.c', 'presenter.c', 'program.c', 'query.c',
  'queue.c', 'recorder.c', 'sampler.c', 'stand_in.c', 'stream.c', 'stream_data.c', 'stream_output.c',
  'transfer.c', 'uploader.c', 'view.c', 'viewport.c', 'worker.c')
vk_needs = windows ? [util, shader] : [util, shader, dependency('dl')]
vk = declare_dependency(link_with: static_library('vk', vk_sources, dependencies: [vk_needs, built_in_shaders]),
                        dependencies: vk_needs)
