engine_sources += files(
  'cg-heaptrack-definitions.c',
  'cg-heaptrack-events.c',
  'cg-heaptrack.c',
)
