util_sources = files('base.c', 'heap.c', 'jobs.c', 'journal.c', 'log.c', 'map.c', 'option_values.c', 'options.c',
                     'text.c')
util_sources += windows ? files('file_windows.c', 'thread_windows.c') : files('file_posix.c', 'thread_posix.c')
util_sources += files(windows ? 'option_sources_windows.c' : 'option_sources_posix.c')
util_needs = windows ? compiler.find_library('ntdll') : dependency('threads')
util = declare_dependency(link_with: static_library('util', util_sources, include_directories: source_root),
                          include_directories: source_root, dependencies: util_needs)
