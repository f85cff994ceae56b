window_sources += files(
  'cg-callers-callees-view.c',
  'cg-calls-page.c',
)
