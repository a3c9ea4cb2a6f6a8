# Makes a shared module a Vulkan layer.
layer = declare_dependency(sources: files('chain.c'), include_directories: [tests_root, source_root])
layer_manifest = files('manifest.json.in')
