shared_clzip = libclzip
if get_option('default_library') == 'both'
  shared_clzip = libclzip.get_shared_lib()
endif

if get_option('default_library') != 'static'
  test(
    'interface',
    find_program('python3'),
    args: [files('test_interface.py')],
    env: {'CLZIP_LIBRARY': shared_clzip.full_path()},
    depends: shared_clzip,
    suite: 'install',
  )
endif

# The first example of each page, as its reader would build it: on the public header and library.
foreach name, page : {'readme': '../../README.md', 'library': '../../docs/library.md'}
  source = custom_target(
    input: page,
    output: name + '-example.c',
    command: [find_program('example'), 'c', '@INPUT@'],
    capture: true,
  )
  example = executable(name + '-example', source, dependencies: clzip_dep)
  test(name + '-example', example, env: test_env, suite: 'install')
endforeach
