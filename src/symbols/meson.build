engine_sources += files(
  'cg-demangle.c',
  'cg-fit-name.c',
  'cg-short-name.c',
)

subdir('elf')
