engine_sources += files(
  'cg-sysprof-names.c',
  'cg-sysprof.c',
)
