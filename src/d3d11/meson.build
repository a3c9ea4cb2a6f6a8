d3d11_sources = files(
  'annotation.c', 'back_buffers.c', 'blend_state.c', 'buffer.c', 'caps.c', 'checksum.c', 'class_linkage.c', 'clear.c',
  'command_list.c', 'context.c', 'context_state.c', 'copy.c', 'curve.c', 'depth_stencil_state.c', 'device.c', 'draw.c',
  'dxgi_device.c', 'dxgi_resource.c', 'dxgi_surface.c', 'fence.c', 'foreign_targets.c', 'format.c', 'format_support.c',
  'info_queue.c', 'input_layout.c', 'inputs.c', 'main.c', 'map.c', 'merger.c', 'multithread.c', 'muted_context.c',
  'outputs.c', 'planes.c', 'query.c', 'raster_state.c', 'rasterizer.c', 'resource.c', 'sampler.c', 'shader.c',
  'sharing.c', 'signals.c', 'stages.c', 'states.c', 'stream_declaration.c', 'texel.c', 'texture.c', 'texture_memory.c',
  'ticket.c', 'unsupported.c', 'view.c', 'view_mismatch.c', 'view_rules.c', 'view_windows.c')

shared_library('d3d11', d3d11_sources, d3d10_sources, version_resources['d3d11'], vs_module_defs: 'd3d11.def',
               dependencies: [dxgi_objects, hud, vk, shader, win], link_with: dxgi_dll, kwargs: dll_options)
