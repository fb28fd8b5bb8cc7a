lib_sources += files('levels.c', 'link.c', 'lz77.c', 'match.c', 'path.c', 'price.c', 'split.c', 'walk.c')
