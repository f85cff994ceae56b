engine_sources += files(
  'cg-attribution.c',
  'cg-doubts.c',
  'cg-gate.c',
  'cg-ranking.c',
  'cg-regression-check.c',
  'cg-summary.c',
)
