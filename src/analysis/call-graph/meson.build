engine_sources += files(
  'cg-call-graph.c',
  'cg-components.c',
  'cg-cost-flow.c',
)
