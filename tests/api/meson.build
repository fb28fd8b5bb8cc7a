api_common = static_library('api-common', 'common.c', dependencies: [core_dep, support_dep])

# Name, then suites. Sanitizers cannot follow 'process' through fork, nor measure its memory.
# 'sequential' tests are about data, and too long for what ThreadSanitizer would find in them.
api_tests = {
  'context': [],
  'encoder': [],
  'fd': [],
  'layout': ['sequential'],
  'process': ['slow'],
  'resources': [],
  'roundtrip': ['sequential'],
  'same_bytes': [],
}
counted = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=pthread_create'
foreach name, suites : api_tests
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    link_with: api_common,
    link_args: name == 'resources' ? [counted] : [],
    dependencies: [core_dep, support_dep],
  )
  test('api-' + name, program, env: test_env, suite: ['api'] + suites, timeout: 600)
  if name == 'same_bytes' and opencl_dep.found()
    test(
      'api-same_bytes-device',
      program,
      args: 'device',
      env: test_env,
      suite: ['api', 'opencl'],
      timeout: 600,
    )
  endif
endforeach
