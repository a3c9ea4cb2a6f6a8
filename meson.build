project('decant', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 1.4',
        default_options: ['c_std=gnu23', 'warning_level=2', 'buildtype=debugoptimized'])

fs = import('fs')
windows = host_machine.system() == 'windows'
compiler = meson.get_compiler('c')

# The DLLs need MinGW in both widths, and the newest that a stable Debian has is GCC 14.
oldest_gcc = windows ? '14' : '16'
if get_option('c_std') != 'gnu23' or (compiler.get_id() == 'gcc' and compiler.version().version_compare('<' + oldest_gcc))
  error('Decant needs C23 and GCC ' + oldest_gcc + '. If this build folder was set up without them, delete it.')
endif

# Keys are hashed and compared as bytes. From GCC 15 an initialiser no longer zeroes the rest of a union by itself.
add_project_arguments(compiler.get_supported_arguments('-fzero-init-padding-bits=all'), language: 'c')
# COM fixes every method's parameters, used or not, and its objects are reached through casts.
add_project_arguments('-Wno-unused-parameter', '-Wshadow', '-Wstrict-prototypes', '-fno-strict-aliasing',
                      '-fno-math-errno', '-DVK_NO_PROTOTYPES', language: 'c')
# Most of our time goes to small structs that were just filled member by member. Reading one back as a vector stalls.
add_project_arguments('-fno-tree-slp-vectorize', language: 'c')
if host_machine.cpu_family().startswith('x86')
  add_project_arguments('-mprfchw', language: 'c')
endif
if windows
  add_project_arguments('-DCOBJMACROS', '-DWIN32_LEAN_AND_MEAN', '-D_WIN32_WINNT=0x0a00',
                        '-DVK_USE_PLATFORM_WIN32_KHR', language: 'c')
  # windows.h would bring in every AVX intrinsic, which is half of the time that a file takes to compile or lint.
  add_project_arguments('-D_X86INTRIN_H_INCLUDED', '-D__X86INTRIN_H', language: 'c')
  add_project_link_arguments('-static', language: 'c')
else
  add_project_arguments('-D_GNU_SOURCE', '-include', meson.project_source_root() / 'src/util/old_glibc.h', language: 'c')
endif
if host_machine.cpu_family() == 'x86'
  # Games change the x87 precision, and call us with a stack aligned to four bytes.
  add_project_arguments('-msse2', '-mfpmath=sse', '-mincoming-stack-boundary=2', language: 'c')
  add_project_link_arguments('-Wl,--enable-stdcall-fixup', '-Wl,--kill-at', language: 'c')
endif

# MinGW must not see the host's C library, so it gets links to the portable headers and nothing else.
links = meson.project_build_root() / 'headers'
run_command('mkdir', '-p', links, check: true)
foreach name, package : {'vulkan': 'libvulkan-dev', 'vk_video': 'libvulkan-dev', 'volk.h': 'libvulkan-volk-dev',
                         'volk.c': 'libvulkan-volk-dev', 'spirv': 'spirv-headers', 'xxhash.h': 'libxxhash-dev',
                         'stb': 'libstb-dev'}
  path = get_option('header_dir') / name
  if not fs.exists(path)
    error(path + ' is missing: install ' + package + ', or set -Dheader_dir')
  endif
  run_command('ln', '-sfn', path, links / name, check: true)
endforeach
add_project_arguments('-isystem', links, language: 'c')

subdir('shaders')
subdir('src')
if not windows
  subdir('tools')
endif
if get_option('extras')
  subdir('tests')
  if windows
    subdir('demo')
    subdir('bench')
  else
    subdir('bench/counter')
  endif
endif
