test(
  'device-choice',
  executable(
    'test_choice',
    'test_choice.c',
    c_args: opencl_dep.found() ? [] : ['-DWITHOUT_OPENCL'],
    dependencies: [core_dep, support_dep],
  ),
  env: test_env,
)

if not opencl_dep.found()
  subdir_done()
endif

foreach name : ['policy', 'cache', 'sample']
  sources = ['test_@0@.c'.format(name), 'scratch.c']
  test('device-' + name, executable('test_' + name, sources, dependencies: [core_dep, support_dep]))
endforeach

wrapped = '''
  access aligned_alloc calloc clBuildProgram clCreateBuffer clCreateCommandQueue clCreateContext
  clCreateKernel clCreateProgramWithBinary clCreateProgramWithSource clEnqueueBarrierWithWaitList
  clEnqueueMapBuffer clEnqueueNDRangeKernel clEnqueueReadBuffer clEnqueueWriteBuffer clFlush
  clGetDeviceIDs clGetDeviceInfo clGetEventInfo clGetEventProfilingInfo clGetKernelWorkGroupInfo
  clGetPlatformIDs clGetPlatformInfo clGetProgramInfo clReleaseMemObject clSetKernelArg
  clEnqueueUnmapMemObject clSetMemObjectDestructorCallback
  clz_slot_parse clz_slot_poll clz_slot_submit free libdeflate_alloc_decompressor
  libdeflate_free_decompressor malloc pthread_create realloc strdup strndup
'''.split()
shim_dep = declare_dependency(
  link_whole: static_library(
    'shim',
    'scenario.c',
    'scratch.c',
    'shim_host.c',
    'shim_opencl.c',
    dependencies: [core_dep, support_dep],
  ),
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  dependencies: [core_dep, support_dep],
)

slow = ['calls', 'discovery', 'exhaustion']
foreach name : ['auto', 'faults', 'guest', 'sharing'] + slow
  test(
    'device-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: shim_dep),
    env: test_env,
    suite: name in slow ? ['opencl', 'slow'] : 'opencl',
    timeout: 300,
  )
endforeach

test(
  'device-small',
  find_program('test_small_device.py'),
  args: clzip_exe,
  env: test_env,
  suite: ['opencl', 'slow'],
  timeout: 300,
)
