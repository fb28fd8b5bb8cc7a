inflate_harness = static_library('inflate-harness', 'harness.c', dependencies: core_dep)

# Name, then the functions that the linker diverts to the test. The fuzzers are built by ./fuzz.
inflate_tests = {
  'failures': [
    'calloc',
    'clz_pread_all',
    'inflateInit2_',
    'libdeflate_alloc_decompressor',
    'malloc',
    'pthread_create',
    'realloc',
  ],
  'formats': [],
  'parallel': ['libdeflate_deflate_decompress_ex'],
  'range': [],
  'unzip': [],
}
foreach name, diverted : inflate_tests
  link_args = []
  foreach function : diverted
    link_args += '-Wl,--wrap=' + function
  endforeach
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    link_with: [inflate_harness, api_common],
    link_args: link_args,
    dependencies: [core_dep, support_dep],
  )
  test('inflate-' + name, program, env: test_env, suite: 'inflate', timeout: 300)
endforeach
