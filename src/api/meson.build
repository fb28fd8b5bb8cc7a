lib_sources += files('compress.c', 'context.c', 'encoder.c', 'options.c', 'status.c')
