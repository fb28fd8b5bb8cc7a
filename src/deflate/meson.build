lib_sources += files('code.c', 'encode.c', 'huffman.c', 'pack.c')
