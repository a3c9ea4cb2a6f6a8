shader_sources = files(
  'builder.c', 'builder_flow.c', 'builder_interface.c', 'builder_math.c',
  'classes.c', 'dxbc_code.c', 'dxbc_container.c', 'dxbc_declarations.c',
  'emit.c', 'emit_arithmetic.c', 'emit_flow.c', 'emit_images.c', 'emit_inputs.c', 'emit_legacy.c', 'emit_memory.c',
  'emit_outputs.c', 'emit_registers.c', 'emit_stages.c', 'emit_windows.c',
  'fixed_pixel.c', 'fixed_vertex.c', 'fixed_geometry.c', 'float_controls.c', 'keys.c', 'legacy_state.c', 'program.c',
  'token_code.c', 'token_layout.c', 'token_operands.c', 'token_textures.c')
shader = declare_dependency(link_with: static_library('shader', shader_sources, dependencies: util), dependencies: util)
