# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-column.c',
  'cg-function-lookup.c',
  'cg-outline.c',
  'cg-row-set-builder.c',
  'cg-row-set.c',
  'cg-row-sum.c',
  'cg-row-verdict.c',
  'cg-search.c',
)

subdir('tables')
subdir('trees')
