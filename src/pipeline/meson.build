lib_sources += files(
  'batch.c',
  'chunk.c',
  'cutter.c',
  'io.c',
  'pipeline.c',
  'pool.c',
  'reader.c',
  'resources.c',
  'scheduler.c',
  'usage.c',
  'verify.c',
  'writer.c',
)
