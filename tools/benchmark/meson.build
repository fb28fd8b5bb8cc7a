isal_dep = dependency('libisal', required: false)

bench_exe = executable(
  'clzip-bench',
  files('main.c', 'measure.c', 'options.c', 'parallel.c', 'peers.c', 'report.c'),
  c_args: isal_dep.found() ? ['-DHAVE_ISAL'] : [],
  dependencies: [core_dep, isal_dep],
)

if opencl_dep.found()
  executable('clzip-bench-kernels', 'kernels.c', dependencies: core_dep)
endif
