engine_sources += files(
  'cg-annotation.c',
  'cg-details.c',
  'cg-lines.c',
  'cg-source-file.c',
)
