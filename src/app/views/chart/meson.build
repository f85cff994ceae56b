# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-chart-drawing.c',
  'cg-chart-view.c',
)
