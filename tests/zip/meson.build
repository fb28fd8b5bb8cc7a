test(
  'zip-writer',
  executable('test_writer', 'test_writer.c', dependencies: [core_dep, support_dep]),
  env: test_env,
  timeout: 300,
)

# Each name has a script, its classes and its suites.
zip_scripts = {
  'zip-archive': ['test_archive.py', ['Readers', 'Names', 'Times', 'Trouble'], []],
  'zip64': ['test_zip64.py', [], ['slow']],
  'bgzf-htslib': ['test_bgzf.py', ['Htslib', 'Sizes'], []],
}
if opencl_dep.found()
  zip_scripts += {
    'zip-engines': ['test_archive.py', ['Engines'], ['opencl']],
    'bgzf-engines': ['test_bgzf.py', ['Engines'], ['opencl']],
  }
endif
foreach name, script : zip_scripts
  test(
    name,
    find_program('env'),
    args: ['CLZIP_PROGRAM=' + clzip_exe.full_path(), 'python3', files(script[0]), script[1]],
    depends: clzip_exe,
    env: test_env,
    suite: script[2],
    timeout: 600,
  )
endforeach
