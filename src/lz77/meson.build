lib_sources += files('lz77.h')
