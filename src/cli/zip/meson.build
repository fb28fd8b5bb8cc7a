cli_sources += files('archive.c', 'listing.c', 'names.c')
