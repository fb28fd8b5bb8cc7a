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

bash_dir = get_option('datadir') / 'bash-completion/completions'
manual_paths = {}
foreach kind, spec : {
  'man': ['clzip.1.in', program_name + '.1', get_option('mandir') / 'man1'],
  'bash': ['completion.bash', program_name + '.bash', bash_dir],
  'zsh': ['completion.zsh', '_' + program_name, get_option('datadir') / 'zsh/site-functions'],
}
  configure_file(
    input: 'share' / spec[0],
    output: spec[1],
    configuration: {'NAME': program_name, 'VERSION': meson.project_version()},
    install_dir: spec[2],
  )
  manual_paths += {kind: meson.current_build_dir() / spec[1]}
endforeach
