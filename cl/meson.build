# In the order in which they are joined into one program.
kernel_files = files(
  'types.h',
  'twins.h',
  'kinds.h',
  'moods.h',
  'tastes.h',
  'rules.h',
  'audition.h',
  'strides.h',
  'pitches.h',
  'lists.h',
  'chains.h',
  'passes.h',
  'tree.h',
  'batch.h',
  'kind.cl',
  'link.cl',
  'tile.cl',
  'skim.cl',
  'stretch.cl',
  'match.cl',
  'walk.cl',
  'audition.cl',
  'split.cl',
  'code.cl',
  'judge.cl',
  'price.cl',
  'parse.cl',
  'ring.cl',
  'path.cl',
  'gather.cl',
)

if opencl_dep.found()
  lib_sources += custom_target(
    'kernel source',
    input: ['embed.py', kernel_files],
    output: 'kernel_source.c',
    command: [find_program('python3'), '@INPUT0@', '@OUTPUT@', kernel_files],
  )
endif
