engine_sources += files(
  'cg-bottom-up.c',
  'cg-deep-bottom-up.c',
  'cg-drift.c',
  'cg-estimate.c',
  'cg-paths.c',
  'cg-top-down.c',
)
