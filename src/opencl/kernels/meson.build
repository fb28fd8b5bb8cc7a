lib_sources += files('buffers.c', 'launch.c', 'slot.c')
