engine_dep = declare_dependency(
  link_with: static_library(
    'engine-common',
    'blocks.c',
    'costs.c',
    'craft.c',
    'encoded.c',
    'entries.c',
    'packed.c',
    'peers.c',
    dependencies: [core_dep, support_dep],
  ),
  dependencies: [core_dep, support_dep, meson.get_compiler('c').find_library('m')],
)

# The engine and the encoder without their tuned loops. Linked whole, they displace the library's.
tuned_parts = [meson.project_source_root() / 'src/lz77', meson.project_source_root() / 'src/deflate']
portable_lib = static_library(
  'portable',
  run_command('find', tuned_parts, '-name', '*.c', check: true).stdout().strip().split('\n'),
  c_args: '-DCLZ_PORTABLE',
  include_directories: internal_inc,
)

# The packer for AVX-512, on any processor.
emulated_lib = static_library(
  'emulated',
  files('../../src/deflate/pack.c', '../../src/deflate/pack_wide.c'),
  c_args: ['-DCLZ_PORTABLE', '-Wno-psabi'],
  include_directories: [include_directories('emulated'), internal_inc],
)
other_builds = {
  'encode': {'emulated': emulated_lib},
  'refit': {'portable': portable_lib},
  'refusal': {'emulated': emulated_lib, 'portable': portable_lib},
  'seams': {'portable': portable_lib},
  'sizes': {'portable': portable_lib},
}

size_table = files('../../corpus/sizes.txt')
quick_names = [
  'encode',
  'huffman',
  'lz77',
  'mend',
  'prune',
  'refit',
  'refusal',
  'reparse',
  'rules',
  'seams',
  'tiny',
]
slow_names = [
  'arrays',
  'generated',
  'grids',
  'listings',
  'media',
  'name_lists',
  'ramps',
  'ratios',
  'records',
  'sizes',
  'smooth',
]
foreach name : quick_names + slow_names
  source = 'test_@0@.c'.format(name)
  args = name == 'sizes' ? size_table : []
  suites = ['engine', 'sequential'] + (name in slow_names ? ['slow'] : [])
  tuned = executable('test_' + name, source, dependencies: engine_dep)
  test('engine-' + name, tuned, args: args, suite: suites, timeout: 300)
  foreach build, lib : other_builds.get(name, {})
    other = executable(
      'test_@0@_@1@'.format(name, build),
      source,
      link_whole: lib,
      dependencies: engine_dep,
    )
    test('engine-@0@-@1@'.format(name, build), other, args: args, suite: suites, timeout: 300)
  endforeach
  if name == 'sizes'
    run_target('update-sizes', command: [tuned, size_table, '--update'])
  endif
endforeach

if not opencl_dep.found()
  subdir_done()
endif

rig = ['rig.c', 'disorder.c']
twins = executable('test_twins', 'test_twins.c', rig, dependencies: engine_dep)
simulated = executable('simulated', 'simulated.c', rig, dependencies: engine_dep)
suites = ['engine', 'opencl', 'slow']
foreach name, kib : {'32k': '32', '48k': '48', 'native': '0'}
  test('engine-twins-' + name, twins, args: kib, env: test_env, suite: suites, timeout: 900)
  if name != 'native'
    test(
      'engine-oclgrind-' + name,
      find_program('test_oclgrind.py'),
      # The longest cases are about kernels that are the same in both builds.
      args: [kib, simulated] + (name == '48k' ? ['*blocks*'] : []),
      env: test_env,
      suite: suites,
      timeout: 900,
    )
  endif
endforeach

# The two builds have every form of each kernel between them.
foreach name, kib : {'32k': '32', 'native': '0'}
  foreach order : ['rising', 'falling']
    test(
      'engine-twins-@0@-@1@'.format(name, order),
      twins,
      args: [kib, order],
      env: test_env,
      suite: suites,
      timeout: 900,
    )
  endforeach
endforeach

# Too slow for the suite.
run_target(
  'simulate-long',
  command: [find_program('test_oclgrind.py'), '32', simulated, '--long'],
)
