lib_sources += files('context.c', 'options.c', 'status.c')
