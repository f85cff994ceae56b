engine_sources += files(
  'cg-chart.c',
  'cg-flame.c',
  'cg-histogram.c',
  'cg-series.c',
  'cg-subgraph.c',
  'cg-timeline.c',
)
