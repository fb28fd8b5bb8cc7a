lib_sources += files('framing.c')
