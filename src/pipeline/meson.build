lib_sources += files('io.c', 'pool.c', 'resources.c')
