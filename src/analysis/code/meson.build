# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-annotation.c',
  'cg-details.c',
  'cg-durations.c',
  'cg-line-tree-estimate.c',
  'cg-line-tree.c',
  'cg-lines.c',
  'cg-source-file.c',
)
