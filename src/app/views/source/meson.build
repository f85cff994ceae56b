window_sources += files(
  'cg-cost-gutter.c',
  'cg-source-view.c',
)
