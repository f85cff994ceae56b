# SPDX-License-Identifier: GPL-3.0-or-later

window_sources += files(
  'cg-timeline-drawing.c',
  'cg-timeline-labels.c',
  'cg-timeline-legend.c',
  'cg-timeline-view.c',
)
