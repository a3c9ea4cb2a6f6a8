# SPIRV-Tools is C++, and its pkg-config file does not say so.
validator = [dependency('SPIRV-Tools'), compiler.find_library('stdc++')]
shader_tools = declare_dependency(
  link_with: static_library('shader_tools', 'assembler.c', 'compiling.c', 'dxbc_samples.c', 'token_samples.c',
                            dependencies: [harness, shader, validator]),
  dependencies: [shader, validator])
tool = static_library('tool', meson.project_source_root() / 'tools/decant-shader.c', c_args: '-Dmain=tool_main',
                      dependencies: [shader, dependency('spirv-cross-c-shared')])

executable('test-shader', link_with: tool, dependencies: [harness, shader_tools], sources: [
  'computer.c', 'float_controls.c',
  'builder.c', 'dxbc.c', 'fixed_function.c', 'limits.c', 'token_layout.c', 'tokens.c', 'tool.c', 'values.c',
])
