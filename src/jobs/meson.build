engine_sources += files(
  'cg-sources.c',
)
