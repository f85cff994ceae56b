# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-code-buffer.c',
  'cg-code-pane.c',
  'cg-code-view.c',
  'cg-cost-gutter.c',
)
