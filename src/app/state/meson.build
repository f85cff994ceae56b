window_sources += files(
  'cg-excerpt.c',
  'cg-installation.c',
  'cg-recent.c',
  'cg-request.c',
  'cg-settings.c',
  'cg-state-jobs.c',
  'cg-state-navigation.c',
  'cg-state-whole.c',
  'cg-state.c',
  'cg-view-state.c',
)
