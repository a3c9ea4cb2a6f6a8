executable('test-core', 'adapters.c', 'containers.c', 'drawing.c', 'gpu_fixture.c', 'meshes.c',
           'faults.c', 'threads.c', 'pipeline_log.c', 'pipelines.c', 'presenting.c', 'queries.c',
           'loss.c', 'minimal.c', 'resources.c', 'streams.c', 'frame_log.c', 'options.c',
           'driver_rules.c', 'first_draws.c', '../shader/assembler.c',
           c_args: '-DSETTINGS_MANUAL="' + meson.project_source_root() / 'docs/settings.md' + '"',
           dependencies: [harness, hud_files, vk, compiler.find_library('m')])
