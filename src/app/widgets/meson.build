# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-chooser.c',
  'cg-context-menu.c',
  'cg-notice-bar.c',
  'cg-split-view.c',
  'cg-text-bin.c',
  'cg-view.c',
  'cg-widgets.c',
)

subdir('drawing')
subdir('table')
