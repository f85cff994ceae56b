# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-activity.c',
  'cg-chart.c',
  'cg-flame.c',
  'cg-histogram.c',
  'cg-subgraph.c',
  'cg-timeline.c',
)
