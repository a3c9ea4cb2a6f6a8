com = declare_dependency(link_with: static_library('com', 'com.c', 'entry_points.c', 'holder.c', 'private_data.c',
                                                   'quarantine.c', dependencies: util),
                         dependencies: util)
