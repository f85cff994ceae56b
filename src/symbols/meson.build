engine_sources += files(
  'cg-demangle.c',
)

subdir('elf')
