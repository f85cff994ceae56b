window_sources += files(
  'cg-graph-drawing.c',
  'cg-graph-view.c',
)
