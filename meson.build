project(
  'clzip',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DCLZIP_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  '-Wmissing-prototypes',
  language: 'c',
)

zlib_dep = dependency('zlib')
libdeflate_dep = dependency('libdeflate')
threads_dep = dependency('threads')
opencl_dep = dependency('OpenCL', required: get_option('opencl'))

internal_inc = include_directories('.', 'src')
lib_deps = [zlib_dep, libdeflate_dep, threads_dep, opencl_dep]
lib_sources = []

subdir('cl')
foreach part : ['lz77', 'deflate', 'opencl', 'format', 'pipeline', 'api', 'inflate', 'zip']
  subdir('src' / part)
endforeach

# Tests, tools and the program link this, which also reaches the internal symbols.
core_lib = static_library(
  'clzip-core',
  lib_sources,
  include_directories: internal_inc,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core_lib,
  include_directories: internal_inc,
  dependencies: lib_deps,
)

# A wheel holds the extension module alone, with the library inside it.
if get_option('python')
  subdir('src/python')
  subdir_done()
endif

libclzip = library(
  'clzip',
  link_whole: core_lib,
  dependencies: lib_deps,
  # The soname changes only when a symbol in tests/install/symbols.txt goes or changes its meaning.
  soversion: '1',
  version: meson.project_version(),
  install: true,
)
install_headers('src/clzip.h')
import('pkgconfig').generate(
  libclzip,
  description: 'Deflate compression on a GPU through OpenCL, or on the CPU',
)
subdir('src/public')
clzip_dep = declare_dependency(link_with: libclzip, include_directories: public_inc)
meson.override_dependency('clzip', clzip_dep)

program = get_option('program').disable_auto_if(meson.is_subproject())
if program.allowed()
  subdir('src/cli')
  meson.override_find_program('clzip', clzip_exe)
  custom_target(
    'program-link',
    input: clzip_exe,
    output: 'clzip',
    command: ['ln', '-sfr', '@INPUT@', '@OUTPUT@'],
    build_by_default: true,
  )
endif

if not meson.is_subproject()
  subdir('tools/benchmark')
endif

tests = get_option('tests').disable_auto_if(meson.is_subproject())
tests = tests.require(program.allowed(), error_message: 'the tests need -Dprogram=enabled')
cmocka_dep = dependency('cmocka', required: tests)
if cmocka_dep.found()
  foreach part : ['support', 'engine', 'api', 'device', 'inflate', 'cli', 'zip', 'install']
    subdir('tests' / part)
  endforeach
endif
