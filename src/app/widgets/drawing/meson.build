# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-canvas.c',
  'cg-name-label.c',
  'cg-painter.c',
  'cg-rank-label.c',
  'cg-sentence-label.c',
)
