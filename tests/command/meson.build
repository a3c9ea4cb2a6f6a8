if windows
  executable('probe', 'probe.c', dependencies: compiler.find_library('version'))
else
  shared_module('mishap', 'mishap.c', name_prefix: '')
endif
