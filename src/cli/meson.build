program_name = get_option('program_name')

cli_sources = files(
  'alloc.c',
  'bgzf.c',
  'codec.c',
  'ending.c',
  'file_list.c',
  'group.c',
  'input.c',
  'job.c',
  'main.c',
  'message.c',
  'names.c',
  'option_table.c',
  'options.c',
  'output.c',
  'parallel.c',
  'progress.c',
  'queue.c',
  'report.c',
  'session.c',
  'sink.c',
  'stats.c',
  'sync.c',
  'temporary.c',
  'walk.c',
)
subdir('zip')

clzip_exe = executable(program_name, cli_sources, dependencies: core_dep, install: true)
