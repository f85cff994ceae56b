engine_sources += files(
  'cg-aggregate.c',
  'cg-call-stats.c',
  'cg-call-tree.c',
  'cg-call-walk.c',
  'cg-carry-over.c',
  'cg-function-filters.c',
  'cg-share.c',
  'cg-side-graph.c',
  'cg-stack-costs.c',
  'cg-track-totals.c',
)
