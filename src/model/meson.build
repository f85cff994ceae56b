# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-builder-description.c',
  'cg-builder-path.c',
  'cg-builder.c',
  'cg-costs.c',
  'cg-dumps.c',
  'cg-function-key.c',
  'cg-instruction-file.c',
  'cg-kept-code.c',
  'cg-metric-join.c',
  'cg-metric.c',
  'cg-notes.c',
  'cg-profile.c',
  'cg-sum.c',
  'cg-units.c',
)

subdir('heap')
subdir('saved')
