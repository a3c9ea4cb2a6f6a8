# What d3d11.dll shares with dxgi.dll.
dxgi_objects = declare_dependency(link_whole: static_library('dxgi_objects', 'guids.c', 'object.c', dependencies: com),
                                  dependencies: com)

dxgi_dll = shared_library('dxgi', 'adapter.c', 'adapter_memory.c', 'appearance.c', 'factory.c', 'fullscreen.c',
                          'occlusion.c', 'output.c', 'present.c', 'services.c', 'swap_chain.c', 'watch.c',
                          version_resources['dxgi'],
                          vs_module_defs: 'dxgi.def', dependencies: [dxgi_objects, vk, win],
                          kwargs: dll_options)
