# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-application.c',
  'cg-editor.c',
  'cg-quick-start.c',
  'cg-window-commands.c',
  'cg-window-drop.c',
  'cg-window-files.c',
  'cg-window-focus.c',
  'cg-window-query.c',
  'cg-window-record.c',
  'cg-window-runs.c',
  'cg-window-selection.c',
  'cg-window-warm-up.c',
  'cg-window.c',
)

subdir('bars')
