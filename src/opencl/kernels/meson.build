lib_sources += files('buffers.c', 'launch.c', 'pinned.c', 'slot.c')
