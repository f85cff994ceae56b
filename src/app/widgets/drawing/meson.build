window_sources += files(
  'cg-canvas.c',
  'cg-painter.c',
)
