lib_sources += files(
  'check.c',
  'code.c',
  'encode.c',
  'header.c',
  'huffman.c',
  'pack.c',
  'pack_tuned.c',
  'pack_wide.c',
  'pad.c',
  'plain.c',
  'recut.c',
  'refit.c',
)
