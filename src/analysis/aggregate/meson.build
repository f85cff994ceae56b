# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-aggregate.c',
  'cg-call-stats.c',
  'cg-call-tree.c',
  'cg-call-walk.c',
  'cg-carry-over.c',
  'cg-graph-model.c',
  'cg-heap-replay.c',
  'cg-kept-costs.c',
  'cg-kept-shape.c',
  'cg-lifetimes.c',
  'cg-recursion-fold.c',
  'cg-runs.c',
  'cg-series-weights.c',
  'cg-series.c',
  'cg-share.c',
  'cg-side-graph.c',
  'cg-stack-costs.c',
  'cg-stack-model.c',
  'cg-track-totals.c',
  'cg-tree-shape.c',
)
