samples_dir = meson.project_source_root() / 'corpus' / 'samples'
hard_inputs_dir = meson.current_build_dir() / 'hard'

# A test that reads the hard inputs without linking support_dep names this in `depends`.
hard_inputs = custom_target(
  'hard-inputs',
  output: 'hard-inputs.txt',
  command: [find_program('../../corpus/hard_inputs.py'), hard_inputs_dir, '--list', '@OUTPUT@'],
  build_by_default: true,
)

support_lib = static_library(
  'support',
  'corpus.c',
  'generate.c',
  'roundtrip.c',
  c_args: [
    '-DSAMPLES_DIR="@0@"'.format(samples_dir),
    '-DHARD_INPUTS_DIR="@0@"'.format(hard_inputs_dir),
  ],
  dependencies: [cmocka_dep, zlib_dep, libdeflate_dep],
  include_directories: internal_inc,
)
support_dep = declare_dependency(
  link_with: support_lib,
  sources: hard_inputs,
  include_directories: [internal_inc, include_directories('.')],
  dependencies: [cmocka_dep, zlib_dep, libdeflate_dep],
)

# Caches stay inside the build directory. PoCL's is shared, so that each kernel is compiled once.
test_env = environment(
  {
    'CLZIP_TEST_SAMPLES': samples_dir,
    'CLZIP_TEST_HARD_INPUTS': hard_inputs_dir,
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
    'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
    'PYTHONDONTWRITEBYTECODE': '1',
  },
)
