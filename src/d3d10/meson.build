# Direct3D 10 lives on the objects of d3d11.dll. d3d10core.dll only asks that for a device.
d3d10_sources = files('children.c', 'creation.c', 'device.c', 'pipeline.c', 'resources.c')

shared_library('d3d10core', 'd3d10core.c', version_resources['d3d10core'], vs_module_defs: 'd3d10core.def',
               dependencies: compiler.find_library('d3d11'), kwargs: dll_options)
