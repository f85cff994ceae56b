window_sources += files(
  'cg-chart-drawing.c',
  'cg-chart-view.c',
)
