# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-graph-drawing.c',
  'cg-graph-view.c',
)
