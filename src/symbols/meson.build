engine_sources += files(
  'cg-demangle.c',
  'cg-short-name.c',
)

subdir('elf')
