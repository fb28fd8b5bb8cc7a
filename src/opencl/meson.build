lib_sources += files('choice.c', 'disabled.c')
