# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-blocks-dialog.c',
  'cg-dialogs.c',
  'cg-export-dialog.c',
  'cg-formula-dialog.c',
  'cg-help.c',
  'cg-note-dialog.c',
  'cg-preferences.c',
  'cg-range-dialog.c',
  'cg-record-dialog.c',
  'cg-recording-dialog.c',
  'cg-suppressions-dialog.c',
)
