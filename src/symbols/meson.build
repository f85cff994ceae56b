subdir('binaries')
subdir('names')
