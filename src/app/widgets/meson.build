window_sources += files(
  'cg-chooser.c',
  'cg-context-menu.c',
  'cg-view.c',
  'cg-widgets.c',
)

subdir('drawing')
subdir('table')
