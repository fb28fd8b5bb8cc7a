python = import('python').find_installation(pure: false)

python.extension_module(
  '_native',
  'native.c',
  dependencies: [core_dep, python.dependency()],
  # Python's callbacks have fixed signatures.
  c_args: ['-Wno-unused-parameter'],
  # The library inside stays private, even in a process that also has libclzip.so.
  link_args: ['-Wl,--exclude-libs,ALL'],
  subdir: 'clzip',
  install: true,
)

python.install_sources(
  'clzip/__init__.py',
  'clzip/_buffers.py',
  'clzip/_devices.py',
  'clzip/_errors.py',
  'clzip/_files.py',
  'clzip/_native.pyi',
  'clzip/_settings.py',
  'clzip/_streams.py',
  'clzip/numcodecs.py',
  'clzip/py.typed',
  'clzip/zarr.py',
  subdir: 'clzip',
)
