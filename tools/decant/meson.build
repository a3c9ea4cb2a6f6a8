decant_sources = files(
  'chart.c', 'disk.c', 'doctor.c', 'folder.c', 'frame_log.c', 'game.c', 'game_commands.c', 'host.c', 'ledger.c',
  'list_options.c', 'main.c', 'message.c', 'overrides.c', 'pe.c', 'prefix_commands.c', 'record.c', 'registry.c',
  'release.c', 'report.c', 'statistics.c', 'unicode.c', 'wine.c')

# The DLLs' own checks, for `decant doctor`.
decant_sources += files('../../src/vk/examine.c', '../../src/vk/extensions.c', '../../src/vk/loader.c')

executable('decant', decant_sources, c_args: '-DDECANT_VERSION="@0@"'.format(meson.project_version()), install: true,
           dependencies: [util, dependency('dl'), compiler.find_library('m')])
install_man('decant.1')
