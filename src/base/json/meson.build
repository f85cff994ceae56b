engine_sources += files(
  'cg-json-writer.c',
  'cg-json.c',
)
