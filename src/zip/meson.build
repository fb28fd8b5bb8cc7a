lib_sources += files('output.c', 'records.c', 'writer.c')
