d3d9_sources = files(
  'backing.c', 'buffer.c', 'caps.c', 'constant.c', 'convert.c', 'copy.c', 'cursor.c', 'declaration.c', 'device.c',
  'direct3d.c', 'display.c', 'draw.c', 'fixed_function.c', 'focus.c', 'forced_samples.c', 'format.c', 'output.c',
  'present.c', 'present_window.c',
  'process.c', 'programs.c', 'query.c', 'recovery.c', 'reset.c', 'resource.c', 'sampler.c', 'shader.c',
  'state.c', 'state_block.c', 'state_tables.c', 'storage.c', 'surface.c', 'swap_chain.c', 'target.c', 'texture.c',
  'transfer.c', 'uniforms.c', 'vertex_element.c', 'geometry.c',
  'buffer_lock.c', 'buffer_upload.c', 'index_bounds.c', 'repack.c', 'snapshot.c',
)

# d3d8.dll has the front end in it too: the d3d9.dll beside a game may be a mod's, or absent.
d3d9_needs = [com, hud, vk, shader, win]
d3d9_front_end = declare_dependency(link_with: static_library('d3d9_front_end', d3d9_sources, dependencies: d3d9_needs),
                                    dependencies: d3d9_needs)
d3d9 = shared_library('d3d9', 'exports.c', 'validator.c', version_resources['d3d9'], vs_module_defs: 'd3d9.def',
                      dependencies: d3d9_front_end, kwargs: dll_options)
