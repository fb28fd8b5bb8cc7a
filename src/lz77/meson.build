lib_sources += files(
  'audition.c',
  'judge.c',
  'levels.c',
  'link.c',
  'lz77.c',
  'match.c',
  'path.c',
  'path_tuned.c',
  'price.c',
  'split.c',
  'sweep.c',
  'walk.c',
)
