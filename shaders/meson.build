glslang = find_program('glslangValidator')

built_in_shaders = []
foreach name, recipe : {'blit_vertex': ['blit.vert', []], 'blit_color': ['blit.frag', []],
                        'blit_gamma': ['blit.frag', ['-DGAMMA']], 'blit_depth': ['blit.frag', ['-DDEPTH']],
                        'resolve_color': ['resolve.frag', []], 'copy_samples_color': ['copy_samples.frag', []],
                        'copy_samples_depth': ['copy_samples.frag', ['-DDEPTH']]}
  built_in_shaders += custom_target(
    input: recipe[0], output: name + '.h',
    command: [glslang, '--quiet', '--target-env', 'vulkan1.2', recipe[1], '--vn', name, '-o', '@OUTPUT@', '@INPUT@'])
endforeach
built_in_shaders = declare_dependency(sources: built_in_shaders, include_directories: include_directories('.'))
