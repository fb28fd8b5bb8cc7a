# A parent project gets a folder with clzip.h alone, so that no internal header can hide one of its
# own.
configure_file(input: '../clzip.h', output: 'clzip.h', copy: true)
public_inc = include_directories('.')
