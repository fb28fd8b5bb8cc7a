wrap_args = []
foreach call : [
  'close', 'fchown', 'fopen64', 'fsync', 'link', 'linkat', 'open64', 'pread64', 'pthread_create',
  'pwrite64', 'read', 'renameat2', 'syncfs', 'unlink', 'write', 'writev',
]
  wrap_args += '-Wl,--wrap=' + call
endforeach

faulty_exe = executable(
  'clzip-faulty',
  'faults.c',
  objects: clzip_exe.extract_all_objects(recursive: false),
  link_args: wrap_args,
  dependencies: core_dep,
)

cli_python = find_program('python3')
cli_env = test_env
cli_env.set('CLZIP_PROGRAM', clzip_exe.full_path())
cli_env.set('CLZIP_FAULTY_PROGRAM', faulty_exe.full_path())
# ThreadSanitizer would wait a second at each exit, since the program leaves its threads running.
cli_env.append('TSAN_OPTIONS', 'atexit_sleep_ms=0', separator: ':')
foreach kind, path : manual_paths
  cli_env.set('CLZIP_' + kind.to_upper(), path)
endforeach

cli_tests = {
  'dropin': [[files('dropin.py'), clzip_exe], []],
  'options': [files('test_options.py'), []],
  'safety': [files('test_safety.py'), []],
  'many': [files('test_many.py'), []],
  'terminal': [files('test_terminal.py'), []],
}
if opencl_dep.found()
  cli_tests += {
    'dropin-opencl': [[files('dropin.py'), '--opencl', clzip_exe], ['opencl', 'slow']],
    'devices': [files('test_devices.py'), ['opencl']],
  }
endif

# That GNU gzip passes shows that the core group asks for gzip's behaviour.
gnu_gzip = find_program('gzip', required: false)
if gnu_gzip.found()
  cli_tests += {'dropin-gzip': [[files('dropin.py'), '--group=core', gnu_gzip.full_path()], ['slow']]}
endif

foreach name, spec : cli_tests
  test(
    'cli-' + name,
    cli_python,
    args: spec[0],
    suite: ['cli'] + spec[1],
    env: cli_env,
    depends: [clzip_exe, faulty_exe],
    timeout: 600,
  )
endforeach
