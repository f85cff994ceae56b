# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-call-graph.c',
  'cg-components.c',
  'cg-cost-flow.c',
  'cg-graph-draft.c',
  'cg-graph-focus.c',
  'cg-graph-hiding.c',
  'cg-graph-lines.c',
)
