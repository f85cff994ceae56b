# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-block-filter.c',
  'cg-formula.c',
  'cg-metrics.c',
  'cg-query-variant.c',
  'cg-query.c',
  'cg-runtime-leaks.c',
  'cg-snapshots.c',
  'cg-suppressions.c',
  'cg-tracks.c',
)
