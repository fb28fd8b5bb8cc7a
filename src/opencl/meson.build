lib_sources += files('choice.c')

if not opencl_dep.found()
  lib_sources += files('disabled.c')
  subdir_done()
endif

subdir('kernels')
lib_sources += files(
  '../pipeline/offload.c',
  '../pipeline/offload_auto.c',
  '../pipeline/offload_driver.c',
  '../pipeline/policy.c',
  'cache.c',
  'devices.c',
  'fault.c',
  'fleet.c',
  'guest.c',
  'keeper.c',
  'program.c',
  'sample.c',
  'selftest.c',
  'stock.c',
  'voyage.c',
)
